// The part of a member's dialog that sets their own workdays, shift or cycle.

import { WEEKDAYS, weekFrom } from "../../days.js";
import { date, t, weekdayName } from "../../language.js";
import { IconButton } from "../../ui/controls.js";
import { Check, Field, FieldBox, Input, Select, useTouch } from "../../ui/forms.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { isLocked } from "../user/day-facts.js";
import { cycleOfWeek, describeSchedule, weekOf } from "./schedule.js";

const MOST_CYCLE_DAYS = 366;

/** It holds both a week and a cycle, so that switching between them loses neither.
 * @typedef {{ key: number, kind: string, from: string, week: { shift: string, days: number[] }, cycle: (string | null)[],
 *   cycleDays: number, works_holidays: boolean, isLocked: boolean }} Draft */

/** @param {Schedule} schedule @param {number} key @param {Activity} activity @returns {Draft} */
function draftOf(schedule, key, activity) {
  const shift = activity.shifts[0]?.name ?? "";
  const week = weekOf(schedule);
  const cycle = schedule.cycle ?? [shift, shift, null, null];
  return {
    ...schedule,
    key,
    kind: week ? "week" : schedule.cycle ? "cycle" : "calendar",
    week: week ?? { shift, days: activity.workdays.map((day) => WEEKDAYS.indexOf(day)) },
    cycle,
    cycleDays: cycle.length,
    isLocked: isLocked(activity, schedule.from),
  };
}

/** @param {Activity} activity @param {string} from @param {number} key @returns {Draft} */
export const newDraft = (activity, from, key) => ({
  ...draftOf({ from, cycle: null, works_holidays: false }, key, activity),
  kind: activity.shifts.length > 0 ? "week" : "calendar",
});

/** @param {Draft} draft */
const daysOfCycle = ({ cycle, cycleDays }) => Array.from({ length: cycleDays }, (_, index) => cycle[index] ?? null);

/** @param {Draft} draft @returns {Schedule} */
export function scheduleOf(draft) {
  const { kind, from, week, works_holidays } = draft;
  if (kind === "calendar") return { from, cycle: null, works_holidays };
  return { from, cycle: kind === "week" ? cycleOfWeek(from, week) : daysOfCycle(draft), works_holidays };
}

/** @param {{ session: Session, initial: Schedule[], onChange: (schedules: Schedule[]) => void }} props */
export function ScheduleEditor({ session: { activity, today }, initial, onChange }) {
  const touch = useTouch();
  const [drafts, setDrafts] = useState(() => initial.map((schedule, key) => draftOf(schedule, key, activity)));
  /** @param {Draft[]} next */
  function update(next) {
    setDrafts(next);
    onChange(next.map(scheduleOf));
    touch();
  }
  const add = () => update([...drafts, newDraft(activity, today, (drafts.at(-1)?.key ?? 0) + 1)]);
  /** @param {Draft} draft */
  function entry(draft) {
    if (draft.isLocked) {
      const text = t("schedule.since", { day: date(draft.from), schedule: describeSchedule(scheduleOf(draft)) });
      return html`<p key=${draft.key} class="schedule muted">${text} · ${t("user.locked")}</p>`;
    }
    /** @param {Partial<Draft>} changes */
    const change = (changes) => update(drafts.map((other) => (other === draft ? { ...draft, ...changes } : other)));
    const remove = () => update(drafts.filter((other) => other !== draft));
    return html`<${OneSchedule} key=${draft.key} ...${{ activity, draft, change, remove }} />`;
  }
  return html`
    <${FieldBox} field="schedules" class="stack">
      <div class="row between">
        <div class="grow"><strong>${t("schedule")}</strong><p class="caption">${t(drafts.length > 0 ? "schedule.text" : "schedule.calendar")}</p></div>
        <button type="button" onClick=${add}><${Icon} name="add" />${t("schedule.add")}</button>
      </div>
      ${drafts.map(entry)}
    <//>`;
}

/** @param {{ activity: Activity, draft: Draft, change: (changes: Partial<Draft>) => void, remove?: () => void }} props */
export function OneSchedule({ activity, draft, change, remove }) {
  const { kind, week } = draft;
  const kinds = /** @type {const} */ (["week", "cycle", "calendar"]).map((name) => [name, t(`schedule.${name}`)]);
  const names = activity.shifts.map(({ name }) => [name, name]);
  /** @param {number} day */
  const toggled = (day) => (week.days.includes(day) ? week.days.filter((other) => other !== day) : [...week.days, day]);
  const weekFields = () => html`
    <${Select} label=${t("user.shift")} value=${week.shift} options=${names} onChange=${(/** @type {string} */ shift) => change({ week: { ...week, shift } })} />
    <div class="row own-days" role="group" aria-label=${t("schedule.week")}>
      ${weekFrom(activity.week_starts).map(
        (day) => html`
        <${Check} label=${weekdayName(day)} checked=${week.days.includes(day)} onInput=${() => change({ week: { ...week, days: toggled(day) } })} />`,
      )}
    </div>`;
  const cycle = daysOfCycle(draft);
  const cycleFields = () => html`
    <${Input} label=${t("schedule.length")} type="number" min="1" max=${MOST_CYCLE_DAYS} initial=${draft.cycleDays} required
      onInput=${(/** @type {FieldEvent} */ { currentTarget: input }) => input.validity.valid && change({ cycleDays: Number(input.value) })} />
    <div class="cycle">
      ${cycle.map(
        (shift, index) => html`
        <${Select} label=${t("schedule.day", { n: index + 1 })} value=${shift ?? ""} options=${[["", t("mark.off")], ...names]}
          onChange=${(/** @type {string} */ name) => change({ cycle: cycle.map((old, at) => (at === index ? name || null : old)) })} />`,
      )}
    </div>`;
  return html`
    <div class="schedule stack" role="group" aria-label=${t("schedule")}>
      <div class="row bottom">
        <div class="pair grow">
          <${Field} label=${t("schedule.from")}>
            <input type="date" required defaultValue=${draft.from} onInput=${(/** @type {FieldEvent} */ event) => change({ from: event.currentTarget.value })} />
          <//>
          <${Select} label=${t("schedule.kind")} value=${kind} options=${kinds} onChange=${(/** @type {string} */ kind) => change({ kind })} />
        </div>
        ${remove && html`<${IconButton} icon="close" label=${t("schedule.remove")} onClick=${remove} />`}
      </div>
      ${kind === "week" && weekFields()}
      ${kind === "cycle" && cycleFields()}
      ${kind !== "calendar" && html`<${Check} label=${t("schedule.holidays")} checked=${draft.works_holidays} onInput=${() => change({ works_holidays: !draft.works_holidays })} />`}
    </div>`;
}
