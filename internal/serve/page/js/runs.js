// Runs: adding documents, the jobs that read them, and what they cost.
import { watchActivity } from "./activity.js";
import { changed, get, post, request, server } from "./api.js";
import {
  attempt,
  button,
  count,
  dialog,
  failure,
  fill,
  h,
  load,
  loading,
  note,
  number,
  section,
  sentence,
  stat,
  toast,
} from "./dom.js";
import { documentName } from "./facts.js";
import { passageLink } from "./route.js";

const states = { running: ".live", done: ".good", partial: ".warn", failed: ".bad", cancelled: "" };

export function runs(root) {
  const status = h("div");
  const problems = h("div");
  const jobs = h(".jobs", loading());
  const documents = h("div");
  const filter = h("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter documents" });
  filter.addEventListener("input", () => showDocuments(0));
  fill(
    root,
    h(
      ".scroll.grow",
      h(
        ".column.wide",
        status,
        !server.readOnly && uploader(),
        section("Runs", jobs),
        problems,
        section(["Documents", filter], documents),
      ),
    ),
  );

  // A running job's card is updated in place, so that a click on Cancel is not lost to a redraw.
  const cards = new Map();
  function showJobs({ detail }) {
    if (detail instanceof Error) return fill(jobs, failure(detail, watchActivity));
    const nodes = detail.map((job) => {
      const key = `${job.started} ${job.state}`;
      if (!cards.has(key)) cards.set(key, jobCard(job));
      if (job.state === "running") fill(cards.get(key).lastChild, progress(job));
      return cards.get(key);
    });
    if (!nodes.length)
      fill(jobs, h("p.quiet", "This server has made no run yet. Those of relata ingest count in the totals above."));
    else if (nodes.some((node) => !node.isConnected)) fill(jobs, nodes);
  }
  server.addEventListener("jobs", showJobs);
  watchActivity();

  function showDocuments(offset) {
    const limit = 10;
    load(
      documents,
      async () => {
        const { items, total } = await get("documents", { q: filter.value || null, offset, limit });
        if (!total) return h("p.quiet", filter.value ? "No document has such a name." : "There are none yet.");
        const turn = (label, to) =>
          button(label, () => showDocuments(to), { style: ".small", disabled: to < 0 || to >= total });
        return [
          h(
            ".card.list",
            items.map((id) =>
              h(
                ".item",
                h("a.name", { href: passageLink({ document: id }) }, documentName(id)),
                id.startsWith("stdin:") && h("span.badge", "Uploaded"),
                !server.readOnly &&
                  !id.startsWith("decision:") &&
                  button("Remove", () => remove(id), { style: ".plain" }),
              ),
            ),
          ),
          total > limit &&
            h(
              ".row.more",
              turn("Previous", offset - limit),
              turn("Next", offset + limit),
              h("span.quiet", `${number(offset + 1)}–${number(offset + items.length)} of ${number(total)}`),
            ),
        ];
      },
      { keep: true },
    );
  }

  let begun = false;
  return {
    show(_, graphChanged) {
      if (begun && !graphChanged) return;
      begun = true;
      showDocuments(0);
      load(
        status,
        async () => {
          const s = await get("status");
          const failed = [...(s.failures ?? []), ...(s.refusals ?? [])];
          fill(problems, failed.length > 0 && section("Not read", h(".card", failures(failed))));
          return summary(s);
        },
        { keep: true },
      );
    },
    leave: () => server.removeEventListener("jobs", showJobs),
  };
}

function summary(s) {
  const refresh = () => post("jobs/refresh").then(watchActivity);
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
    s.behind && note("Neo4j is behind the workspace. The next write, or relata rebuild, brings it up to date."),
    s.stale > 0 &&
      note([
        `${count(s.stale, "chunk was", "chunks were")} read before a change of settings or a correction. `,
        !server.readOnly && button("Read again", refresh, { style: ".small" }),
      ]),
  ];
}

