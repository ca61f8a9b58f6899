import { query } from "./route.js";

// server is what is known of the server. Its events are "unauthorised", and "changed" for the graph.
export const server = Object.assign(new EventTarget(), { readOnly: false });
export const changed = () => server.dispatchEvent(new Event("changed"));

const tokenKey = "relata-token";
export const setToken = (token) => sessionStorage.setItem(tokenKey, token);

export async function request(method, path, { parameters = {}, body, signal } = {}) {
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
    throw signal?.aborted ? error : new Error("The server cannot be reached. Is relata serve still running?");
  }
  if (response.ok) return response.json();
  if (response.status === 401) server.dispatchEvent(new Event("unauthorised"));
  const problem = await response.json().catch(() => ({}));
  const details = (problem.errors ?? []).map((e) => `${e.location}: ${e.message}`);
  const message = details.join("\n") || problem.detail || `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const get = (path, parameters) => request("GET", path, { parameters });
export const post = (path, body) => request("POST", path, { body });

let kept;
server.addEventListener("changed", () => (kept = undefined));

// overview counts the whole graph, so it is asked for once until something changes, or when fresh is set.
export function overview(fresh = false) {
  if (fresh) kept = undefined;
  return (kept ??= get("overview").catch((error) => {
    kept = undefined;
    throw error;
  }));
}
