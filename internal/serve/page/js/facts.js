// How entities, facts and quotes look, wherever they appear.
import { count, h } from "./dom.js";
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

export const details = (f) =>
  h(
    ".row.details",
    h("span.badge", count(f.sources, "source")),
    flags(f),
    (f.qualifiers ?? []).map((q) => h("span.badge", `${q.name}: ${q.value.text}`)),
  );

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

// factRow is a fact as seen from one of its entities. It opens the evidence.
export function factRow(f, from, href = factLink(f.id)) {
  const outward = f.subject_id === from;
  return h(
    "a.item.fact",
    { href, "data-fact": f.id, title: words(f) },
    h("span.relation", outward ? `${f.predicate} →` : `← ${f.predicate}`),
    dot(outward ? f.object_type : f.subject_type),
    h("bdi.name", outward ? f.object : f.subject),
    f.conflict && h("span.sign.bad", { title: "In conflict" }, "!"),
    f.accepted && h("span.sign.good", { title: "Accepted" }, "✓"),
    f.sources > 1 && h("span.quiet", { title: count(f.sources, "source") }, `×${f.sources}`),
  );
}

export const entityRow = (e) =>
  h(
    "a.item",
    { href: entityLink(e.id), title: e.type },
    dot(e.type),
    h("bdi.name", e.name),
    h("span.quiet", count(e.total_facts, "fact")),
  );
