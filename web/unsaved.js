// Knows whether anything on the page would be lost by leaving it, or has been sent with no known outcome.

import { useEffect, useRef } from "./vendor/htm-preact.js";

/** @typedef {import("./writes.js").Write} Write */
/** `isUnsaved` is about what no open write carries. @typedef {{ isUnsaved: () => boolean, write: () => Write | undefined }} Holder */

/** @type {Set<Holder>} */
export const holders = new Set();

/** @param {Holder} holder */
export const isHolding = (holder) => holder.isUnsaved() || !!holder.write()?.isOpen;

export const hasUnsaved = () => [...holders].some(isHolding);

/** While the component is shown, and has unsaved work or an open write, leaving the view, the activity or the page asks first.
 * @param {Holder["isUnsaved"]} isUnsaved @param {Holder["write"]} [write] */
export function useUnsaved(isUnsaved, write = () => undefined) {
  const holder = Object.assign(useRef({}).current, { isUnsaved, write });
  useEffect(() => {
    holders.add(holder);
    return () => holders.delete(holder);
  }, []);
  return holder;
}

addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
