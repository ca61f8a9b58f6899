// Sending a decision, and taking it back.
import { changed, post, server } from "./api.js";
import { button, toast } from "./dom.js";
import { words } from "./facts.js";
import { amended, current, record } from "./route.js";

const nameKey = "relata-reviewer";
export const reviewer = () => localStorage.getItem(nameKey) ?? "";
export const setReviewer = (name) => localStorage.setItem(nameKey, name.trim());

// What this tab has decided and not undone, oldest first.
let history = [];

export const changedElsewhere = () => server.dispatchEvent(new CustomEvent("changed", { detail: { elsewhere: true } }));

// send redraws the page if the server says that it is out of date.
export const send = (path, body) =>
  post(path, body).catch((error) => {
    if (error.status === 409) changedElsewhere();
    throw error;
  });

// pending is a decision or an undo that is on its way. Undoing the latest waits for it, or it would take back the one before.
let pending;

function track(work) {
  pending = work;
  return work.finally(() => pending === work && (pending = undefined));
}

// decide makes a decision. It then calls done, before the page shows the changed graph.
export const decide = (message, correction, done) => track(make(message, correction, done));

async function make(message, correction, done) {
  const item = current().parameters.get("item");
  const change = await send("decisions", { ...correction, by: reviewer() });
  const { id } = change.decision;
  history.push({ id, message, item });
  try {
    await done?.(change);
  } finally {
    changed();
  }
  toast(change.warning ?? message, {
    bad: !!change.warning,
    action: button("Undo", () => undo(id, message), { key: "U", "data-action": "undo", "data-decides": true }),
  });
}

// The fact's version goes with a ruling, so that it holds only for what was shown.
const rule = (action, label) => (f, done) =>
  decide(`${label} “${words(f)}”`, { action, fact: f.id, version: f.version }, done);

export const accept = rule("accept", "Accepted");
export const reject = rule("reject", "Rejected");

export async function undo(id, message) {
  const entry = history.find((e) => e.id === id);
  const forget = () => (history = history.filter((e) => e.id !== id));
  const { warning } = await send(`decisions/${id}/undo`).catch((error) => {
    if (/already undone/.test(error.message)) forget();
    throw error;
  });
  forget();
  if (entry?.item && current().parameters.has("item")) record(amended({ item: entry.item }));
  changed();
  toast(warning ?? `Undone: ${message}`, { bad: !!warning });
}

export function undoLatest() {
  const latest = () => {
    const entry = history.at(-1);
    return entry
      ? undo(entry.id, entry.message)
      : toast("This tab has nothing to undo. Review lists the earlier decisions.");
  };
  // After a failure, which has been reported, there is nothing new to take back.
  return track(Promise.resolve(pending).then(latest, () => {}));
}

// The second click of a double click, or a key that is held down, may meet a button that has only just appeared.
function ignoreRepeat(event) {
  const repeated = event.type === "click" ? event.detail > 1 : event.repeat && event.key === "Enter";
  if (repeated && event.target.closest?.("[data-decides], dialog .primary")) {
    event.preventDefault();
    event.stopPropagation();
  }
}
addEventListener("click", ignoreRepeat, true);
addEventListener("keydown", ignoreRepeat, true);
