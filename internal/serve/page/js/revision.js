// Learns that another tab or process has changed the graph, and tells the page with a "changed" event whose detail
// is {elsewhere: true}.
import { get, server } from "./api.js";

const interval = 1500;
// While a run keeps changing the graph, the page is redrawn only this often.
const calm = 10000;

let shown; // the revision that the views were last drawn from
let polled;
let told = -Infinity;
let timer;
let turn = 0;

// With own, the views are about to read the graph anyway, so the revision is only noted.
async function poll(own) {
  clearTimeout(timer);
  const mine = ++turn;
  const { revision } = await get("revision").catch(() => ({})); // the views report a server that is away
  if (mine !== turn) return;
  timer = setTimeout(() => document.hidden || poll(false), interval);
  if (revision === undefined) return;
  const settled = revision === polled || performance.now() - told > calm;
  polled = revision;
  if (own) shown = revision;
  if (revision === shown || !settled) return;
  [shown, told] = [revision, performance.now()];
  server.dispatchEvent(new CustomEvent("changed", { detail: { elsewhere: true } }));
}

export function watchRevision() {
  server.addEventListener("changed", (event) => event.detail?.elsewhere || poll(true));
  document.addEventListener("visibilitychange", () => document.hidden || poll(false));
  return poll(true);
}
