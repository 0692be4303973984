// Calls to the public API, and the key and workspace that they carry. Paths are relative, so a proxy can serve daybit
// in a folder. Every call has a time limit, and a write that got no answer fails as uncertain.

import { parseExactly } from "./exact-json.js";
import { hasCode, Problem } from "./problems.js";

const KEY = "daybit.key";
const WORKSPACE = "daybit.workspace";
const DEFAULT_WORKSPACE = "default";
/** How long an answer may take. */
const ANSWER_MS = 30_000;
/** How long the service may work on a whole file. */
const FILE_MS = 600_000;
/** How long a look at whether an unanswered creation took effect may take. */
const LOOK_MS = 4_000;

let writesInFlight = 0;
export const isWriting = () => writesInFlight > 0;

export const storedKey = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

/** @param {string | null} key @param {boolean} [remember] Keep it after the tab is closed. */
export function storeKey(key, remember = false) {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
  // Another key may not be let into the workspace that this one chose.
  sessionStorage.removeItem(WORKSPACE);
  if (key) (remember ? localStorage : sessionStorage).setItem(KEY, key);
}

/** The workspace that this tab asks for. A stored key selects its own, whatever this says. */
export const workspace = () => sessionStorage.getItem(WORKSPACE) ?? DEFAULT_WORKSPACE;

/** @param {string} name */
export const setWorkspace = (name) => sessionStorage.setItem(WORKSPACE, name);

/** @param {string | null} key @returns {Record<string, string>} */
const headersFor = (key) => ({
  ...(key && { Authorization: `Bearer ${key}` }),
  ...(workspace() !== DEFAULT_WORKSPACE && { "Daybit-Workspace": workspace() }),
});

/** Adds the parameters that have a value. @param {string} path @param {Params} [params] */
export function withQuery(path, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== "" && value !== false);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `${path}?${query}` : path;
}

/** @param {string} code @param {boolean} writes @param {string} [detail] */
const unanswered = (code, writes, detail) => Object.assign(new Problem(code, detail), { isUncertain: writes });

/** @param {number} status @param {string} body @param {boolean} writes */
function problemOf(status, body, writes) {
  const mayHaveWritten = writes && status >= 500;
  try {
    const { code, detail, cause, field, params = {}, bad_rows = [] } = JSON.parse(body);
    // Of the service's own failures, only these are sure to have changed nothing.
    const isUncertain = mayHaveWritten && code !== "memory_full" && code !== "overloaded";
    return Object.assign(new Problem(code, detail, field), { cause, params, isUncertain, badRows: bad_rows });
  } catch {
    // A proxy's error page.
    return unanswered("unreachable", mayHaveWritten, `HTTP ${status}`);
  }
}

/**
 * @template T
 * @param {string} url
 * @param {(response: Response) => Promise<T>} read The time limit also holds for this.
 * @param {{ method?: string, body?: string, headers?: Record<string, string>, signal?: AbortSignal, key?: string | null,
 *   limitMs?: number, writes?: boolean }} options
 */
async function request(
  url,
  read,
  { key = storedKey(), limitMs = ANSWER_MS, writes = false, headers, signal, ...init },
) {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), limitMs);
  writesInFlight += Number(writes);
  try {
    const either = signal ? AbortSignal.any([signal, limit.signal]) : limit.signal;
    const response = await fetch(url, { ...init, headers: { ...headersFor(key), ...headers }, signal: either });
    if (!response.ok) throw problemOf(response.status, await response.text().catch(() => ""), writes);
    return await read(response);
  } catch (error) {
    throw error instanceof Problem ? error : unanswered(limit.signal.aborted ? "no_answer" : "unreachable", writes);
  } finally {
    clearTimeout(timer);
    writesInFlight -= Number(writes);
  }
}

/** @param {Response} response */
async function json(response) {
  const text = await response.text();
  // Reviving is slow, and only a reward's payload can hold an integer that a number would round.
  return text.includes('"payload"') && /\d{16}/.test(text) ? parseExactly(text) : JSON.parse(text);
}

/** @param {Response} response */
const versioned = async (response) => ({ value: await json(response), etag: response.headers.get("ETag") ?? "" });

/** @template T @param {string} path @param {Params} [params] @param {AbortSignal} [signal] @param {number} [limitMs]
 * @returns {Promise<T>} */
export const get = (path, params, signal, limitMs) => request(withQuery(path, params), json, { signal, limitMs });

/** A read that needs a body. @template T @param {string} path @param {object} body @param {AbortSignal} [signal] @returns {Promise<T>} */
export const ask = (path, body, signal) => request(path, json, { method: "POST", body: JSON.stringify(body), signal });

/** With an `etag`, it fails as `putVersioned` does.
 * @template [T=unknown] @param {"POST" | "PUT" | "DELETE"} method @param {string} path @param {object} [body]
 * @param {string} [etag] @returns {Promise<T>} */
export const send = (method, path, body, etag) =>
  request(path, json, { method, body: JSON.stringify(body), headers: etag ? { "If-Match": etag } : {}, writes: true });

/** What saving these settings would answer, or how it would fail. It changes nothing.
 * @param {string} base @param {Settings} settings @param {AbortSignal} [signal] @param {Params} [params]
 * @returns {Promise<Activity & { preview: SettingsPreview }>} */
export const trySettings = (base, settings, signal, params) =>
  request(withQuery(base, { dry_run: true, ...params }), json, {
    method: "PUT",
    body: JSON.stringify(settings),
    signal,
  });

/** @type {(...parameters: Parameters<typeof trySettings>) => Promise<SettingsPreview>} */
export const previewSettings = async (...parameters) => (await trySettings(...parameters)).preview;

