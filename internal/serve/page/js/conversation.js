// The conversations of this tab. They outlast a reload, and an answer goes on arriving while another view is shown.
//
// A turn has a question, a statement or a program, and the patterns that it is limited to. It ends with an answer
// (for a statement, a verdict) or an error.
import { events, get, request } from "./api.js";

const prefix = "relata-conversation:";
const remembered = 30;
const maxLength = 2_000_000;
const all = new Map(
  Object.keys(sessionStorage)
    .filter((key) => key.startsWith(prefix))
    .map((key) => JSON.parse(sessionStorage.getItem(key)))
    .map((conversation) => [conversation.id, conversation]),
);
const working = new WeakMap();

// turns has the event "turn" whenever one has moved on.
export const turns = new EventTarget();
const tell = (turn) => turns.dispatchEvent(new CustomEvent("turn", { detail: turn }));

export const find = (id) => all.get(id);
export const latest = () => [...all.values()].sort((a, b) => b.at - a.at);
export const begin = () => ({ id: Math.random().toString(36).slice(2, 10), turns: [] });

// progress is {doing, said, stop()} while a turn is being answered.
export const progress = (turn) => working.get(turn);

export function forget(conversation) {
  conversation.turns.forEach((turn) => progress(turn)?.stop());
  all.delete(conversation.id);
  sessionStorage.removeItem(prefix + conversation.id);
}

// keep makes room by dropping the oldest from storage. One that would fill it alone lasts until a reload.
function keep(conversation) {
  if (!all.has(conversation.id)) return;
  const others = latest().filter((other) => other !== conversation);
  others.splice(remembered - 1).forEach(forget);
  const json = JSON.stringify(conversation);
  if (json.length > maxLength) return;
  do {
    try {
      return sessionStorage.setItem(prefix + conversation.id, json);
    } catch {
      sessionStorage.removeItem(prefix + others.at(-1)?.id);
    }
  } while (others.pop());
}

// recheck marks the turns that were answered from another state of the graph than today's.
export async function recheck(conversation) {
  const { revision } = await get("revision");
  for (const turn of conversation.turns) {
    const stale = !!turn.answer && turn.revision !== revision;
    if (stale !== !!turn.stale) tell(Object.assign(turn, { stale }));
  }
}

async function dated(answering) {
  const { revision } = await get("revision");
  return { revision, answer: await answering() };
}

// historyBefore gives the server what a turn follows up. With no patterns, the turn is over all documents again.
function historyBefore(conversation, turn) {
  const earlier = conversation.turns.slice(0, conversation.turns.indexOf(turn));
  const last = earlier.findLast((t) => t.answer?.history) ?? earlier.findLast((t) => t.question && t.answer);
  const history = last?.answer.history ?? (last ? [{ question: last.question }] : []);
  return turn.in.length ? history : history.map((exchange) => ({ ...exchange, in: undefined }));
}

async function streamed(conversation, turn, state, signal) {
  const body = { question: turn.question, in: turn.in, history: historyBefore(conversation, turn) };
  for await (const [name, data] of events("ask/stream", body, signal)) {
    if (name === "answer") return data;
    Object.assign(state, name === "doing" ? { doing: data.doing, said: [] } : { said: [...state.said, data.sentence] });
    tell(turn);
  }
  throw new Error("The answer was cut short.");
}

export const runProgram = ({ program, parameters, in: patterns }, signal) =>
  dated(() => request("POST", "run", { body: { program, parameters, in: patterns }, signal }));

// add puts a turn at the end of a conversation, and has it answered unless it is.
export function add(conversation, turn) {
  conversation.turns.push(turn);
  all.set(conversation.id, Object.assign(conversation, { at: Date.now() }));
  if (turn.answer) keep(conversation);
  else work(conversation, turn);
}

// settle gives a turn other content in its place.
export function settle(conversation, turn, content) {
  Object.assign(turn, { answer: undefined, error: undefined, stale: false }, content);
  delete turn.answer?.map; // the server draws it
  keep(conversation);
  tell(turn);
}

// work has a turn answered, or answered again.
export async function work(conversation, turn) {
  const controller = new AbortController();
  const { signal } = controller;
  const state = { doing: turn.program ? "Running" : "Reading the evidence", said: [], stop: () => controller.abort() };
  working.set(turn, state);
  settle(conversation, turn, {});
  let result;
  try {
    if (turn.program) result = await runProgram(turn, signal);
    else if (turn.question) result = await dated(() => streamed(conversation, turn, state, signal));
    else
      result = await dated(() =>
        request("POST", "verify", { body: { statement: turn.statement, in: turn.in }, signal }),
      );
  } catch (error) {
    result = signal.aborted ? {} : { error: error.message };
  }
  working.delete(turn);
  settle(conversation, turn, result);
}
