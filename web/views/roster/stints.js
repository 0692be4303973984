// A member's times at work before a rehire.

import { t } from "../../language.js";
import { FieldBox, Input } from "../../ui/forms.js";
import { html } from "../../vendor/htm-preact.js";

/** The stints as their form has them. @param {Api["Stint"][]} stints @param {Record<string, string>} fields */
export const stintsIn = (stints, fields) =>
  stints.map((_, index) => ({ joined: fields[`joined${index}`] || null, left: fields[`left${index}`] }));

/** @param {Api["Stint"]} stint @param {number} index */
const dates = ({ joined, left }, index) => html`
  <div class="pair">
    <${Input} label=${t("member.stintFrom")} name="joined${index}" type="date" initial=${joined} />
    <${Input} label=${t("member.stintTo")} name="left${index}" type="date" initial=${left} required />
  </div>`;

/** @param {{ stints: Api["Stint"][], disabled: boolean }} props */
export const Stints = ({ stints, disabled }) =>
  stints.length > 0 &&
  html`<${FieldBox} field="earlier_stints"><fieldset class="stack" disabled=${disabled}>${stints.map(dates)}</fieldset><//>`;
