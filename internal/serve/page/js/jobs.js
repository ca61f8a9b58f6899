// The list of runs: the server's jobs, and those that the workspace's history has from elsewhere.
import { watchActivity } from "./activity.js";
import { get, request, server } from "./api.js";
import { changesView, touched } from "./changes.js";
import { attempt, button, count, dialog, failure, field, fill, h, loading, note, number, sentence } from "./dom.js";
import { documentName } from "./facts.js";

const states = {
  running: ["Running", ".live"],
  done: ["Done", ".good"],
  partial: ["Partly done", ".warn"],
  failed: ["Failed", ".bad"],
  cancelled: ["Cancelled", ""],
};

export function jobList() {
  const node = h(".jobs", loading());
  let [jobs, history, limit, cards] = [null, [], 20, new Map()];
  const earlier = button("Show earlier runs", () => ((limit = Math.min(200, limit * 3)), show()), { style: ".plain" });

  // A card is kept while its job's state lasts, so that a click on it is not lost to a redraw.
  function draw() {
    if (!jobs) return;
    const own = (c) =>
      jobs.some((j) => (j.changed && j.changed.first <= c.id && c.id <= j.changed.last) || during(j, c));
    const rows = [
      ...jobs.filter(worthShowing).map((job) => ({
        key: [job.id, job.started, job.state, job.stopping, job.resumable, job.unconfirmed?.length].join(),
        at: job.started,
        card: () => jobCard(job),
        job,
      })),
      ...history.filter((c) => !c.decision && !own(c)).map((c) => ({ key: c.id, at: c.at, card: () => otherCard(c) })),
    ].sort((a, b) => (b.job?.state === "running") - (a.job?.state === "running") || new Date(b.at) - new Date(a.at));
    cards = new Map(rows.map(({ key, card }) => [key, cards.get(key) ?? card()]));
    for (const { key, job } of rows)
      if (job?.state === "running") fill(cards.get(key).querySelector(".report"), progress(job));
    const nodes = [...cards.values(), ...(history.length === limit && limit < 200 ? [earlier] : [])];
    if (!nodes.length) fill(node, h("p.quiet", "There has been none yet."));
    else if (nodes.length !== node.children.length || nodes.some((card) => !card.isConnected)) fill(node, nodes);
  }

  function polled({ detail }) {
    if (detail instanceof Error) return fill(node, failure(detail, watchActivity));
    jobs = detail;
    draw();
  }
  server.addEventListener("jobs", polled);

  const show = () =>
    attempt(async () => {
      history = (await get("changes", { limit })).changes ?? [];
      await watchActivity();
    });
  return { node, show, leave: () => server.removeEventListener("jobs", polled) };
}

// The history has whole seconds.
const during = (job, c) => job.state === "running" && new Date(c.at) > new Date(job.started) - 1000;

// An estimate is of use until the next run, and a question until it is answered.
const worthShowing = (job, i) => (job.report?.dry_run ? i === 0 : !job.unconfirmed || job.resumable);

export const spent = (u) =>
  `${count(u.calls, "call")} and ${count(u.input_tokens + u.output_tokens, "token")}` +
  (u.cost ? `, costing ${number(u.cost)}` : "");
const duration = (s) => (s < 90 ? `${s.toFixed(s < 10 ? 1 : 0)} s` : `${Math.round(s / 60)} min`);

function time(at) {
  const today = new Date(at).toDateString() === new Date().toDateString();
  const text = new Date(at).toLocaleString([], { dateStyle: today ? undefined : "medium", timeStyle: "short" });
  return h("time.quiet", { datetime: at }, text);
}

export const capField = (cap) =>
  field("Most tokens to spend", "cap", cap ?? "", {
    type: "number",
    min: 1,
    step: 1,
    required: !!cap,
    placeholder: "No cap",
  });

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
    p.notice && note(sentence(p.notice)),
  ];
}

function badge(job) {
  if (job.stopping) return ["Stopping", ".live"];
  if (job.unconfirmed) return ["Needs an answer", ".warn"];
  if (job.state === "done" && (job.report.dry_run || job.index_only))
    return job.report.dry_run ? ["Estimate", ""] : ["Indexed", ".good"];
  return states[job.state];
}

