// The fields of a day's first and last punch, each with its date, and the hours that they come to.

import { addDays } from "../../days.js";
import { date, t } from "../../language.js";
import { Doubt } from "../../ui/doubt.js";
import { Field, Select } from "../../ui/forms.js";
import { html, useState } from "../../vendor/htm-preact.js";

/** The service lists a longer day among the exceptions. */
const LONG_DAY_MINUTES = 16 * 60;

/** A day's only punch becomes its last by itself once an earlier one is given, unless a correction gave it.
 * @param {DayRow} row @param {PunchTime} first */
export function impliedLast({ first_at, last_at, punches }, first) {
  if (last_at || !first_at || !first.at || Date.parse(first.at) >= Date.parse(first_at)) return null;
  return punches?.some(({ at, corrected }) => at === first_at && !corrected) ? first_at : null;
}

/** From the first punch to the last, or null without both. @param {DayRow} row @param {Record<TimeField, PunchTime>} times */
export function minutesPresent(row, { first_at: first, last_at: last }) {
  const end = last.at ?? impliedLast(row, first);
  return first.at && end ? Math.trunc((Date.parse(end) - Date.parse(first.at)) / 60_000) : null;
}

/** It is never written to, which would wipe a half-typed time. @param {{ clock: string }} props Others go to the `<input>`. */
function ClockInput({ clock, ...rest }) {
  const [initial] = useState(clock);
  return html`<input type="time" defaultValue=${initial} ...${rest} />`;
}

/** @param {{ row: DayRow, zone: string, times: Record<TimeField, PunchTime>, takenBack: TimeField[],
 *   onEdit: (field: TimeField, edit: TimeEdits[TimeField]) => void }} props */
export function DayTimes({ row, zone, times, takenBack, onEdit }) {
  /** @param {TimeField} field @param {string} label */
  function fields(field, label) {
    const time = times[field];
    const dates = [...new Set([...[-1, 0, 1].map((by) => addDays(row.day, by)), time.date])].sort();
    return html`
      <fieldset class="pair" disabled=${takenBack.includes(field)}>
        <${Field} label=${label} field=${field}>
          <${ClockInput} clock=${time.clock} key=${row[field]} required=${!!row[field]}
            onInput=${(/** @type {FieldEvent} */ event) => onEdit(field, { clock: event.currentTarget.value })} />
        <//>
        <${Select} label=${t(`correct.date.${field}`)} value=${time.date} options=${dates.map((day) => [day, `${date(day, "short")} ${date(day, "weekday")}`])}
          onChange=${(/** @type {string} */ day) => onEdit(field, { date: day })} />
      </fieldset>`;
  }
  const minutes = minutesPresent(row, times) ?? -1;
  const span = { hours: Math.floor(minutes / 60), minutes: minutes % 60 };
  const isDoubted = minutes > LONG_DAY_MINUTES && (times.first_at.isChanged || times.last_at.isChanged);
  return html`
    <div class="stack day-times">
      ${fields("first_at", t("user.firstPunch"))}${fields("last_at", t("user.lastPunch"))}
      <strong role="status">${minutes >= 0 && !isDoubted && t("correct.span", span)}</strong>
      ${isDoubted && html`<${Doubt} title=${t("correct.longSpan", span)} answer=${t("correct.longSpanAnswer")} />`}
      <small>${t("correct.timesHint", { zone })}</small>
    </div>`;
}
