// Trends: active users, retention and frequency, over one range and one segment.

import { get } from "../api.js";
import { addDays, daysBetween, isDay } from "../days.js";
import { useLoad } from "../hooks.js";
import { date, number, t } from "../language.js";
import { choose } from "../route.js";
import { Bars } from "../ui/bars.js";
import { Blank, Card, Figure, Heading, Loaded } from "../ui/cards.js";
import { SegmentPicker, Tabs } from "../ui/controls.js";
import { Input } from "../ui/forms.js";
import { html, useEffect } from "../vendor/htm-preact.js";
import { periodName, Retention } from "./retention.js";

const PERIODS = /** @type {const} */ (["day", "week", "month"]);
const KINDS = /** @type {const} */ (["returning", "resurrected", "first_time"]);
/** The length of each ready-made range, and the period that suits it. @type {Record<string, Period>} */
const RANGES = { 7: "day", 30: "day", 90: "week", 365: "month" };
const MOST_BARS = 31;

/** @param {Session} session */
function choices({ query, today }) {
  const [givenFrom, givenTo, givenDays] = ["from", "to", "days"].map((name) => query.get(name));
  const days = Object.keys(RANGES).find((length) => length === givenDays) ?? "90";
  const to = isDay(givenTo) ? givenTo : today;
  const from = isDay(givenFrom) ? givenFrom : addDays(to, 1 - Number(days));
  const period = PERIODS.find((name) => name === query.get("period")) ?? RANGES[days];
  return { from, to, period, segment: query.get("segment") ?? "", days: givenFrom || givenTo ? "" : days };
}

/** @param {Session} session */
export function TrendsView(session) {
  const { base, today, isDark } = session;
  const { from, to, period, segment, days } = choices(session);
  const range = { from, to, segment };
  const trend = useLoad(
    async (signal) => {
      /** @type {{ periods: TrendRow[] }} */
      const { periods } = await get(`${base}/trend`, { ...range, period }, signal);
      return { periods, period };
    },
    [range, period, today],
  );
  const frequency = useLoad(
    async (signal) => {
      /** @type {{ users_by_days: UsersByDays[] }} */
      const { users_by_days } = await get(`${base}/frequency`, range, signal);
      return { rows: users_by_days, length: daysBetween(from, to) + 1 };
    },
    [range, today],
  );

  /** @param {"from" | "to"} end */
  const dayField = (end) => html`
    <${DayField} label=${t(`range.${end}`)} day=${range[end]} onDay=${(/** @type {string} */ day) => choose({ from, to, period, days: null, [end]: day })} />`;
  const periods = html`
    <${Tabs} label=${t("period")} value=${period} options=${PERIODS.map((name) => [name, t(`period.${name}`)])}
      onChange=${(/** @type {string} */ value) => choose({ period: value })} />`;
  return html`
    <${Heading} title=${t("view.trends")} text="${date(from)} – ${date(to)}" />
    <div class="row bottom filters">
      <${Tabs} label=${t("range")} value=${days} options=${Object.keys(RANGES).map((n) => [n, t("days", { n: Number(n) })])}
        onChange=${(/** @type {string} */ value) => choose({ days: value, from: null, to: null, period: null })} />
      ${dayField("from")}${dayField("to")}<${SegmentPicker} segment=${segment} />
    </div>
    ${frequency.data && trend.data && !frequency.error && !trend.error && html`<${Totals} ...${frequency.data} ...${trend.data} />`}
    <${Card} title=${t("trends.active")} text=${t("trends.activeText")} tools=${periods}>
      <${Loaded} load=${trend}>${(/** @type {object} */ data) => html`<${Lifecycle} ...${data} isDark=${isDark} />`}<//>
    <//>
    <${Retention} base=${base} range=${range} period=${period} weekStarts=${session.activity.week_starts} today=${today} cohort=${session.query.get("cohort")} />
    <${Card} title=${t("trends.frequency")} text=${t("trends.frequencyText")}>
      <${Loaded} load=${frequency}>${(/** @type {object} */ data) => html`<${Frequency} ...${data} isDark=${isDark} />`}<//>
    <//>`;
}

/** The field is written to only when the day changes, since a redraw would undo a date that is half typed.
 * @param {{ label: string, day: string, onDay: (day: string) => void }} props */
function DayField({ label, day, onDay }) {
  const id = `day-${label}`;
  useEffect(() => {
    const input = document.getElementById(id);
    if (input instanceof HTMLInputElement && input.value !== day) input.value = day;
  }, [id, day]);
  const onChange = (/** @type {FieldEvent} */ { currentTarget: { value } }) => isDay(value) && onDay(value);
  return html`<${Input} label=${label} id=${id} type="date" min="1970-01-01" max="2199-12-31" initial=${day} onChange=${onChange} />`;
}

/** @param {{ rows: UsersByDays[], periods: TrendRow[], period: Period }} props */
function Totals({ rows, periods, period }) {
  const users = rows.reduce((sum, row) => sum + row.users, 0);
  const signIns = rows.reduce((sum, row) => sum + row.users * row.days, 0);
  const whole = periods.filter((row) => row.complete);
  const average = whole.reduce((sum, row) => sum + row.active, 0) / whole.length;
  return html`
    <div class="figures">
      <${Figure} label=${t("trends.users")} value=${users} />
      <${Figure} label=${t("trends.signIns")} value=${signIns} />
      <${Figure} label=${t(`trends.average.${period}`)} value=${whole.length ? Math.round(average) : "–"} />
      <${Figure} label=${t("trends.daysEach")} value=${users ? number(signIns / users, { maximumFractionDigits: 1 }) : "–"} />
    </div>`;
}

const Nothing = () => html`<${Blank} icon="trends" title=${t("trends.none")} />`;

/** @param {{ periods: TrendRow[], period: Period, isDark: boolean }} props */
function Lifecycle({ periods, period, isDark }) {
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
  const ticks = periods.map(({ start }) => date(start, period === "month" ? "shortMonth" : "short"));
  return html`
    <ul class="legend">
      ${KINDS.map((kind) => html`<li title=${t(`kind.${kind}.text`)}><i style=${{ background: `var(--${kind})` }} />${t(`kind.${kind}`)}</li>`)}
      ${faint.includes(true) && html`<li><i class="faint" />${t("unfinished")}</li>`}
    </ul>
    <${Bars} label=${t("trends.active")} axis=${t(`period.${period}`)} ...${{ ticks, titles, series, faint, isDark }} />`;
}

/** @param {{ rows: UsersByDays[], length: number, isDark: boolean }} props `length` is the range's, in days. */
function Frequency({ rows, length, isDark }) {
  if (rows.length === 0) return Nothing();
  const width = Math.ceil(length / MOST_BARS);
  const values = Array.from({ length: Math.ceil(length / width) }, () => 0);
  for (const { days, users } of rows) values[Math.floor((days - 1) / width)] += users;
  const ticks = values.map((_, bar) => [...new Set([bar * width + 1, Math.min((bar + 1) * width, length)])].join("–"));
  const titles = ticks.map((n) => t("days", { n: n === "1" ? 1 : n }));
  const series = [{ label: t("trends.users"), colour: "returning", values }];
  return html`<${Bars} label=${t("trends.frequency")} axis=${t("trends.daysSigned")} ...${{ ticks, titles, series, isDark }} />`;
}
