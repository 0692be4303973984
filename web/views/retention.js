// The retention triangle of the Trends view.

import { get } from "../api.js";
import { addDays, addMonths, WEEKDAYS, weekday } from "../days.js";
import { useLoad } from "../hooks.js";
import { date, number, percent, t } from "../language.js";
import { choose } from "../route.js";
import { Blank, Card, Loaded } from "../ui/cards.js";
import { Tabs } from "../ui/controls.js";
import { html } from "../vendor/htm-preact.js";

/** The table grows with the square of this, and so does the service's work. */
const MOST_COHORTS = 54;

/** @param {string} start @param {Period} period */
export function periodName(start, period) {
  if (period === "week") return t("weekOf", { day: date(start) });
  return date(start, period);
}

/** The first day of the period that is `count` after the one that holds `day`.
 * @param {string} day @param {Period} period @param {number} count @param {string} weekStarts */
function periodStart(day, period, count, weekStarts) {
  if (period === "month") return `${addMonths(day.slice(0, 7), count)}-01`;
  const intoWeek = (weekday(day) - WEEKDAYS.indexOf(weekStarts) + 7) % 7;
  return addDays(day, period === "week" ? count * 7 - intoWeek : count);
}

/** @param {{ base: string, range: { from: string, to: string }, period: Period, weekStarts: string, today: string, cohort: string | null }} props */
export function Retention({ base, range, period, weekStarts, today, cohort: given }) {
  const cohort = given === "active" ? "active" : "first";
  const earliest = periodStart(range.to, period, 1 - MOST_COHORTS, weekStarts);
  const isCut = range.from < earliest;
  const load = useLoad(
    async (signal) => {
      /** @type {{ cohorts: Cohort[] }} */
      const { cohorts } = await get(
        `${base}/retention`,
        { ...range, from: isCut ? earliest : range.from, period, cohort },
        signal,
      );
      return { cohorts, period };
    },
    [range, period, cohort, today],
  );
  const tools = html`
    <${Tabs} label=${t("cohort")} value=${cohort} options=${[["first", t("kind.first_time")], ["active", t("cohort.active")]]}
      onChange=${(/** @type {string} */ value) => choose({ cohort: value })} />`;
  return html`
    <${Card} title=${t("retention")} text=${t(`retention.${period}`)} tools=${tools}>
      <${Loaded} load=${load}>${(/** @type {object} */ data) => html`<${Triangle} ...${data} weekStarts=${weekStarts} today=${today} />`}<//>
      ${isCut && html`<p class="caption">${t("retention.cut", { n: MOST_COHORTS })}</p>`}
    <//>`;
}

/** @param {{ cohorts: Cohort[], period: Period, weekStarts: string, today: string }} props */
function Triangle({ cohorts, period, weekStarts, today }) {
  if (cohorts.every(({ size }) => size === 0)) return html`<${Blank} icon="sheet" title=${t("retention.none")} />`;
  // The periods from this one on are unfinished. Row and column add up to a cell's period.
  const firstOpen = cohorts.filter(({ start }) => start < periodStart(today, period, 0, weekStarts)).length;
  /** @param {Cohort} cohort @param {number} row */
  const cells = ({ size, retained }, row) =>
    retained.map((count, later) => {
      if (size === 0) return html`<td class="muted">–</td>`;
      const isOpen = row + later >= firstOpen;
      const title = t("retention.cell", { count, size }) + (isOpen ? ` · ${t("unfinished")}` : "");
      return html`<td class=${isOpen ? "share open" : "share"} title=${title} style=${{ "--share": String(count / size) }}>${percent(count / size)}${isOpen && "*"}</td>`;
    });
  return html`
    <div class="scroll" tabindex="0">
      <table class="triangle">
        <thead><tr><th>${t("cohort")}</th><th>${t("trends.users")}</th>${cohorts[0].retained.map((_, later) => html`<th>${later}</th>`)}</tr></thead>
        <tbody>
          ${cohorts.map(
            (cohort, row) => html`
            <tr><th scope="row">${date(cohort.start, period === "month" ? "shortMonth" : "short")}</th><td>${number(cohort.size)}</td>${cells(cohort, row)}</tr>`,
          )}
        </tbody>
      </table>
    </div>
    ${firstOpen < cohorts.length && html`<p class="caption">* ${t("unfinished")}</p>`}`;
}