function jobCard(job) {
  // Another tab may have acted first, so the list is read again whatever the reply.
  const act = (verb, parameters) => request("POST", `jobs/${job.id}/${verb}`, { parameters }).finally(watchActivity);
  const [label, style] = badge(job);
  const mayStop = job.state === "running" && !server.readOnly;
  const stop = (text, finish) =>
    button(text, () => act("cancel", { finish }), { style: ".small", "data-action": "cancel" });
  const { gained, lost, ended } = job.changed ?? {};
  return h(
    "article.card.job",
    { "data-state": job.state },
    h(
      ".row",
      h(`span.badge${style}`, label),
      h("strong.name", job.title),
      time(job.started),
      mayStop && (job.stopping ? stop("Stop now", false) : stop("Cancel", true)),
    ),
    h(".report", job.state !== "running" && (job.unconfirmed ? question(job) : report(job))),
    job.stopping &&
      h("p.quiet", "The calls in flight are being finished and kept. If you stop now, they are paid for again later."),
    job.changed && changesView([gained, lost, ended], () => get(`jobs/${job.id}/changes`)),
    job.resumable && !server.readOnly && h(".row.more", ways(job, act)),
  );
}

const question = (job) => [
  job.unconfirmed.map((s) =>
    h("p", `${s.file} had ${count(s.rows, "row")}, and this version lacks ${number(s.missing)} of them.`),
  ),
  h("p.quiet", "Should those rows, and the facts that only they state, leave the graph? Nothing has been changed yet."),
];

// ways are those in which a job that has work left can go on.
function ways(job, act) {
  const discard = button("Discard", () => act("discard"), { style: ".plain" });
  if (job.unconfirmed) {
    const rows = count(
      job.unconfirmed.reduce((sum, s) => sum + s.missing, 0),
      "row",
    );
    return [
      button(`Remove ${rows}`, () => act("continue", { missing: "remove" }), { style: ".bad" }),
      button("Keep them", () => act("continue", { missing: "keep" })),
      discard,
    ];
  }
  const capped = () =>
    dialog(
      "Continue?",
      [h("p", "What was read is not paid for again."), capField(job.max_tokens)],
      "Continue",
      ({ cap }) => act("continue", { max_tokens: Number(cap) }),
    );
  return [button("Continue", job.max_tokens ? capped : () => act("continue"), { style: ".primary.small" }), discard];
}

function report(job) {
  const r = job.report;
  return [
    r && h("p.quiet", totals(job, r).filter(Boolean).join(" · ")),
    Object.keys(r?.rejected ?? {}).length > 0 &&
      h(
        "p.quiet",
        `Triples turned down: ${Object.entries(r.rejected)
          .map(([why, n]) => `${why} (${number(n)})`)
          .join(", ")}`,
      ),
    job.state === "cancelled" && h("p.quiet", "What was read is kept."),
    job.error && note(sentence(job.error.replace(/^partly done: /, "")), job.state === "failed" ? ".bad" : ""),
    [...new Set(r?.warnings)].slice(0, 20).map((warning) => note(documentName(warning))),
    r && failures([...(r.failures ?? []), ...(r.refusals ?? [])]),
  ];
}

function totals(job, r) {
  const documents = Object.entries({
    new: r.added,
    changed: r.changed,
    unchanged: r.unchanged,
    removed: r.removed,
    unfinished: r.pending,
  })
    .filter(([, n]) => n)
    .map(([word, n]) => count(n, `${word} document`));
  if (r.dry_run) return [...documents, `${count(r.chunks, "chunk")} to read`, `about ${spent(r)}`];
  const read =
    r.chunks + r.calls > 0 && `${count(r.chunks, "chunk")} read · ${count(r.claims, "triple")} kept · ${spent(r)}`;
  return [...documents, read || "no model call", duration(job.seconds)].map((text, i) => (i ? text : sentence(text)));
}

const otherCard = (c) =>
  h(
    "article.card.job",
    h(
      ".row",
      h("span.badge", { title: "A command, a removal, or a run that is no longer listed" }, "Other"),
      h("strong.name", touched(c)),
      time(c.at),
    ),
    changesView([c.gained_count, c.lost_count, c.ended_count], () => c),
  );

export function failures(all) {
  const most = 50;
  return [
    all
      .slice(0, most)
      .map((f) => h(".failure", h("strong", documentName(f.source), f.place && `, ${f.place}`), h("span", f.cause))),
    all.length > most && h("p.quiet", `and ${number(all.length - most)} more`),
  ];
}
