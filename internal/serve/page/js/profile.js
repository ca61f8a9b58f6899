// The panel about one entity: its names, and its facts or its timeline.
import { server } from "./api.js";
import { edit, mergeInto, split, splitByDocument } from "./identity.js";
import { button, count, fill, h, number, section } from "./dom.js";
import { dot, factRow } from "./facts.js";
import { chips, more, searchBox, tabs } from "./lists.js";
import { amended, entityLink, link, noEvidence, noListing, record, replace } from "./route.js";
import { timeline } from "./timeline.js";

const factOrders = { "": "Most sources", name: "By name", relation: "By relation", date: "By date" };
const eventOrders = { "": "Oldest first", newest: "Newest first" };
const fromTheTop = { shown: null, events: null };

// profile returns a function that brings one panel up to date, so that its controls stay while they are in use.
export function profile() {
  const [head, body] = [h("div"), h("div")];
  const search = searchBox("Search these", (find) => ({ ...fromTheTop, find }));
  const onchange = () => replace(amended({ ...fromTheTop, sort: order.value || null }));
  const order = h("select", { "aria-label": "Order", onchange });
  const node = h("div", head, h(".row.controls", search.input, order), body);
  let orders;

  return (entity, state) => {
    const { parameters, history } = state;
    const wanted = history ? eventOrders : factOrders;
    if (orders !== wanted)
      fill(
        order,
        Object.entries((orders = wanted)).map(([value, label]) => h("option", { value }, label)),
      );
    order.value = Object.hasOwn(orders, parameters.get("sort")) ? parameters.get("sort") : "";
    search.set(parameters.get("find"));
    const tab = (label, tab) => [label, amended({ tab, sort: null, stance: null, events: null }), !!history === !!tab];
    fill(head, about(entity, state.others), tabs(tab("Facts", null), tab("Timeline", "timeline")));
    fill(body, history ? timeline(entity, history, parameters) : listing(entity, state));
    return node;
  };
}

function about(entity, others) {
  // A decision can change an entity's id.
  const follow = (id) => record(entityLink(id));
  const small = { style: ".small" };
  return [
    h(
      "p.kind",
      dot(entity.type),
      entity.type,
      h("span.quiet.grow", `· ${count(entity.total_facts, "fact")}`),
      others.length > 0 && [
        h("a.button.plain", { href: entityLink(entity.id), title: "Show this entity alone" }, "Isolate"),
        h(
          "a.button.plain",
          { href: amended({ ...noEvidence, ...noListing, entity: others, focus: null }), title: "Collapse" },
          "Fold",
        ),
      ],
    ),
    h("h1", h("bdi", entity.name)),
    h(
      ".row.verbs",
      h(
        "a.button.small",
        { href: link("explore", { from: entity.id }), title: "Find the paths to another entity" },
        "Connect",
      ),
      !server.readOnly && [
        button("Edit", () => edit(entity, follow), small),
        button("Merge", () => mergeInto(entity, follow), small),
        button("Split", () => splitByDocument(entity, follow), small),
      ],
    ),
    entity.aliases &&
      h(
        "details.aliases",
        { "data-key": "aliases", open: entity.aliases.length < 3 },
        h("summary.quiet", count(entity.aliases.length, "other name")),
        entity.aliases.slice(0, 50).map((alias) =>
          h(
            ".item.alias",
            h("span.name", h("bdi", alias.name), h("span.quiet", alias.reason)),
            !server.readOnly &&
              button("Split off", () => split(entity, { id: alias.name, name: alias.name }, follow), {
                style: ".plain",
              }),
          ),
        ),
      ),
    entity.matches &&
      section(
        "In your database",
        entity.matches.map((m) => h(".item", `${m.label} ${m.key}`)),
      ),
  ];
}

function listing(entity, { parameters, filter, size, mostDrawn, longer }) {
  const rows = entity.facts.map((f) => factRow(f, entity.id));
  rows.find((row) => row.dataset.fact === parameters.get("fact"))?.setAttribute("aria-current", "true");
  const filtered = filter.relation.length + filter.type.length > 0 || parameters.has("find");
  const clear = amended({ ...fromTheTop, relation: null, type: null, find: null });
  const choice = (title, name, all, matching, mark) =>
    (all.length > 1 || filter[name].length > 0) &&
    chips(title, name, matching, filter[name], { mark, reset: fromTheTop });
  return [
    choice("Relations", "relation", entity.relations, entity.matching_relations),
    choice("Types", "type", entity.types, entity.matching_types, dot),
    section(
      filtered
        ? [
            `${number(entity.selected)} of ${count(entity.total_facts, "fact")}`,
            h("a", { href: clear }, "Clear filters"),
          ]
        : "Facts",
      rows.length
        ? rows
        : h("p.quiet", filtered ? "No fact here matches." : "No document asserts anything of it. See the timeline."),
      more(rows.length, entity.selected, size, longer),
      rows.length > mostDrawn && h("p.quiet", `The drawing shows the first ${mostDrawn}. Filter to see others.`),
    ),
  ];
}
