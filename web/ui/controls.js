// Buttons and pickers that several views share.

import { download, get } from "../api.js";
import { addMonths, FIRST_DAY, isDay, LAST_DAY } from "../days.js";
import { useAction, useLoad } from "../hooks.js";
import { date, t } from "../language.js";
import { choose } from "../route.js";
import { html, useLayoutEffect, useRef } from "../vendor/htm-preact.js";
import { Failure } from "./cards.js";
import { Field, Input, Select, useTouch } from "./forms.js";
import { Icon } from "./icon.js";

/** @param {{ icon: import("./icon.js").IconName, label: string, disabled?: boolean, onClick: () => void }} props */
export const IconButton = ({ icon, label, ...rest }) => html`
  <button type="button" class="quiet square" aria-label=${label} title=${label} ...${rest}><${Icon} name=${icon} /></button>`;

/** @param {{ label: string, value: string, options: [string, string][], onChange: (value: string) => void }} props */
export const Tabs = ({ label, value, options, onChange }) => html`
  <div class="tabs" role="group" aria-label=${label}>
    ${options.map(
      ([option, text]) => html`
      <button type="button" aria-pressed=${String(option === value)} onClick=${() => onChange(option)}>${text}</button>`,
    )}
  </div>`;

/** Tabs whose change the form counts as unsaved. @param {Parameters<typeof Tabs>[0]} props */
export function FormTabs({ onChange, ...rest }) {
  const touch = useTouch();
  /** @param {string} value */
  function change(value) {
    onChange(value);
    touch();
  }
  return html`<${Tabs} ...${rest} onChange=${change} />`;
}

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

/** Any named bitmap is a segment. There can be a million, so past one page a list of them becomes a field to type in. */
export function useSegments() {
  const { data } = useLoad(
    (signal) => /** @type {Promise<Api["BitmapList"]>} */ (get("v1/bitmaps", { limit: 200 }, signal)),
    [],
  );
  return { names: data?.bitmaps.map((bitmap) => bitmap.name) ?? [], hasMore: !!data?.next };
}

/** @param {{ segment: string }} props */
export function SegmentPicker({ segment }) {
  const { names, hasMore } = useSegments();
  const onChange = (/** @type {string} */ value) => choose({ segment: value.trim() });
  if (names.length === 0 && !segment) return null;
  if (!hasMore) {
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

/** It is not shown unless there are groups to choose from. @param {{ session: Session }} props */
export function GroupPicker({ session: { groups, query, service } }) {
  if (groups.length === 0 || service.restrictions.group !== null) return null;
  const group = query.get("group") ?? "";
  const options = [...new Set(["", ...groups.map(({ name }) => name), group])].map((name) => [
    name,
    name || t("group.all"),
  ]);
  return html`<${Select} label=${t("group")} value=${group} options=${options} onChange=${(/** @type {string} */ value) => choose({ group: value })} />`;
}

/** A day that takes effect only when the field is left or Enter is pressed, so that a half-typed one never does.
 * @param {{ label: string, value: string, onChange: (day: string) => void }} props Others go to the `<input>`. */
export function DayPicker({ label, value, onChange, ...rest }) {
  const isTyping = useRef(false);
  /** @param {FieldEvent} event */
  function commit({ currentTarget: input }) {
    isTyping.current = false;
    if (!isDay(input.value) || !input.validity.valid) input.value = value;
    else if (input.value !== value) onChange(input.value);
  }
  /** @param {FieldEvent & KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key === "Enter") commit(event);
    else isTyping.current = true;
  }
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  // A day from the browser's own calendar is whole, and comes with no key.
  return html`
    <${Field} label=${label}>
      <input ref=${input} type="date" min=${FIRST_DAY} max=${LAST_DAY} onKeyDown=${onKeyDown} onBlur=${commit}
        onPointerDown=${() => {
          isTyping.current = false;
        }}
        onChange=${(/** @type {FieldEvent} */ event) => isTyping.current || commit(event)} ...${rest} />
    <//>`;
}

/** @param {{ path: string, params?: Params, children: Children }} props */
export function DownloadButton({ path, params, children }) {
  const action = useAction();
  return html`
    <button type="button" aria-busy=${String(!!action.isBusy)} onClick=${() => action.run(() => download(path, params))}>
      <${Icon} name="download" />${children}
    </button>
    <${Failure} error=${action.error} />`;
}

/** @param {{ share: number, label: string }} props */
export const Progress = ({ share, label }) => html`
  <div class="progress" role="status">
    <span>${label}</span>${share < 1 ? html`<progress key="part" aria-label=${label} value=${share} />` : html`<progress key="rest" aria-label=${label} />`}
  </div>`;
