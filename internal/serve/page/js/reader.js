// One document, a section at a time, as text or as its pages, with the sentences that state facts marked.
import { absent, get } from "./api.js";
import { count, empty, fill, h, load, note, section, sentence } from "./dom.js";
import { byteSlicer, documentName, flags, stanceBadge } from "./facts.js";
import { tabs } from "./lists.js";
import { boxStyle, ocrBadge, pageImage } from "./pages.js";
import { amended, factLink, link, noEvidence } from "./route.js";

export function reader(root, id) {
  const panel = h("aside.panel.scroll");
  const paper = h(".column.wide");
  const scroller = h(".scroll.grow", paper);
  fill(root, panel, scroller);
  // Pages are drawn only as they come into view.
  const nearing = new IntersectionObserver(drawPages, { root: scroller, rootMargin: "600px" });
  let part;
  let drawn;

  function drawPages(entries) {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      nearing.unobserve(target);
      const text = h("a", { href: amended({ as: "text" }) }, "Read the text.");
      const failed = (error) => note([sentence(error.message), ". ", text]);
      load(target, () => pageImage(id, target.dataset.page, target.clientWidth).catch(failed));
    }
  }

  function show(parameters, changed) {
    const offset = (name) => Math.max(0, Math.trunc(parameters.get(name)) || 0);
    const at = parameters.has("at") ? offset("at") : undefined;
    const wanted = at ?? offset("from");
    if (changed) part = undefined;
    const render = async (live) => {
      const holds = part && part.start <= wanted && wanted < part.end;
      const now = holds ? part : await get("section", { document: id, at: wanted }).catch(absent);
      if (!live()) return;
      root.classList.toggle("missing", !(part = now));
      if (!part) {
        drawn = undefined;
        return void fill(paper, gone(id));
      }
      document.title = `${documentName(id)} · Relata`;
      const paged = part.pages.length > 0 && parameters.get("as") !== "text";
      const moved = drawn?.start !== part.start || drawn.paged !== paged;
      // A change elsewhere in the graph must not redraw what is being read.
      const state = JSON.stringify([part.text, part.marks, part.pages, part.size]);
      if (drawn?.state !== state || moved) {
        nearing.disconnect();
        fill(paper, heading(part, paged), paged ? sheets(part) : text(part), steps(part));
        paper.querySelectorAll("[data-page]").forEach((page) => nearing.observe(page));
      }
      if (moved) scroller.scrollTop = 0;
      const fact = parameters.get("fact");
      const here = part.marks.filter((m) => m.start <= at && at < m.end);
      const chosen = fact ? [...here, ...part.marks].filter((m) => m.facts.includes(fact)) : here;
      const fresh = moved || at !== drawn.at || (fact && fact !== drawn.fact);
      select(chosen, fresh ? (chosen[0]?.start ?? at) : undefined);
      if (at !== drawn?.at) panel.scrollTop = 0;
      drawn = { start: part.start, state, paged, at, fact };
      return factList(part, here, fact);
    };
    load(panel, render, { keep: true });
  }

  // select sets some marks off, and brings an offset into view.
  function select(marks, at) {
    const pieces = [...paper.querySelectorAll("[data-start]")];
    for (const piece of pieces) {
      const start = Number(piece.dataset.start);
      const chosen = marks.some((m) => m.start <= start && start < m.end);
      piece.classList.toggle("chosen", chosen);
      if (piece.matches("a")) piece.href = amended({ ...noEvidence, at: start, from: null });
    }
    if (at === undefined) return;
    const target = pieces.findLast((piece) => Number(piece.dataset.start) <= at);
    const [box, view] = [target?.getBoundingClientRect(), scroller.getBoundingClientRect()];
    if (box && (box.top < view.top || box.top > view.bottom - 60))
      scroller.scrollTop += box.top - view.top - view.height / 3;
  }

  return {
    show,
    leave() {
      load(panel, () => null); // so that no reply still on its way draws
      root.classList.remove("missing");
      nearing.disconnect();
    },
  };
}

const gone = (id) =>
  empty(
    `“${documentName(id)}” is not among the documents`,
    "It may have been removed or renamed.",
    h("a.button", { href: link("documents") }, "All documents"),
  );