function uploader() {
  let files = [];
  const picker = h("input.unseen", { type: "file", multiple: true, onchange: () => choose(picker.files) });
  const zone = h(
    "label.zone",
    picker,
    h("strong", "Drop documents here, or choose files"),
    h("span.quiet", "Text, HTML, PDF, Office, mail, EPUB, CSV and JSON"),
  );
  const cap = h("input", {
    type: "number",
    min: 1,
    step: 1,
    placeholder: "No cap on tokens",
    "aria-label": "Most tokens to spend",
  });
  const chosen = h("div");

  async function start(estimate) {
    if (!cap.reportValidity()) return;
    const body = new FormData();
    for (const file of files) body.append("file", file);
    await request("POST", "jobs/ingest", {
      body,
      parameters: { dry_run: estimate, max_tokens: cap.valueAsNumber || null },
    });
    if (!estimate) choose([]);
    await watchActivity();
  }

  function choose(list) {
    files = [...list];
    picker.value = "";
    fill(
      chosen,
      files.length > 0 && [
        h(
          ".chips",
          files.slice(0, 12).map((file) => h("span.chip", file.name)),
          files.length > 12 && h("span.quiet", `and ${number(files.length - 12)} more`),
        ),
        h(
          ".row.more",
          button(`Read ${count(files.length, "file")}`, () => start(false), {
            style: ".primary",
            "data-action": "ingest",
          }),
          button("Estimate first", () => start(true)),
          cap,
          button("Clear", () => choose([]), { style: ".plain" }),
        ),
      ],
    );
  }

  for (const type of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type !== "drop") return;
      attempt(() => {
        if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
          throw new Error("Drop the files, not their folder. For a folder, run relata ingest.");
        }
        choose(event.dataTransfer.files);
      });
    });
  }
  return h(".card.uploader", zone, chosen);
}

const spent = (u) =>
  `${count(u.calls, "call")} · ${count(u.input_tokens + u.output_tokens, "token")}` +
  (u.cost ? ` · cost ${number(u.cost)}` : "");
const duration = (s) => (s < 90 ? `${s.toFixed(s < 10 ? 1 : 0)} s` : `${Math.round(s / 60)} min`);

function progress({ step, seconds, progress: p }) {
  return [
    h("progress", p.total > 0 && p.done > 0 ? { value: p.done, max: p.total } : {}),
    h(
      "p.quiet",
      `${step || "Starting"} · ${count(p.chunks, "chunk")} · ${count(p.claims, "triple")} · ${spent(p.usage)}`,
      p.failures > 0 && ` · ${number(p.failures)} failed`,
      ` · ${duration(seconds)}`,
      p.waiting && ` · waiting ${p.waiting}`,
    ),
  ];
}

function jobCard(job) {
  const cancel = () => post(`jobs/${job.id}/cancel`).then(watchActivity);
  const estimate = job.report?.dry_run && job.state === "done";
  return h(
    "article.card.job",
    { "data-state": job.state },
    h(
      ".row",
      h(`span.badge${estimate ? "" : states[job.state]}`, estimate ? "Estimate" : sentence(job.state)),
      h("strong.name", job.title),
      h("span.quiet", new Date(job.started).toLocaleTimeString()),
      job.state === "running" &&
        !server.readOnly &&
        button("Cancel", cancel, { style: ".small", "data-action": "cancel" }),
    ),
    h("div", job.report && report(job, job.report)),
  );
}

function report(job, r) {
  const documents = Object.entries({ new: r.added, changed: r.changed, unchanged: r.unchanged, unfinished: r.pending })
    .filter(([, n]) => n)
    .map(([word, n]) => `${count(n, `${word} document`)} · `);
  const rejected = Object.entries(r.rejected ?? {}).map(([reason, n]) => `${reason} (${number(n)})`);
  return [
    h(
      "p.quiet",
      documents,
      r.dry_run
        ? `${count(r.chunks, "chunk")} to read · about ${spent(r)}`
        : `${count(r.chunks, "chunk")} read · ${count(r.claims, "triple")} kept · ${spent(r)}`,
      !r.dry_run && ` · ${duration(job.seconds)}`,
    ),
    rejected.length > 0 && h("p.quiet", `Triples turned down: ${rejected.join(", ")}`),
    job.state === "cancelled" &&
      h("p.quiet", "What was read is kept. Start it again to continue, with nothing paid twice."),
    job.error && note(sentence(job.error), job.state === "failed" ? ".bad" : ""),
    (r.warnings ?? []).slice(0, 20).map((warning) => note(warning)),
    failures([...(r.failures ?? []), ...(r.refusals ?? [])]),
  ];
}

function failures(all) {
  const most = 50;
  return [
    all
      .slice(0, most)
      .map((f) => h(".failure", h("strong", documentName(f.source), f.place && `, ${f.place}`), h("span", f.cause))),
    all.length > most && h("p.quiet", `and ${number(all.length - most)} more`),
  ];
}

function remove(id) {
  dialog(
    `Remove ${documentName(id)}?`,
    h(
      "p",
      "The facts that only this document states leave the graph. ",
      "Uploading it again, or syncing a folder that holds it, brings them back with no model call.",
    ),
    "Remove",
    async () => {
      const { lost, warning } = await request("DELETE", "documents", { parameters: { document: id } });
      changed();
      toast(warning ?? `Removed, with ${count(lost.total, "fact")}`, { bad: !!warning });
    },
  );
}
