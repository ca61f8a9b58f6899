import { get } from "./api.js";
import { count, fill, h } from "./dom.js";
import { dot } from "./facts.js";

let made = 0;

// finder is a box that suggests entities as a name is typed. With submit, Enter hands it the words themselves.
export function finder({ label, choose, submit }) {
  const id = `suggestions-${made++}`;
  const list = h("ul.suggestions", { id, role: "listbox", hidden: true, onmousedown: (e) => e.preventDefault() });
  const input = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    role: "combobox",
    "aria-controls": id,
    "aria-expanded": "false",
    autocomplete: "off",
    spellcheck: "false",
    maxlength: 1000,
  });
  let actions = [];
  let active = -1;
  let timer;

  function close() {
    clearTimeout(timer);
    list.hidden = true;
    input.setAttribute("aria-expanded", "false");
    actions = [];
    highlight(-1);
  }

  function highlight(index) {
    active = index;
    [...list.children].forEach((item, i) => item.setAttribute("aria-selected", i === active));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
  }

  function take(action) {
    close();
    if (submit) input.blur();
    action();
  }

  async function suggest() {
    const q = input.value.trim();
    if (!q) return close();
    const { entities, error } = await get("complete", { q, limit: 8 }).catch((error) => ({ entities: [], error }));
    if (q !== input.value.trim() || document.activeElement !== input) return;
    const rows = entities.map((e) => [
      dot(e.type),
      h("span.name", e.name),
      h("span.quiet", `${e.type} · ${count(e.total_facts, "fact")}`),
    ]);
    actions = entities.map((entity) => () => {
      input.value = submit ? "" : entity.name;
      choose(entity);
    });
    if (submit) {
      rows.push([h("span.name", `Search everything for “${q}”`), h("kbd", "Enter")]);
      actions.push(() => submit(q));
    }
    fill(
      list,
      rows.map((row, i) => h("li", { id: `${id}-${i}`, role: "option", onclick: () => take(actions[i]) }, row)),
      (error || !rows.length) && h("li.quiet", error?.message ?? "No entity has such a name."),
    );
    list.hidden = false;
    input.setAttribute("aria-expanded", "true");
    highlight(submit || !rows.length ? -1 : 0);
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    highlight(-1);
    timer = setTimeout(suggest, 120);
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const q = input.value.trim();
    if (event.isComposing) return;
    if (event.key === "ArrowDown" && actions.length) highlight((active + 1) % actions.length);
    else if (event.key === "ArrowUp" && actions.length) highlight(active <= 0 ? actions.length - 1 : active - 1);
    else if (event.key === "Enter" && active >= 0) take(actions[active]);
    else if (event.key === "Enter" && submit && q) take(() => submit(q));
    else if (event.key === "Escape" && submit) input.blur();
    else return;
    event.preventDefault();
  });
  return h(".finder", input, submit && h("kbd", "/"), list);
}
