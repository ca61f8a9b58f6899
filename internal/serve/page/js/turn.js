// One turn of a conversation: what was asked, the answer as it arrives, and the program behind it.
import { answerView, citationsView, stepsView, verificationView } from "./answer.js";
import { server } from "./api.js";
import { progress, runProgram, settle, work } from "./conversation.js";
import { button, fill, h, note, sentence } from "./dom.js";
import { saveProgram } from "./programs.js";

export const title = (turn) => turn.question || turn.statement || "A program";

// turnView returns {node, update()}. Push adds a turn to the conversation.
export function turnView(conversation, turn, push) {
  const [notice, result, program] = [h("div"), h(".result", { "aria-live": "polite" }), h("div")];
  const node = h(
    "article.turn",
    h("h2.asked", { dir: "auto" }, title(turn)),
    turn.in.length > 0 && h("p.quiet", `Only in ${turn.in.join(", ")}`),
    notice,
    result,
    program,
  );
  const isLast = () => conversation.turns.at(-1) === turn;
  const again = (label) => button(label, () => void work(conversation, turn), { style: ".small" });
  const stop = button("Stop", () => progress(turn)?.stop(), { style: ".small" });

  // An edited program takes its turn's place only if no model's answer is lost by that.
  async function run(text, parameters) {
    const content = await runProgram({ program: text, parameters, in: turn.in });
    content.program = content.answer.program;
    if (turn.program && isLast()) settle(conversation, turn, content);
    else push({ question: turn.question, in: turn.in, ...content });
  }

  function choose(choice) {
    if (turn.program) return run(turn.program, { [turn.answer.clarification.parameter]: choice });
    push({ question: choice, in: turn.in });
  }

  const [said, doing] = [h("p.prose"), h("span.quiet.grow")];
  const waiting = h(".card.answer", said, h(".row", h("span.spinner"), doing, stop));

  function outcome() {
    if (turn.error) return h(".card", note(sentence(turn.error), ".bad"), again("Try again"));
    if (!turn.answer)
      return h(".card.row", h("span.quiet.grow", "This was stopped before it had an answer."), again("Try again"));
    if (turn.statement) return verificationView(turn.answer);
    return h(".card.answer", answerView(turn.answer, isLast() && choose), citationsView(turn.answer));
  }

  // Only what has changed is drawn again, so that a map, an open list or a half-edited program stays as it is.
  let drawn = [];
  function update() {
    const state = progress(turn);
    node.toggleAttribute("data-working", !!state);
    if (state) {
      fill(said, state.said.join(" ").replace(/ ?\[\d+(-\d+)?\]/g, ""));
      fill(doing, `${state.said.length ? "Writing" : state.doing}…`);
    }
    if (!turn.stale) fill(notice);
    else if (!notice.firstChild)
      fill(notice, note(["The graph has changed since this was worked out. ", again("Update")]));
    const now = [state, turn.answer, turn.error, !!turn.answer?.clarification && isLast()];
    if (now.every((part, i) => part === drawn[i])) return;
    drawn = now;
    fill(result, state ? waiting : outcome());
    const text = !state && (turn.program || turn.answer?.program);
    const focused = program.contains(document.activeElement);
    fill(program, text && programView(turn, text, run));
    if (focused) program.querySelector("textarea")?.focus({ preventScroll: true });
  }
  return { node, update };
}

function programView(turn, text, run) {
  const editor = h("textarea.program", { spellcheck: "false", wrap: "off", "aria-label": "Program" }, text.trimEnd());
  const problem = h("div", { role: "alert" });
  const resize = () => (editor.rows = Math.min(24, Math.max(3, editor.value.split("\n").length)));

  async function rerun() {
    fill(problem);
    try {
      if (!editor.value.trim()) throw new Error("Write a program first.");
      await run(editor.value);
      if (editor.isConnected) editor.value = text.trimEnd(); // the edit has a turn of its own
    } catch (error) {
      fill(problem, note(error.message, ".bad"));
    }
  }
  const runner = button("Run", rerun, { key: "Ctrl ↵", "data-action": "run" });
  editor.addEventListener("input", resize);
  editor.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && runner.click(),
  );
  resize();
  return h(
    "details.card.working",
    { open: !!turn.program || !turn.answer.usage.calls },
    h("summary", "Program"),
    editor,
    problem,
    h(".row", runner, !server.readOnly && button("Save…", () => saveProgram(editor.value, turn.question))),
    turn.answer && stepsView(turn.answer),
  );
}
