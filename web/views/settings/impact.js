// Asks the service what a change of settings would do to the past, and says it in figures.

import { trySettings } from "../../api.js";
import { date, t } from "../../language.js";
import { hasCode } from "../../problems.js";
import { differences, isSame } from "./merge.js";

const DATED_RULES = /** @type {const} */ (["time_zone", "day_starts_at", "late_after", "early_before", "members_only"]);

/** @param {ChangedDay[]} days */
const signInsOn = (days) => t("settings.signIns", { n: days.reduce((sum, { sign_ins }) => sum + sign_ins, 0) });

/** @param {SettingsChange} change */
export const keepsFewerDays = ({ before, after }) => (after.keep_days ?? Infinity) < (before.keep_days ?? Infinity);

/** @param {SettingsChange} change */
export const shortensFeed = ({ before, after }) => after.feed_days < before.feed_days;

/** @param {Activity} after @param {ChangedDay[]} dropped */
function droppedDays(after, dropped) {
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

/** The past days that turn from workdays to days off, or back. @param {SettingsPreview} preview */
export function rewrittenDays({ new_workdays, new_days_off }) {
  const changed = [...new_workdays, ...new_days_off].map(({ day }) => day).sort();
  if (changed.length === 0) return [];
  /** @param {"toWork" | "toOff"} kind @param {ChangedDay[]} days */
  const sentence = (kind, days) =>
    days.length > 0 ? [t(`settings.impact.${kind}`, { n: days.length, signIns: signInsOn(days) })] : [];
  const months = new Set(changed.map((day) => day.slice(0, 7))).size;
  const since = t("settings.impact.months", { n: months, from: date(changed[0]) });
  return [...sentence("toWork", new_workdays), ...sentence("toOff", new_days_off), since];
}

/** @param {SettingsPreview} preview */
export const rejudgedDays = ({ rejudged_days: days }) =>
  days.length > 0 ? [t("settings.impact.rejudged", { signIns: signInsOn(days), from: date(days[0].day) })] : [];

/** A sentence for each thing that the change does to the past. @param {SettingsChange} change @param {SettingsPreview} preview */
export function consequences(change, preview) {
  const { after } = change;
  const recounted = preview.recounted_days;
  const feed = after.feed_days === 0 ? t("settings.impact.noFeed") : t("settings.impact.feed", { n: after.feed_days });
  return [
    ...(keepsFewerDays(change) ? droppedDays(after, preview.dropped_days) : []),
    ...rewrittenDays(preview),
    ...(recounted.length > 0
      ? [t("settings.impact.weeks", { signIns: signInsOn(recounted), from: date(recounted[0].day) })]
      : []),
    ...(shortensFeed(change) ? [feed] : []),
  ];
}

/** Whether punches are placed or judged otherwise. A new shift changes nothing until somebody works it.
 * @param {SettingsChange} change */
export const changesRules = ({ before, after }) =>
  DATED_RULES.some((name) => before[name] !== after[name]) ||
  differences(before.shifts, after.shifts).changed.length > 0;

/** @param {SettingsChange} change */
export const changesWeek = ({ before, after }) => !isSame(before.workdays, after.workdays);

/** The earliest holiday or extra workday that comes or goes. From a later day, the service would leave it as it is.
 * @param {SettingsChange} change @returns {string | undefined} */
export function firstListedChange({ before, after }) {
  /** @param {HolidayDays} old @param {HolidayDays} [now] */
  const changedDays = (old, now = old) =>
    [differences(old.holidays, now.holidays), differences(old.extra_workdays, now.extra_workdays)].flatMap(
      ({ added, removed }) => [...added, ...removed],
    );
  const inLists = before.holiday_lists.flatMap((old) =>
    changedDays(
      old,
      after.holiday_lists.find(({ name }) => name === old.name),
    ),
  );
  return [...changedDays(before, after), ...inLists].sort()[0];
}

/** Null if there is nothing to ask about. It fails as the save would. @param {SettingsChange} change
 * @returns {Promise<Impact | null>} */
export async function impactOf(change) {
  try {
    const { preview, earlier_rules, earlier_workdays } = await trySettings(change.base, change.edits);
    // The service keeps no earlier rule where it is set for the first time, or where nothing is recorded yet.
    const keepsPast =
      (changesRules(change) && earlier_rules.length > 0) || (changesWeek(change) && earlier_workdays.length > 0);
    // The preview counts only the days of the activity's own calendar.
    const changesPastOfList =
      "holiday_lists" in change.edits && (firstListedChange(change) ?? change.today) < change.today;
    const asks = keepsPast || changesPastOfList || consequences(change, preview).length > 0;
    return asks ? { ...change, keepsPast, needsDay: false } : null;
  } catch (error) {
    if (!hasCode(error, "changes_the_past") || !firstListedChange(change)) throw error;
    return { ...change, keepsPast: true, needsDay: true };
  }
}
