// Review: the queue of what no person has ruled on, worked by keyboard.
import { server } from "./api.js";
import { body, kinds, rulings, title } from "./card.js";
import { allDecisions, decisionsLink, latestDecisions } from "./decisions.js";
import { button, empty, field, fill, h, load, note, number, sentence, toast } from "./dom.js";
import { placeAt, placeOf } from "./queue.js";
import { amended, current, factLink, go, link, noEvidence, record, replace } from "./route.js";
import { reviewer, setReviewer } from "./decide.js";

// Nobody has read a card in less than this many milliseconds.
const glance = 500;

const sourceOpen = () => ["fact", "document"].some((name) => current().parameters.has(name));

// addressOf is that of an item. An open source panel goes with it.
const addressOf = (item) =>
  amended({ ...noEvidence, at: null, item: item?.id, fact: sourceOpen() ? item?.fact?.id : null });

export function review(root) {
  const [tabs, entries, stage, log] = [h(".chips"), h(".entries"), h(".item-view"), h(".log")];
  const decisions = allDecisions();
  const column = h(".column");
  const scroller = h(".scroll.grow", column);
  fill(root, h("aside.panel.scroll", heading(), tabs, entries), scroller);

  let place;
  // shown is the card: its item, and whether that has left the queue. It is unset while another is on its way.
  let shown;
  let keys = {};
  let backward = false;
  // latest is how and when the last ruling was given, so that a bounce of the same key or the mouse does not repeat it.
  let latest = {};

  function move(step) {
    const index = place.items.findIndex((item) => item.id === current().parameters.get("item"));
    const target = place.items[index >= 0 ? index + step : place.index + Math.min(step, 0)];
    [backward, latest] = [step < 0, {}];
    if (target) go(addressOf(target));
  }

  async function rule(ruling, means) {
    const { item, since } = shown ?? {};
    const now = performance.now();
    if (!item || now - since < glance || (means === latest.means && now - latest.time < glance)) return;
    const source = current().parameters.get("fact");
    if (item.fact && source && source !== item.fact.id && means !== "pointer")
      return toast("The panel shows another fact. Rule on it there, or press Esc to close it.");
    [backward, latest] = [false, { means, time: now }];
    // The panel must not ask for a fact that is gone.
    const leave = () => source && record(amended({ ...noEvidence, fact: place.items[place.index + 1]?.fact?.id }));
    await ruling.run(leave);
  }

  function card({ item, gone, since }) {
    const at = place.offset + place.index;
    const step = (label, key, by, disabled) => button(label, () => move(by), { key, style: ".plain", disabled });
    const previous = step("Previous", "K", -1, at < 1);
    const next = step("Next", "J", 1, gone ? !place.total : at + 1 >= place.total);
    keys = { k: previous, ArrowUp: previous, j: next, ArrowDown: next };
    const buttons = (server.readOnly || gone ? [] : rulings(item)).map((ruling) => {
      let means;
      const { key, label, style } = ruling;
      const node = button(h("span.name", label), () => rule(ruling, means), {
        style,
        key: key.toUpperCase(),
        "data-decides": true,
      });
      node.addEventListener("click", (event) => (means = event.detail ? "pointer" : key), true);
      return (keys[key] = node);
    });
    if (item.fact && !gone) keys.e = button("Source", () => go(factLink(item.fact.id)), { key: "E" });
    // It holds the place of Accept, which Reject must not take.
    const accepted = item.fact?.accepted && !server.readOnly && h("span.button.done", "Accepted");
    const { name, style } = kinds[item.kind];
    return h(
      gone ? "article.card.gone" : "article.card",
      h(
        ".row",
        h(`span.badge${style}`, name),
        h("span.quiet.grow", !gone && `${number(at + 1)} of ${number(place.total)}`),
        previous,
        next,
      ),
      gone && note("This was settled or removed while you had it open, so it needs no ruling."),
      !gone && since && note("This changed while you had it open. It is shown as it is now."),
      body(item),
      !gone && h(".row.actions", accepted, buttons, keys.e),
    );
  }

  // A change made elsewhere never swaps the card. One made here, or a new address, does.
  function showItem(kind, parameters, changed, elsewhere) {
    const id = parameters.get("item");
    const known = place?.kind === kind ? place : undefined;
    const held = known && shown?.item.id === id && (elsewhere || !changed) ? shown : undefined;
    if (held && !changed) return;
    if (!held) shown = undefined;
    stage.classList.toggle("moving", !held);
    const render = async (live) => {
      const at = Math.max(0, Math.trunc(parameters.get("at")) || 0);
      const found = await (id ? placeOf(kind, id, known, backward && !changed) : placeAt(kind, at));
      if (!live()) return;
      place = found;
      const item = place.items[place.index];
      if (held && item?.id !== id) shown = { item: held.item, gone: true };
      else if (held) shown = { item, since: item.version === held.item.version ? held.since : performance.now() };
      else shown = item && { item };
      if (!held) {
        if (id && !known && item?.id !== id) toast("That item no longer waits, so the queue is shown from its start.");
        // Unlike record, this has the source panel drawn again.
        if (item && sourceOpen() && (changed || item.id !== id)) replace(addressOf(item));
        else record(amended({ at: null, item: item?.id }));
        scroller.scrollTop = 0;
      }
      showQueue(shown?.gone ? undefined : item);
      stage.classList.remove("moving");
      keys = {};
      return shown ? card(shown) : nothing(kind);
    };
    load(stage, render, { keep: true });
  }

  function showQueue(chosen) {
    fill(tabs, chips(place, decisions.node.isConnected));
    fill(entries, list(place, chosen));
    entries.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  function showDecisions(parameters) {
    [shown, keys] = [undefined, {}];
    load(stage, () => null);
    if (!decisions.node.isConnected) fill(column, decisions.node);
    decisions.show(parameters);
    placeAt(null, 0).then(
      (found) => decisions.node.isConnected && ((place = found), showQueue()),
      () => {},
    ); // the list reports a failure
  }

  return {
    show(parameters, changed, elsewhere) {
      if (parameters.get("list") === "decisions") return showDecisions(parameters);
      if (changed || !stage.isConnected) latestDecisions(log);
      if (!stage.isConnected) fill(column, stage, log);
      const kind = Object.hasOwn(kinds, parameters.get("kind")) ? parameters.get("kind") : null;
      showItem(kind, parameters, changed, elsewhere);
    },
    key(event) {
      const target = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      const moves = target === keys.j || target === keys.k;
      const deciding = stage.querySelector(".actions :disabled");
      return target?.isConnected && (moves || (!event.repeat && !deciding)) && (() => target.click());
    },
    leave: () => load(stage, () => null),
  };
}

function heading() {
  const name = field("Your name", "reviewer", reviewer(), {
    required: false,
    maxlength: 100,
    placeholder: "Kept with your decisions",
    oninput: (event) => setReviewer(event.target.value),
    onkeydown: (event) => event.key === "Enter" && event.target.blur(),
  });
  return h(".row.heading", h("h1", "Review"), !server.readOnly && name);
}

const nothing = (kind) =>
  h(
    ".card",
    empty(
      "Nothing to review",
      kind
        ? "No item of this kind is waiting."
        : "Conflicts, likely duplicates and facts that no person has checked appear here once documents are read.",
    ),
  );

function chips(place, listing) {
  const tab = (kind, label, n) =>
    h(
      "a.chip",
      { href: link("review", { kind }), "aria-current": !listing && place.kind === kind && "true" },
      label,
      h("span.quiet", number(n)),
    );
  const all = place.kinds.reduce((n, k) => n + k.count, 0);
  return [
    tab(null, "All", all),
    place.kinds.map((k) => tab(k.name, kinds[k.name].plural, k.count)),
    h("a.chip", { href: decisionsLink, "aria-current": listing && "true" }, "Decisions"),
  ];
}

function list({ kind, items, offset, total }, chosen) {
  const jump = (label, at) => h("a.button.small", { href: link("review", { kind, at }) }, label);
  return [
    offset > 0 && jump("Earlier", Math.max(0, offset - items.length)),
    items.map((item) =>
      h(
        "a.item.entry",
        { href: link("review", { kind, item: item.id }), "aria-current": item === chosen && "true" },
        title(item),
        !kind && item.kind !== "unreviewed" && h(`span.badge${kinds[item.kind].style}`, sentence(item.kind)),
      ),
    ),
    offset + items.length < total && jump("Later", offset + items.length),
  ];
}
