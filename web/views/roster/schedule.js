// A member's own schedule. The service knows only cycles, and a week of one's own is a cycle of seven days.

import { WEEKDAYS, weekday } from "../../days.js";
import { t, weekdayName } from "../../language.js";

/** The weekdays and the one shift of a schedule that is such a week. 0 is Monday. @param {Schedule} schedule */
export function weekOf({ from, cycle }) {
  const shifts = [...new Set(cycle?.filter((shift) => shift !== null))];
  if (cycle?.length !== WEEKDAYS.length || shifts.length !== 1) return null;
  const days = cycle.flatMap((shift, index) => (shift === null ? [] : [(weekday(from) + index) % WEEKDAYS.length]));
  return { shift: shifts[0], days: days.sort() };
}

/** @param {string} from @param {{ shift: string, days: number[] }} week */
export const cycleOfWeek = (from, { shift, days }) =>
  WEEKDAYS.map((_, index) => (days.includes((weekday(from) + index) % WEEKDAYS.length) ? shift : null));

/** @param {Schedule} [schedule] With none, the activity's calendar holds. */
export function describeSchedule(schedule) {
  if (!schedule?.cycle) return t("schedule.calendar");
  const week = weekOf(schedule);
  if (week) return `${week.shift}: ${week.days.map(weekdayName).join(" ")}`;
  /** @type {{ shift: string | null, days: number }[]} */
  const runs = [];
  for (const shift of schedule.cycle) {
    const last = runs.at(-1);
    if (last?.shift === shift) last.days += 1;
    else runs.push({ shift, days: 1 });
  }
  return runs.map(({ shift, days }) => `${days} × ${shift ?? t("mark.off")}`).join(", ");
}
