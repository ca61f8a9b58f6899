// Explore: a panel about one entity, a search or the whole graph, beside the drawing.
import { get, overview, server } from "./api.js";
import { canvas } from "./canvas.js";
import { button, empty, fill, h, load, section, stat, toast, number } from "./dom.js";
import { colour, dot, entityRow, factRow, marked, place } from "./facts.js";
import { profile } from "./profile.js";
import { amended, current, entityLink, factLink, go, link, noEvidence, passageLink } from "./route.js";

const pageSize = 25;
// A drawing of more than this cannot be read. The list goes on.
const mostDrawn = 150;
const mostOpen = 20;

export function explore(root) {
  const panel = h("aside.panel.scroll");
  const surface = h(".surface", { role: "img", "aria-label": "The graph. The panel lists the same facts." });
  const legend = h(".legend");
  const cover = h(".cover");
  const tool = (label, title, action) => button(label, action, { title, "aria-label": title });
  const copy = async () => {
    if (!navigator.clipboard) return toast("Copy the address bar: it holds this very view.");
    await navigator.clipboard.writeText(location.href);
    toast("The link to this view is copied.");
  };
  fill(
    root,
    panel,
    h(
      ".drawing",
      surface,
      legend,
      cover,
      h(
        ".tools",
        tool("+", "Zoom in", () => drawing.zoom(1.3)),
        tool("−", "Zoom out", () => drawing.zoom(1 / 1.3)),
        tool("Fit", "Fit to the window", () => drawing.fit()),
        tool("Copy link", "Copy a link to this view", copy),
      ),
    ),
  );
  const drawing = canvas(surface, { onEntity: expand, onFact: (id) => go(factLink(id)) });

  const pages = new Map();
  let census;
  let subject;

  function expand(id) {
    const { parameters } = current();
    const open = parameters.getAll("entity");
    if (!open.length) return go(entityLink(id));
    go(amended({ ...noEvidence, entity: [...new Set([...open, id])].slice(-mostOpen), focus: id }));
  }

  // neighbours returns an entity with the facts fetched so far, and with more, with the next page too.
  function neighbours(id, filter, limit, more) {
    const key = JSON.stringify([id, filter, limit]);
    const fetch = async (before) => {
      const facts = (await before)?.facts ?? [];
      const page = await get(`entities/${encodeURIComponent(id)}`, {
        ...filter,
        offset: facts.length,
        limit: more ?? limit,
      });
      page.facts.sort((a, b) => b.sources - a.sources || a.predicate.localeCompare(b.predicate));
      return { ...page, facts: [...facts, ...page.facts] };
    };
    if (more || !pages.has(key)) {
      pages.set(
        key,
        fetch(pages.get(key)).catch((error) => {
          pages.delete(key);
          throw error;
        }),
      );
    }
    return pages.get(key);
  }

  function draw(entities, options) {
    const symmetric = new Set(census.schema.relations?.filter((r) => r.symmetric).map((r) => r.name));
    drawing.draw(
      entities.map((e) => ({ ...e, facts: e.facts.slice(0, mostDrawn) })),
      { symmetric, ...options },
    );
    const types = new Set(
      entities.flatMap((e) => [
        e.type,
        ...e.facts.flatMap((f) => (f.object_id ? [f.subject_type, f.object_type] : [f.subject_type])),
      ]),
    );
    fill(
      legend,
      [...types].slice(0, 8).map((type) => h("span", dot(type), type)),
      entities.length > 0 && h("span.hint", "Click an entity to expand it, or an edge to see its evidence"),
    );
  }

  async function entities(parameters, live) {
    const ids = parameters.getAll("entity").slice(0, mostOpen);
    const focus = ids.includes(parameters.get("focus")) ? parameters.get("focus") : ids[0];
    const filter = { relation: parameters.getAll("relation"), type: parameters.getAll("type") };
    // An entity that was opened on the way may since have been merged away.
    const absent = (id) => (error) => (id === focus || error.status !== 404 ? Promise.reject(error) : null);
    const open = (await Promise.all(ids.map((id) => neighbours(id, filter, pageSize).catch(absent(id))))).filter(
      Boolean,
    );
    if (!live()) return;
    draw(open, { focus, fact: parameters.get("fact") });
    const entity = open.find((e) => e.id === focus);
    document.title = `${entity.name} · Relata`;
    return profile(entity, {
      filter,
      others: ids.filter((id) => id !== focus),
      chosen: parameters.get("fact"),
      mostDrawn,
      more: async () => {
        await neighbours(focus, filter, pageSize, entity.facts.length < mostDrawn ? pageSize : 500);
        show(current().parameters);
      },
    });
  }

  async function results(q, fact, live) {
    const [hits, starts] = await Promise.all([get("search", { q }), get("complete", { q })]);
    const found = [...new Map([...starts.entities, ...(hits.entities ?? [])].map((e) => [e.id, e])).values()];
    if (!live()) return;
    draw(found.slice(0, 6), { fact, loose: true });
    if (!found.length && !hits.passages?.length) {
      return empty("Nothing found", `No name or passage has the words “${q}”. Try fewer words, or another spelling.`);
    }
    return [
      h("h1", `Results for “${q}”`),
      found.length > 0 &&
        section(
          "Entities",
          found.map((e) =>
            h(
              ".hit",
              entityRow(e),
              e.facts.map((f) => factRow(f, e.id)),
            ),
          ),
        ),
      hits.passages.length > 0 &&
        section(
          "Passages",
          hits.passages.map((p) =>
            h("a.quote", { href: passageLink(p), title: p.why }, h("q", snippet(p.text, q)), h("span.quiet", place(p))),
          ),
        ),
    ];
  }

  async function home(fact, live) {
    const hubs = await Promise.all(census.hubs.slice(0, 4).map((e) => neighbours(e.id, {}, 8)));
    if (!live()) return;
    draw(hubs, { fact, loose: true });
    const sum = (tallies) => tallies.reduce((n, t) => n + t.count, 0);
    const list = (tallies, mark) => [
      tallies
        .slice(0, 12)
        .map((t) => h(".item", mark?.(t.name), h("bdi.name", t.name), h("span.quiet", number(t.count)))),
      tallies.length > 12 && h(".item.quiet", `and ${number(tallies.length - 12)} more`),
    ];
    return [
      h("h1", "Your graph"),
      h(".stats", stat("entities", sum(census.types)), stat("facts", sum(census.relations))),
      section("Most connected", census.hubs.map(entityRow)),
      section("Types", list(census.types, dot)),
      section("Relations", list(census.relations)),
    ];
  }

  function show(parameters, changed) {
    if (changed) pages.clear();
    const now = parameters.get("focus") ?? parameters.get("entity") ?? parameters.get("q");
    const keep = now === subject;
    subject = now;
    load(
      panel,
      async (live) => {
        try {
          census = await overview(census ? !census.hubs?.length : !parameters.has("entity"));
          census.types?.forEach((t) => colour(t.name));
          const blank = root.classList.toggle("blank", !census.hubs?.length && !parameters.get("q"));
          fill(
            cover,
            blank &&
              empty(
                "Your graph is empty",
                "Add documents, and Relata reads the facts in them, each with the words it came from. " +
                  "For a folder, run relata ingest.",
                !server.readOnly && h("a.button.primary", { href: link("runs") }, "Add documents"),
              ),
          );
          if (blank) return live() && draw([], {});
          if (parameters.has("entity")) return await entities(parameters, live);
          const [q, fact] = [parameters.get("q"), parameters.get("fact")];
          return await (q ? results(q, fact, live) : home(fact, live));
        } catch (error) {
          if (live() && census && error.status === 404) draw([], {});
          throw error;
        }
      },
      { keep },
    );
  }

  return {
    show,
    leave() {
      load(panel, () => null); // so that no reply still on its way draws
      drawing.destroy();
    },
  };
}

// snippet is the part of a passage around the first of the words.
function snippet(text, q) {
  const words = q.split(/\s+/).filter(Boolean);
  const places = words.map((word) => text.toLowerCase().indexOf(word.toLowerCase())).filter((at) => at >= 0);
  const from = places.length ? Math.max(0, Math.min(...places) - 70) : 0;
  const [before, after] = [from > 0, from + 220 < text.length];
  let part = text.slice(from, from + 220);
  if (before) part = part.replace(/^\S{0,20}\s/, "");
  if (after) part = part.replace(/\s\S{0,20}$/, "");
  return [before && "…", marked(part, words), after && "…"];
}
