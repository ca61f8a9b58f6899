// How an answer and a verification look.
import { get } from "./api.js";
import { button, count, fill, h, note, number, section, sentence } from "./dom.js";
import { place, statement, words } from "./facts.js";
import { entityLink, factLink, passageLink } from "./route.js";

const outcomes = {
  not_in_graph: ["The documents do not say", "Nothing in them supports an answer."],
  unplanned: ["No answer passed the checks", "The documents may yet hold one. Try other words."],
};

// gradually shows a long list a part at a time. Wrap makes the button fit among the items.
export function gradually(items, render, { first = 100, wrap = (node) => node } = {}) {
  const more = (from, to) => {
    const part = items.slice(from, to).map((item, i) => render(item, from + i));
    if (to >= items.length) return part;
    const label = `Show more of the ${count(items.length - to, "other")}`;
    const next = wrap(button(label, () => next.replaceWith(...more(to, to + 100)), { style: ".plain" }));
    return [...part, next];
  };
  return more(0, items.length > first + 2 ? first : items.length);
}

function plain(value) {
  if (value == null) return "nothing";
  if (Array.isArray(value)) return value.map(plain).join(" · ") || "nothing";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return number(value);
  if (typeof value === "string") return value;
  return value.predicate
    ? `${value.subject} ${value.predicate} ${value.object}`
    : `${value.name}: ${number(value.value)}`;
}

function tableView({ columns, rows }) {
  const all = (i, test) => rows.every((cells) => test(cells[i] ?? ""));
  const styles = columns.map((_, i) => {
    if (all(i, (text) => !/\p{L}|\d-\d/u.test(text))) return ".figures";
    return all(i, (text) => text.length <= 18) ? ".brief" : "";
  });
  const row = (tag) => (cells) =>
    h(
      "tr",
      cells.map((cell, i) => h(tag + styles[i], h("bdi", cell))),
    );
  const wrap = (node) => h("tr", h("td", { colspan: columns.length }, node));
  return h(
    ".sideways",
    { tabindex: 0, role: "region", "aria-label": "Table" },
    h("table.table", h("thead", row("th")(columns)), h("tbody", gradually(rows, row("td"), { first: 25, wrap }))),
  );
}

const triple = (t) =>
  h(
    ".row",
    statement(t),
    Object.entries(t.qualifiers ?? {}).map(([name, text]) => h("span.badge", `${name}: ${text}`)),
  );

function valueView({ answer: value, entities, table }) {
  if (table) return tableView(table);
  if (typeof value === "string") return h(value.length > 120 ? "p.prose" : "p.short", { dir: "auto" }, value);
  if (!Array.isArray(value)) return h("p.figure", plain(value));
  if (typeof value[0] === "string") {
    return h(
      ".chips.answers",
      gradually(value, (name, i) =>
        h(
          entities?.[i] ? "a.chip" : "span.chip",
          { href: entities?.[i] ? entityLink(entities[i]) : null },
          h("bdi", name),
        ),
      ),
    );
  }
  if (value[0]?.predicate) return h(".triples", gradually(value, triple, { first: 25 }));
  const top = value.reduce((most, m) => Math.max(most, Math.abs(m.value)), 0) || 1;
  return h(
    ".measures",
    gradually(value, (m) =>
      h(
        ".measure",
        h("bdi", m.name),
        h("span.bar", { style: { width: `${(100 * Math.abs(m.value)) / top}%` } }),
        h("span", number(m.value)),
      ),
    ),
  );
}

