// The month's punch times, minutes late and leave, as a table.

import { date, t } from "../../language.js";
import { Card } from "../../ui/cards.js";
import { html } from "../../vendor/htm-preact.js";
import { punchesText, remarksOf } from "./day-facts.js";

/** It is not shown unless a day has some. @param {{ days: DayRow[], zoneOn: Subject["zoneOn"] }} props */
export function PunchTable({ days, zoneOn }) {
  const rows = days.filter((row) => row.first_at || remarksOf(row).length > 0);
  if (rows.length === 0) return null;
  const hasTimes = rows.some((row) => row.first_at);
  const zone = [...new Set(rows.map(({ day }) => zoneOn(day)))].join(" → ");
  /** @param {DayRow} row */
  const line = (row) => html`
    <tr key=${row.day}>
      <th scope="row">${date(row.day, "short")} <small>${date(row.day, "weekday")}</small></th>
      ${hasTimes && html`<td><span class="times">${punchesText(row, zoneOn(row.day))}</span> <small>${row.shift}</small></td>`}
      <td>${remarksOf(row).join(" · ")}</td>
    </tr>`;
  return html`
    <${Card} title=${t("user.details")} text=${hasTimes && t("audit.zone", { zone })}>
      <table class="user-table">
        <thead>
          <tr><th>${t("user.day")}</th>${hasTimes && html`<th>${t("user.punches")}</th>`}<th>${t("user.remarks")}</th></tr>
        </thead>
        <tbody>${rows.map(line)}</tbody>
      </table>
    <//>`;
}
