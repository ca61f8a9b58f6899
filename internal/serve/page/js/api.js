import { query } from "./route.js";

// server is what is known of the server. Its events are "unauthorised", and "changed" for the graph.
export const server = Object.assign(new EventTarget(), { readOnly: false });
export const changed = () => server.dispatchEvent(new Event("changed"));

const tokenKey = "relata-token";
export const setToken = (token) => sessionStorage.setItem(tokenKey, token);

// A message sets off what is only for whoever runs the server, such as a flag, as internal/hint describes. The page
// leaves that out. Other fields may be a document's own words, and stay as they are.
const messages = new Set("detail error cause warning warnings notes stopped waiting notice doing reason".split(" "));
const withoutHints = (text) => (typeof text === "string" ? text.replace(/ \[(hint|detail): [^\]]*\]/g, "") : text);
const parse = (json) =>
  JSON.parse(json, (key, value) => {
    if (!messages.has(key)) return value;
    return Array.isArray(value) ? value.map(withoutHints) : withoutHints(value);
  });

const unreachable = (error, signal) =>
  signal?.aborted ? error : new Error("The server cannot be reached. Is it still running?");

// refusal leaves out where in the request a fault lies, since the page made the request.
function refusal(problem, status) {
  const faults = (problem.errors ?? []).map((e) => `What was entered cannot be used: ${e.message}`);
  const message = faults.join("\n") || problem.detail || `The server answered ${status}.`;
  return Object.assign(new Error(message), { status, problem });
}

async function send(method, path, { parameters = {}, body, signal } = {}) {
  const headers = {};
  const token = sessionStorage.getItem(tokenKey);
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  let response;
  try {
    response = await fetch(`api/v1/${path}${query(parameters)}`, { method, headers, body, signal });
  } catch (error) {
    throw unreachable(error, signal);
  }
  if (response.ok) return response;
  if (response.status === 401) server.dispatchEvent(new Event("unauthorised"));
  const problem = await response
    .text()
    .then(parse)
    .catch(() => ({}));
  throw refusal(problem, response.status);
}

export const request = async (method, path, options) => parse(await (await send(method, path, options)).text());

// events posts a request, and yields the server-sent events of its reply as [name, data]. One named "problem" is thrown.
export async function* events(path, body, signal) {
  const reader = (await send("POST", path, { body, signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value, done } = await reader.read().catch((error) => Promise.reject(unreachable(error, signal)));
    if (done) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, json] = block.match(/^event: (.*)\ndata: (.*)$/s);
      const data = parse(json);
      if (name === "problem") throw refusal(data, data.status);
      yield [name, data];
    }
  }
}

export const get = (path, parameters) => request("GET", path, { parameters });
export const post = (path, body) => request("POST", path, { body });
// absent, given to catch, makes null of what the server does not have.
export const absent = (error) => (error.status === 404 ? null : Promise.reject(error));
export const picture = async (path, parameters) => (await send("GET", path, { parameters })).blob();

let kept;
server.addEventListener("changed", () => (kept = undefined));

// overview counts the whole graph, so it is asked for once until something changes.
export function overview() {
  return (kept ??= get("overview").catch((error) => {
    kept = undefined;
    throw error;
  }));
}
