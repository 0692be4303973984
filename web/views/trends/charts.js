// The charts of the Trends view: who is new and who stayed, rolling counts, and how often users come.

import { get } from "../../api.js";
import { daysBetween } from "../../days.js";
import { useLoad } from "../../hooks.js";
import { date, number, t } from "../../language.js";
import { Blank, Card, Loaded } from "../../ui/cards.js";
import { Plot } from "../../ui/plot.js";
import { html } from "../../vendor/htm-preact.js";
import { periodName, periodTick } from "./periods.js";

const KINDS = /** @type {const} */ (["returning", "resurrected", "first_time"]);
const MOST_BARS = 31;
const WINDOWS = [7, 30];

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

const Nothing = () => html`<${Blank} icon="trends" title=${t("trends.none")} />`;

/** @param {{ periods: TrendRow[], period: Period, users: number, isDark: boolean }} props `users` are the distinct ones of the whole range. */
export function Lifecycle({ periods, period, users, isDark }) {
  if (periods.every((row) => row.active === 0)) return Nothing();
  const series = KINDS.map((kind) => ({
    label: t(`kind.${kind}`),
    colour: kind,
    values: periods.map((row) => row[kind]),
  }));
  const faint = periods.map((row) => !row.complete);
  const titles = periods.map(
    ({ start, complete }) => periodName(start, period) + (complete ? "" : ` · ${t("unfinished")}`),
  );
  const ticks = periods.map(({ start }) => periodTick(start, period));
  // A user is first-time only once, but can return in many periods.
  const newcomers = sum(periods.map((row) => row.first_time));
  const totals = [...KINDS.map((kind) => (kind === "first_time" ? newcomers : null)), users];
  const footer = { label: t("trends.wholeRange"), values: totals, note: t("trends.countedOnce") };
  return html`
    <ul class="legend">
      ${KINDS.map((kind) => html`<li><i style=${{ background: `var(--${kind})` }} /><span><b>${t(`kind.${kind}`)}</b> ${t(`kind.${kind}.text`)}</span></li>`)}
      ${faint.includes(true) && html`<li><i class="faint" />${t("unfinished")}</li>`}
    </ul>
    <${Plot} type="bar" label=${t("trends.active")} axis=${t(`period.${period}`)} ...${{ ticks, titles, series, faint, footer, isDark }} />`;
}

/** @param {{ rows: UsersByDays[], users: number, length: number, isDark: boolean }} props `length` is the range's, in days. */
export function Frequency({ rows, users, length, isDark }) {
  if (rows.length === 0) return Nothing();
  const width = Math.ceil(length / MOST_BARS);
  const values = Array.from({ length: Math.ceil(length / width) }, () => 0);
  for (const row of rows) values[Math.floor((row.days - 1) / width)] += row.users;
  const ticks = values.map((_, bar) => [...new Set([bar * width + 1, Math.min((bar + 1) * width, length)])].join("–"));
  const titles = ticks.map((n) => t("days", { n: n === "1" ? 1 : n }));
  const series = [{ label: t("trends.users"), colour: "returning", values }];
  const footer = { label: t("chart.total"), values: [users] };
  return html`
    <${Plot} type="bar" label=${t("trends.frequency")} axis=${t("trends.daysSigned")} namesAxis ...${{ ticks, titles, series, footer, isDark }} />`;
}

/** Days that have not come are left out, since their windows would only show users falling away.
 * @param {{ session: Session, scope: TrendScope }} props */
export function Rolling({ session: { base, today, isDark }, scope }) {
  const params = { ...scope, to: daysBetween(scope.to, today) > 0 ? scope.to : today };
  const load = useLoad(
    async (signal) => {
      /** @param {number} window @returns {Promise<Api["DayCounts"]>} */
      const read = (window) => get(`${base}/days`, { ...params, window }, signal);
      return params.from > params.to ? [] : (await Promise.all(WINDOWS.map(read))).map(({ days }) => days);
    },
    [params],
  );

  /** @param {DayCount[][]} windows */
  function content([weekly = [], monthly = []]) {
    if (monthly.every(({ rolling }) => rolling === 0)) return Nothing();
    const series = [
      { label: t("rolling.day"), colour: "resurrected", values: weekly.map(({ count }) => count) },
      { label: t("rolling.week"), colour: "first_time", values: weekly.map(({ rolling }) => rolling ?? 0) },
      { label: t("rolling.month"), colour: "returning", values: monthly.map(({ rolling }) => rolling ?? 0) },
    ];
    const ticks = weekly.map(({ day }) => date(day, "short"));
    const titles = weekly.map(({ day }) => date(day) + (day === today ? ` · ${t("unfinished")}` : ""));
    const footer = { label: t("rolling.highest"), values: series.map(({ values }) => Math.max(...values)) };
    return html`
      <ul class="legend">
        ${series.map(({ label, colour, values }) => html`<li><i style=${{ background: `var(--${colour})` }} />${label} <b>${number(values.at(-1) ?? 0)}</b></li>`)}
        <li>${titles.at(-1)}</li>
      </ul>
      <${Plot} type="line" label=${t("rolling")} axis=${t("period.day")} ...${{ ticks, titles, series, footer, isDark }} />`;
  }
  return html`<${Card} title=${t("rolling")} text=${t("rolling.text")}><${Loaded} load=${load}>${content}<//><//>`;
}
