// Ask: a conversation of questions, programs and statements to verify.
import { get, overview } from "./api.js";
import { add, begin, find, forget, latest, progress, recheck, turns } from "./conversation.js";
import { attempt, button, count, fill, h, load, note, section } from "./dom.js";
import { documentName } from "./facts.js";
import { savedPrograms } from "./programs.js";
import { amended, current, go, link, record } from "./route.js";
import { title, turnView } from "./turn.js";

// An address holds the turn's program too, so that in another tab it gives the same answer without a model.
function place(conversation, turn) {
  const computed = turn.answer?.outcome === "answered" && turn.answer.program;
  return {
    c: conversation.id,
    turn: conversation.turns.indexOf(turn) + 1,
    verify: turn.statement,
    q: turn.question,
    program: turn.program || computed || null,
    in: turn.in,
  };
}

export function ask(root) {
  const input = h("input", { name: "question", autocomplete: "off", required: true, "aria-label": "Question" });
  const submit = h("button.button.primary");
  const scope = scopePicker();
  const tabs = h(".chips");
  const thread = h(".thread");
  const welcome = h(".welcome");
  const composer = h(".composer", h("form.question", { onsubmit: send }, input, submit), scope.node);
  fill(root, h(".scroll.grow", h(".column.wide", tabs, thread, composer, welcome)));

  let conversation;
  let verifying;
  let shown;
  const views = new Map();

  function push(turn) {
    add(conversation, turn);
    go(link("ask", place(conversation, turn)));
    draw();
  }

  function send(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    input.value = "";
    push({ [verifying ? "statement" : "question"]: text, in: scope.patterns() });
  }

  function draw() {
    const all = conversation.turns;
    for (const turn of all) if (!views.has(turn)) views.set(turn, turnView(conversation, turn, push));
    thread.append(...all.map((turn) => views.get(turn).node).filter((node) => !node.isConnected));
    views.forEach((view) => view.update());
    submit.disabled = all.some(progress);
    submit.textContent = verifying ? "Verify" : "Ask";
    const invitation = all.length ? "Follow up, or ask something else" : "Ask your documents";
    input.placeholder = verifying ? "A statement to check" : invitation;
    welcome.hidden = all.length > 0;
    const tab = (label, on, to) => h("a.chip", { href: link("ask", to), "aria-current": on && "true" }, label);
    fill(
      tabs,
      tab(all.length && !verifying ? "New conversation" : "Ask a question", !verifying && !all.length, {}),
      tab("Verify a statement", verifying && !all.length, { verify: "" }),
    );
  }

  const addressed = (parameters) => conversation.turns[parameters.get("turn") - 1];
  const reveal = (turn) => views.get(turn)?.node.scrollIntoView();

  function moved({ detail: turn }) {
    if (!views.has(turn)) return;
    const awaited = views.get(turn).node.hasAttribute("data-working");
    draw();
    if (turn !== addressed(current().parameters) || progress(turn)) return;
    record(amended(place(conversation, turn)));
    if (awaited) reveal(turn);
  }
  turns.addEventListener("turn", moved);

  function open(parameters) {
    conversation = find(parameters.get("c")) ?? begin();
    views.clear();
    fill(thread);
    const asked = { question: parameters.get("q"), program: parameters.get("program"), in: parameters.getAll("in") };
    if (!conversation.turns.length && asked.program) {
      add(conversation, asked);
      record(amended(place(conversation, asked)));
    }
    const last = conversation.turns.at(-1);
    verifying = last ? !!last.statement : parameters.has("verify");
    input.value = last ? "" : (parameters.get(verifying ? "verify" : "q") ?? "");
    scope.set(last?.in ?? asked.in);
    draw();
    if (last) return attempt(() => recheck(conversation));
    load(welcome, () => introduction(verifying));
    input.focus();
  }

  const identify = (parameters) =>
    JSON.stringify(
      (find(parameters.get("c")) ? ["c", "turn"] : ["q", "program", "verify"]).map((name) => parameters.get(name)),
    );

  return {
    show(parameters, changed) {
      if (identify(parameters) === shown) return changed && attempt(() => recheck(conversation));
      if (!conversation || conversation !== find(parameters.get("c"))) open(parameters);
      shown = identify(current().parameters);
      reveal(addressed(parameters));
    },
    leave: () => turns.removeEventListener("turn", moved),
  };
}

// scopePicker takes the files, folders or globs that a question is limited to.
function scopePicker() {
  let chosen = [];
  const names = h("datalist", { id: "scope-names" });
  const chips = h("span.chips");
  const input = h("input", { list: names.id, autocomplete: "off", "aria-label": "Only in these documents" });

  function set(patterns) {
    chosen = [...new Set(patterns)];
    input.value = "";
    input.placeholder = chosen.length ? "Add another" : "All documents, or name a file or folder";
    const drop = (pattern) => ({
      "aria-label": `Remove ${pattern}`,
      onclick: () => set(chosen.filter((p) => p !== pattern)),
    });
    fill(
      chips,
      chosen.map((pattern) => h("span.chip", h("bdi", pattern), h("button.close", drop(pattern), "×"))),
    );
    return chosen;
  }
  const patterns = () => set([...chosen, input.value.trim()].filter(Boolean));

  async function suggest() {
    const q = input.value;
    const { items } = await get("files", { q: q || null, limit: 20 }).catch(() => ({ items: [] }));
    const offered = items.map(({ name }) => (name.startsWith("stdin:") ? documentName(name) : name));
    if (q === input.value)
      fill(
        names,
        offered.map((value) => h("option", { value })),
      );
  }
  input.addEventListener("focus", suggest);
  input.addEventListener("input", suggest);
  input.addEventListener("change", patterns);
  return { node: h(".scope", h("span.quiet", "In"), chips, input, names), set, patterns };
}

const summary = (turn) => (turn.program && !turn.question ? turn.program.replaceAll("\n", "; ") : title(turn));

function earlier() {
  const node = h("div");
  const row = (conversation) =>
    h(
      ".item",
      h(
        "a.name",
        { href: link("ask", place(conversation, conversation.turns.at(-1))) },
        summary(conversation.turns[0]),
      ),
      conversation.turns.length > 1 && h("span.quiet", count(conversation.turns.length, "turn")),
      button("Forget", () => (forget(conversation), show()), { style: ".plain" }),
    );
  const show = () =>
    fill(node, latest().length > 0 && section("Earlier in this tab", h(".card.list", latest().map(row))));
  return show();
}

async function introduction(verifying) {
  if (verifying) {
    const how =
      "The statement is split into parts, and each is held against facts and passages. " +
      "One written as “subject | relation | object” needs no model.";
    return [h("p.quiet", how), earlier()];
  }
  const [{ hubs }, { model }, saved] = await Promise.all([overview(), get("health"), savedPrograms()]);
  const program = `start = entity(name=${JSON.stringify(hubs?.[0]?.name ?? "")})\nanswer = facts(of=start)`;
  return [
    !model &&
      note("No model is set up on this server, so only programs, and questions like a saved one, can be answered."),
    h(
      "p.quiet",
      "The model answers from passages and facts, and code checks every citation and number. ",
      hubs?.length > 0 && h("a", { href: link("ask", { program }) }, "Or write a program yourself."),
    ),
    earlier(),
    saved,
  ];
}
