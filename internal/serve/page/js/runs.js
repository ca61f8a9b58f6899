// Runs: adding documents, the jobs that read them, and what they cost.
import { watchActivity } from "./activity.js";
import { changed, get, request, server } from "./api.js";
import { button, count, dialog, fill, h, load, note, number, section, stat, toast } from "./dom.js";
import { documentName } from "./facts.js";
import { capField, failures, jobList, spent } from "./jobs.js";
import { documentLink } from "./route.js";
import { uploader } from "./uploader.js";

export function runs(root) {
  const status = h("div");
  const problems = h("div");
  const jobs = jobList();
  const files = fileList();
  fill(
    root,
    h(
      ".scroll.grow",
      h(".column.wide", status, !server.readOnly && uploader(), section("Runs", jobs.node), problems, files.node),
    ),
  );

  async function summary() {
    const s = await get("status");
    const failed = [...(s.failures ?? []), ...(s.refusals ?? [])];
    fill(problems, failed.length > 0 && section("Not read", h(".card", failures(failed))));
    return statusView(s);
  }

  let begun = false;
  return {
    show(_, graphChanged) {
      if (begun && !graphChanged) return;
      begun = true;
      files.show();
      jobs.show();
      load(status, summary, { keep: true });
    },
    leave: jobs.leave,
  };
}

function statusView(s) {
  const offer = (text, label, unread) =>
    note([text, !server.readOnly && button(`${label}…`, () => readChunks(label, unread), { style: ".small" })]);
  return [
    h(
      ".stats",
      stat("documents", s.documents),
      stat("entities", s.entities),
      stat("facts", s.facts),
      stat("model calls", s.usage.calls),
      stat("tokens in", s.usage.input_tokens),
      stat("tokens out", s.usage.output_tokens),
      s.usage.cost > 0 && stat("cost", s.usage.cost),
    ),
    s.store && h("p.quiet", `Store: ${s.store} · Model: ${s.model || "none set"}`),
    s.behind && note("Neo4j is behind the workspace. The next change brings it up to date."),
    s.unread > 0 &&
      offer(`${count(s.unread, "chunk is", "chunks are")} searchable, but not yet read for facts. `, "Read now", true),
    s.stale > 0 &&
      offer(
        `${count(s.stale, "chunk was", "chunks were")} read before a change of settings or a correction. `,
        "Read again",
        false,
      ),
  ];
}

// readChunks spends nothing before it has shown an estimate.
async function readChunks(title, unread) {
  const start = (parameters) => request("POST", "jobs/refresh", { parameters: { unread, ...parameters } });
  let job = await start({ dry_run: true });
  while (job.state === "running") {
    await new Promise((resolve) => setTimeout(resolve, 200));
    job = await get(`jobs/${job.id}`);
  }
  if (job.state !== "done") throw new Error(job.error ?? "The estimate was cancelled.");
  const estimate = h("p", `Reading ${count(job.report.chunks, "chunk")} should take about ${spent(job.report)}.`);
  dialog(`${title}?`, [estimate, capField()], "Read", async ({ cap }) => {
    await start({ max_tokens: Number(cap) || null });
    await watchActivity();
  });
}

// fileList has the files, or with rowsOf the rows of one.
function fileList() {
  const limit = 10;
  const list = h(".files");
  const filter = h("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter files" });
  let [offset, rowsOf] = [0, null];
  const turn = (to, file = rowsOf) => (([offset, rowsOf] = [to, file]), show());
  filter.addEventListener("input", () => turn(0, null));

  const row = ({ name, rows }) =>
    h(
      ".item",
      rows ? h("span.name", documentName(name)) : h("a.name", { href: documentLink(name) }, documentName(name)),
      rows > 0 && button(count(rows, "row"), () => turn(0, name), { style: ".plain" }),
      name.startsWith("stdin:") && !rowsOf && h("span.badge", "Uploaded"),
      !server.readOnly &&
        !name.startsWith("decision:") &&
        button("Remove", () => remove(name, rows, !!rowsOf), { style: ".plain" }),
    );

  async function page() {
    const q = rowsOf ? `${rowsOf}#` : filter.value || null;
    const { items, total } = await get(rowsOf ? "documents" : "files", { q, offset, limit });
    if (!items.length && (offset || rowsOf)) {
      [offset, rowsOf] = offset ? [Math.max(0, offset - limit), rowsOf] : [0, null]; // the last one was removed
      return page();
    }
    if (!total) return h("p.quiet", filter.value ? "No file has such a name." : "There are none yet.");
    const step = (label, to) => button(label, () => turn(to), { style: ".small", disabled: to < 0 || to >= total });
    return [
      h(
        ".card.list",
        items.map((item) => row(rowsOf ? { name: item } : item)),
      ),
      h(
        ".row.more",
        rowsOf && button("All files", () => turn(0, null), { style: ".small" }),
        total > limit && [
          step("Previous", offset - limit),
          step("Next", offset + limit),
          h("span.quiet", `${number(offset + 1)}–${number(offset + items.length)} of ${number(total)}`),
        ],
      ),
    ];
  }
  const show = () => load(list, page, { keep: true });
  return { node: section(["Files", filter], list), show };
}

function remove(name, rows, isRow) {
  dialog(
    `Remove ${documentName(name)}${rows ? ` and its ${count(rows, "row")}` : ""}?`,
    h(
      "p",
      "The facts that nothing else states leave the graph. ",
      "Uploading the file again, or syncing a folder that holds it, brings them back with no model call.",
    ),
    "Remove",
    async () => {
      const [route, parameters] = isRow ? ["documents", { document: name }] : ["files", { file: name }];
      const { removed, lost, warning } = await request("DELETE", route, { parameters });
      changed();
      const what = rows ? ` ${count(removed, "row")}` : "";
      toast(warning ?? `Removed${what}, with ${count(lost.total, "fact")}`, { bad: !!warning });
    },
  );
}
