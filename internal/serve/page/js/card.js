// What a review item shows, and the rulings that it offers.
import { correct } from "./correct.js";
import { accept, decide, reject } from "./decide.js";
import { count, h, section } from "./dom.js";
import { details, dot, factRow, occurrenceHead, quote, quotes, statement } from "./facts.js";
import { merge, split } from "./identity.js";
import { entityLink, factLink } from "./route.js";

export const kinds = {
  conflict: { plural: "Conflicts", name: "Conflict", style: ".bad" },
  duplicate: { plural: "Duplicates", name: "Likely duplicate", style: ".warn" },
  doubtful: { plural: "Doubtful", name: "Doubtful", style: ".warn" },
  unreviewed: { plural: "Unreviewed", name: "Unreviewed", style: "" },
};

// title has two lines, since rivals differ only at their ends.
export const title = ({ fact: f, names }) =>
  h(
    "span.grow",
    h("span.name", f ? `${f.subject} ` : `${names[0]} `),
    h("span.name", f ? [h("span.quiet", `${f.predicate} `), f.object] : [h("span.quiet", "and "), names[1]]),
  );

export function body(item) {
  const f = item.fact;
  return [
    f ? fact(f, 6) : h(".pair", item.entities.length > 1 ? item.entities.map(entity) : joined(item)),
    h("p.reason", item.reason),
    item.rivals &&
      section(
        f.conflict ? "In conflict with" : "The other way round",
        item.rivals.map((rival) => h(".rival", fact(rival, 2))),
      ),
  ];
}

// fact sets each of several occurrences over its own quotes.
function fact(f, most) {
  const occurrences = f.occurrences ?? [];
  if (occurrences.length < 2) return [statement(f), details(f), quotes(f, most)];
  return [
    statement(f),
    details({ ...f, qualifiers: [] }),
    occurrences
      .slice(0, most)
      .map((o) => h(".occurrence", occurrenceHead(o), quotes({ ...f, evidence: o.evidence }, 2))),
    occurrences.length > most && h("p.quiet", `and ${count(occurrences.length - most, "more occurrence")}`),
  ];
}

function entity(e) {
  const [first] = e.facts;
  return h(
    "div",
    h("p.kind", dot(e.type), e.type, h("span.quiet", `· ${count(e.total_facts, "fact")}`)),
    h("h2", h("a", { href: entityLink(e.id) }, e.name)),
    e.aliases && h("p.quiet", `Also ${e.aliases.map((alias) => alias.name).join(", ")}`),
    e.facts.map((f) => factRow(f, e.id)),
    first?.evidence?.[0] && quote(first.evidence[0], [e.name], factLink(first.id)),
  );
}

const joined = (item) => [
  h("p.joined", `Is “${item.names[0]}” the same as “${item.names[1]}”?`),
  entity(item.entities[0]),
];

// rulings lists an item's, each as {key, label, style, run(done)}.
export function rulings({ fact, entities, names, version }) {
  if (fact) {
    const f = { ...fact, version };
    return [
      !f.accepted && { key: "a", label: "Accept", style: ".good", run: (done) => accept(f, done) },
      { key: "r", label: "Reject", style: ".bad", run: (done) => reject(f, done) },
      { key: "c", label: "Correct…", run: (done) => correct(f, done) },
    ].filter(Boolean);
  }
  const [a, b] = entities;
  if (b) {
    return [
      { key: "m", label: `Merge as “${a.name}”`, style: ".good", run: (done) => merge(a, b, done, version) },
      { key: "n", label: `Merge as “${b.name}”`, run: (done) => merge(b, a, done, version) },
      { key: "s", label: "Keep apart", style: ".bad", run: (done) => split(a, b, done, version) },
    ];
  }
  // Of two other names, the shorter is the likelier to mean someone else.
  const [name] = names.filter((name) => name !== a.name).sort((x, y) => x.length - y.length);
  const confirm = { action: "merge", subject: a.id, object: name, version };
  return [
    {
      key: "m",
      label: "Keep merged",
      style: ".good",
      run: (done) => decide(`Confirmed that “${name}” is “${a.name}”`, confirm, done),
    },
    {
      key: "s",
      label: `Split off “${name}”`,
      style: ".bad",
      run: (done) => split(a, { id: name, name }, done, version),
    },
  ];
}
