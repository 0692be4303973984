// What a user's day is, in words.

import { t, time } from "../../language.js";

/** @param {Pick<DayRow, "status" | "late" | "made_up">} row @returns {Mark} */
export function markOf({ status, late, made_up }) {
  if (late) return "late";
  return made_up ? "made_up" : status;
}

/** @param {Activity} activity @param {string} day */
export const isLocked = ({ locked_through }, day) => locked_through !== null && day <= locked_through;

/** Nobody expects a user who is no member, so they miss nothing before their first sign-in.
 * @param {Subject} subject @param {DayRow} row */
export const isBeforeStart = ({ member, summary: { first_day } }, row) =>
  !member && row.status === "absent" && (first_day === null || row.day < first_day);

/** @param {Leave} leave */
export function leaveText({ kind, part }) {
  const name = kind ?? t("mark.excused");
  return part ? `${name} (${t(`user.part.${part}`)})` : name;
}

/** @param {DayRow} row @param {string} zone */
export const punchesText = ({ first_at, last_at }, zone) =>
  [first_at, last_at].flatMap((at) => (at ? [time(at, zone)] : [])).join(" – ");

/** What the day's mark does not tell, apart from its punches and its shift. @param {DayRow} row */
export const remarksOf = ({ late_minutes, left_early, leave }) =>
  [
    late_minutes > 0 && t("user.minutesLate", { n: late_minutes }),
    left_early && t("user.leftEarly"),
    leave?.kind && t("user.onLeave", { leave: leaveText(leave) }),
  ].filter(Boolean);

/** @param {Subject} subject @param {DayRow} row */
export function describeDay(subject, row) {
  const state = isBeforeStart(subject, row) ? t("user.beforeStart") : t(`mark.${markOf(row)}`);
  return [state, row.shift, punchesText(row, subject.zone), ...remarksOf(row)].filter(Boolean).join(" · ");
}
