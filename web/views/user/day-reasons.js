// Why a day has its status. The service decides that, and this names the facts and the rules that it went by.

import { isWorkday, rulesOn } from "../../days.js";
import { t } from "../../language.js";
import { leavesOf, leaveText, whyNotMissed } from "./day-facts.js";

/** @param {Activity} activity @param {DayRow} row */
function whySigned(activity, row) {
  const rules = rulesOn(activity, row.day);
  const shift = rules.shifts.find(({ name }) => name === row.shift);
  const [start, end] = [shift?.starts ?? rules.late_after, shift?.ends ?? rules.early_before];
  const counted = row.punches?.filter((punch) => !punch.void).length ?? 0;
  const how = counted > 0 ? t("why.punches", { n: counted }) : t("why.noTime");
  return [
    row.made_up ? t("why.madeUp") : how,
    row.late && (row.late_minutes > 0 && start ? t("why.late", { n: row.late_minutes, start }) : t("why.markedLate")),
    row.left_early && end && t("why.leftEarly", { end }),
    row.leave && t("why.alsoLeave", { leave: leavesOf(row).map(leaveText).join(", ") }),
  ];
}

/** @param {Activity} activity @param {Member | undefined} member @param {string} day @returns {TextKey} */
function whyOff(activity, member, day) {
  const stints = member ? [member, ...member.earlier_stints] : [];
  if (member && !stints.some(({ joined, left }) => (joined ?? day) <= day && day <= (left ?? day)))
    return "why.notEmployed";
  const calendar = { ...activity, ...activity.holiday_lists.find(({ name }) => name === member?.holiday_list) };
  const schedule = member?.schedules.findLast(({ from }) => from <= day);
  if (calendar.holidays.includes(day) && !(schedule?.cycle && schedule.works_holidays)) return "why.holiday";
  if (schedule?.cycle) return "why.schedule";
  return isWorkday(calendar, day) ? "why.notExpected" : "why.weekend";
}

/** @param {Activity} activity @param {Subject} subject @param {DayRow} row */
export function explainDay(activity, subject, row) {
  const leave = leavesOf(row).map(leaveText).join(", ");
  const half = row.leave && t("why.alsoLeave", { leave });
  const voided = !!row.punches?.length && row.punches.every((punch) => punch.void) && t("why.void");
  /** @type {Record<string, (() => unknown[]) | undefined>} */
  const reasons = {
    signed: () => whySigned(activity, row),
    excused: () => [row.leave?.kind || row.leave?.part ? t("why.leave", { leave }) : t("why.excused"), voided],
    frozen: () => [t("why.frozen")],
    off: () => [t(whyOff(activity, subject.member, row.day)), voided],
    absent: () => [t(whyNotMissed(subject, row) ? "why.beforeStart" : "why.absent"), half, voided],
    pending: () => [t("why.pending"), half, voided],
  };
  return reasons[row.status]?.().filter(Boolean).join(" ") ?? "";
}
