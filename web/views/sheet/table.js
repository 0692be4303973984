// The sheet's table: a mark for each day, the totals, and on request one person's times and leave.

import { get, userPath } from "../../api.js";
import { rulesOn } from "../../days.js";
import { useLoad } from "../../hooks.js";
import { date, number, t } from "../../language.js";
import { Failure, GLYPHS, Person } from "../../ui/cards.js";
import { IconButton } from "../../ui/controls.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { leavesOf } from "../user/day-facts.js";
import { clockOf } from "../user/wall-clock.js";
import { allTotals, mainTotals, sumOf } from "./totals.js";

/** @typedef {{ session: Session, period: SheetPeriod, days: string[], totals: SheetTotal[] }} Layout */

/** @param {number | null} value @param {SheetTotal} total */
const totalCell = (value, { show = number }) =>
  html`<td class=${value ? "total" : "total muted"}>${value === null ? "–" : show(value)}</td>`;

/** `summed` are the rows that the last row adds up: all of the sheet's, or else this page's.
 * @param {{ session: Session, period: SheetPeriod, days: string[], rows: SheetRow[], summed: SheetRow[], count: number,
 *   hasLateness: boolean }} props With no `days`, it shows every total. */
export function SheetTable({ session, period, days, rows, summed, count, hasLateness }) {
  const totals = days.length > 0 ? mainTotals(hasLateness) : allTotals(session, summed, hasLateness);
  /** @param {string} day @param {number} index */
  function dayTotal(day, index) {
    const n = summed.filter((row) => row.statuses[index] === "signed").length;
    return html`<td aria-label=${t("sheet.signedOn", { day: date(day, "short"), n })}>${n || ""}</td>`;
  }
  /** @param {string} day @param {number} index */
  function dayHeader(day, index) {
    const startsMonth = !period.month && (index === 0 || day.endsWith("-01"));
    return html`
      <th scope="col" aria-label=${date(day)} aria-current=${day === session.today ? "date" : undefined}>
        ${startsMonth && html`<small><b>${date(day, "monthName")}</b></small>`}<small>${date(day, "initial")}</small>${Number(day.slice(8))}
      </th>`;
  }
  return html`
    <div class="scroll tall" tabindex="0" role="region" aria-label=${t("sheet.table", { from: date(period.from), to: date(period.to) })}>
      <table class=${days.length > 0 ? "sheet by-day" : "sheet"}>
        <thead>
          <tr>
            <th scope="col">${t("users", { n: count })}</th>
            ${days.map(dayHeader)}
            ${totals.map(({ label }) => html`<th scope="col" class="total">${label}</th>`)}
          </tr>
        </thead>
        <tbody>${rows.map((row) => html`<${Row} key=${row.user} ...${{ row, session, period, days, totals }} />`)}</tbody>
        <tfoot>
          <tr>
            <th scope="row">${t(summed.length < count ? "sheet.pageTotal" : "sheet.total")}</th>
            ${days.map(dayTotal)}
            ${totals.map((total) => totalCell(total.ofAll ? total.ofAll(summed) : sumOf(summed, total.of), total))}
          </tr>
        </tfoot>
      </table>
    </div>`;
}

/** @param {Layout & { row: SheetRow }} props */
function Row(props) {
  const { row, session, period, days, totals } = props;
  const [isOpen, setOpen] = useState(false);
  const hasDetails = days.length > 0 && (session.uses.times || session.uses.leave || session.uses.shifts);
  /** @param {string} day @param {number} index */
  function cell(day, index) {
    const mark = /** @type {Mark} */ (row.late_days.includes(day) ? "late" : row.statuses[index]);
    const isHalf = row.half_days.includes(day);
    const label = [date(day, "short"), t(`mark.${mark}`), isHalf && t("sheet.halfDay")].filter(Boolean).join(" · ");
    return html`<td><i class="mark ${mark} ${isHalf ? "half" : ""}" role="img" aria-label=${label} title=${label}>${isHalf ? "½" : GLYPHS[mark]}</i></td>`;
  }
  return html`
    <tr class=${hasDetails && isOpen ? "is-open" : ""}>
      <th scope="row">
        <div class="who">
          ${hasDetails && html`<${IconButton} icon="forward" label=${t("sheet.details", { name: row.name || row.user })} aria-expanded=${String(isOpen)} onClick=${() => setOpen(!isOpen)} />`}
          <${Person} user=${row.user} name=${row.name} month=${period.to.slice(0, 7)} />
        </div>
      </th>
      ${days.map(cell)}
      ${totals.map((total) => totalCell(total.of(row), total))}
    </tr>
    ${hasDetails && isOpen && html`<${Details} ...${props} />`}`;
}

/** A sheet has only each day's status, so the rest takes a request for this person. @param {Layout & { row: SheetRow }} props */
function Details({ row, session: { base, activity }, period: { from, to }, days, totals }) {
  /** @type {import("../../hooks.js").Load<Api["Calendar"]>} */
  const load = useLoad((signal) => get(`${userPath(base, row.user)}/days`, { from, to }, signal), [row]);
  /** @param {string} at @param {string} day */
  const clock = (at, day) => clockOf(at, rulesOn(activity, day).time_zone);
  /** @param {Leave} leave */
  const leaveNote = ({ kind, part }) =>
    html`<span class="excused"><bdi>${kind ?? t("mark.excused")}</bdi>${part && html`<br />${t(/** @type {TextKey} */ (`sheet.half.${part}`))}`}</span>`;
  /** @param {DayRow} day */
  const cell = (day) => html`
    <td>
      ${day.shift && html`<bdi class="muted">${day.shift}</bdi>`}
      ${[day.first_at, day.last_at].map((at) => at && html`<time>${clock(at, day.day)}</time>`)}
      ${day.late_minutes > 0 && html`<span class="late">${t("sheet.minutesLate", { n: day.late_minutes })}</span>`}
      ${day.left_early && html`<span class="late">${t("sheet.leftEarly")}</span>`}
      ${leavesOf(day).map(leaveNote)}
    </td>`;
  const waiting =
    load.error && !load.isLoading ? html`<${Failure} error=${load.error} retry=${load.reload} />` : t("loading");
  return html`
    <tr class="details" aria-busy=${String(load.isLoading)}>
      <th scope="row"><bdi class="muted">${row.group}</bdi></th>
      ${load.data ? load.data.days.map(cell) : html`<td class="waiting" colspan=${days.length}>${waiting}</td>`}
      <td colspan=${totals.length} />
    </tr>`;
}
