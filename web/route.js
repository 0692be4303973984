// The view and its choices live in the URL's fragment: `#/trends?activity=demo&period=week`.

import { withQuery } from "./api.js";
import { useListener } from "./hooks.js";
import { hasUnsaved } from "./unsaved.js";
import { useState } from "./vendor/htm-preact.js";

export const DEFAULT_WORKSPACE = "default";

export function currentRoute(hash = location.hash) {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/.exec(hash) ?? [];
  const params = new URLSearchParams(query);
  return { view: view || "today", query: params, workspace: params.get("workspace") || DEFAULT_WORKSPACE };
}

/** A link to a view of the same workspace and activity, unless `params` names others. @param {string} view @param {Params} [params] */
export function link(view, params) {
  const { query } = currentRoute();
  return withQuery(`#/${view}`, { workspace: query.get("workspace"), activity: query.get("activity"), ...params });
}

/** @param {string} name */
export const workspaceLink = (name) => link("today", { workspace: name !== DEFAULT_WORKSPACE && name, activity: null });

/** @param {string} view @param {Params} [params] */
export const go = (view, params) => location.assign(link(view, params));

/** Changes some of this view's choices. @param {Params} params */
export function choose(params) {
  const { view, query } = currentRoute();
  go(view, { ...Object.fromEntries(query), ...params });
}

/** Two routes with the same place show the same forms. @param {string} hash */
function placeOf(hash) {
  const { view, query } = currentRoute(hash);
  return JSON.stringify([view, ...["workspace", "activity", "section", "id"].map((name) => query.get(name))]);
}

/** The route that is shown. A move that would lose unsaved work is held back until `leave` or `stay` is called. */
export function useRoute() {
  const [shown, setShown] = useState(location.hash);
  const [heldBack, setHeldBack] = useState(/** @type {string | null} */ (null));
  /** Changes the address without a step in the history, and without a question. @param {string} hash */
  function show(hash) {
    history.replaceState(null, "", hash || "#/");
    setShown(hash);
  }
  useListener(window, "hashchange", () => {
    if (!hasUnsaved() || placeOf(location.hash) === placeOf(shown)) return setShown(location.hash);
    setHeldBack(location.hash);
    show(shown);
  });
  const leave = () => heldBack !== null && show(heldBack);
  return { ...currentRoute(shown), show, isHeldBack: heldBack !== null, leave, stay: () => setHeldBack(null) };
}
