// The view and its choices live in the URL's fragment: `#/trends?activity=demo&period=week`.

import { withQuery } from "./api.js";

export function currentRoute() {
  const [, view, query] = /^#?\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view: view || "today", query: new URLSearchParams(query) };
}

/** A link to a view of the same activity, unless `params` names another. @param {string} view @param {Params} [params] */
export const link = (view, params) =>
  withQuery(`#/${view}`, { activity: currentRoute().query.get("activity"), ...params });

/** @param {string} view @param {Params} [params] */
export const go = (view, params) => location.assign(link(view, params));

/** Changes some of this view's choices. @param {Params} params */
export function choose(params) {
  const { view, query } = currentRoute();
  go(view, { ...Object.fromEntries(query), ...params });
}
