// Editing, merging and splitting entities. Each is tried first, so that the person sees what it joins or removes.
import { overview } from "./api.js";
import { attempt, button, count, dialog, field, h, note, section } from "./dom.js";
import { documentName, dot, words } from "./facts.js";
import { finder } from "./finder.js";
import { decide, send } from "./decide.js";

const listed = 5;

const some = (all, row) => [
  all.slice(0, listed).map(row),
  all.length > listed && h("p.quiet", `and ${count(all.length - listed, "other")}`),
];

const entities = (title, all) =>
  section(
    title,
    some(all, (e) =>
      h(
        ".party",
        h(
          "p",
          dot(e.type),
          h("strong", h("bdi", e.name)),
          h("span.quiet", `${e.type} · ${count(e.total_facts, "fact")}`),
        ),
        e.facts.map((f) => h("p.quiet", words(f))),
      ),
    ),
  );

const facts = (title, all) =>
  all.length > 0 &&
  section(
    title,
    some(all, (f) => h("p", words(f))),
  );

function summary({ before, after }) {
  if (after.length < before.length) return `This joins ${before.length} entities into ${after.length}.`;
  if (after.length > before.length)
    return `This divides ${count(before.length, "entity", "entities")} into ${after.length}.`;
  return before.length > 0 ? `This changes ${count(before.length, "entity", "entities")}.` : "No entity changes.";
}

const effect = (preview) =>
  h(
    ".effect",
    h("p", summary(preview)),
    preview.before.length > 0 && [entities("Now", preview.before), entities("Afterwards", preview.after)],
    facts("Removed, because the same was rejected", preview.removed),
    facts("Left with one entity at both ends", preview.looped),
    preview.combined > 0 &&
      note(`${count(preview.combined, "fact")} will be combined with the same fact of the other.`),
    preview.conflicts > 0 && note(`${count(preview.conflicts, "fact")} will come into conflict.`),
  );

// propose asks before it decides, unless the effect is the expected one. Done gets the kept entity's new id.
async function propose({ question, verb, message, correction, kept, expected, otherwise }, done) {
  const preview = await send("decisions/preview", correction);
  const named = preview.after.filter((e) => e.name === kept.name);
  const { id } = named.find((e) => e.type === kept.type) ?? named[0] ?? preview.after[0] ?? kept;
  const apply = () => decide(message, { ...correction, confirm: preview.confirm }, () => done?.(id));
  if (expected?.(preview) && preview.removed.length + preview.looped.length === 0) return apply();
  const content = effect(preview);
  dialog(question, content, otherwise && preview.after.length < preview.before.length ? "Join them" : verb, apply);
  const node = content.closest("dialog");
  const cancel = node.querySelector(".row.end .button");
  if (otherwise && preview.before.length > 1) {
    const instead = () => (node.close(), attempt(otherwise));
    cancel.after(button("Keep them apart", instead, { "data-decides": true }));
  }
  cancel.focus(); // the Enter that sent the form before must not answer this one
}

// With a version, the two are those of a review card, which has shown them already.
export const merge = (kept, other, done, version) =>
  propose(
    {
      question: `Merge “${other.name}” into “${kept.name}”?`,
      verb: "Merge",
      message: `Merged “${other.name}” into “${kept.name}”`,
      correction: { action: "merge", subject: kept.id, object: other.id, version },
      kept,
      expected: ({ before }) => version && before.length <= 2,
    },
    done,
  );

export const split = (a, b, done, version) =>
  propose(
    {
      question: `Split “${b.name}” from “${a.name}”?`,
      verb: "Split",
      message: `Set “${a.name}” and “${b.name}” apart`,
      correction: { action: "split", subject: a.id, object: b.id, version },
      kept: a,
      expected: ({ before, after }) => version && before.length <= 1 && after.length <= 2,
    },
    done,
  );

export function mergeInto(entity, done) {
  let other;
  const box = finder({ label: "The other entity", choose: (chosen) => (other = chosen) });
  dialog(
    `Merge into ${entity.name}`,
    [h("p.quiet", "The other entity's name becomes an alias."), box],
    "Continue",
    () => {
      if (other?.name !== box.firstChild.value) throw new Error("Choose an entity from the list.");
      if (other.id === entity.id) throw new Error("That is this entity. Choose another.");
      return merge(entity, other, done);
    },
  );
}

export function splitByDocument(entity, done) {
  const choices = [...new Set(entity.facts.flatMap((f) => (f.evidence ?? []).map((e) => e.document)))];
  dialog(
    `Split ${entity.name}`,
    [
      h("p.quiet", "Name a document in which this name means someone or something else."),
      field("Document", "document", "", { choices }),
    ],
    "Continue",
    ({ document }) =>
      propose(
        {
          question: `Split off the “${entity.name}” of ${documentName(document)}?`,
          verb: "Split",
          message: `Split “${entity.name}” off in ${documentName(document)}`,
          correction: { action: "split", subject: entity.id, document },
          kept: entity,
        },
        done,
      ),
  );
}

export async function edit(entity, done) {
  const { schema, types } = await overview();
  const choices = (schema.types ?? types).map((t) => t.name);
  const change = (name, type, apart) => {
    const [renamed, retyped] = [name !== entity.name, type !== entity.type];
    const to = renamed ? { action: "rename", to: name, type: retyped ? type : "" } : { action: "retype", to: type };
    const what = [renamed && `“${name}”`, retyped && `the type ${type}`].filter(Boolean).join(", with ");
    return propose(
      {
        question: `Change “${entity.name}” to ${what}?`,
        verb: "Change",
        message: `Changed “${entity.name}” to ${what}`,
        correction: { ...to, subject: entity.id, apart },
        kept: { id: entity.id, name, type },
        expected: ({ before, after }) => before.length <= 1 && after.length <= 1,
        otherwise: !apart && (() => change(name, type, true)),
      },
      done,
    );
  };
  dialog(
    `Edit ${entity.name}`,
    [field("Name", "name", entity.name), field("Type", "type", entity.type, { choices })],
    "Save",
    async (typed) => {
      const [name, type] = [typed.name.trim(), typed.type.trim()];
      if (name !== entity.name || type !== entity.type) await change(name, type, false);
    },
  );
}
