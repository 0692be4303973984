// Finds out what a change of settings would do to the past, and says it in figures.

import { get } from "../../api.js";
import { addDays, daysBetween, isWorkday } from "../../days.js";
import { date, t } from "../../language.js";
import { isSame } from "./merge.js";

export const FIRST_DAY = "1970-01-01";
/** The most days that the service counts in one request. */
const RANGE_DAYS = 3_660;
/** @type {SettingName[]} */
const CALENDAR = ["workdays", "earlier_workdays", "holidays", "extra_workdays"];

/** Every day with a sign-in, from the first on. @param {string} base @param {string} today @param {AbortSignal} [signal] */
export async function readHistory(base, today, signal) {
  /** @param {unknown} _ @param {number} index */
  async function readRange(_, index) {
    const from = addDays(FIRST_DAY, index * RANGE_DAYS);
    const range = { from, to: [addDays(from, RANGE_DAYS - 1), today].sort()[0] };
    /** @type {UserList} */
    const { count } = await get(`${base}/users`, { ...range, limit: 0 }, signal);
    /** @type {{ days: DayCount[] }} */
    const { days } = count > 0 ? await get(`${base}/days`, range, signal) : { days: [] };
    return days.filter((day) => day.count > 0);
  }
  const length = Math.floor(daysBetween(FIRST_DAY, today) / RANGE_DAYS) + 1;
  return (await Promise.all(Array.from({ length }, readRange))).flat();
}

/** @param {DayCount[]} days */
export const signInsOn = (days) => t("settings.signIns", { n: days.reduce((sum, { count }) => sum + count, 0) });

/** @param {Pick<Impact, "before" | "after">} impact */
export const keepsFewerDays = ({ before, after }) => (after.keep_days ?? Infinity) < (before.keep_days ?? Infinity);

/** @param {Pick<Impact, "before" | "after">} impact */
export const shortensFeed = ({ before, after }) => after.feed_days < before.feed_days;

/** @param {Pick<Impact, "before" | "after">} impact */
const recountsWeeks = ({ before, after }) =>
  before.days_per_week !== null &&
  after.days_per_week !== null &&
  (before.days_per_week !== after.days_per_week || before.week_starts !== after.week_starts);

/** @param {Impact} impact */
function droppedDays({ after, today, history }) {
  const dropped = history.filter(({ day }) => daysBetween(day, today) >= Number(after.keep_days));
  const rule = t("settings.impact.keep", { n: Number(after.keep_days) });
  if (dropped.length === 0) return [t("settings.impact.dropsNothing"), rule];
  const [from, to] = [dropped[0], dropped[dropped.length - 1]].map(({ day }) => date(day));
  const isLocked = after.locked_through !== null && dropped[0].day <= after.locked_through;
  return [
    t("settings.impact.drops", { signIns: signInsOn(dropped), n: dropped.length, from, to }),
    ...(isLocked ? [t("settings.impact.dropsLocked")] : []),
    rule,
  ];
}

/** The days from the first sign-in through yesterday that turn from workdays to days off, or back. @param {Impact} impact */
export function rewrittenDays({ before, after, today, history }) {
  if (history.length === 0) return [];
  const past = Array.from({ length: daysBetween(history[0].day, today) }, (_, index) => addDays(history[0].day, index));
  const changed = past.filter((day) => isWorkday(before, day) !== isWorkday(after, day));
  if (changed.length === 0) return [];
  /** @param {"toWork" | "toOff"} kind */
  function sentence(kind) {
    const days = new Set(changed.filter((day) => isWorkday(after, day) === (kind === "toWork")));
    const signIns = signInsOn(history.filter(({ day }) => days.has(day)));
    return days.size > 0 ? [t(`settings.impact.${kind}`, { n: days.size, signIns })] : [];
  }
  const months = new Set(changed.map((day) => day.slice(0, 7))).size;
  const since = t("settings.impact.months", { n: months, from: date(changed[0]) });
  return [...sentence("toWork"), ...sentence("toOff"), since];
}

/** A sentence for each thing that the change does to the past. @param {Impact} impact */
export function consequences(impact) {
  const { after, history } = impact;
  const feed = after.feed_days === 0 ? t("settings.impact.noFeed") : t("settings.impact.feed", { n: after.feed_days });
  return [
    ...(keepsFewerDays(impact) ? droppedDays(impact) : []),
    ...rewrittenDays(impact),
    ...(recountsWeeks(impact) && history.length > 0
      ? [t("settings.impact.weeks", { signIns: signInsOn(history), from: date(history[0].day) })]
      : []),
    ...(shortensFeed(impact) ? [feed] : []),
  ];
}

/** Whether a new work week would also hold for days before today. @param {Impact} impact */
export const changesPastWeeks = ({ before, after, today }) =>
  !isSame(before.workdays, after.workdays) && !after.earlier_workdays.some(({ until }) => until >= addDays(today, -1));

/** Whether it would hold for locked days, which the service refuses. @param {Impact} impact */
export const changesLockedWeeks = (impact) =>
  changesPastWeeks(impact) && (impact.after.locked_through ?? "") > (impact.after.earlier_workdays.at(-1)?.until ?? "");

/** Null if there is nothing to ask about.
 * @param {string} base @param {Activity} before @param {Activity} after @param {string} today */
export async function impactOf(base, before, after, today) {
  const needsHistory =
    keepsFewerDays({ before, after }) ||
    recountsWeeks({ before, after }) ||
    CALENDAR.some((name) => !isSame(before[name], after[name]));
  const impact = { before, after, today, history: needsHistory ? await readHistory(base, today) : [] };
  return consequences(impact).length > 0 || changesLockedWeeks(impact) ? impact : null;
}
