// Days, weeks and months, as the service's reports cut a range into them.

import { addDays, addMonths, isDay, WEEKDAYS, weekday } from "../../days.js";
import { date, t } from "../../language.js";

/** @param {string} start @param {Period} period */
export function periodName(start, period) {
  if (period === "week") return t("weekOf", { day: date(start) });
  return date(start, period);
}

/** A name that is short enough for an axis. @param {string} start @param {Period} period */
export const periodTick = (start, period) => date(start, period === "month" ? "shortMonth" : "short");

/** The first day of the period that is `count` after the one that holds `day`.
 * @param {string} day @param {Period} period @param {number} count @param {string} weekStarts */
export function periodStart(day, period, count, weekStarts) {
  if (period === "month") return `${addMonths(day.slice(0, 7), count)}-01`;
  const intoWeek = (weekday(day) - WEEKDAYS.indexOf(weekStarts) + 7) % 7;
  return addDays(day, period === "week" ? count * 7 - intoWeek : count);
}

/** The range, widened to whole periods as far as the service knows days.
 * @param {{ from: string, to: string }} range @param {Period} period @param {string} weekStarts */
export function wholePeriods({ from, to }, period, weekStarts) {
  const first = periodStart(from, period, 0, weekStarts);
  const last = addDays(periodStart(to, period, 1, weekStarts), -1);
  return { from: isDay(first) ? first : "1970-01-01", to: isDay(last) ? last : "2199-12-31" };
}
