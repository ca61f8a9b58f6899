// Quotes in their document: the text around them, and for a PDF or a scan their place on the page.
import { absent, get } from "./api.js";
import { button, h, load, note, sentence } from "./dom.js";
import { byteSlicer, documentName, marked } from "./facts.js";
import { boxStyle, ocrBadge, pageImage } from "./pages.js";
import { documentLink } from "./route.js";

const maxExcerpt = 262144;
const mostWindows = 20;
const mostPages = 3;

// source is a card for the spans of one document, which is read when the card is opened.
export function source(spans, names, open) {
  const [{ document, start, end, page }] = spans;
  const ordered = spans.toSorted((a, b) => a.start - b.start);
  const [body, pages, warning] = [h(".source-text"), h(".source-pages"), h("div")];
  const card = h(
    "details.source",
    { open, "data-key": `${start} ${document}` },
    h("summary", documentName(document), page > 0 && `, page ${page}`, " ", spans.some((s) => s.ocr) && ocrBadge()),
    warning,
    pages,
    body,
    h("a.button.plain", { href: documentLink(document, end ? start : null) }, "Open the document"),
  );
  const stretch = async (w, margin) => {
    const length = Math.min(w.end - w.start, maxExcerpt);
    const excerpt = await get("excerpt", { document, start: w.start, length });
    const wider = (label) => length < maxExcerpt && button(label, () => show(margin * 8), { style: ".plain" });
    // A fact's quotes say for themselves whether they were recognised. A link to a passage does not.
    if (names.length ? spans.some((s) => s.ocr) : excerpt.ocr)
      warning.replaceChildren(note("These words were recognised in a picture, and may be misread."));
    return [
      excerpt.start > 0 && wider("Show earlier text"),
      h("p", { dir: "auto" }, highlighted(excerpt, ordered, names)),
      excerpt.end < excerpt.size && wider("Show later text"),
    ];
  };
  const show = async (margin) => {
    const all = windows(ordered, margin).slice(0, mostWindows);
    await load(body, () => Promise.all(all.map((w) => stretch(w, margin))).catch(ifGone), { keep: true });
    const mark = body.querySelector("mark:not(.naming)");
    if (mark) body.scrollTop = mark.offsetTop - body.clientHeight / 3;
  };
  const opened = () => {
    show(end ? 160 : 6000);
    if (end && (page > 0 || !names.length)) showPages(pages, spans);
  };
  card.addEventListener("toggle", opened, { once: true });
  return card;
}

const ifGone = (error) =>
  error.status === 404 ? note("This document has been removed or renamed.") : Promise.reject(error);

async function showPages(node, spans) {
  const [{ document }] = spans;
  const stating = spans.filter((s) => !s.naming).slice(0, mostWindows);
  const render = async () => {
    const found = await Promise.all(stating.map(({ start, end }) => get("boxes", { document, start, end })));
    const pages = [
      ...Map.groupBy(
        found.flatMap((list) => list.items ?? []),
        (b) => b.page,
      ),
    ].slice(0, mostPages);
    const sheet = async ([page, boxes]) =>
      h(
        ".window",
        { tabindex: 0, "aria-label": `The quote on page ${page}` },
        h(
          ".sheet",
          await pageImage(document, page, 1.5 * node.clientWidth),
          boxes.map((b) => h(".box.chosen", { style: boxStyle(b) })),
        ),
      );
    return Promise.all(pages.map(sheet)).catch((error) => note(sentence(error.message)));
  };
  await load(node, () => render().catch(absent));
  for (const view of node.querySelectorAll(".window")) {
    const boxes = [...view.querySelectorAll(".box")];
    const [left, right] = [
      Math.min(...boxes.map((b) => b.offsetLeft)),
      Math.max(...boxes.map((b) => b.offsetLeft + b.offsetWidth)),
    ];
    // The page is enlarged as far as lets the quote's lines be seen whole.
    const scale = Math.min(2.2, Math.max(1, (view.clientWidth - 24) / (right - left)));
    view.firstChild.style.width = `${100 * scale}%`;
    view.scrollTo(left * scale - 12, boxes[0].offsetTop - view.clientHeight / 3);
  }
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

function highlighted(excerpt, spans, names) {
  const text = byteSlicer(excerpt);
  const pieces = [];
  let at = excerpt.start;
  for (const span of spans) {
    const [start, end] = [Math.max(span.start, at), Math.min(span.end, excerpt.end)];
    if (start >= end) continue;
    const title = span.naming && "These words say who or what is meant";
    pieces.push(text(at, start), h(span.naming ? "mark.naming" : "mark", { title }, marked(text(start, end), names)));
    at = end;
  }
  pieces.push(text(at, excerpt.end));
  // The window's edges fall anywhere, so a word that one cuts gives way to a sign.
  if (excerpt.start > 0) pieces[0] = pieces[0].replace(/^(\S{0,20}\s+)?/, "…");
  if (excerpt.end < excerpt.size) pieces.push(pieces.pop().replace(/\s\S{0,20}$/, ""), "…");
  return pieces;
}
