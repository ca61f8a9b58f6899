// How entities, facts and quotes look, wherever they appear.
import { count, h, sentence } from "./dom.js";
import { entityLink, factLink } from "./route.js";

const palette = [
  "#4263eb",
  "#f08c00",
  "#12a37f",
  "#d6336c",
  "#8b5cf6",
  "#1098ad",
  "#74a816",
  "#a8622a",
  "#e8590c",
  "#c04fd6",
];
const valueKinds = new Set(["date", "number", "money", "text"]);
const colours = new Map();

// colour gives types their colours in the order in which they are first met, so that a few never share one.
export function colour(type) {
  if (!type || valueKinds.has(type)) return "#8b95a5";
  if (!colours.has(type)) colours.set(type, palette[colours.size % palette.length]);
  return colours.get(type);
}

export const dot = (type) => h("span.dot", { style: { background: colour(type) } });

// documentName words the ids of the documents that are not files of the corpus.
export const documentName = (id) =>
  id
    .replace(/^stdin:(?=.)/, "")
    .replace(/^import:/, "Imported from ")
    .replace(/^decision:/, "Added by decision ");
export const place = (e) => documentName(e.document) + (e.page ? `, page ${e.page}` : "") + (e.ocr ? " (OCR)" : "");
export const words = (f) => `${f.subject} ${f.predicate} ${f.object}`;

const end = (name, type, id) =>
  h(id ? "a.end" : "span.end", { href: id && entityLink(id), title: type }, dot(type), h("bdi", name));

export const statement = (f) =>
  h(
    ".statement",
    end(f.subject, f.subject_type, f.subject_id),
    h("span.relation", f.predicate),
    end(f.object, f.object_type, f.object_id),
  );

export const flags = (f) => [
  f.conflict && h("span.badge.bad", "Conflict"),
  f.accepted && h("span.badge.good", "Accepted"),
];

const stances = {
  denied: [".bad", "The document says that this is not so"],
  planned: [".live", "The document intends or expects this"],
  conditional: [".warn", "The document makes this depend on a condition"],
  claimed: [".warn", "The document reports this as someone's word"],
};

// stanceBadge marks a statement that is not asserted, and so is no fact.
export const stanceBadge = (stance) =>
  Object.hasOwn(stances, stance) &&
  h(`span.badge${stances[stance][0]}`, { title: stances[stance][1] }, sentence(stance));

// confidence is a fact's or an occurrence's. Not every reader gives one.
export const confidence = (f) =>
  f.confidence > 0 &&
  h(
    "span.badge",
    { title: "The reader's estimate that this is right" },
    `${Math.floor(100 * f.confidence + 1e-6)}% confidence`,
  );

// dateWords is as precise as the document was. A stretch, such as a quarter, keeps its own words.
function dateWords({ text, date, end, inferred }) {
  if (!/^\d{4}(-\d\d){0,2}$/.test(date ?? "") || end) return text;
  const [year, month, day] = date.split("-");
  const name = month && new Date(2000, month - 1).toLocaleString("en", { month: "short" });
  return [day && Number(day), name, year, inferred && "(inferred)"].filter(Boolean).join(" ");
}

const times = ["on", "period", "from", "until"];

// when words the dates among an occurrence's qualifiers.
export function when(qualifiers) {
  const dated = (name) =>
    (qualifiers ?? [])
      .filter((q) => q.name === name)
      .map((q) => dateWords(q.value))
      .join(" or ");
  const [on, period, from, until] = times.map(dated);
  const span = from && until ? `${from} – ${until}` : (from && `from ${from}`) || (until && `until ${until}`);
  return [on, period, span].filter(Boolean).join(", ");
}

export const qualifierBadges = (qualifiers, { dates = true } = {}) =>
  (qualifiers ?? [])
    .filter((q) => dates || !times.includes(q.name))
    .map((q) =>
      h("span.badge", `${q.name.replaceAll("_", " ")}: ${q.value.text}${q.value.inferred ? " (inferred)" : ""}`),
    );

export const occurrenceHead = (o) =>
  h(
    ".row",
    h("time", sentence(when(o.qualifiers) || "no date")),
    confidence(o),
    qualifierBadges(o.qualifiers, { dates: false }),
  );

export const details = (f) =>
  h(
    ".row.details",
    stanceBadge(f.stance),
    h("span.badge", count(f.sources, "source")),
    confidence(f),
    flags(f),
    qualifierBadges(f.qualifiers),
  );

// byteSlicer cuts a part of a document by offsets in the whole, which count bytes.
export function byteSlicer({ text, start }) {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return (from, to) => decoder.decode(bytes.subarray(from - start, to - start));
}

// marked returns a text in pieces, with the names in it set off.
export function marked(text, names) {
  const escaped = names
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  if (!escaped.length) return text;
  return text.split(new RegExp(`(${escaped.join("|")})`, "iu")).map((piece, i) => (i % 2 ? h("b", piece) : piece));
}

export const quote = (e, names, href) =>
  h("a.quote", { href }, h("q", marked(e.quote, names)), h("span.quiet", place(e)));

export const quotes = (f, most) =>
  (f.evidence ?? []).slice(0, most).map((e) => quote(e, [f.subject, f.object], factLink(f.id)));

// arrow is a relation as seen from one end. The sign stands apart, so that cutting a long relation leaves it.
export const arrow = (f, outward) =>
  h("span.relation", !outward && h("span.arrow", "← "), h("bdi", f.predicate), outward && h("span.arrow", " →"));

// factRow is a fact as seen from one of its entities. It opens the evidence.
export function factRow(f, from, href = factLink(f.id)) {
  const outward = f.subject_id === from;
  const dates = f.occurrences?.length > 1 ? count(f.occurrences.length, "occurrence") : when(f.qualifiers);
  return h(
    "a.item.fact",
    { href, "data-fact": f.id, title: words(f) },
    arrow(f, outward),
    dot(outward ? f.object_type : f.subject_type),
    h("span.name", h("bdi", outward ? f.object : f.subject), dates && h("span.quiet", dates)),
    f.conflict && h("span.sign.bad", { title: "In conflict" }, "!"),
    f.accepted && h("span.sign.good", { title: "Accepted" }, "✓"),
    f.sources > 1 && h("span.quiet", { title: count(f.sources, "source") }, `×${f.sources}`),
  );
}

export const entityRow = (e) =>
  h(
    "a.item",
    { href: entityLink(e.id), title: e.type, "data-key": e.id },
    dot(e.type),
    h("bdi.name", e.name),
    h("span.quiet", count(e.total_facts, "fact")),
  );
