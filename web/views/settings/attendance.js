// The cards of a workplace: its hours, its shifts and its kinds of leave.

import { t } from "../../language.js";
import { html } from "../../vendor/htm-preact.js";
import { binder, Rows, Switch, Value } from "./fields.js";

const MOST_GRACE_MINUTES = 1_440;

/** @type {SettingsPart} */
export const hours = {
  name: "hours",
  dated: ["late_after", "early_before", "members_only"],
  isUsed: ({ late_after, early_before, keep_times, members_only }) =>
    !!(late_after || early_before || keep_times || members_only),
  Fields({ draft, change }) {
    const bind = binder(draft, change);
    return html`
      <div class="fields">
        <${Value} ...${bind("late_after")} type="time" />
        <${Value} ...${bind("early_before")} type="time" />
      </div>
      <${Switch} ...${bind("keep_times")} />
      <${Switch} ...${bind("members_only")} />`;
  },
};

/** @type {Shift} */
const NEW_SHIFT = { name: "", starts: "09:00", ends: "17:00", grace_minutes: 0 };

/** @param {Shift} shift @param {(shift: Shift) => void} replace @param {string} path */
function shiftFields(shift, replace, path) {
  const bind = binder(shift, (changes) => replace({ ...shift, ...changes }), `${path}.`, "setting.shift");
  return html`
    <div class="settings-grid">
      <${Value} ...${bind("name")} required />
      <${Value} ...${bind("starts")} type="time" required />
      <${Value} ...${bind("ends")} type="time" hint=${shift.ends <= shift.starts && t("settings.nextDay")} required />
      <${Value} ...${bind("grace_minutes")} type="number" max=${MOST_GRACE_MINUTES} required />
    </div>`;
}

/** @type {SettingsPart} */
export const shifts = {
  name: "shifts",
  dated: ["shifts"],
  isUsed: (activity) => activity.shifts.length > 0,
  start: { shifts: [NEW_SHIFT] },
  Fields: ({ draft, change }) => html`
    <${Rows} field="shifts" entries=${draft.shifts} onValue=${binder(draft, change)("shifts").onValue} blank=${NEW_SHIFT}
      addLabel=${t("settings.addShift")} nameOf=${(/** @type {Shift} */ shift) => shift.name}>${shiftFields}<//>`,
};

/** @param {string} kind @param {(kind: string) => void} replace */
const kindField = (kind, replace) => html`<${Value} label=${t("name")} value=${kind} onValue=${replace} required />`;

/** @type {SettingsPart} */
export const leave = {
  name: "leave",
  isUsed: (activity) => activity.leave_kinds.length > 0,
  start: { leave_kinds: [""] },
  Fields: ({ draft, change }) => html`
    <${Rows} field="leave_kinds" entries=${draft.leave_kinds} onValue=${binder(draft, change)("leave_kinds").onValue} blank=""
      addLabel=${t("settings.addKind")} nameOf=${String}>${kindField}<//>`,
};
