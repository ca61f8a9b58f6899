// The dialog that corrects a fact. It sends only what was changed, and the server keeps the rest.
import { overview } from "./api.js";
import { button, dialog, field, fill, h, sentence } from "./dom.js";
import { words } from "./facts.js";
import { finder } from "./finder.js";
import { decide } from "./decide.js";

const stances = {
  asserted: "It is so",
  denied: "It is denied",
  planned: "It is planned",
  conditional: "It depends on a condition",
  claimed: "Someone claims it",
};
const optional = { required: false };
// A qualifier may have any name, even that of another field.
const prefix = "qualifier-";

const qualifierName = (name) => name.replaceAll("_", " ");
export const qualifierWords = (qualifiers) =>
  (qualifiers ?? []).map((q) => `${qualifierName(q.name)} ${q.value.text}`).join(", ");

const choice = (label, name, options, chosen) =>
  h(
    "label.field",
    label,
    h(
      "select",
      { name },
      options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
    ),
  );

// end is a box for one end of a fact. An entity that is picked from its list is told from its namesakes.
function end(label, name, was) {
  let picked = was;
  const box = was.id ? finder({ label, choose: (entity) => (picked = entity) }) : h("input");
  const input = box.querySelector("input") ?? box;
  Object.assign(input, { name, value: was.name, required: true, placeholder: "" });
  const get = () => (input.value === picked.name ? picked : { name: input.value.trim() });
  return {
    node: h("label.field", label, box),
    get,
    set: (entity) => ([picked, input.value] = [entity, entity.name]),
    changed(type) {
      const now = get();
      if (now !== was) return (!type && now.id) || now.name;
    },
  };
}

// qualifierFields offers the dates and other details of one occurrence.
function qualifierFields(occurrence) {
  const own = Map.groupBy(occurrence.qualifiers ?? [], (q) => q.name);
  const dates = own.has("on") || own.has("period") ? [] : ["from", "until"];
  return [...new Set([...dates, ...own.keys()])].map((name) => {
    // Of several wordings, the fullest is shown.
    const text = (own.get(name) ?? []).map((q) => q.value.text).sort((a, b) => b.length - a.length)[0] ?? "";
    const placeholder = dates.includes(name) && "Not known";
    return field(sentence(qualifierName(name)), prefix + name, text, { ...optional, placeholder });
  });
}

export async function correct(f, done, occurrence) {
  const { schema } = await overview();
  const subject = end("Subject", "subject", { id: f.subject_id, name: f.subject });
  const object = end("Object", "object", { id: f.object_id, name: f.object });
  const swap = () => {
    const was = subject.get();
    subject.set(object.get());
    object.set(was);
  };
  const occurrences = f.occurrences ?? [{}];
  const details = h(".fields");
  const offer = (occurrence) => fill(details, occurrence && qualifierFields(occurrence));
  let which;
  if (occurrences.length > 1) {
    const options = occurrences.map((o) => [o.id, sentence(qualifierWords(o.qualifiers))]);
    which = choice(
      "Occurrence",
      "occurrence",
      [["", `All ${options.length}, or choose one to change its details`], ...options],
      occurrence,
    );
    const choose = (id) => offer(occurrences.find((o) => o.id === id));
    which.addEventListener("change", (event) => choose(event.target.value));
    choose(occurrence);
  } else offer(occurrences[0]);
  const types = { ...optional, placeholder: "As in the graph", choices: schema.types?.map((t) => t.name) };
  const stance = f.stance ?? "asserted";
  dialog(
    "Correct this fact",
    h(
      ".correction",
      subject.node,
      h(
        ".row.relation-row",
        field("Relation", "predicate", f.predicate, { choices: schema.relations?.map((r) => r.name) }),
        f.object_id && button("Swap ends", swap, { style: ".plain", title: "Swap subject and object" }),
      ),
      object.node,
      which,
      details,
      h(
        "details",
        h("summary.quiet", "Stance, types and another detail"),
        choice("Stance", "stance", Object.entries(stances), stance),
        h(
          ".fields",
          field("Subject's type", "subject_type", "", types),
          field("Object's type", "object_type", "", types),
          field("Detail", "detail", "", { ...optional, placeholder: "role" }),
          field("Its value", "value", "", optional),
        ),
      ),
    ),
    "Save",
    (typed) => {
      const edited = [...details.querySelectorAll("input")].filter((input) => input.value !== input.defaultValue);
      const qualifiers = edited.map((input) => [input.name.slice(prefix.length), input.value]);
      if (typed.value) qualifiers.push([typed.detail, typed.value]);
      if (qualifiers.length && which && !typed.occurrence)
        throw new Error("Choose the occurrence that has this detail.");
      const correction = {
        action: "correct",
        fact: f.id,
        version: f.version,
        subject: subject.changed(typed.subject_type),
        object: object.changed(typed.object_type),
        predicate: typed.predicate,
        subject_type: typed.subject_type,
        object_type: typed.object_type,
        stance: typed.stance,
        occurrence: typed.occurrence,
        qualifiers: Object.fromEntries(qualifiers),
      };
      return decide(`Corrected “${words(f)}”`, correction, done);
    },
  );
}
