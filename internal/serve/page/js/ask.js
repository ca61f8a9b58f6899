// Ask: a question, its program, and a statement to verify.
import { answerView, verificationView } from "./answer.js";
import { get, overview, post, request, server } from "./api.js";
import { button, dialog, field, fill, h, load, note, section, toast } from "./dom.js";
import { current, link, record } from "./route.js";

export function ask(root) {
  const input = h("input", {
    name: "question",
    autocomplete: "off",
    maxlength: 4000,
    required: true,
    "aria-label": "Question",
  });
  const submit = h("button.button.primary");
  const tabs = h(".chips");
  const result = h(".result");
  const problem = h("div", { role: "alert" });
  const editor = h("textarea.program", { spellcheck: "false", wrap: "off", "aria-label": "Program" });
  const run = button("Run", rerun, { key: "Ctrl ↵", "data-action": "run" });
  const steps = h("div");
  const programCard = h(
    ".card",
    { hidden: true },
    section("Program", editor, problem, h(".row", run, !server.readOnly && button("Save…", save))),
    steps,
  );
  const rest = h(".result");
  fill(
    root,
    h(
      ".scroll.grow",
      h(".column.wide", tabs, h("form.question", { onsubmit: send }, input, submit), result, programCard, rest),
    ),
  );

  let verifying;
  let shown;
  let pending;
  const identify = (parameters) => JSON.stringify(["q", "program", "verify"].map((name) => parameters.get(name)));

  function setProgram(text) {
    editor.value = text;
    resize();
    programCard.hidden = false;
    fill(problem);
  }

  const resize = () => (editor.rows = Math.min(24, Math.max(3, editor.value.split("\n").length)));
  editor.addEventListener("input", resize);
  editor.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run.click(),
  );

  function begin() {
    pending?.abort();
    pending = new AbortController();
    fill(steps);
    fill(rest);
    return pending.signal;
  }

  function settle(parameters) {
    record(link("ask", parameters));
    shown = identify(current().parameters);
  }

  function present(answer, q) {
    const view = answerView(answer, (choice) => {
      input.value = `${q} (${choice})`;
      input.form.requestSubmit();
    });
    fill(steps, view.steps);
    fill(rest, view.evidence);
    return view.summary;
  }

  // A link holds the program, so opening one gives the same answer without asking a model to plan.
  function send(event) {
    event.preventDefault();
    const [q, signal] = [input.value.trim(), begin()];
    programCard.hidden = true;
    if (verifying) {
      settle({ verify: q });
      load(result, async () => verificationView(await request("POST", "verify", { body: { statement: q }, signal })));
      return;
    }
    load(
      result,
      async (live) => {
        const answer = await request("POST", "ask", { body: { question: q }, signal });
        if (!live()) return;
        settle({ q, program: answer.outcome === "from_passages" ? null : answer.program || null });
        setProgram(answer.program.trimEnd());
        return present(answer, q);
      },
      { waiting: "Reading the evidence…" },
    );
  }

  function execute(program, q) {
    const signal = begin();
    setProgram(program);
    return load(
      result,
      async (live) => {
        try {
          const answer = await request("POST", "run", { body: { program }, signal });
          return live() && present(answer, q);
        } catch (error) {
          if (error.status !== 422) throw error;
          if (live()) fill(problem, note(error.message, ".bad"));
        }
      },
      { waiting: "Running…" },
    );
  }

  function rerun() {
    const q = input.value.trim() || null;
    if (!editor.value.trim()) return fill(problem, note("Write a program first.", ".bad"));
    settle({ q, program: editor.value });
    return execute(editor.value, q);
  }

  function save() {
    dialog(
      "Save this program",
      [
        h("p.quiet", "With a question, it also answers others that differ only in their names, with no model call."),
        field("Name", "name"),
        field("Question", "question", input.value, { required: false }),
      ],
      "Save",
      async (typed) => {
        await post("programs", { ...typed, text: editor.value });
        toast(`Saved “${typed.name}”`);
      },
    );
  }

  async function welcome() {
    if (verifying) {
      return h(
        "p.quiet",
        "The statement is split into parts, and each is held against facts and passages. " +
          "One written as “subject | relation | object” needs no model.",
      );
    }
    const [{ items }, { hubs }] = await Promise.all([get("programs"), overview()]);
    const program = `start = entity(name=${JSON.stringify(hubs?.[0]?.name ?? "")})\nanswer = facts(of=start)`;
    return [
      h(
        "p.quiet",
        "The model plans a short program, and checked code runs it. Counts are counted, and every quote is real. ",
        hubs?.length > 0 && h("a", { href: link("ask", { program }) }, "Or write a program yourself."),
      ),
      items.length > 0 &&
        section(
          "Saved programs",
          h(
            ".card.list",
            items.map((p) =>
              h(
                "a.item",
                { href: link("ask", { q: p.question, program: p.text }) },
                h("span.name", p.question || p.name),
                p.question && h("span.quiet", p.name),
              ),
            ),
          ),
        ),
    ];
  }

  function show(parameters, changed) {
    const stale = changed && result.querySelector(".answer:not(.stale)");
    if (stale) {
      stale.classList.add("stale");
      stale.append(note("The graph has changed since this was worked out. Run it again for the present answer."));
    }
    if (identify(parameters) === shown) return;
    shown = identify(parameters);
    verifying = parameters.has("verify");
    const tab = (label, on, to) => h("a.chip", { href: link("ask", to), "aria-current": on && "true" }, label);
    fill(tabs, tab("Ask a question", !verifying, {}), tab("Verify a statement", verifying, { verify: "" }));
    input.placeholder = verifying
      ? "A statement to check against the graph"
      : "Ask anything that your documents could answer";
    input.value = parameters.get(verifying ? "verify" : "q") ?? "";
    submit.textContent = verifying ? "Verify" : "Ask";
    if (parameters.get("program")) return execute(parameters.get("program"), parameters.get("q"));
    begin();
    programCard.hidden = true;
    load(result, welcome);
    input.focus();
  }

  return {
    show,
    leave() {
      load(result, () => null);
      pending?.abort();
    },
  };
}
