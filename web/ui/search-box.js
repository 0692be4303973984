// The one search field. What matches is the service's to say: pass the text on as `q`, and never filter by it here.

import { useSettled } from "../hooks.js";
import { t } from "../language.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../vendor/htm-preact.js";
import { Icon } from "./icon.js";

/** A search that leads to another page hands the focus on to that page's field. */
let isFocusHandedOn = false;

/** On a phone, the keyboard would cover what was found. */
const hasKeyboard = () => matchMedia("(hover: hover)").matches;

/**
 * A page has one at most, and pressing `/` goes to it.
 * @param {{ label?: string, initial?: string, takesFocus?: boolean, onSearch?: (text: string) => void,
 *   onEnter?: (text: string) => void, children?: Children }} props `onSearch` is called once the typing pauses.
 *   A new `initial` replaces the text, so it needs no `key`.
 */
export function SearchBox({ label = t("user.search"), initial = "", takesFocus, onSearch, onEnter, children }) {
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  const [typed, setTyped] = useState(initial);
  const settled = useSettled(typed.trim());
  useLayoutEffect(() => setTyped((old) => (old.trim() === initial ? old : initial)), [initial]);
  useEffect(() => void onSearch?.(settled), [settled]);
  useLayoutEffect(() => {
    const element = form.current;
    const handOn = () => {
      isFocusHandedOn = !!element?.contains(document.activeElement);
      queueMicrotask(() => {
        isFocusHandedOn = false;
      });
    };
    const isWanted = takesFocus || isFocusHandedOn;
    if (isWanted && hasKeyboard()) element?.querySelector("input")?.focus();
    return handOn;
  }, []);
  /** @param {SubmitEvent} event */
  function onSubmit(event) {
    event.preventDefault();
    (onEnter ?? onSearch)?.(typed.trim());
  }
  return html`
    <form ref=${form} class="search" role="search" onSubmit=${onSubmit}>
      <${Icon} name="search" />
      <input id="search" type="search" autocomplete="off" autocapitalize="off" value=${typed} aria-label=${label} placeholder=${label}
        onInput=${(/** @type {FieldEvent} */ event) => setTyped(event.currentTarget.value)} />
      ${children}
    </form>`;
}
