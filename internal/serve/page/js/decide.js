// Decisions, their dialogs, and taking them back.
import { changed, overview, post } from "./api.js";
import { button, dialog, field, h, toast } from "./dom.js";
import { words } from "./facts.js";
import { finder } from "./finder.js";

// What this tab has decided, oldest first. A correction is two decisions, and is undone as one.
const history = [];

// decide makes the decisions in order. If one fails, those before it are taken back. Then it calls done, before the
// page shows the changed graph.
export async function decide(message, corrections, done) {
  const changes = [];
  try {
    for (const correction of corrections) changes.push(await post("decisions", correction));
  } catch (error) {
    for (const { decision } of changes.reverse()) await post(`decisions/${decision.id}/undo`);
    throw error;
  }
  const entry = { message, ids: changes.map((change) => change.decision.id) };
  history.push(entry);
  await done?.(changes);
  changed();
  const warning = changes.findLast((change) => change.warning)?.warning;
  toast(warning ?? message, {
    bad: !!warning,
    action: button("Undo", () => undo(entry), { key: "U", "data-action": "undo" }),
  });
}

async function undo(entry) {
  let warning;
  try {
    while (entry.ids.length) {
      ({ warning } = await post(`decisions/${entry.ids.at(-1)}/undo`).catch((error) => {
        if (/already undone/.test(error.message)) return {};
        throw error;
      }));
      entry.ids.pop();
    }
  } finally {
    changed();
  }
  toast(warning ?? `Undone: ${entry.message}`, { bad: !!warning });
}

export async function undoLatest() {
  const entry = history.findLast((e) => e.ids.length);
  if (entry) await undo(entry);
  else toast("This tab has nothing to undo. Review lists the earlier decisions.");
}

export async function undoOne(id, message) {
  await undo({ message, ids: [id] });
  for (const entry of history) entry.ids = entry.ids.filter((other) => other !== id);
}

export const accept = (f, done) => decide(`Accepted “${words(f)}”`, [{ action: "accept", fact: f.id }], done);
export const reject = (f, done) => decide(`Rejected “${words(f)}”`, [{ action: "reject", fact: f.id }], done);

// correct replaces a fact with the one that a person types.
export async function correct(f, done) {
  const { schema } = await overview();
  const [subject, object] = [field("Subject", "subject", f.subject), field("Object", "object", f.object)];
  const swap = () => {
    const [a, b] = [subject.control, object.control];
    [a.value, b.value] = [b.value, a.value];
  };
  const date = (name) => {
    const value = f.qualifiers?.find((q) => q.name === name)?.value.date ?? "";
    return field(name === "from" ? "From" : "Until", name, value, { required: false, placeholder: "1999-03-14" });
  };
  dialog(
    "Correct this fact",
    [
      h("p.quiet", "The old fact is rejected, and the new one names you as its source."),
      subject,
      field("Relation", "predicate", f.predicate, { choices: schema.relations?.map((r) => r.name) }),
      object,
      h(".row.columns", date("from"), date("until")),
      f.object_id && button("Swap subject and object", swap, { style: ".plain" }),
    ],
    "Save",
    (typed) => {
      // A name that is kept goes with its type, which tells it from a namesake. The reject may remove its entity.
      const types = new Map([
        [f.object, f.object_type],
        [f.subject, f.subject_type],
      ]);
      const added = {
        action: "add",
        ...typed,
        subject_type: types.get(typed.subject),
        object_type:
          types.get(typed.object) ?? (f.value && typed.predicate === f.predicate ? f.object_type : undefined),
      };
      return decide(`Corrected to “${words(typed)}”`, [{ action: "reject", fact: f.id }, added], done);
    },
  );
}

export const merge = (kept, other, done) =>
  decide(`Merged “${other.name}” into “${kept.name}”`, [{ action: "merge", subject: kept.id, object: other.id }], done);

export const split = (a, b, done) =>
  decide(`Set “${a.name}” and “${b.name}” apart`, [{ action: "split", subject: a.id, object: b.id }], done);

export function mergeInto(entity, done) {
  let other;
  const box = finder({ label: "The other entity", choose: (chosen) => (other = chosen) });
  dialog(`Merge into ${entity.name}`, [h("p.quiet", "The other entity's name becomes an alias."), box], "Merge", () => {
    if (other?.name !== box.firstChild.value) throw new Error("Choose an entity from the list.");
    if (other.id === entity.id) throw new Error("That is this entity. Choose another.");
    return merge(entity, other, done);
  });
}

export function splitByDocument(entity, done) {
  const choices = [...new Set(entity.facts.flatMap((f) => (f.evidence ?? []).map((e) => e.document)))];
  dialog(
    `Split ${entity.name}`,
    [
      h("p.quiet", "Name a document in which this name means someone or something else."),
      field("Document", "document", "", { choices }),
    ],
    "Split",
    ({ document }) =>
      decide(`Split “${entity.name}” off in ${document}`, [{ action: "split", subject: entity.id, document }], done),
  );
}

export async function edit(entity, done) {
  const { schema, types } = await overview();
  const choices = (schema.types ?? types).map((t) => t.name);
  dialog(
    `Edit ${entity.name}`,
    [field("Name", "name", entity.name), field("Type", "type", entity.type, { choices })],
    "Save",
    async ({ name, type }) => {
      const retyped = type !== entity.type;
      const corrections = [
        retyped && { action: "retype", subject: entity.id, to: type },
        name !== entity.name && { action: "rename", subject: retyped ? entity.name : entity.id, to: name },
      ].filter(Boolean);
      if (corrections.length) await decide(`Changed “${entity.name}”`, corrections, () => done(name));
    },
  );
}
