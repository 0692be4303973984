// The sheet's columns of totals.

import { number, percent, t } from "../../language.js";

/** @param {SheetRow[]} rows @param {SheetTotal["of"]} of */
export const sumOf = (rows, of) => rows.reduce((sum, row) => sum + (of(row) ?? 0), 0);

/** The rate of all their days together, which the mean of their rates is not. @param {SheetRow[]} rows */
function rateOf(rows) {
  const attended = sumOf(rows, (row) => row.signed - row.signed_off_days);
  const due = attended + sumOf(rows, (row) => row.absent);
  return due > 0 ? attended / due : null;
}

/** The three that fit beside a month's days. @param {boolean} hasLateness @returns {SheetTotal[]} */
export const mainTotals = (hasLateness) =>
  /** @type {const} */ (["signed", hasLateness ? "late" : "excused", "absent"]).map((mark) => ({
    label: t(`mark.${mark}`),
    of: (row) => row[mark],
  }));

/** @param {number} minutes */
const hoursAndMinutes = (minutes) => `${number(Math.floor(minutes / 60))}:${String(minutes % 60).padStart(2, "0")}`;

/** Those that the activity uses, or that a row has from the time when it did.
 * @param {Session} session @param {SheetRow[]} rows @param {boolean} hasLateness @returns {SheetTotal[]} */
export function allTotals({ activity, uses }, rows, hasLateness) {
  /** @type {[SheetTotal, boolean][]} */
  const counts = [
    [{ label: t("mark.required"), of: (row) => row.required }, true],
    [{ label: t("mark.signed"), of: (row) => row.signed }, true],
    [{ label: t("sheet.onDaysOff"), of: (row) => row.signed_off_days }, false],
    [{ label: t("mark.late"), of: (row) => row.late }, hasLateness],
    [{ label: t("mark.excused"), of: (row) => row.excused }, true],
    [{ label: t("mark.absent"), of: (row) => row.absent }, true],
    [{ label: t("sheet.rate"), of: (row) => row.rate, ofAll: rateOf, show: percent }, true],
    [{ label: t("sheet.lateMinutes"), of: (row) => row.late_minutes }, uses.times && uses.lateness],
    [
      { label: t("sheet.leftEarly"), of: (row) => row.left_early },
      uses.times && (uses.shifts || !!activity.early_before),
    ],
    [{ label: t("sheet.singlePunch"), of: (row) => row.single_punch }, false],
    [{ label: t("sheet.present"), of: (row) => row.minutes_present, show: hoursAndMinutes }, uses.times],
  ];
  // The two differ only where somebody punches out for a break.
  if (rows.some((row) => row.minutes_paired !== null && row.minutes_paired !== row.minutes_present))
    counts.push([{ label: t("sheet.paired"), of: (row) => row.minutes_paired, show: hoursAndMinutes }, true]);
  const taken = rows.flatMap((row) => row.leave.map(({ kind }) => kind));
  const kinds = new Set([...activity.leave_kinds, ...taken.filter((kind) => kind !== null || uses.leave)]);
  return [
    ...counts.filter(([total, isUsed]) => isUsed || rows.some(total.of)).map(([total]) => total),
    ...[...kinds].map((kind) => ({
      label: kind === null ? t("sheet.otherLeave") : t("sheet.leaveOf", { kind }),
      of: (/** @type {SheetRow} */ row) => row.leave.find((leave) => leave.kind === kind)?.days ?? 0,
    })),
  ];
}