/** An activity, a member, a terminal or a user's day, with the tag that a write of it needs.
 * @template T @param {string} path @param {AbortSignal} [signal] @returns {Promise<Versioned<T>>} */
export const getVersioned = (path, signal) => request(path, versioned, { signal });

/** Fails with `precondition_failed` if somebody has changed it since `etag` was read. With null, it fails if it exists.
 * @template T @param {string} path @param {object} body @param {string | null} etag @returns {Promise<Versioned<T>>} */
export const putVersioned = (path, body, etag) =>
  etag === null ? create(path, body) : put(path, body, { "If-Match": etag });

/** @param {string} path @param {object} body @param {Record<string, string>} headers */
const put = (path, body, headers) =>
  request(path, versioned, { method: "PUT", body: JSON.stringify(body), headers, writes: true });

/** Whether the service's value has all that was sent. It adds the fields that were left out.
 * @param {unknown} stored @param {unknown} sent @returns {boolean} */
function includes(stored, sent) {
  if (typeof sent !== "object" || !sent || typeof stored !== "object" || !stored) return stored === sent;
  if (Array.isArray(sent) && sent.length !== Object.keys(stored).length) return false;
  return Object.entries(sent).every(([name, part]) => part === undefined || includes(Reflect.get(stored, name), part));
}

/** The bodies of the creations that got no answer, by workspace and path. @type {Map<string, object[]>} */
const unansweredCreations = new Map();

/** What an unanswered try has made is not somebody else's, so its name is not "taken". It is never overwritten,
 * though, since somebody else's could look the same. @param {string} url @param {object} body */
async function create(url, body) {
  const [path] = url.split("?");
  const id = `${workspace()} ${path}`;
  const tries = unansweredCreations.get(id) ?? [];
  try {
    const made = await put(url, body, { "If-None-Match": "*" });
    unansweredCreations.delete(id);
    return made;
  } catch (error) {
    const isUncertain = error instanceof Problem && error.isUncertain;
    if (isUncertain) unansweredCreations.set(id, [...tries, body]);
    else if (tries.length === 0 || !hasCode(error, "precondition_failed")) throw error;
    const found = await request(path, versioned, { limitMs: LOOK_MS }).catch(() => null);
    if (!found) throw isUncertain ? error : unanswered("unreachable", true);
    if (!includes(found.value, body))
      throw tries.some((sent) => includes(found.value, sent)) ? new Problem("made_earlier") : error;
    unansweredCreations.delete(id);
    return found;
  }
}

/** Fails unless the service takes this key. @param {string} key */
export async function checkKey(key) {
  // Nothing else fits in a header.
  if (!/^[!-~]+$/.test(key)) throw new Problem("unauthorized");
  await request("v1/service", json, { key });
}

/** Has the browser save a file. @param {Blob} contents @param {string} name */
export function saveFile(contents, name) {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves it under the name that the service gives. A plain link could not carry the key. @param {string} path @param {Params} [params] */
export function download(path, params) {
  /** @param {Response} response */
  async function save(response) {
    const disposition = response.headers.get("Content-Disposition") ?? "";
    const [, plain = "daybit", encoded] = /filename="(.*?)"(?:; filename\*=UTF-8''(.*))?/.exec(disposition) ?? [];
    saveFile(await response.blob(), encoded ? decodeURIComponent(encoded) : plain);
  }
  return request(withQuery(path, params), save, { limitMs: FILE_MS });
}

/**
 * `fetch` does not report an upload's progress. With `dry_run` in the URL it writes nothing.
 * @template T
 * @param {string} url @param {Blob} file @param {(share: number) => void} onProgress @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export function upload(url, file, onProgress, signal) {
  const writes = !/[?&]dry_run=true/.test(url);
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    let timer = 0;
    /** @param {number} share */
    function progress(share) {
      clearTimeout(timer);
      // The service reads about as fast as the file arrives, so a small file is answered as soon as any request.
      timer = setTimeout(giveUp, share < 1 ? ANSWER_MS : Math.min(ANSWER_MS + file.size / 100, FILE_MS));
      onProgress(share);
    }
    function giveUp() {
      reject(unanswered("no_answer", writes));
      xhr.abort();
    }
    xhr.open("POST", url);
    for (const [name, value] of Object.entries(headersFor(storedKey()))) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = (event) => progress(event.loaded / event.total);
    xhr.onload = () => {
      try {
        if (xhr.status === 200) resolve(JSON.parse(xhr.responseText));
        else reject(problemOf(xhr.status, xhr.responseText, writes));
      } catch {
        reject(unanswered("unreachable", writes));
      }
    };
    xhr.onerror = xhr.onabort = () => reject(unanswered("unreachable", writes));
    xhr.onloadend = () => {
      clearTimeout(timer);
      writesInFlight -= Number(writes);
    };
    signal?.addEventListener("abort", () => xhr.abort());
    progress(0);
    xhr.send(file);
    writesInFlight += Number(writes);
  });
}

/** @param {string} name */
export const activityPath = (name) => `v1/activities/${encodeURIComponent(name)}`;

/** @param {string} base The activity's path. @param {string} user */
export const userPath = (base, user) => `${base}/users/${encodeURIComponent(user)}`;

/** @param {string} base @param {string} user */
export const memberPath = (base, user) => `${base}/members/${encodeURIComponent(user)}`;

/** Those of these users who are on the roster, in one request.
 * @param {string} base @param {string[]} users @param {AbortSignal} signal @returns {Promise<Map<string, Member>>} */
export async function membersAmong(base, users, signal) {
  if (users.length === 0) return new Map();
  /** @type {MemberList} */
  const { members } = await get(`${base}/members`, { users: users.join("\n") }, signal);
  return new Map(members.map((member) => [member.user, member]));
}
