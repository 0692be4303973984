// Knows whether anything on the page would be lost by leaving it.

import { useEffect, useRef } from "./vendor/htm-preact.js";

/** @type {Set<{ current: () => boolean }>} */
const holders = new Set();

export const hasUnsaved = () => [...holders].some((holder) => holder.current());

/** While the component is shown and this gives true, leaving the view, the activity or the page asks first.
 * @param {() => boolean} isUnsaved */
export function useUnsaved(isUnsaved) {
  const holder = useRef(isUnsaved);
  holder.current = isUnsaved;
  useEffect(() => {
    holders.add(holder);
    return () => holders.delete(holder);
  }, []);
}

addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
