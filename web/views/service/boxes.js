// A choice of several among some options.

import { Check, FieldBox } from "../../ui/forms.js";
import { html } from "../../vendor/htm-preact.js";

/** @param {{ label: string, field: string, options: [string, string][], value: string[], onChange: (value: string[]) => void }} props */
export function Boxes({ label, field, options, value, onChange }) {
  /** @param {string} option */
  const toggle = (option) =>
    onChange(value.includes(option) ? value.filter((other) => other !== option) : [...value, option]);
  return html`
    <${FieldBox} class="field" field=${field}>
      <span aria-hidden="true">${label}</span>
      <div class="service-boxes" role="group" aria-label=${label}>
        ${options.map(([option, text]) => html`<${Check} key=${option} label=${text} checked=${value.includes(option)} onInput=${() => toggle(option)} />`)}
      </div>
    <//>`;
}
