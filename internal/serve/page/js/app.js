import { watchActivity } from "./activity.js";
import { get, server, setToken } from "./api.js";
import { ask } from "./ask.js";
import { undoLatest } from "./decide.js";
import { documents } from "./documents.js";
import { attempt, empty, failure, field, fill, h, note, shortcut } from "./dom.js";
import { showEvidence } from "./evidence.js";
import { explore } from "./explore.js";
import { finder } from "./finder.js";
import { focusOn, keepFocus } from "./focus.js";
import { review } from "./review.js";
import { watchRevision } from "./revision.js";
import { amended, current, entityLink, go, link, noEvidence } from "./route.js";
import { runs } from "./runs.js";
import { themes } from "./themes.js";

// A view fills its root and returns {show(parameters, changed, elsewhere), key?(event), leave?()}. Show is called for
// each new address, and with changed whenever the graph has; elsewhere says that another tab or process changed it.
const views = new Map(Object.entries({ explore, themes, documents, review, ask, runs }));
const main = document.getElementById("view");
let shown = {};

function lost(root) {
  fill(root, empty("No such page", "The link may be cut short.", h("a.button", { href: link("explore") }, "Explore")));
  return { show() {} };
}

function navigate(changed, elsewhere = false) {
  if (shown.locked) return;
  const { view, parameters } = current();
  if (shown.name !== view) {
    shown.leave?.();
    const root = h(views.has(view) ? `.view.${view}` : ".view");
    fill(main, root);
    shown = { name: view, ...(views.get(view) ?? lost)(root) };
    for (const tab of document.querySelectorAll("nav a")) {
      tab.setAttribute("aria-current", tab.dataset.view === view ? "page" : "false");
      if (tab.dataset.view === view) document.title = `${tab.textContent} · Relata`;
    }
  }
  showEvidence(parameters, changed);
  shown.show(parameters, changed, elsewhere);
}

function lock() {
  if (shown.locked) return;
  shown.leave?.();
  shown = { locked: true };
  showEvidence(new URLSearchParams());
  const problem = h("div", { role: "alert" });
  const unlock = async (event) => {
    event.preventDefault();
    setToken(event.target.elements.token.value.trim());
    try {
      await get("jobs", { limit: 1 });
      location.reload();
    } catch (error) {
      fill(problem, note(error.status === 401 ? "That is not this server's token." : error.message, ".bad"));
    }
  };
  fill(
    main,
    h(
      "form.card.gate",
      { onsubmit: unlock },
      h("h2", "This graph is private"),
      h("p.quiet", "Enter the token that the server was started with. This tab keeps it until it is closed."),
      field("Token", "token", "", { type: "password", pattern: "\\s*[!-~]+\\s*" }),
      problem,
      h("button.button.primary", "Continue"),
    ),
  );
  main.querySelector("input").focus();
}

function found(address) {
  focusOn(main);
  go(address);
}

const search = finder({
  label: "Search entities and passages",
  choose: (entity) => found(entityLink(entity.id)),
  submit: (q) => found(link("explore", { q })),
});

function key(event) {
  if (!shortcut(event) || shown.locked) return;
  const action =
    {
      "/": () => search.querySelector("input").focus(),
      Escape: () => go(amended(noEvidence)),
      u: !server.readOnly && !event.repeat && undoLatest,
    }[event.key.length === 1 ? event.key.toLowerCase() : event.key] || shown.key?.(event);
  if (action) {
    event.preventDefault();
    attempt(action);
  }
}

async function start() {
  try {
    server.readOnly = (await get("health")).read_only;
  } catch (error) {
    fill(main, failure(error, start));
    return;
  }
  document.getElementById("mode").hidden = !server.readOnly;
  fill(document.getElementById("finder"), search);
  server.addEventListener("unauthorised", lock);
  await watchRevision();
  server.addEventListener("changed", (event) => navigate(true, !!event.detail?.elsewhere));
  addEventListener("hashchange", () => navigate(false));
  addEventListener("keydown", key);
  keepFocus();
  navigate(false);
  watchActivity();
}

start();
