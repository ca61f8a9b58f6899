// Elements are only ever built from nodes and text, so a name or a quote cannot become markup.

// h("a.button.small", {href}, ...children) makes an element. Absent children and attributes are left out.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag || "div");
  if (classes.length) node.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else if (name === "style") Object.entries(value).forEach(([key, v]) => node.style.setProperty(key, v));
      else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
    }
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  const all = children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");
  // Putting the same nodes back would interrupt someone who is typing in one.
  const same = all.length === node.childNodes.length && all.every((child, i) => child === node.childNodes[i]);
  if (!same) node.replaceChildren(...all);
  return node;
}

// button stays disabled while its action runs, and reports the action's failure.
export function button(label, action, { style = "", key, ...attributes } = {}) {
  const node = h(`button.button${style}`, { type: "button", ...attributes }, label, key && h("kbd", key));
  node.addEventListener("click", async () => {
    node.disabled = true;
    await attempt(action);
    node.disabled = false;
  });
  return node;
}

export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(error.message, { bad: true });
  }
}

export const number = (n) => n.toLocaleString("en", { maximumFractionDigits: 4 });
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const loading = (text = "Loading…") => h(".state.loading", h("span.spinner"), text);
export const empty = (title, text, ...actions) => h(".state", h("h2", title), h("p", text), h(".row", actions));
export const failure = (error, retry) =>
  h(
    ".state.failed",
    { role: "alert" },
    h("h2", error.status === 404 ? "Not found" : "That did not work"),
    h("p", sentence(error.message)),
    retry && error.status !== 404 && button("Try again", retry),
  );
export const note = (text, style = "") => h(`p.note${style}`, text);
export const section = (title, ...children) => h("section", h("h3", title), children);
export const stat = (label, value) => h(".stat", h("strong", number(value ?? 0)), h("span", label));

const latest = new WeakMap();

// load fills a node with what render gives, or with its failure. A later load of the node overtakes an earlier one,
// and render can ask whether that has happened. With keep, the old content stays meanwhile, and what was unfolded
// in it stays so.
export async function load(node, render, { keep = false, waiting } = {}) {
  const turn = Symbol();
  const current = () => latest.get(node) === turn;
  latest.set(node, turn);
  if (!keep || !node.firstChild) fill(node, loading(waiting));
  node.setAttribute("aria-busy", "true");
  const opened = new Set([...node.querySelectorAll("details[open][data-key]")].map((details) => details.dataset.key));
  let content;
  try {
    content = await render(current);
  } catch (error) {
    content = failure(error, () => load(node, render, { waiting }));
  }
  if (!current()) return;
  fill(node, content).removeAttribute("aria-busy");
  for (const details of node.querySelectorAll("details[data-key]")) details.open ||= opened.has(details.dataset.key);
}

export function toast(text, { bad = false, action } = {}) {
  const node = h(
    bad ? ".toast.bad" : ".toast",
    h("span", sentence(text)),
    action,
    h("button.close", { "aria-label": "Dismiss", onclick: () => node.remove() }, "×"),
  );
  fill(document.getElementById("toasts"), node);
  setTimeout(() => node.remove(), bad ? 20000 : 10000);
}

// dialog shows a form, and stays open with the message if submit throws.
export function dialog(title, fields, label, submit) {
  const problem = h("div", { role: "alert" });
  const confirm = h("button.button.primary", label);
  const form = h(
    "form",
    h("h2", title),
    fields,
    problem,
    h(
      ".row.end",
      button("Cancel", () => node.close()),
      confirm,
    ),
  );
  const node = h("dialog", { onclose: () => node.remove() }, form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(Object.fromEntries(new FormData(form)));
      node.close();
    } catch (error) {
      fill(problem, note(sentence(error.message), ".bad"));
    }
    confirm.disabled = false;
  });
  document.body.append(node);
  node.showModal();
}

export function field(label, name, value = "", { choices, ...attributes } = {}) {
  const list = choices && `${name}-choices`;
  return h(
    "label.field",
    label,
    h("input", { name, value, list, required: true, autocomplete: "off", ...attributes }),
    choices &&
      h(
        "datalist",
        { id: list },
        choices.map((choice) => h("option", { value: choice })),
      ),
  );
}

// shortcut reports whether a key was pressed as a command, and not as typing.
export function shortcut(event) {
  return !(
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    document.querySelector("dialog[open]") ||
    event.target.closest?.("input, textarea, select")
  );
}
