// The drawer that shows a fact's quotes, or a passage, in place in the source.
import { get, server } from "./api.js";
import { accept, correct, reject } from "./decide.js";
import { button, count, h, load, number } from "./dom.js";
import { details, marked, place, statement } from "./facts.js";
import { amended, noEvidence, record } from "./route.js";

const drawer = document.getElementById("evidence");
const maxExcerpt = 262144;
let shown;

export function showEvidence(parameters, changed) {
  const [id, document] = [parameters.get("fact"), parameters.get("document")];
  const passage = { document, start: Number(parameters.get("start")), end: Number(parameters.get("end")) };
  const wanted = JSON.stringify([id, passage]);
  drawer.hidden = !id && !document;
  if (wanted !== shown || changed) {
    load(
      drawer,
      async () =>
        !drawer.hidden && [
          h(
            "header",
            h("h3", id ? "Evidence" : "Source"),
            h("a.close", { href: "#", "aria-label": "Close", onclick: close }, "×"),
          ),
          id ? factPanel(id) : source([passage], [], true),
        ],
      { keep: true },
    );
  }
  shown = wanted;
}

function close(event) {
  event.currentTarget.href = amended(noEvidence);
}

function factPanel(id) {
  const panel = h(".scroll");
  const show = (sources) =>
    load(
      panel,
      async () => {
        const f = await get(`facts/${encodeURIComponent(id)}`, { sources });
        const documents = [...Map.groupBy(f.evidence ?? [], (e) => e.document).values()];
        const gone = () => record(amended(noEvidence));
        const more = f.sources - documents.length;
        return [
          statement(f),
          details(f),
          !server.readOnly &&
            h(
              ".row",
              !f.accepted && button("Accept", () => accept(f), { style: ".good", "data-action": "accept" }),
              button("Reject", () => reject(f, gone), { style: ".bad", "data-action": "reject" }),
              button("Correct…", () => correct(f, gone), { "data-action": "correct" }),
            ),
          documents.map((spans, i) => source(spans, [f.subject, f.object], i < 3)),
          more > 0 &&
            (sources < 1000
              ? button(`Show more of the ${number(more)} other sources`, () => show(Math.min(1000, sources * 5)))
              : h("p.quiet", `${count(more, "more source")}; relata export lists them all.`)),
        ];
      },
      { keep: true },
    );
  show(20);
  return panel;
}

// source is one document, which is read when it is opened.
function source(spans, names, open) {
  const body = h(".source-text");
  const card = h("details.source", { open }, h("summary", place(spans[0])), body);
  const show = async (margin) => {
    await load(
      body,
      () =>
        Promise.all(
          windows(spans, margin)
            .slice(0, 20)
            .map(async (w) => {
              const length = Math.min(w.end - w.start, maxExcerpt);
              const excerpt = await get("excerpt", { document: spans[0].document, start: w.start, length });
              const wider = (label) =>
                length < maxExcerpt && button(label, () => show(margin * 8), { style: ".plain" });
              return [
                excerpt.start > 0 && wider("Show earlier text"),
                h("p", { dir: "auto" }, highlighted(excerpt, spans, names)),
                excerpt.end < excerpt.size && wider("Show later text"),
              ];
            }),
        ),
      { keep: true },
    );
    const mark = body.querySelector("mark");
    if (mark) body.scrollTop = mark.offsetTop - body.clientHeight / 3;
  };
  card.addEventListener("toggle", () => show(spans[0].end ? 160 : 6000), { once: true });
  return card;
}

// windows returns the stretches of text around the spans, joined where they meet.
function windows(spans, margin) {
  const all = [];
  for (const span of spans) {
    if (all.length && span.start - margin <= all.at(-1).end)
      all.at(-1).end = Math.max(all.at(-1).end, span.end + margin);
    else all.push({ start: Math.max(0, span.start - margin), end: span.end + margin });
  }
  return all;
}

// Offsets count bytes, so the text is cut as bytes.
function highlighted(excerpt, spans, names) {
  const bytes = new TextEncoder().encode(excerpt.text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const text = (from, to) => decoder.decode(bytes.subarray(from - excerpt.start, to - excerpt.start));
  const pieces = [];
  let at = excerpt.start;
  for (const span of spans) {
    const [start, end] = [Math.max(span.start, at), Math.min(span.end, excerpt.end)];
    if (start >= end) continue;
    pieces.push(text(at, start), h("mark", marked(text(start, end), names)));
    at = end;
  }
  pieces.push(text(at, excerpt.end));
  // The window's edges fall anywhere, so a word that one cuts gives way to a sign.
  if (excerpt.start > 0) pieces[0] = pieces[0].replace(/^(\S{0,20}\s+)?/, "…");
  if (excerpt.end < excerpt.size) pieces.push(pieces.pop().replace(/\s\S{0,20}$/, ""), "…");
  return pieces;
}
