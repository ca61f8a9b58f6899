// Explore's panel for how two entities are connected: the shortest paths, with the evidence of each step.
import { absent } from "./api.js";
import { count, fill, h, note, section } from "./dom.js";
import { dot, flags, place, marked, when } from "./facts.js";
import { finder } from "./finder.js";
import { recall } from "./lists.js";
import { amended, entityLink, factLink, go, noEvidence } from "./route.js";

const hops = 6;
const mostHops = 10;
// The server counts each choice among the facts of a step as another path.
const mostPaths = 100;
const mostRoutes = 8;
// Of the facts between two entities, only the first are drawn and unfolded.
const firstFacts = 2;

export function connection() {
  const end = (name, label) =>
    finder({ label, choose: (entity) => go(amended({ ...noEvidence, [name]: entity.id, hops: null })) });
  const boxes = { from: end("from", "From an entity"), to: end("to", "To another") };
  const found = h(".paths");
  const node = h("div", h("h1", "How are they connected?"), h(".ends", boxes.from, boxes.to), found);
  let named = {};

  return async (parameters) => {
    const fetch = (id) => id && recall(`entities/${encodeURIComponent(id)}`, { limit: 1 }).catch(absent);
    const [from, to] = await Promise.all([fetch(parameters.get("from")), fetch(parameters.get("to"))]);
    const most = parameters.has("hops") ? mostHops : hops;
    const asked = from && to && from.id !== to.id;
    const reply = asked && (await recall("paths", { from: from.id, to: to.id, hops: most, limit: mostPaths }));
    const every = asked ? routes(from, reply.paths) : [];
    const all = every.slice(0, mostRoutes);
    const facts = all.flatMap(({ steps }) => steps.flatMap((step) => [...step.values()].slice(0, firstFacts)));
    const lost = ["from", "to"].some((name, i) => parameters.get(name) && ![from, to][i]);

    const render = () => {
      for (const [name, entity] of Object.entries({ from, to })) {
        // What someone is typing stays, unless the address has moved on.
        if (named[name] !== entity?.name) boxes[name].firstChild.value = entity?.name ?? "";
      }
      named = { from: from?.name, to: to?.name };
      fill(
        found,
        lost && note("An entity in this link is no longer in the graph. Choose it again."),
        !asked && h("p.quiet", "Choose two different entities, and the shortest paths between them are drawn."),
        asked &&
          (all.length
            ? listing(all, reply.cut || every.length > all.length, parameters.get("fact"))
            : unconnected(reply.cut, most)),
      );
      if (!asked) setTimeout(offer, 0, from ? boxes.to : boxes.from);
      return node;
    };
    const ends = [...new Map([from, to].filter(Boolean).map((e) => [e.id, [e]])).values()];
    return { ...layout(all.length ? layers(all) : ends, facts), title: "Connection", render };
  };
}

// offer puts the cursor in the box that is still empty.
function offer({ firstChild: input }) {
  if (!input.value && !document.activeElement.matches("input:placeholder-shown, #finder input")) input.focus();
}

// routes joins the paths that pass the same entities. A route has stops, and between each two the facts of a step.
function routes(from, paths) {
  const all = new Map();
  for (const path of paths) {
    const stops = [from];
    for (const f of path) {
      const end = f.subject_id === stops.at(-1).id ? "object" : "subject";
      stops.push({ id: f[`${end}_id`], name: f[end], type: f[`${end}_type`] });
    }
    const key = stops.map((stop) => stop.id).join();
    if (!all.has(key)) all.set(key, { stops, steps: path.map(() => new Map()) });
    path.forEach((f, i) => all.get(key).steps[i].set(f.id, f));
  }
  return [...all.values()];
}

// Shortest paths have one length, so each entity has one distance from the start.
const layers = (all) =>
  all[0].stops.map((_, i) => [...new Map(all.map(({ stops }) => [stops[i].id, stops[i]])).values()]);

const layout = (columns, facts) => ({
  entities: columns.flat().map((e) => ({ ...e, facts: facts.filter((f) => f.subject_id === e.id) })),
  layers: columns.map((column) => column.map((e) => e.id)),
});

function listing(all, cut, chosen) {
  const stop = (e) => h("a.stop", { href: entityLink(e.id), title: e.type }, dot(e.type), h("bdi", e.name));
  return [
    h(
      "p.quiet",
      `${count(all.length, "path")} of ${count(all[0].steps.length, "step")}.`,
      cut && " There may be others.",
    ),
    all.map(({ stops, steps }, n) =>
      section(
        `Path ${n + 1}`,
        steps.map((facts, i) => [stop(stops[i]), between([...facts.values()], stops[i].id, n, chosen)]),
        stop(stops.at(-1)),
      ),
    ),
  ];
}

function between(facts, from, route, chosen) {
  const rows = facts.map((f, i) => step(f, from, route, chosen, i > 0 && quoted(facts[i - 1]) === quoted(f)));
  const rest = rows.slice(firstFacts);
  const key = { "data-key": `${route} ${from}` };
  return h(
    ".step",
    rows.slice(0, firstFacts),
    rest.length > 0 && h("details", key, h("summary.quiet", key, count(rest.length, "more fact")), rest),
  );
}

// quoted is the sentences of the first source, which may take several to state a fact.
function quoted({ evidence }) {
  const own = (evidence ?? []).filter((e) => e.document === evidence[0].document && !e.naming);
  return [...new Set(own.map((e) => e.quote))].slice(0, 3).join(" … ");
}

function step(f, from, route, chosen, repeated) {
  const [e] = f.evidence ?? [];
  const dates = f.occurrences?.length === 1 && when(f.qualifiers);
  return h(
    "a.quote",
    { href: factLink(f.id), "data-key": `${route} ${f.id}`, "aria-current": f.id === chosen && "true" },
    h(
      ".row",
      h("strong", `${f.subject_id === from ? "↓" : "↑"} ${f.predicate}`),
      dates && h("span.quiet", dates),
      flags(f),
    ),
    e && !repeated && h("q", marked(quoted(f), [f.subject, f.object])),
    e &&
      h("span.quiet", repeated ? "The same words" : place(e), f.sources > 1 && ` and ${count(f.sources - 1, "other")}`),
  );
}

function unconnected(cut, most) {
  if (!cut) return note("No chain of facts connects them.");
  return [
    note(`No path of up to ${most} steps was found.`),
    most < mostHops && h("a.button.small", { href: amended({ hops: mostHops }) }, `Try up to ${mostHops} steps`),
  ];
}
