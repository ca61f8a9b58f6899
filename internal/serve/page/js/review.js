// Review: the queue of what no person has ruled on, worked by keyboard.
import { get, server } from "./api.js";
import { accept, correct, decide, merge, reject, split, undoOne } from "./decide.js";
import { button, count, empty, fill, h, load, number, section, sentence } from "./dom.js";
import { details, dot, factRow, quote, quotes, statement, words } from "./facts.js";
import { amended, entityLink, factLink, go, link, noEvidence, record } from "./route.js";

const pageSize = 50;
const kinds = {
  conflict: ["Conflicts", "Conflict", ".bad"],
  duplicate: ["Duplicates", "Likely duplicate", ".warn"],
  doubtful: ["Doubtful", "Doubtful", ".warn"],
  unreviewed: ["Unreviewed", "Unreviewed", ""],
};

const title = (item) => (item.fact ? words(item.fact) : item.names.join(" · "));
const badge = (item) => h(`span.badge${kinds[item.kind][2]}`, kinds[item.kind][1]);

export function review(root) {
  const queue = h("aside.panel.scroll");
  const stage = h(".item-view");
  const log = h(".log");
  fill(root, queue, h(".scroll.grow", h(".column", stage, log)));
  let page;
  let item;
  let keys = {};
  let patched = false;

  // Ranking a large graph takes a while, so a ruling that bears on no other item just takes its own off the page.
  const dropper = (ruled) => () => {
    const index = page?.items.indexOf(ruled) ?? -1;
    if (ruled.rivals || index < 0) return;
    page.items.splice(index, 1);
    page.kinds.find((k) => k.name === ruled.kind).count--;
    patched = true;
  };

  function actions() {
    const [a, b] = item.entities ?? [];
    const named = item.names?.map((name) => ({ id: name, name }));
    if (item.fact) {
      const [f, drop] = [item.fact, dropper(item)];
      return [
        ["a", "Accept", ".good", () => accept(f, drop)],
        ["r", "Reject", ".bad", () => reject(f, drop)],
        ["c", "Correct…", "", () => correct(f)],
      ];
    } else if (b) {
      return [
        ["m", `Merge as “${a.name}”`, ".good", () => merge(a, b)],
        ["n", `Merge as “${b.name}”`, "", () => merge(b, a)],
        ["s", "Keep apart", ".bad", () => split(a, b)],
      ];
    }
    const [subject, object] = item.names[1] === a.name ? item.names.toReversed() : item.names;
    const confirm = () => decide(`Confirmed that “${object}” is “${subject}”`, [{ action: "merge", subject, object }]);
    return [
      ["m", "Keep merged", ".good", confirm],
      ["s", "Split", ".bad", () => split(...named)],
    ];
  }

  function card(at, total) {
    const move = (label, key, to) =>
      button(label, () => go(amended({ ...noEvidence, at: to })), {
        key,
        style: ".plain",
        disabled: to < 0 || to >= total,
      });
    const [previous, next] = [move("Previous", "K", at - 1), move("Next", "J", at + 1)];
    keys = { k: previous, ArrowUp: previous, j: next, ArrowDown: next };
    const buttons = server.readOnly
      ? []
      : actions().map(
          ([key, label, style, action]) =>
            (keys[key] = button(h("span.name", label), action, { style, key: key.toUpperCase() })),
        );
    const f = item.fact;
    if (f) keys.e = button("Source", () => go(factLink(f.id)), { key: "E" });
    return h(
      "article.card",
      h(".row", badge(item), h("span.quiet.grow", `${number(at + 1)} of ${number(total)}`), previous, next),
      f ? [statement(f), details(f), quotes(f, 6)] : h(".pair", item.entities.map(entityCard)),
      h("p.reason", item.reason),
      item.rivals &&
        section(
          f.conflict ? "In conflict with" : "The other way round",
          item.rivals.map((rival) => h(".rival", statement(rival), details(rival), quotes(rival, 2))),
        ),
      h(".row.actions", buttons, keys.e),
    );
  }

  function show(parameters, changed) {
    const kind = Object.hasOwn(kinds, parameters.get("kind")) ? parameters.get("kind") : null;
    let at = Math.max(0, Math.trunc(parameters.get("at")) || 0);
    if (changed || !page) showLog(log, 8);
    if (changed && !patched) page = undefined;
    patched = false;
    keys = changed ? {} : keys; // a second key press must not rule on the item that has just left
    load(
      stage,
      async (live) => {
        const fetch = async () => {
          const offset = at - (at % pageSize);
          if (page?.offset === offset && page.kind === kind && page.items?.[at - offset]) return page;
          keys = {};
          return { offset, kind, ...(await get("review", { kind, offset, limit: pageSize })) };
        };
        let fetched = await fetch();
        const total = (fetched.kinds ?? []).reduce((n, k) => n + (!kind || k.name === kind ? k.count : 0), 0);
        if (at >= total && total > 0) {
          at = total - 1;
          fetched = await fetch();
          if (live()) record(amended({ at }));
        }
        if (!live()) return;
        page = fetched;
        item = page.items?.[at - page.offset];
        fill(queue, list(page, at, total))
          .querySelector(".entry[aria-current]")
          ?.scrollIntoView({ block: "nearest" });
        if (item) return card(at, total);
        keys = {};
        return h(
          ".card",
          empty(
            "Nothing to review",
            kind
              ? "No item of this kind is waiting."
              : "Conflicts, likely duplicates and facts that no person has checked appear here after an ingest.",
          ),
        );
      },
      { keep: true },
    );
  }

  return {
    show,
    key(event) {
      const target = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      const moves = target === keys.j || target === keys.k;
      const deciding = stage.querySelector(".actions :disabled");
      return target && (moves || (!event.repeat && !deciding)) && (() => target.click());
    },
    leave: () => load(stage, () => null),
  };
}

