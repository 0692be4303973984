// The card of an activity's time, and of how long its days are kept.

import { html } from "../../vendor/htm-preact.js";
import { binder, Switch, Value } from "./fields.js";

const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone")];

/** @type {SettingsPart} */
export const time = {
  name: "time",
  dated: ["time_zone", "day_starts_at"],
  Fields({ draft, change }) {
    const bind = binder(draft, change);
    return html`
      <div class="fields">
        <${Value} ...${bind("time_zone")} list="settings-zone-names" required />
        <${Value} ...${bind("day_starts_at")} type="time" required />
        <${Value} ...${bind("keep_days")} type="number" min="1" />
      </div>
      <${Switch} ...${bind("remember_zones")} />
      <datalist id="settings-zone-names">${ZONES.map((zone) => html`<option value=${zone} />`)}</datalist>`;
  },
};
