// Themes: what the documents are about. Finding them is free; a model's summaries are written only when asked for.
import { absent, post, server } from "./api.js";
import { button, count, dialog, field, fill, h, load, note, number, sentence } from "./dom.js";
import { documentName, place } from "./facts.js";
import { noDocuments } from "./home.js";
import { documentLink, link, passageLink } from "./route.js";

// Finding themes reads every passage, so the reply is kept until the graph changes.
let kept;
// writing is set while summaries are being written, and stopped says why the last attempt ended early.
let writing = false;
let stopped;
// A change while they are being found waits for the reply, so that a long run does not pile up requests.
let finding = false;
let outdated = false;
server.addEventListener("changed", () => (finding ? (outdated = true) : (kept = undefined)));

async function find() {
  [finding, outdated] = [true, false];
  try {
    return await post("themes", { dry_run: true }).catch(absent);
  } catch (error) {
    kept = undefined;
    throw error;
  } finally {
    finding = false;
    if (outdated) setTimeout(refresh);
  }
}

function refresh() {
  kept = undefined;
  redraw();
}

// The outline may be on two screens, so it is redrawn through the address.
const redraw = () => dispatchEvent(new HashChangeEvent("hashchange"));

export function themes(root) {
  const body = h(".outline");
  fill(root, h(".scroll.grow", h(".column", h("h1", "Themes"), body)));
  return { show: () => load(body, outline, { keep: true, waiting: "Finding the themes…" }) };
}

export async function outline() {
  const reply = await (kept ??= find());
  if (!reply?.themes.length) return noDocuments();
  const within = Map.groupBy(reply.themes, (t) => t.parent);
  const largest = reply.themes[0].passages;
  const card = (t) => {
    const parts = within.get(t.id) ?? [];
    return h(
      "article.card.theme",
      theme(t, "h2"),
      h(".share", { style: { width: `${(100 * t.passages) / largest}%` } }),
      parts.length > 0 &&
        h(
          "details",
          { "data-key": t.id },
          h("summary", { "data-key": t.id }, count(parts.length, "narrower theme")),
          parts.map((part) => h(".theme", theme(part, "h4"))),
        ),
    );
  };
  return [offer(reply), within.get(undefined).map(card)];
}

function theme(t, heading) {
  const words = t.terms.join(" ");
  const cite = (e) =>
    h("a.cite", { href: passageLink(e), title: e.quote, "data-key": `${t.id} ${e.start} ${e.document}` }, place(e));
  return [
    h(heading, h("bdi", t.title || sentence(t.terms.join(", ")) || "Other passages")),
    h(
      "p.quiet",
      `${count(t.passages, "passage")} in ${count(t.documents, "document")}`,
      t.title && words && ` · ${t.terms.join(", ")}`,
    ),
    t.summary &&
      h(
        "ul",
        t.summary.map((point) => h("li", { dir: "auto" }, point.text, " ", point.evidence.map(cite))),
      ),
    h(
      ".chips",
      words && h("a.button.small", { href: link("explore", { q: words }) }, "Find its passages"),
      t.examples?.length > 0 && h("span.quiet", "Typical:"),
      (t.examples ?? []).map((id) => h("a.chip", { href: documentLink(id) }, h("bdi", documentName(id)))),
    ),
  ];
}

function offer({ missing, has_model: hasModel, usage }) {
  if (writing) return h(".card.offer", { role: "status" }, h("span.spinner"), "The model is writing the summaries…");
  if (!missing) return null;
  if (!hasModel)
    return h(
      "p.lead",
      "Themes are named by their most telling words. With a model, the server can also summarise them.",
    );
  const summaries = count(missing, "summary", "summaries");
  const tokens = usage.input_tokens + usage.output_tokens;
  const price = `about ${number(tokens)} tokens${usage.cost ? `, costing about ${number(usage.cost)}` : ""}`;
  const confirm = () =>
    dialog(
      `Write ${summaries}?`,
      [
        h("p", `That takes ${count(usage.calls, "call")} to the model and ${price}. They are kept, and paid for once.`),
        field("Stop at this many tokens, the top themes first (optional)", "cap", "", {
          type: "number",
          min: 1,
          required: false,
        }),
      ],
      "Write them",
      ({ cap }) => void write(Number(cap)),
    );
  return [
    stopped && note(stopped),
    h(
      ".card.offer",
      h("span.grow", `The model can write ${summaries}, each with the sentences it rests on, for ${price}.`),
      button("Write summaries…", confirm, { style: ".primary" }),
    ),
  ];
}

async function write(cap) {
  [writing, stopped] = [true, undefined];
  redraw();
  try {
    const reply = await post("themes", { max_tokens: cap });
    stopped = reply.stopped && sentence(reply.stopped);
  } catch (error) {
    stopped = sentence(error.message);
  }
  writing = false;
  refresh();
}
