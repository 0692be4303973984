// Calls to the public API, and the key that they carry. Paths are relative, so a proxy can serve daybit in a folder.

const KEY = "daybit.key";

/** A refusal from the service, or a failure to reach it. */
export class Problem extends Error {
  /** @param {string} code @param {string} [detail] */
  constructor(code, detail = "") {
    super(detail);
    this.code = code;
  }
}

export const storedKey = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

/** @param {string | null} key @param {boolean} [remember] Keep it after the tab is closed. */
export function storeKey(key, remember = false) {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  if (key) (remember ? localStorage : sessionStorage).setItem(KEY, key);
}

/** @param {string | null} key @returns {Record<string, string>} */
const headersFor = (key) => (key ? { Authorization: `Bearer ${key}` } : {});

/** Adds the parameters that have a value. @param {string} path @param {Params} [params] */
export function withQuery(path, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== "" && value !== false);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `${path}?${query}` : path;
}

/** @param {number} status @param {string} body */
function problemOf(status, body) {
  try {
    const { code, detail } = JSON.parse(body);
    // The detail of a 401 tells a programmer which header to send.
    return new Problem(code, code === "unauthorized" ? "" : detail);
  } catch {
    // A proxy's error page.
    return new Problem("unreachable", `HTTP ${status}`);
  }
}

/** @param {string} url @param {RequestInit} [init] @param {string | null} [key] */
async function request(url, init, key = storedKey()) {
  const response = await fetch(url, { ...init, headers: headersFor(key) }).catch(() => {
    throw new Problem("unreachable");
  });
  if (!response.ok) throw problemOf(response.status, await response.text());
  return response;
}

/** @template T @param {string} path @param {Params} [params] @param {AbortSignal} [signal] @returns {Promise<T>} */
export const get = async (path, params, signal) => (await request(withQuery(path, params), { signal })).json();

/** @param {"POST" | "PUT" | "DELETE"} method @param {string} path @param {object} [body] @returns {Promise<unknown>} */
export const send = async (method, path, body) => (await request(path, { method, body: JSON.stringify(body) })).json();

/** Fails unless the service takes this key. @param {string} key */
export async function checkKey(key) {
  // Nothing else fits in a header.
  if (!/^[!-~]+$/.test(key)) throw new Problem("unauthorized");
  await request("v1/service", {}, key);
}

/** A plain link could not carry the key. @param {string} path @param {Params} params @param {string} name */
export async function download(path, params, name) {
  const href = URL.createObjectURL(await (await request(withQuery(path, params))).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * `fetch` does not report an upload's progress.
 * @template T
 * @param {string} url @param {Blob} file @param {(share: number) => void} onProgress @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export function upload(url, file, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open("POST", url);
    for (const [name, value] of Object.entries(headersFor(storedKey()))) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    xhr.onload = () =>
      xhr.status === 200 ? resolve(JSON.parse(xhr.responseText)) : reject(problemOf(xhr.status, xhr.responseText));
    xhr.onerror = xhr.onabort = () => reject(new Problem("unreachable"));
    signal?.addEventListener("abort", () => xhr.abort());
    onProgress(0);
    xhr.send(file);
  });
}

/** @param {string} name */
export const activityPath = (name) => `v1/activities/${encodeURIComponent(name)}`;

/** Those of these users who are on the roster, in one request.
 * @param {string} base @param {string[]} users @param {AbortSignal} signal @returns {Promise<Map<string, Member>>} */
export async function membersAmong(base, users, signal) {
  if (users.length === 0) return new Map();
  /** @type {MemberList} */
  const { members } = await get(`${base}/members`, { users: users.join("\n") }, signal);
  return new Map(members.map((member) => [member.user, member]));
}