// source is the attributes of a link to a citation. Its address is made at the click, since the page's own changes.
function source(c) {
  if (/^https?:\/\//.test(c.document) && !c.fact) return { href: c.document, target: "_blank", rel: "noreferrer" };
  const address = () => (c.fact ? factLink(c.fact) : passageLink(c));
  return { href: address(), onclick: (event) => (event.currentTarget.href = address()) };
}

function citations(evidence) {
  const citation = (c, i) => {
    const first = c.number !== evidence[i - 1]?.number;
    return h(
      "a.citation",
      source(c),
      h("span.number", first && String(c.number)),
      h(
        "span",
        first && c.statement && h("strong", c.statement.replace(/ --(.+?)--> /, " $1 ")),
        h("q", { dir: "auto" }, c.quote),
        h("span.quiet", place(c)),
      ),
    );
  };
  return gradually(evidence, citation, { first: 4 });
}

export const citationsView = (a) => a.evidence?.length > 0 && section("Citations", citations(a.evidence));

// cited makes links of the marks in an explanation, such as [2] and [3-9].
const cited = (text, evidence) =>
  text.split(/ ?\[(\d+(?:-\d+)?)\]/).map((piece, i) => {
    const c = i % 2 && evidence.find((e) => e.number === parseInt(piece));
    if (c) return h("a.mark", { ...source(c), title: place(c), "aria-label": `Citation ${piece}` }, piece);
    return i % 2 ? ` [${piece}]` : piece;
  });

// choices come with a few facts of each entity, since namesakes can look alike.
function choicesView({ choices, entities }, choose) {
  return choices.map((choice, i) => {
    const about = h("span.quiet");
    if (entities?.[i] && choose) {
      const describe = ({ facts }) => fill(about, (facts ?? []).map(words).join(" · "));
      get(`entities/${entities[i]}`, { limit: 2 }).then(describe, () => {}); // the choice works without them
    }
    return h(
      ".choice",
      button(choice, () => choose(choice), { disabled: !choose }),
      about,
    );
  });
}

const usage = (u) =>
  u.calls ? `${count(u.calls, "model call")}, ${count(u.input_tokens + u.output_tokens, "token")}` : "No model call";

// Choose is false once a question back has been dealt with.
export function answerView(a, choose) {
  const outcome = a.clarification ? [a.clarification.question] : outcomes[a.outcome];
  const size = Array.isArray(a.answer) && a.answer.length > 1 ? `${number(a.answer.length)} results · ` : "";
  return section(
    ["Answer", h("span", size + usage(a.usage))],
    outcome ? [h("h2", outcome[0]), outcome[1] && !a.explanation && h("p.quiet", outcome[1])] : valueView(a),
    a.clarification?.choices && choicesView(a.clarification, choose),
    a.explanation && h("p.prose.explanation", { dir: "auto" }, cited(a.explanation, a.evidence ?? [])),
    a.cut && note("A limit was reached, so the answer may be incomplete."),
    (a.notes ?? []).slice(0, 20).map((text) => h("p.quiet.remark", sentence(text))),
    a.map_page && h("iframe.map", { src: `.${a.map_page}`, sandbox: "allow-scripts", title: "Map" }),
  );
}

function stepRow(s) {
  const value = Array.isArray(s.value) ? s.value.slice(0, s.value[0]?.predicate ? 2 : 8) : s.value;
  const hidden = Array.isArray(value) ? s.size - value.length : 0;
  return h(
    "tr",
    h("td.quiet", String(s.line)),
    h("th", h("code", s.variable)),
    h(
      "td",
      plain(value),
      hidden > 0 && h("span.quiet", ` and ${number(hidden)} more`),
      s.cut && h("span.badge.warn", "Cut"),
      (s.notes ?? []).map((text) => h("p.quiet", text)),
    ),
  );
}

export const stepsView = (a) =>
  a.steps?.length > 0 && section("Steps", h("table.steps", h("tbody", a.steps.map(stepRow))));

const support = (s) => h(`span.badge${{ supported: ".good", contradicted: ".bad" }[s] ?? ""}`, sentence(s));

export const verificationView = (v) =>
  h(
    ".card.answer",
    section(
      ["Verdict", h("span", usage(v.usage))],
      h("p.figure", sentence(v.support)),
      (v.findings ?? []).map((f) =>
        h(
          ".finding",
          statement(f),
          h(
            ".row",
            support(f.support),
            f.denied && h("span.badge", "Stated as false"),
            h("span.quiet", sentence(f.reason)),
          ),
          citations(f.evidence ?? []),
        ),
      ),
    ),
  );
