// Explore's panel for the open entities: what the address asks for, fetched. profile.js shows the one in focus.
import { absent } from "./api.js";
import { empty, h } from "./dom.js";
import { firstOf, howMany, recall } from "./lists.js";
import { profile } from "./profile.js";
import { amended, current, entityLink, go, link, noEvidence, noListing, record } from "./route.js";
import { events } from "./timeline.js";

const size = 25;
// A drawing of more than this cannot be read. The list goes on.
const mostDrawn = 150;
const mostOpen = 20;

// facts returns an entity with the first of its facts.
export const facts = (id, filter, paging) =>
  firstOf(`entities/${encodeURIComponent(id)}`, filter, { field: "facts", size, ...paging });

// expand adds an entity to the open ones.
export function expand(id) {
  const open = current().parameters.getAll("entity");
  if (!open.length) return go(entityLink(id));
  go(amended({ ...noEvidence, ...noListing, entity: [...new Set([...open, id])].slice(-mostOpen), focus: id }));
}

// The relations take turns in the server's order, so that a page shows them all. Within a page they read better together.
const grouped = (all) =>
  Object.values(Object.groupBy(all, (_, i) => Math.floor(i / size))).flatMap((page) =>
    page.sort((a, b) => b.sources - a.sources || a.predicate.localeCompare(b.predicate)),
  );

export function neighbourhood() {
  const names = new Map();
  let shown;

  // successor finds an entity whose id has gone with a merge or a change of name.
  async function successor(id) {
    const name = names.get(id);
    const { entities } = name ? await recall("complete", { q: name, limit: 20 }) : { entities: [] };
    const heirs = entities.filter((e) => [e, ...(e.aliases ?? [])].some((known) => known.name === name));
    return heirs.length === 1 ? heirs[0].id : undefined;
  }

  async function panel(parameters, census, live) {
    const ids = parameters.getAll("entity").slice(0, mostOpen);
    const focus = ids.includes(parameters.get("focus")) ? parameters.get("focus") : ids[0];
    const filter = { relation: parameters.getAll("relation"), type: parameters.getAll("type") };
    const timeline = parameters.get("tab") === "timeline";
    const sort = ["name", "relation", "date"].find((known) => known === parameters.get("sort"));
    const lengths = new Map(parameters.getAll("shown").map((pair) => pair.split(":")));
    const fetch = async (id) => {
      const own = id === focus && !timeline ? { q: parameters.get("find"), sort } : {};
      const entity = await facts(id, { ...filter, ...own }, { shown: howMany(lengths.get(id), size) });
      names.set(id, entity.name);
      return own.sort ? entity : { ...entity, facts: grouped(entity.facts) };
    };
    const open = (await Promise.all(ids.map((id) => fetch(id).catch(absent)))).filter(Boolean);
    const entity = open.find((e) => e.id === focus);
    if (!entity) {
      const heir = await successor(focus);
      if (!heir || heir === focus || !live()) return { entities: [], render: () => gone(names.get(focus)) };
      record(amended({ entity: [...new Set(ids.map((id) => (id === focus ? heir : id)))], focus: heir }));
      return panel(current().parameters, census, live);
    }
    const history = timeline && (await events(focus, parameters));
    const longer = (n) => ({ shown: [...new Map([...lengths, [focus, n]])].map((pair) => pair.join(":")) });
    const others = ids.filter((id) => id !== focus);
    const render = () => {
      if (shown?.id !== focus) shown = { id: focus, update: profile() };
      return shown.update(entity, { parameters, filter, others, history, size, mostDrawn, longer });
    };
    return {
      entities: open.map((e) => ({ ...e, facts: e.facts.slice(0, mostDrawn) })),
      focus,
      title: entity.name,
      render,
    };
  }
  return panel;
}

const gone = (name) =>
  empty(
    name ? `“${name}” is no longer in the graph` : "This entity is not in the graph",
    "It may have been merged into another, or have lost its last fact.",
    name && h("a.button", { href: link("explore", { q: name }) }, "Search for the name"),
    h("a.button", { href: link("explore") }, "Show the whole graph"),
  );
