// The retention triangle of the Trends view, with the average of its cohorts.

import { get } from "../../api.js";
import { addDays } from "../../days.js";
import { useLoad } from "../../hooks.js";
import { date, number, percent, t } from "../../language.js";
import { choose } from "../../route.js";
import { Blank, Card, Loaded } from "../../ui/cards.js";
import { Tabs } from "../../ui/controls.js";
import { Check, Select } from "../../ui/forms.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { periodStart, periodTick } from "./periods.js";

/** The table grows with the square of this, and so does the service's work. */
const MOST_COHORTS = 54;

/** @param {{ session: Session, scope: TrendScope, period: Period }} props */
export function Retention({ session: { activity, activities, base, query, today }, scope, period }) {
  const cohort = query.get("cohort") === "active" ? "active" : "first";
  const others = activities.map(({ name }) => name).filter((name) => name !== activity.name);
  const returnTo = others.find((name) => name === query.get("return_to")) ?? "";
  const earliest = periodStart(scope.to, period, 1 - MOST_COHORTS, activity.week_starts);
  const isCut = scope.from < earliest;
  // Cohorts are followed past the range, for as many periods again.
  const horizon = addDays(periodStart(scope.to, period, MOST_COHORTS + 1, activity.week_starts), -1);
  const until = [scope.to, today, horizon].sort()[1];
  const [showsCounts, setShowsCounts] = useState(false);
  const params = { ...scope, from: isCut ? earliest : scope.from, until, period, cohort, return_to: returnTo };
  const load = useLoad(
    async (signal) => {
      /** @type {Retention} */
      const table = await get(`${base}/retention`, params, signal);
      const openFrom = periodStart(today, period, 0, activity.week_starts);
      /** @param {string} start @param {number} later */
      const isOpen = (start, later) => periodStart(start, period, later, activity.week_starts) >= openFrom;
      return { ...table, period, isOpen };
    },
    [params, today],
  );

  const targets = [["", t("retention.same")], ...others.map((name) => [name, name])];
  const tools = html`
    <div class="row bottom">
      ${others.length > 0 && html`<${Select} label=${t("retention.returnTo")} value=${returnTo} options=${targets} onChange=${(/** @type {string} */ value) => choose({ return_to: value })} />`}
      <${Tabs} label=${t("cohort")} value=${cohort} options=${[["first", t("kind.first_time")], ["active", t("cohort.active")]]}
        onChange=${(/** @type {string} */ value) => choose({ cohort: value })} />
    </div>`;
  const text = t(returnTo ? "retention.otherText" : "retention.text", {
    name: returnTo,
    periods: t(`periods.${period}`),
  });
  return html`
    <${Card} title=${t("retention")} text=${text} tools=${tools}>
      <${Loaded} load=${load}>${(/** @type {object} */ data) => html`<${Triangle} ...${data} showsCounts=${showsCounts} />`}<//>
      <div class="row between">
        <p class="caption">${t(`cohort.${cohort}.text`)} ${until < today && t("retention.followed", { day: date(until) })}</p>
        <${Check} label=${t("retention.counts")} checked=${showsCounts} onChange=${() => setShowsCounts(!showsCounts)} />
      </div>
      ${isCut && html`<p class="caption">${t("retention.cut", { n: MOST_COHORTS })}</p>`}
    <//>`;
}

/** @param {{ count: number, size: number, isOpen?: boolean, showsCounts: boolean }} props An open cell's period is unfinished. */
function Share({ count, size, isOpen, showsCounts }) {
  if (size === 0) return html`<td class="muted">–</td>`;
  const title = t("retention.cell", { count, size }) + (isOpen ? ` · ${t("unfinished")}` : "");
  return html`
    <td class=${isOpen ? "share open" : "share"} title=${title} style=${{ "--share": String(count / size) }}>${showsCounts ? number(count) : percent(count / size)}${isOpen && "*"}</td>`;
}

/** @param {Retention & { period: Period, showsCounts: boolean, isOpen: (start: string, later: number) => boolean }} props
 *   `isOpen` tells whether a cell's period is unfinished. */
function Triangle({ cohorts, average, period, showsCounts, isOpen }) {
  if (cohorts.every(({ size }) => size === 0)) return html`<${Blank} icon="sheet" title=${t("retention.none")} />`;
  const hasOpen = isOpen(cohorts[0].start, cohorts[0].retained.length - 1);
  return html`
    <div class="scroll" tabindex="0" role="group" aria-label=${t("retention.table")}>
      <table class="triangle">
        <thead>
          <tr>
            <th scope="col">${t("cohort")}</th><th scope="col">${t("trends.users")}</th>
            ${average.map((_, later) => html`<th scope="col">${t(`retention.after.${period}`, { n: later })}</th>`)}
          </tr>
        </thead>
        <tbody>
          <tr class="average">
            <th scope="row">${t("retention.average")}</th><td />
            ${average.map(({ users, retained }) => html`<${Share} count=${retained} size=${users} showsCounts=${false} />`)}
          </tr>
          ${cohorts.map(
            ({ start, size, retained }) => html`
            <tr>
              <th scope="row">${periodTick(start, period)}</th><td>${number(size)}</td>
              ${retained.map((count, later) => html`<${Share} count=${count} size=${size} isOpen=${isOpen(start, later)} showsCounts=${showsCounts} />`)}
            </tr>`,
          )}
        </tbody>
      </table>
    </div>
    <p class="caption">${hasOpen && `* ${t("unfinished")} · `}${t("retention.averageText")}</p>`;
}
