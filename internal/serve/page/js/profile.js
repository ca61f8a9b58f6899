// The panel about one entity: its names, filters and facts.
import { get, server } from "./api.js";
import { edit, mergeInto, split, splitByDocument } from "./decide.js";
import { button, count, h, number, section } from "./dom.js";
import { dot, factRow } from "./facts.js";
import { amended, entityLink, link, noEvidence, record } from "./route.js";

export function profile(entity, { filter, others, chosen, mostDrawn, more }) {
  // A decision can change an entity's id, so it is found again by its name.
  const refind = async (name = entity.name) => {
    const { entities } = await get("complete", { q: name, limit: 20 });
    const found = entities.find((e) => e.id === entity.id && e.name === name) ?? entities[0];
    record(found ? entityLink(found.id) : link("explore"));
  };
  const again = () => refind();
  const small = { style: ".small" };
  const rows = entity.facts.map((f) => factRow(f, entity.id));
  rows.find((row) => row.dataset.fact === chosen)?.setAttribute("aria-current", "true");
  const filtered = filter.relation.length + filter.type.length > 0;
  return [
    h("p.kind", dot(entity.type), entity.type, h("span.quiet", `· ${count(entity.total_facts, "fact")}`)),
    h("h1", h("bdi", entity.name)),
    h(
      ".row.verbs",
      !server.readOnly && [
        button("Edit", () => edit(entity, refind), small),
        button("Merge", () => mergeInto(entity, again), small),
        button("Split", () => splitByDocument(entity, again), small),
      ],
      others.length > 0 && [
        h("a.button.plain", { href: entityLink(entity.id), title: "Show this entity alone" }, "Isolate"),
        h(
          "a.button.plain",
          { href: amended({ ...noEvidence, entity: others, focus: null }), title: "Collapse" },
          "Fold",
        ),
      ],
    ),
    entity.aliases &&
      section(
        "Also known as",
        entity.aliases
          .slice(0, 50)
          .map((alias) =>
            h(
              ".item.alias",
              h("span.name", h("bdi", alias.name), h("span.quiet", alias.reason)),
              !server.readOnly &&
                button("Split off", () => split(entity, { id: alias.name, name: alias.name }, again), {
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
    chips("Relations", "relation", entity.relations, filter.relation),
    chips("Types", "type", entity.types, filter.type, dot),
    section(
      ["Facts", filtered && h("a", { href: amended({ relation: null, type: null }) }, "Clear filters")],
      rows.length ? rows : h("p.quiet", "No fact here matches the filters."),
      rows.length < entity.selected &&
        h(
          ".row.more",
          button("Show more", more, { ...small, "data-action": "more" }),
          h("span.quiet", `${number(rows.length)} of ${number(entity.selected)}`),
        ),
      rows.length > mostDrawn && h("p.quiet", `The drawing shows the first ${mostDrawn}. Filter to see others.`),
    ),
  ];
}

function chips(title, parameter, tallies, chosen, mark) {
  const most = 8;
  const absent = chosen.filter((name) => !tallies.some((t) => t.name === name)).map((name) => ({ name, count: 0 }));
  const all = [...absent, ...tallies].map((t) => {
    const on = chosen.includes(t.name);
    const href = amended({ [parameter]: on ? chosen.filter((name) => name !== t.name) : [...chosen, t.name] });
    return h(
      "a.chip",
      { href, "aria-current": on && "true" },
      mark?.(t.name),
      h("bdi", t.name),
      h("span.quiet", number(t.count)),
    );
  });
  const rest = all.slice(most);
  return (
    (all.length > 1 || chosen.length > 0) &&
    section(
      title,
      h(".chips", all.slice(0, most)),
      rest.length > 0 &&
        h(
          "details",
          { open: rest.some((chip) => chip.hasAttribute("aria-current")) },
          h("summary.quiet", `${rest.length} more`),
          h(".chips", rest),
        ),
    )
  );
}
