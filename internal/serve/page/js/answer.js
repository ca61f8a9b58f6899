// How an answer and a verification look.
import { button, count, h, note, number, section, sentence } from "./dom.js";
import { place, statement } from "./facts.js";
import { entityLink, factLink, passageLink } from "./route.js";

const firstItems = 100;
const outcomes = {
  not_in_graph: ["Not in the graph", "Nothing in the documents that were read supports an answer."],
  unplanned: ["No answer passed the checks", "Reword the question, or write the program below."],
};

// gradually shows a long list a part at a time.
function gradually(items, render) {
  const more = (from) => {
    const next = button(
      `Show more of the ${number(items.length - from - firstItems)} others`,
      () => next.replaceWith(...more(from + firstItems)),
      { style: ".plain" },
    );
    const part = items.slice(from, from + firstItems).map((item, i) => render(item, from + i));
    return from + firstItems < items.length ? [...part, next] : part;
  };
  return more(0);
}

function plain(value) {
  if (value == null) return "nothing";
  if (Array.isArray(value)) return value.map(plain).join(", ") || "nothing";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return number(value);
  if (typeof value === "string") return value;
  return value.predicate
    ? `${value.subject} ${value.predicate} ${value.object}`
    : `${value.name}: ${number(value.value)}`;
}

function tableView({ columns, rows }) {
  const row = (tag) => (cells) => h("tr", cells.map((cell) => h(tag, h("bdi", cell))));
  return h("table.steps", h("thead", row("th")(columns)), h("tbody", gradually(rows, row("td"))));
}

function valueView({ answer: value, entities, table }) {
  if (table) return tableView(table);
  if (typeof value === "string") return h("p.prose", value);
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
  if (value[0]?.predicate) return h(".triples", gradually(value, statement));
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

// A citation's address is made at the click, since the page's own changes as the program is edited.
function citations(evidence) {
  return gradually(evidence, (c, i) => {
    const web = /^https?:\/\//.test(c.document) && !c.fact;
    const address = () => (c.fact ? factLink(c.fact) : passageLink(c));
    const first = c.number !== evidence[i - 1]?.number;
    return h(
      "a.citation",
      web
        ? { href: c.document, target: "_blank", rel: "noreferrer" }
        : { href: address(), onclick: (event) => (event.currentTarget.href = address()) },
      h("span.number", first && String(c.number)),
      h(
        "span",
        first && c.statement && h("strong", c.statement.replace(/ --(.+?)--> /, " $1 ")),
        h("q", c.quote),
        h("span.quiet", place(c)),
      ),
    );
  });
}

const usage = (u) =>
  u.calls ? `${count(u.calls, "model call")}, ${count(u.input_tokens + u.output_tokens, "token")}` : "No model call";

export function answerView(a, choose) {
  const outcome = a.clarification ? [a.clarification.question] : outcomes[a.outcome];
  const size = Array.isArray(a.answer) && a.answer.length > 1 ? `${number(a.answer.length)} results · ` : "";
  return {
    summary: h(
      ".card.answer",
      section(
        ["Answer", h("span", size + usage(a.usage))],
        outcome ? [h("h2", outcome[0]), outcome[1] && h("p.quiet", outcome[1])] : valueView(a),
        a.clarification?.choices &&
          h(
            ".row",
            a.clarification.choices.map((choice) => button(choice, () => choose(choice))),
          ),
        a.explanation && h("p.prose", a.explanation),
        a.cut && note("A limit was reached, so the answer may be incomplete."),
        (a.notes ?? []).slice(0, 20).map((text) => note(sentence(text))),
        a.map_page && h("iframe.map", { src: `.${a.map_page}`, sandbox: "allow-scripts", title: "Map" }),
      ),
    ),
    steps:
      a.steps?.length > 0 &&
      section(
        "Steps",
        h(
          "table.steps",
          h(
            "tbody",
            a.steps.map((s) => {
              const hidden = Array.isArray(s.value) ? s.size - s.value.length : 0;
              return h(
                "tr",
                h("td.quiet", String(s.line)),
                h("th", h("code", s.variable)),
                h(
                  "td",
                  plain(s.value),
                  hidden > 0 && h("span.quiet", ` and ${number(hidden)} more`),
                  s.cut && h("span.badge.warn", "Cut"),
                  (s.notes ?? []).map((text) => h("p.quiet", text)),
                ),
              );
            }),
          ),
        ),
      ),
    evidence: a.evidence?.length > 0 && h(".card", section("Citations", citations(a.evidence))),
  };
}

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
