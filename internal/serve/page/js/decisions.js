// The list of decisions: the latest few, or all of them with a search.
import { get, server } from "./api.js";
import { qualifierWords } from "./correct.js";
import { button, count, empty, h, load, number, section, sentence } from "./dom.js";
import { documentName } from "./facts.js";
import { amended, link, record } from "./route.js";
import { undo } from "./decide.js";

const pageSize = 50;
export const decisionsLink = link("review", { list: "decisions" });

const triple = (f) => `${f.subject[0].name} ${f.predicate} ${f.object?.[0].name ?? f.value.text}`;

function details(f, ...occurrences) {
  const words = [f.stance, ...occurrences.map(qualifierWords)].filter(Boolean).join("; ");
  return words && ` (${words})`;
}

function corrected(d, r) {
  const now = details(r, ...(r.occurrences ?? []));
  return ` →${triple(r) === triple(d) ? now || " no details" : ` ${triple(r)}${now}`}`;
}

function what(d) {
  const [subject, object] = [d.subject[0]?.name, d.object?.[0].name];
  if (!subject) return `${d.predicate} · ${d.to}`;
  if (d.predicate) return triple(d) + details(d, d.qualifiers) + (d.replacement ? corrected(d, d.replacement) : "");
  if (d.to) return `${subject} → ${d.to}${d.type ? ` (${d.type})` : ""}`;
  return subject === object ? subject : `${subject} · ${object}`;
}

const when = (at) => new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

function row(d) {
  const action = d.action.replace("_", " ");
  return h(
    d.undone ? ".decision.undone" : ".decision",
    h("span.badge", sentence(action)),
    h(
      "div",
      h("p.what", what(d), d.document && ` in ${documentName(d.document)}`),
      h(
        "p.quiet",
        `No. ${d.id}`,
        d.by && [" · ", h("bdi", d.by)],
        d.at && [" · ", h("time", { datetime: d.at }, when(d.at))],
      ),
    ),
    d.undone
      ? h("span.quiet", "Undone")
      : !server.readOnly &&
          button("Undo", () => undo(d.id, `${action} “${what(d)}”`), { style: ".plain", "data-decides": true }),
  );
}

export const latestDecisions = (node) =>
  load(
    node,
    async () => {
      const { items, total } = await get("decisions", { limit: 5 });
      const all = h("a", { href: decisionsLink }, `All ${number(total)}`);
      return total > 0 && section(["Latest decisions", all], h(".card.list", items.map(row)));
    },
    { keep: true },
  );

// allDecisions returns a node, and the function that shows in it what the address asks for.
export function allDecisions() {
  const results = h("div");
  const input = h("input", {
    type: "search",
    "aria-label": "Search the decisions",
    placeholder: "Name, action, reviewer, or a date like 2026-03",
    maxlength: 1000,
  });
  const list = (q, offset) =>
    load(
      results,
      async () => {
        const { items, total } = await get("decisions", { q, offset, limit: pageSize });
        if (!total)
          return empty("No decisions", q ? "None has all those words." : "Rulings and edits are listed here.");
        const last = total - 1 - ((total - 1) % pageSize);
        const turn = (label, to) => h("a.button.small", { href: amended({ offset: to || null }) }, label);
        const range =
          total > items.length && items.length > 0 && `${number(offset + 1)} to ${number(offset + items.length)} of `;
        return [
          h(
            ".row.pager",
            h("span.quiet.grow", range, count(total, "decision")),
            offset > 0 && [turn("Newest", 0), turn("Newer", Math.min(last, Math.max(0, offset - pageSize)))],
            offset < last && [turn("Older", offset + pageSize), turn("Oldest", last)],
          ),
          items.length > 0 && h(".card.list", items.map(row)),
        ];
      },
      { keep: true },
    );
  let timer;
  input.addEventListener("input", () => {
    record(amended({ q: input.value || null, offset: null }));
    clearTimeout(timer);
    timer = setTimeout(() => list(input.value, 0), 150);
  });
  return {
    node: h(".all-decisions.log", h("h2", "Decisions"), input, results),
    show(parameters) {
      input.value = parameters.get("q") ?? "";
      list(input.value, Math.max(0, Math.trunc(parameters.get("offset")) || 0));
    },
  };
}
