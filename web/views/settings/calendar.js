// The cards of the work calendar: the week, holidays and extra workdays, and the lists of other sites.

import { isDay, WEEKDAYS } from "../../days.js";
import { date, t, weekdayName } from "../../language.js";
import { IconButton } from "../../ui/controls.js";
import { Check, Field, FieldBox } from "../../ui/forms.js";
import { html, useLayoutEffect, useRef, useState } from "../../vendor/htm-preact.js";
import { binder, Rows, Value } from "./fields.js";
import { HolidayFile } from "./holiday-file.js";
import { Outage } from "./outage.js";

/** @param {{ label: string, value: string[], onValue: (days: string[]) => void }} props */
function Week({ label, value, onValue }) {
  const toggle = (/** @type {string} */ day) =>
    onValue(WEEKDAYS.filter((other) => value.includes(other) !== (other === day)));
  return html`
    <div class="field" role="group" aria-label=${label}>
      <span>${label}</span>
      <div class="row weekdays">
        ${WEEKDAYS.map((day, index) => html`<${Check} label=${weekdayName(index)} checked=${value.includes(day)} onInput=${() => toggle(day)} />`)}
      </div>
    </div>`;
}

/** A day that was typed and not added is meant too, so sending the form adds it.
 * @param {{ label: string, field: string, value: string[], onValue: (days: string[]) => void, session: Session }} props */
function DayList({ label, field, value: days, onValue, session: { activity, today } }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [showsAll, setShowsAll] = useState(false);
  function add() {
    const day = input.current?.value ?? "";
    if (!input.current || !isDay(day)) return;
    input.current.value = "";
    // A day that is added out of sight would seem to be lost.
    if (day < today) setShowsAll(true);
    onValue([...new Set([...days, day])].sort());
  }
  const latestAdd = useRef(add);
  latestAdd.current = add;
  useLayoutEffect(() => {
    const form = input.current?.form;
    const listener = () => latestAdd.current();
    form?.addEventListener("submit", listener, { capture: true });
    return () => form?.removeEventListener("submit", listener, { capture: true });
  }, []);
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    add();
  }
  const isLocked = (/** @type {string} */ day) => day <= (activity.locked_through ?? "");
  const shown = showsAll ? days : days.filter((day) => day.slice(0, 4) >= today.slice(0, 4));
  const chip = (/** @type {string} */ day) => html`
    <li key=${day}>
      ${date(day)}
      ${!isLocked(day) && html`<${IconButton} icon="close" label=${t("removeOne", { name: date(day) })} onClick=${() => onValue(days.filter((other) => other !== day))} />`}
    </li>`;
  return html`
    <${FieldBox} class="days settings-days" field=${field} role="group" aria-label=${label}>
      <div class="row bottom">
        <${Field} label=${label}><input ref=${input} type="date" min="1970-01-01" max="2199-12-31" onKeyDown=${onKeyDown} /><//>
        <button type="button" onClick=${add}>${t("add")}</button>
      </div>
      <ul class="chips">${shown.map(chip)}</ul>
      ${shown.length < days.length && html`<button type="button" class="quiet" onClick=${() => setShowsAll(true)}>${t("settings.earlierDays", { n: days.length - shown.length })}</button>`}
    <//>`;
}

/** @param {Activity["earlier_workdays"][number]} week */
const earlierWeek = ({ until, workdays }) =>
  html`<small>${t("settings.weekUntil", { day: date(until), days: workdays.map((day) => weekdayName(WEEKDAYS.indexOf(day))).join(" ") })}</small>`;

/** @type {SettingsPart} */
export const calendar = {
  name: "calendar",
  dated: ["workdays"],
  Below: (props) => html`<${HolidayFile} ...${props} /><${Outage} ...${props} />`,
  Fields({ draft, change, session }) {
    const bind = binder(draft, change);
    return html`
      <${Week} ...${bind("workdays")} />
      ${draft.earlier_workdays.map(earlierWeek)}
      <div class="fields">
        <${DayList} ...${bind("holidays")} session=${session} />
        <${DayList} ...${bind("extra_workdays")} session=${session} />
      </div>`;
  },
};

/** @type {Api["HolidayList"]} */
const NEW_LIST = { name: "", holidays: [], extra_workdays: [] };

/** @type {SettingsPart} */
export const holidayLists = {
  name: "holidayLists",
  isUsed: (activity) => activity.holiday_lists.length > 0,
  isOffered: ({ uses }) => uses.roster,
  start: { holiday_lists: [NEW_LIST] },
  Fields({ draft, change, session }) {
    // Sending the form adds the days that were only typed, several of them before the card is drawn again.
    const lists = useRef(draft.holiday_lists);
    lists.current = draft.holiday_lists;
    /** @param {typeof NEW_LIST} list @param {unknown} _ @param {string} path */
    function listFields(list, _, path) {
      const index = draft.holiday_lists.indexOf(list);
      /** @param {Partial<typeof NEW_LIST>} changes */
      function changeList(changes) {
        lists.current = lists.current.with(index, { ...lists.current[index], ...changes });
        change({ holiday_lists: lists.current });
      }
      const bind = binder(list, changeList, `${path}.`);
      return html`
        <${Value} ...${bind("name")} label=${t("name")} required />
        <div class="fields">
          <${DayList} ...${bind("holidays")} session=${session} />
          <${DayList} ...${bind("extra_workdays")} session=${session} />
        </div>`;
    }
    return html`
      <${Rows} field="holiday_lists" entries=${draft.holiday_lists} onValue=${binder(draft, change)("holiday_lists").onValue} blank=${{ ...NEW_LIST }}
        addLabel=${t("settings.addList")} nameOf=${(/** @type {typeof NEW_LIST} */ list) => list.name}>${listFields}<//>`;
  },
};