function heading(part, paged) {
  const way = (label, as, on) => [label, link("documents", { id: part.document, as, from: part.start || null }), on];
  const about = ["title", "author", "date"].map((name) => part.metadata?.[name]).filter(Boolean);
  return h(
    "header",
    h("a.quiet", { href: link("documents") }, "← All documents"),
    h("h1", h("bdi", documentName(part.document))),
    about.length > 0 && h("p.quiet", about.join(" · ")),
    part.pages.length > 0 && tabs(way("Pages", null, paged), way("Text", "text", !paged)),
    part.start > 0 && steps(part),
  );
}

function steps({ start, end, size }) {
  const step = (label, from) => h("a.button.small", { href: amended({ ...noEvidence, at: null, from }) }, label);
  const percent = (offset) => `${Math.round((100 * offset) / size)}%`;
  return (
    end - start < size &&
    h(
      ".row.more",
      start > 0 && step("← Earlier", start - 1),
      h("span.quiet", `From ${percent(start)} to ${percent(end)} of the document`),
      end < size && step("Later →", end),
    )
  );
}

const pageLabel = (page) =>
  h("span.page-label", { "data-start": page.start }, `Page ${page.number}`, page.ocr && ocrBadge());

// text is cut wherever a quote or a page starts or ends, since quotes may overlap. Lines are cut to be scrolled to.
function text(part) {
  const slice = byteSlicer(part);
  const lines = [];
  new TextEncoder().encode(part.text).forEach((byte, i) => byte === 10 && lines.push(part.start + i + 1));
  const edges = [...part.marks.flatMap((m) => [m.start, m.end]), ...part.pages.map((p) => p.start)];
  const marked = (at) => part.marks.some((m) => m.start <= at && at < m.end);
  const cuts = [...new Set([part.start, part.end, ...edges, ...lines.filter((at) => !marked(at))])]
    .filter((at) => part.start <= at && at <= part.end)
    .sort((a, b) => a - b);
  const pieces = cuts
    .slice(0, -1)
    .map((start, i) => [
      part.pages.filter((page) => Math.max(page.start, part.start) === start).map(pageLabel),
      h(marked(start) ? "a.stated" : "span", { "data-start": start }, slice(start, cuts[i + 1])),
    ]);
  return h("article.card.text", part.text ? pieces : h("p.quiet", "This document has no text."));
}

function sheets(part) {
  return part.pages.map((page) => {
    const boxes = (m) =>
      (m.boxes ?? [])
        .filter((b) => b.page === page.number)
        .map((b, i) =>
          h("a.box", {
            style: boxStyle(b),
            "data-start": m.start,
            "aria-label": byteSlicer(part)(m.start, m.end),
            tabindex: i && -1,
          }),
        );
    return h("div", pageLabel(page), h(".sheet", h(".picture", { "data-page": page.number }), part.marks.map(boxes)));
  });
}

function factList(part, here, chosen) {
  const row = (f, group) => {
    return h(
      "a.item.triple",
      { href: factLink(f.id), "data-key": group + f.id, "aria-current": f.id === chosen && "true" },
      h(
        "span",
        h("bdi", f.subject),
        " ",
        h("span.quiet", f.predicate),
        " ",
        h("bdi", f.object),
        " ",
        stanceBadge(f.stance),
        flags(f),
      ),
    );
  };
  const stated = part.facts.filter((f) => here.some((m) => m.facts.includes(f.id)));
  stated.sort((a, b) => a.subject.localeCompare(b.subject) || a.predicate.localeCompare(b.predicate));
  const whole = part.end - part.start === part.size;
  return [
    stated.length > 0 &&
      section(
        "In the chosen sentence",
        stated.map((f) => row(f, "here")),
      ),
    section(
      [whole ? "In this document" : "In this section", h("span", count(part.facts.length, "statement"))],
      part.unread > 0 && note("Some or all of this text is only indexed, and has not been read for facts."),
      part.facts.map((f) => row(f, "all")),
      !part.facts.length && !part.unread && h("p.quiet", "No fact was found here."),
    ),
  ];
}
