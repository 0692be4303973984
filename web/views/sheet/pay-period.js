// A pay period's neighbours, and the one that this browser remembers for each activity.

import { workspace } from "../../api.js";
import { addDays, addMonths, daysBetween, isDay, lastDayOf } from "../../days.js";

/** The API's limit. */
export const MOST_DAYS = 366;

/** @param {string} from @param {string} to */
export const fits = (from, to) => isDay(from) && isDay(to) && from <= to && daysBetween(from, to) < MOST_DAYS;

/** The same day in another month, or that month's last. @param {string} day @param {number} count */
export function monthsFrom(day, count) {
  const month = addMonths(day.slice(0, 7), count);
  return [month + day.slice(7), lastDayOf(month)].sort()[0];
}

/** The period just before or after: as many whole months, the other half of a month, or else as many days.
 * @param {PayPeriod} period @param {-1 | 1} step @returns {PayPeriod} */
export function neighbourOf({ from, to, by }, step) {
  const [after, length] = [addDays(to, 1), daysBetween(from, to) + 1];
  const byDays = { from: addDays(from, step * length), to: addDays(to, step * length), by: "days" };
  if (by === "days") return byDays;
  const months = Math.round(length / 30.4);
  if (monthsFrom(from, months) === after || monthsFrom(after, -months) === from)
    return step > 0
      ? { from: after, to: addDays(monthsFrom(after, months), -1) }
      : { from: monthsFrom(from, -months), to: addDays(from, -1) };
  if (length > 16 || [from.slice(8), after.slice(8)].sort().join() !== "01,16") return byDays;
  const day = step > 0 ? after : addDays(from, -1);
  const month = day.slice(0, 7);
  return day < `${month}-16`
    ? { from: `${month}-01`, to: `${month}-15` }
    : { from: `${month}-16`, to: lastDayOf(month) };
}

/** @param {Activity} activity */
const storageKey = ({ name }) => `daybit.payPeriod.${workspace()}/${name}`;

/** `isShown` is false once the reader has gone back to months. @param {Activity} activity @param {PayPeriod} period @param {boolean} isShown */
export function remember(activity, { from, to, by }, isShown) {
  localStorage.setItem(storageKey(activity), [from, to, by, isShown].join());
}

/** @param {Activity} activity */
export function remembered(activity) {
  const [from, to, by, isShown] = (localStorage.getItem(storageKey(activity)) ?? "").split(",");
  return fits(from, to) ? { period: { from, to, by }, isShown: isShown === "true" } : null;
}
