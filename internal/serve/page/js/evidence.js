// The drawer that shows a fact's quotes, or a passage, in place in the source.
import { absent, get, server } from "./api.js";
import { correct } from "./correct.js";
import { accept, reject } from "./decide.js";
import { button, count, empty, h, load, number, section } from "./dom.js";
import { details, occurrenceHead, statement } from "./facts.js";
import { bookmark, focusOn } from "./focus.js";
import { howMany } from "./lists.js";
import { amended, go, noEvidence, record, replace } from "./route.js";
import { source } from "./source.js";

const drawer = document.getElementById("evidence");
const body = h(".scroll");
const title = h("h3");
drawer.append(h("header", title, h("a.close", { href: "#", "aria-label": "Close", onclick: close }, "×")), body);
const [fewestSources, mostSources] = [20, 1000];
let shown = {};
let drawn;
let back;

export function showEvidence(parameters, changed) {
  const [id, document] = [parameters.get("fact"), parameters.get("document")];
  const passage = { document, start: Number(parameters.get("start")), end: Number(parameters.get("end")) };
  const [occurrence, sources] = [
    parameters.get("occurrence"),
    howMany(parameters.get("sources"), fewestSources, mostSources),
  ];
  const wanted = { subject: JSON.stringify([id, occurrence, passage]), sources };
  const keep = wanted.subject === shown.subject;
  reveal(!!(id || document), !keep);
  title.textContent = id ? "Evidence" : "Source";
  const render = async (live) => {
    if (drawer.hidden) return;
    const data = await (
      id
        ? get(`facts/${encodeURIComponent(id)}`, { sources })
        : get("excerpt", { document, start: passage.start, length: 2000 })
    ).catch(absent);
    // A change that does not touch what is open must not move it under the reader's eyes.
    const state = JSON.stringify([wanted, data]);
    if (state === drawn && !body.querySelector(":scope > .state")) return [...body.childNodes];
    if (live()) drawn = state;
    return id ? factPanel(data, occurrence, sources) : source([passage], [], true);
  };
  if (!keep || sources !== shown.sources || changed) load(body, render, { keep });
  shown = wanted;
}

// reveal takes the focus into a drawer that covers the view, and gives it back when the drawer closes.
function reveal(open, fresh) {
  const inside = drawer.contains(document.activeElement);
  if (open && fresh && !inside) back = bookmark();
  drawer.hidden = !open;
  if (!open && inside) back?.();
  if (open && fresh && getComputedStyle(drawer).position === "absolute") focusOn(title);
}

function close(event) {
  event.currentTarget.href = amended(noEvidence);
}

function factPanel(f, occurrence, sources) {
  if (!f)
    return empty(
      "This fact is no longer in the graph",
      "It may have been rejected or corrected, or its entities merged.",
    );
  const gone = () => record(amended(noEvidence));
  const all = f.occurrences ?? [];
  const one = all.length > 1 && all.find((o) => o.id === occurrence);
  const more = f.sources - new Set((f.evidence ?? []).map((e) => e.document)).size;
  const longer = () => replace(amended({ sources: Math.min(mostSources, sources * 5) }));
  return [
    statement(f),
    details(all.length > 1 ? { ...f, qualifiers: [] } : f),
    !server.readOnly &&
      h(
        ".row",
        !f.accepted &&
          button("Accept", () => accept(f), { style: ".good", "data-action": "accept", "data-decides": true }),
        button("Reject", () => reject(f, gone), { style: ".bad", "data-action": "reject", "data-decides": true }),
        button("Correct…", () => correct(f, gone, occurrence), { "data-action": "correct" }),
      ),
    one && !server.readOnly && h("p.quiet", `Accepting or rejecting covers all ${number(all.length)} occurrences.`),
    all.length < 2 ? cards(f, f.evidence, 3) : one ? occurrenceView(f, one, 3) : occurrences(f),
    one &&
      button(`Show all ${number(all.length)} occurrences`, () => go(amended({ occurrence: null })), {
        style: ".small",
      }),
    more > 0 &&
      (sources < mostSources
        ? button(`Show more of the ${number(more)} other sources`, longer, { "data-action": "sources" })
        : h("p.quiet", `${count(more, "more source")}; relata export lists them all.`)),
  ];
}

// cards has one for each document, of which the first few are open.
const cards = (f, evidence, open) =>
  [...Map.groupBy(evidence ?? [], (e) => e.document).values()].map((spans, i) =>
    source(spans, [f.subject, f.object], i < open),
  );

const occurrenceView = (f, o, open) => h(".occurrence", occurrenceHead(o), cards(f, o.evidence, open));

function occurrences(f) {
  const key = (e) => `${e.start} ${e.end} ${e.document}`;
  const placed = new Set(f.occurrences.flatMap((o) => o.evidence ?? []).map(key));
  const vague = (f.evidence ?? []).filter((e) => !placed.has(key(e)));
  return [
    section(
      count(f.occurrences.length, "occurrence"),
      f.occurrences.map((o, i) => occurrenceView(f, o, i < 3 ? 1 : 0)),
    ),
    vague.length > 0 && section("Not tied to one occurrence", cards(f, vague, 0)),
  ];
}
