// Explore's panel for a search: the entities and the passages that it finds.
import { count, empty, h, number, section } from "./dom.js";
import { entityRow, factRow, marked, place } from "./facts.js";
import { firstOf, howMany, more } from "./lists.js";
import { facts } from "./neighbourhood.js";
import { passageLink } from "./route.js";

const size = 10;
const deepest = 1000; // the server ranks no further
const mostDrawn = 6;

export async function results(parameters) {
  const q = parameters.get("q");
  const first = (path, field) =>
    firstOf(path, { q }, { field, size, shown: howMany(parameters.get(field), size, deepest), most: deepest });
  const [named, hits] = await Promise.all([first("complete", "entities"), first("search", "passages")]);
  const similar = (hits.entities ?? []).filter((e) => !named.entities.some((other) => other.id === e.id));
  const shares = (e) => q.includes(e.name) || telling(q).some((word) => bare(e.name).includes(bare(word)));
  const alike = named.total > size ? [] : similar.filter(shares);
  const drawn = [...named.entities, ...alike].slice(0, mostDrawn);
  const entities = await Promise.all(drawn.map((e) => facts(e.id, {}, { size: 3 })));
  const hit = (e) =>
    h(
      ".hit",
      entityRow(e),
      entities
        .slice(0, 2)
        .find((known) => known.id === e.id)
        ?.facts.map((f) => factRow(f, e.id)),
    );
  const render = () => {
    if (!entities.length && !hits.passages.length)
      return empty("Nothing found", `No name or passage has the words “${q}”. Try fewer words, or another spelling.`);
    const reachable = Math.min(named.total, deepest);
    const words = `${number(named.entities.length)} of ${number(named.total)}`;
    return [
      h("h1", `Results for “${q}”`),
      named.total > 0 &&
        section(
          ["Entities", h("span", number(named.total))],
          named.entities.map(hit),
          more(named.entities.length, reachable, size, (n) => ({ entities: n }), words),
          named.entities.length === deepest && tooMany(),
        ),
      hits.passages.length > 0 && passages(hits, q, howMany(parameters.get("passages"), size, deepest)),
      alike.length > 0 && section("Names with some of the words", alike.map(hit)),
    ];
  };
  return { entities, loose: true, title: q, render };
}

const tooMany = () => h("p.quiet", `These are the first ${number(deepest)}. Add a word to see others.`);

// Passages with every word come first and can be counted. Those that only bear on the words go on while any is left.
function passages({ passages, total_passages: total }, q, asked) {
  const shown = passages.length;
  const all = total > 10000 ? "over 10,000" : number(total);
  const end = shown < asked ? shown : deepest;
  return section(
    ["Passages", h("span", total ? `${all} with every word` : "the closest")],
    passages.map((p) =>
      h(
        "a.quote",
        { href: passageLink(p), title: p.why, "data-key": `${p.start} ${p.document}` },
        h("q", snippet(p.text, q)),
        h("span.quiet", place(p)),
      ),
    ),
    more(
      shown,
      end,
      size,
      (n) => ({ passages: n }),
      shown < total ? `${number(shown)} of ${all}` : count(shown, "passage"),
    ),
    shown === deepest && tooMany(),
  );
}

const bare = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");

// telling is a search's words, and in a sentence only the longer ones.
function telling(q) {
  const words = [...new Set(q.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu))].slice(0, 30);
  return words.filter((word) => word.length > 3 || words.length < 4);
}

// snippet is the part of a passage that has most of the words, the longer ones counting for more.
function snippet(text, q) {
  const length = 240;
  const words = telling(q);
  const lower = text.toLowerCase();
  const worth = (at) =>
    words.reduce((n, w) => n + (lower.slice(at + 30, at + length - 30).includes(w) ? w.length : 0), 0);
  const starts = words.map((word) => lower.indexOf(word)).filter((at) => at >= 0);
  const best = starts
    .map((at) => at - 60)
    .reduce((a, b) => (worth(b) > worth(a) ? b : a), starts.length ? starts[0] - 60 : 0);
  const from = Math.max(0, best);
  const [before, after] = [from > 0, from + length < text.length];
  let part = text.slice(from, from + length);
  if (before) part = part.replace(/^\S{0,20}\s/, "");
  if (after) part = part.replace(/\s\S{0,20}$/, "");
  return [before && "…", marked(part, words), after && "…"];
}
