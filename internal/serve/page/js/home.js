// Explore's first panel: what the graph is made of, or the themes while it has no facts.
import { server } from "./api.js";
import { count, empty, h, number, section, stat } from "./dom.js";
import { dot, entityRow } from "./facts.js";
import { recall } from "./lists.js";
import { facts } from "./neighbourhood.js";
import { link } from "./route.js";
import { outline } from "./themes.js";

export const noDocuments = () =>
  empty(
    "Your graph is empty",
    "Add documents, and Relata reads the facts in them, each with the words it came from. " +
      "For a folder, run relata ingest.",
    !server.readOnly && h("a.button.primary", { href: link("runs") }, "Add documents"),
  );

export async function home(_, census) {
  if (!census.hubs?.length) return withoutFacts();
  const entities = await Promise.all(census.hubs.slice(0, 4).map((e) => facts(e.id, {}, { size: 6 })));
  const sum = (tallies) => tallies.reduce((n, t) => n + t.count, 0);
  const list = (tallies, mark) => [
    tallies
      .slice(0, 12)
      .map((t) => h(".item", mark?.(t.name), h("bdi.name", t.name), h("span.quiet", number(t.count)))),
    tallies.length > 12 && h(".item.quiet", `and ${number(tallies.length - 12)} more`),
  ];
  const way = (href, title, text) => h("a.way", { href }, h("strong", title), h("span.quiet", text));
  const render = () => [
    h("h1", "Your graph"),
    h(".stats", stat("entities", sum(census.types)), stat("facts", sum(census.relations))),
    way(link("themes"), "Start with the themes", "See what the documents are about"),
    way(link("explore", { from: "" }), "Connect two entities", "Draw the paths between them"),
    section("Most connected", census.hubs.map(entityRow)),
    section("Types", list(census.types, dot)),
    section("Relations", list(census.relations)),
  ];
  return { entities, loose: true, render };
}

async function withoutFacts() {
  const { total } = await recall("documents", { limit: 1 });
  if (!total) return { entities: [], render: noDocuments };
  const themes = await outline();
  const render = () => [
    h("h1", "Your documents"),
    h(
      "p.lead",
      `The graph has no facts yet, but you can search and ask about ${total === 1 ? "the" : "all"} `,
      h("a", { href: link("documents") }, count(total, "document")),
      ".",
    ),
    themes,
  ];
  return { entities: [], render };
}