function list(page, at, total) {
  const tab = (kind, label, n) =>
    h(
      "a.chip",
      { href: link("review", { kind }), "aria-current": page.kind === kind && "true" },
      label,
      h("span.quiet", number(n)),
    );
  const counts = page.kinds ?? [];
  const jump = (label, to) => h("a.button.small", { href: link("review", { kind: page.kind, at: to }) }, label);
  return [
    h("h1", "Review"),
    h(
      ".chips",
      tab(
        null,
        "All",
        counts.reduce((n, k) => n + k.count, 0),
      ),
      counts.map((k) => tab(k.name, kinds[k.name][0], k.count)),
    ),
    h(
      "section",
      (page.items ?? []).map((item, i) =>
        h(
          "a.item.entry",
          {
            href: link("review", { kind: page.kind, at: page.offset + i }),
            "aria-current": page.offset + i === at && "true",
          },
          h("span.name", title(item)),
          item.kind !== "unreviewed" && h(`span.badge${kinds[item.kind][2]}`, sentence(item.kind)),
        ),
      ),
    ),
    h(
      ".row",
      page.offset > 0 && jump("Earlier", page.offset - pageSize),
      page.offset + pageSize < total && jump("Later", page.offset + pageSize),
    ),
  ];
}

function entityCard(e) {
  const [first] = e.facts;
  return h(
    "div",
    h("p.kind", dot(e.type), e.type, h("span.quiet", `· ${count(e.total_facts, "fact")}`)),
    h("h2", h("a", { href: entityLink(e.id) }, e.name)),
    e.aliases && h("p.quiet", `Also ${e.aliases.map((alias) => alias.name).join(", ")}`),
    e.facts.map((f) => factRow(f, e.id)),
    first?.evidence?.[0] && quote(first.evidence[0], [e.name], factLink(first.id)),
  );
}

function showLog(node, limit) {
  load(
    node,
    async () => {
      const { items, total } = await get("decisions", { limit });
      return (
        total > 0 &&
        section(
          "Decisions",
          h(
            ".card.list",
            items.map((d) => {
              const [subject, object] = [d.subject[0]?.name, d.object?.[0]?.name ?? d.value?.text];
              let what = `${subject} ${d.to ? `→ ${d.to}` : `· ${object}`}`;
              if (d.predicate) what = subject ? `${subject} ${d.predicate} ${object}` : `${d.predicate} · ${d.to}`;
              return h(
                d.undone ? ".item.undone" : ".item",
                h("span.badge", sentence(d.action.replace("_", " "))),
                h("span.name", what, d.document && ` in ${d.document}`),
                d.undone
                  ? h("span.quiet", "Undone")
                  : !server.readOnly &&
                      button("Undo", () => undoOne(d.id, `${d.action} “${what}”`), { style: ".plain" }),
              );
            }),
          ),
          limit < Math.min(total, 500) &&
            button("Show earlier decisions", () => showLog(node, Math.min(500, limit * 8)), { style: ".plain" }),
        )
      );
    },
    { keep: true },
  );
}
