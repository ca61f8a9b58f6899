import { get, server } from "./api.js";
import { fill, h } from "./dom.js";
import { changedElsewhere } from "./decide.js";

let timer;
let newest;
let turn = 0;

// watchActivity polls the jobs, often while one runs. It tells the page with a "jobs" event.
export async function watchActivity() {
  clearTimeout(timer);
  const mine = ++turn;
  let running = false;
  try {
    const { items } = await get("jobs", { limit: 20 });
    if (mine !== turn) return;
    running = items[0]?.state === "running";
    const pill = document.getElementById("activity");
    if (pill.hidden === running) fill(pill, h("span.spinner"), "A run is under way").hidden = !running;
    server.dispatchEvent(new CustomEvent("jobs", { detail: items }));
    const state = `${items[0]?.id} ${items[0]?.state}`;
    if (newest !== undefined && state !== newest && !running) changedElsewhere();
    newest = state;
  } catch (error) {
    if (error.status === 401 || mine !== turn) return;
    server.dispatchEvent(new CustomEvent("jobs", { detail: error }));
  }
  timer = setTimeout(watchActivity, running ? 500 : 10000);
}
