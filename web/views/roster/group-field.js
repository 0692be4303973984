// A member's group, which asks before it makes a second one of nearly the same name.

import { t } from "../../language.js";
import { Doubt } from "../../ui/doubt.js";
import { Field, useTouch } from "../../ui/forms.js";
import { html, useRef, useState } from "../../vendor/htm-preact.js";

/** Case, accents, width, spaces and punctuation make no difference to it. */
const loosely = new Intl.Collator("en", { sensitivity: "base", ignorePunctuation: true });

/** @param {string} group @param {string[]} names */
export const twinOf = (group, names) => names.find((name) => loosely.compare(name, group) === 0);

/** @param {{ groups: Group[], initial: string | null, onChange: (group: string | null) => void }} props */
export function GroupField({ groups, initial, onChange }) {
  const touch = useTouch();
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [typed, setTyped] = useState(initial ?? "");
  /** @param {string} text */
  function change(text) {
    setTyped(text);
    onChange(text.trim() || null);
    touch();
  }
  /** The button that was pressed goes with the question. @param {string} name */
  function adopt(name) {
    change(name);
    input.current?.focus();
  }
  const group = typed.trim();
  const names = groups.map(({ name }) => name);
  const isNew = !!group && group !== initial && !names.includes(group);
  const twin = isNew && twinOf(group, names);
  return html`
    <${Field} label=${t("group")} hint=${isNew && !twin && t("group.new")} field="group">
      <input ref=${input} autocomplete="off" list="groups" value=${typed} onInput=${(/** @type {FieldEvent} */ event) => change(event.currentTarget.value)} />
    <//>
    <datalist id="groups">${names.map((name) => html`<option value=${name} />`)}</datalist>
    ${
      twin &&
      html`
      <${Doubt} title=${t("group.twin", { twin })} answer=${t("group.keepBoth", { group })}>
        <button type="button" onClick=${() => adopt(twin)}>${t("group.useTwin", { twin })}</button>
      <//>`
    }`;
}
