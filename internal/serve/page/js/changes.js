// The facts that a run gained, lost or ended.
import { gradually } from "./answer.js";
import { count, h, load, number, section } from "./dom.js";
import { documentName, place, qualifierBadges, statement, words } from "./facts.js";
import { factLink } from "./route.js";

// touched names the documents that some changes come from.
export function touched(c) {
  const facts = [...c.gained, ...c.lost, ...c.ended.map((ending) => ending.after)];
  const files = [
    ...new Set(facts.flatMap((f) => f.evidence ?? []).map((e) => e.document.replace(/#[^#]*$/, ""))),
  ].sort();
  return files.length ? documentName(files[0]) + (files.length > 1 ? " and others" : "") : "A run";
}

// changesView sums up the counts of gained, lost and ended facts. Their lists are fetched when it is opened.
export function changesView(counts, fetch) {
  const body = h("div");
  const kinds = [
    ["gained", ".good"],
    ["lost", ".bad"],
    ["ended", ".warn"],
  ];
  const badges = kinds.map(
    ([word, style], i) => counts[i] > 0 && h(`span.badge${style}`, `${count(counts[i], "fact")} ${word}`),
  );
  const node = h("details.changes", h("summary", "What changed ", badges), body);
  node.addEventListener("toggle", () => load(body, async () => lists(await fetch())), { once: true });
  return node;
}

function lists(c) {
  const list = (title, items, total, render) =>
    total > 0 &&
    section(
      title,
      gradually(items, render, { first: 8 }),
      total > items.length && h("p.quiet", `${number(total - items.length)} more are not listed.`),
    );
  return [
    list("Gained", c.gained, c.gained_count, (f) => change(f, true)),
    list("Lost", c.lost, c.lost_count, (f) => change({ ...f, subject_id: null, object_id: null }, false)),
    list("Ended", c.ended, c.ended_count, (e) =>
      change(
        e.after,
        true,
        (e.successors ?? []).map((f) => h("p.quiet", `Followed by: ${words(f)}`)),
      ),
    ),
  ];
}

// A lost fact has no evidence left to open, so it only shows the quote that it had.
function change(f, stands, more) {
  const [e] = f.evidence ?? [];
  const times = f.occurrences?.length; // the qualifiers of several would run together
  const text = (f.evidence ?? []).filter((other) => other.document === e.document).map((other) => other.quote);
  return h(
    ".change",
    h(".row", statement(f), times > 1 ? h("span.badge", `${times} occurrences`) : qualifierBadges(f.qualifiers)),
    more,
    e &&
      h(
        stands ? "a.said" : "span.said",
        { href: stands && factLink(f.id) },
        h("q", text.join(" … ")),
        h("span.quiet", place(e)),
      ),
  );
}
