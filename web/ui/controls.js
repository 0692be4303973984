// Buttons, fields and dialogs that several views share.

import { get } from "../api.js";
import { addMonths, isDay } from "../days.js";
import { useAction, useLoad } from "../hooks.js";
import { date, t } from "../language.js";
import { choose } from "../route.js";
import { html, useLayoutEffect, useRef } from "../vendor/htm-preact.js";
import { Failure } from "./cards.js";
import { Icon } from "./icon.js";

/** @param {{ icon: import("./icon.js").IconName, label: string, disabled?: boolean, onClick: () => void }} props */
export const IconButton = ({ icon, label, ...rest }) => html`
  <button type="button" class="quiet square" aria-label=${label} title=${label} ...${rest}><${Icon} name=${icon} /></button>`;

/** @param {{ label: string, hint?: string, children: Children }} props */
export const Field = ({ label, hint, children }) => html`
  <div class="field"><label><span>${label}</span>${children}</label>${hint && html`<small>${hint}</small>`}</div>`;

/** A field that its form reads when it is sent. @param {{ label: string, hint?: string, initial?: string | number | null }} props */
export const Input = ({ label, hint, initial, ...rest }) => html`
  <${Field} label=${label} hint=${hint}><input autocomplete="off" defaultValue=${initial ?? ""} ...${rest} /><//>`;

/** @param {{ label: string, value: string, options: [string, string][], onChange: (value: string) => void }} props */
export const Select = ({ label, value, options, onChange }) => html`
  <${Field} label=${label}>
    <select aria-label=${label} value=${value} onChange=${(/** @type {FieldEvent} */ event) => onChange(event.currentTarget.value)}>
      ${options.map(([option, text]) => html`<option key=${option} value=${option}>${text}</option>`)}
    </select>
  <//>`;

/** @param {{ label: string }} props */
export const Check = ({ label, ...rest }) =>
  html`<label class="check"><input type="checkbox" ...${rest} />${label}</label>`;

/** @param {{ label: string, value: string, options: [string, string][], onChange: (value: string) => void }} props */
export const Tabs = ({ label, value, options, onChange }) => html`
  <div class="tabs" role="group" aria-label=${label}>
    ${options.map(
      ([option, text]) => html`
      <button type="button" aria-pressed=${String(option === value)} onClick=${() => onChange(option)}>${text}</button>`,
    )}
  </div>`;

/** @param {{ month: string }} props */
export function MonthPicker({ month }) {
  const step = (/** @type {number} */ by) => {
    const other = addMonths(month, by);
    return { disabled: !isDay(`${other}-01`), onClick: () => choose({ month: other }) };
  };
  return html`
    <div class="months">
      <${IconButton} icon="back" label=${t("month.previous")} ...${step(-1)} />
      <strong aria-live="polite">${date(month, "month")}</strong>
      <${IconButton} icon="forward" label=${t("month.next")} ...${step(1)} />
    </div>`;
}

/** Any named bitmap is a segment. There can be a million, so past one page the list becomes a field to type in.
 * @param {{ segment: string }} props */
export function SegmentPicker({ segment }) {
  const { data } = useLoad(
    (signal) =>
      /** @type {Promise<{ bitmaps: { name: string }[], next: string | null }>} */ (
        get("v1/bitmaps", { limit: 200 }, signal)
      ),
    [],
  );
  const names = data?.bitmaps.map((bitmap) => bitmap.name) ?? [];
  const onChange = (/** @type {string} */ value) => choose({ segment: value.trim() });
  if (!data?.next) {
    const options = [...new Set(["", ...names, segment])].map((name) => [name, name || t("segment.all")]);
    return html`<${Select} label=${t("segment")} value=${segment} options=${options} onChange=${onChange} />`;
  }
  return html`
    <${Input} key=${segment} label=${t("segment")} list="segments" initial=${segment} placeholder=${t("segment.all")}
      onChange=${(/** @type {FieldEvent} */ event) => onChange(event.currentTarget.value)} />
    <datalist id="segments">${names.map((name) => html`<option value=${name} />`)}</datalist>`;
}

/** @param {{ pages: ReturnType<typeof import("../hooks.js").usePages>, size: number, count?: number, next: string | null }} props */
export function Pager({ pages, size, count, next }) {
  if (!next && pages.index === 0) return null;
  const from = pages.index * size + 1;
  return html`
    <div class="pager">
      ${count !== undefined && from <= count && html`<span>${t("page.range", { from, to: Math.min(from + size - 1, count), count })}</span>`}
      <${IconButton} icon="back" label=${t("page.previous")} disabled=${pages.index === 0} onClick=${pages.back} />
      <${IconButton} icon="forward" label=${t("page.next")} disabled=${!next} onClick=${() => next && pages.forward(next)} />
    </div>`;
}

/** A form in a modal dialog. The browser keeps the focus in it, and gives it back.
 * @param {{ title: string, text?: string, verb: string, isDangerous?: boolean, children?: Children, onClose: () => void,
 *   onSubmit: (fields: Record<string, string>) => Promise<unknown> }} props */
export function Dialog({ title, text, verb, isDangerous, onSubmit, onClose, children }) {
  const action = useAction();
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return html`
    <dialog ref=${dialog} aria-label=${title} onClose=${onClose}>
      <form class="stack" onSubmit=${action.submit((fields) => onSubmit(fields).then(close))}>
        <div><h2>${title}</h2>${text && html`<p class="muted">${text}</p>`}</div>
        ${children}
        <${Failure} error=${action.error} />
        <div class="row end">
          <button type="button" onClick=${close}>${t("cancel")}</button>
          <button class=${isDangerous ? "danger" : "primary"} aria-busy=${String(!!action.isBusy)}>${verb}</button>
        </div>
      </form>
    </dialog>`;
}

/** @param {{ share: number, label: string }} props */
export const Progress = ({ share, label }) => html`
  <div class="progress" role="status">
    <span>${label}</span>${share < 1 ? html`<progress key="part" aria-label=${label} value=${share} />` : html`<progress key="rest" aria-label=${label} />`}
  </div>`;
