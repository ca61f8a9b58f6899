// Long lists: fetching their start, "Show more", filter chips and a box to search them. Their state is in the address.
import { get, server } from "./api.js";
import { button, h, number, section } from "./dom.js";
import { focusOn } from "./focus.js";
import { amended, query, replace } from "./route.js";

const replies = new Map();
const mostReplies = 200;
server.addEventListener("changed", () => replies.clear());

// recall is get, and asks for nothing twice until the graph changes.
export function recall(path, parameters = {}) {
  const key = path + query(parameters);
  if (!replies.has(key)) {
    if (replies.size >= mostReplies) replies.delete(replies.keys().next().value);
    const reply = get(path, parameters);
    reply.catch(() => replies.get(key) === reply && replies.delete(key));
    replies.set(key, reply);
  }
  return replies.get(key);
}

// firstOf returns a route's first page, with its list under field made up to `shown` items.
export async function firstOf(path, parameters, { field, size, shown = size, most = 500 }) {
  const reply = await recall(path, { ...parameters, limit: size });
  const items = [...(reply[field] ?? [])];
  for (let full = items.length === size; full && items.length < shown;) {
    const limit = Math.min(most, shown - items.length);
    const page = (await recall(path, { ...parameters, offset: items.length, limit }))[field] ?? [];
    items.push(...page);
    full = page.length === limit;
  }
  return { ...reply, [field]: items };
}

// howMany reads from the address how much of a list is shown.
export const howMany = (text, size, most = 20000) => Math.min(most, Math.max(size, Math.trunc(text) || 0));

// more follows a list's last row. Changes gives the address's parameters for a longer list.
export function more(shown, total, size, changes, words = `${number(shown)} of ${number(total)}`) {
  const next = shown + (shown < 6 * size ? size : 10 * size);
  const show = () => {
    // The button goes with the last page, and Tab should then lead into the new rows.
    const rows = row.parentElement.querySelectorAll("a[href]");
    if (next >= total && rows.length) focusOn(rows[rows.length - 1]);
    replace(amended(changes(next)));
  };
  const key = Object.keys(changes(next)).join();
  const row = h(
    ".row.more",
    button("Show more", show, { style: ".small", "data-action": "more", "data-key": `more ${key}` }),
    h("span.quiet", words),
  );
  return shown < total && row;
}

// searchBox narrows a list as it is typed in. It must stay in the page while the list is redrawn.
export function searchBox(label, changes) {
  const input = h("input.grow", { type: "search", placeholder: label, "aria-label": label, maxlength: 200 });
  let timer;
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = undefined;
      if (input.isConnected) replace(amended(changes(input.value.trim() || null)));
    }, 200);
  });
  // A reply must not undo what has been typed since it was asked for.
  const set = (text) => {
    if (!timer && input.value.trim() !== (text ?? "")) input.value = text ?? "";
  };
  return { input, set };
}

// chips toggles the values of a parameter. Reset has the parameters that a new choice makes void.
export function chips(title, parameter, tallies, chosen, { mark, label = (name) => name, reset } = {}) {
  const most = 6;
  const absent = chosen.filter((name) => !tallies.some((t) => t.name === name)).map((name) => ({ name, count: 0 }));
  const all = [...absent, ...tallies].map((t) => {
    const on = chosen.includes(t.name);
    const values = on ? chosen.filter((name) => name !== t.name) : [...chosen, t.name];
    return h(
      "a.chip",
      {
        href: amended({ ...reset, [parameter]: values }),
        "aria-current": on && "true",
        "data-key": parameter + t.name,
        title: label(t.name),
      },
      mark?.(t.name),
      h("bdi", label(t.name)),
      h("span.quiet", number(t.count)),
    );
  });
  const rest = all.slice(most);
  return (
    all.length > 0 &&
    section(
      title,
      h(".chips", all.slice(0, most)),
      rest.length > 0 &&
        h(
          "details",
          { open: rest.some((chip) => chip.hasAttribute("aria-current")), "data-key": parameter },
          h("summary.quiet", { "data-key": parameter }, `${number(rest.length)} more`),
          h(".chips", rest),
        ),
    )
  );
}

// tabs switches between ways to show one thing. Each is [label, address, whether it is the present one].
export const tabs = (...all) =>
  h(
    ".tabs",
    all.map(([label, href, on]) => h("a", { href, "aria-current": on && "true" }, label)),
  );
