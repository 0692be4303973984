// Trends: active users, retention and frequency, all over the same range of whole periods and the same users.

import { get } from "../../api.js";
import { addDays, daysBetween, isDay } from "../../days.js";
import { useLoad } from "../../hooks.js";
import { date, number, t } from "../../language.js";
import { choose } from "../../route.js";
import { Card, Figure, Heading, Loaded, Notice } from "../../ui/cards.js";
import { DayPicker, GroupPicker, Tabs } from "../../ui/controls.js";
import { Check } from "../../ui/forms.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Frequency, Lifecycle, Rolling, sum } from "./charts.js";
import { wholePeriods } from "./periods.js";
import { Retention } from "./retention.js";
import { Segments } from "./segments.js";

const PERIODS = /** @type {const} */ (["day", "week", "month"]);
/** The length of each ready-made range, and the period that suits it. @type {Record<string, Period>} */
const RANGES = { 7: "day", 30: "day", 90: "week", 365: "month" };

/** What the URL asks for. `days` is empty unless the range is a ready-made one. @param {Session} session */
function choices({ query, today, activity, service }) {
  const [givenFrom, givenTo, givenDays] = ["from", "to", "days"].map((name) => query.get(name));
  const days = Object.keys(RANGES).find((length) => length === givenDays) ?? "90";
  const to = isDay(givenTo) ? givenTo : today;
  const from = isDay(givenFrom) ? givenFrom : addDays(to, 1 - Number(days));
  const period = PERIODS.find((name) => name === query.get("period")) ?? RANGES[days];
  /** @type {TrendScope} */
  const scope = {
    ...wholePeriods({ from, to: [to, today].sort()[0] }, period, activity.week_starts),
    segment: query.get("segment") ?? "",
    group: service.restrictions.group ?? query.get("group") ?? "",
    made_up: query.get("made_up") === "exclude" ? "exclude" : null,
  };
  return { from, to, period, scope, days: givenFrom || givenTo ? "" : days };
}

/** @param {Session} session */
export function TrendsView(session) {
  const chosen = choices(session);
  const { from, to, period, scope } = chosen;
  const [edits, setEdits] = useState(0);
  const fault = from > to ? t("trends.wrongOrder") : from > session.today && t("trends.notBegun");
  const about = [
    `${date(scope.from)} – ${date(scope.to)}`,
    (scope.from < from || scope.to > to) && t("trends.widened", { periods: t(`periods.${period}`) }),
    scope.to < to && t("trends.untilNow"),
    session.service.restrictions.group,
  ];
  return html`
    <${Heading} title=${t("view.trends")} text=${!fault && about.filter(Boolean).join(" · ")} />
    <${Filters} session=${session} ...${chosen} onEdited=${() => setEdits(edits + 1)} />
    ${fault ? html`<${Notice} title=${fault} />` : html`<${Reports} key=${edits} ...${{ session, scope, period }} />`}`;
}

/** @param {ReturnType<typeof choices> & { session: Session, onEdited: () => void }} props */
function Filters({ session, from, to, period, scope, days, onEdited }) {
  /** @param {"from" | "to"} end @param {string} value */
  const dayPicker = (end, value) => html`
    <${DayPicker} label=${t(`range.${end}`)} value=${value} onChange=${(/** @type {string} */ day) => choose({ from, to, period, days: null, [end]: day })} />`;
  const madeUp = html`
    <${Check} label=${t("trends.withoutMadeUp")} checked=${scope.made_up !== null}
      onChange=${(/** @type {FieldEvent} */ event) => choose({ made_up: event.currentTarget.checked && "exclude" })} />`;
  return html`
    <div class="row bottom filters">
      <${Tabs} label=${t("range")} value=${days} options=${Object.keys(RANGES).map((n) => [n, t("days", { n: Number(n) })])}
        onChange=${(/** @type {string} */ value) => choose({ days: value, from: null, to: null, period: null })} />
      ${dayPicker("from", from)}${dayPicker("to", to)}
      <${Tabs} label=${t("period")} value=${period} options=${PERIODS.map((name) => [name, t(`period.${name}`)])}
        onChange=${(/** @type {string} */ value) => choose({ period: value })} />
      <${GroupPicker} session=${session} /><${Segments} session=${session} onChanged=${onEdited} />
      ${(session.uses.makeUps || scope.made_up) && madeUp}
    </div>`;
}

/** @param {{ session: Session, scope: TrendScope, period: Period }} props */
function Reports({ session, scope, period }) {
  const { base, today, isDark } = session;
  const load = useLoad(
    async (signal) => {
      /** @type {[Api["Trend"], Api["Frequency"]]} */
      const [{ periods }, { users_by_days: rows }] = await Promise.all([
        get(`${base}/trend`, { ...scope, period }, signal),
        get(`${base}/frequency`, scope, signal),
      ]);
      const users = sum(rows.map((row) => row.users));
      return { periods, period, rows, users, length: daysBetween(scope.from, scope.to) + 1 };
    },
    [scope, period, today],
  );
  /** @param {unknown} Part */
  const loaded = (Part) =>
    html`<${Loaded} load=${load}>${(/** @type {object} */ data) => html`<${Part} ...${data} isDark=${isDark} />`}<//>`;
  return html`
    ${load.data && !load.error && loaded(Totals)}
    <${Card} title=${t("trends.active")} text=${t("trends.activeText")}>${loaded(Lifecycle)}<//>
    <${Rolling} session=${session} scope=${scope} />
    <${Retention} session=${session} scope=${scope} period=${period} />
    <${Card} title=${t("trends.frequency")} text=${t("trends.frequencyText")}>${loaded(Frequency)}<//>`;
}

/** @param {{ rows: UsersByDays[], users: number, periods: TrendRow[], period: Period }} props */
function Totals({ rows, users, periods, period }) {
  const signIns = sum(rows.map((row) => row.users * row.days));
  const finished = periods.filter((row) => row.complete).map((row) => row.active);
  const average = finished.length ? Math.round(sum(finished) / finished.length) : "–";
  return html`
    <div class="figures">
      <${Figure} label=${t("trends.users")} value=${users} />
      <${Figure} label=${t("trends.signIns")} value=${signIns} />
      <${Figure} label=${t(`trends.average.${period}`)} value=${average} note=${finished.length < periods.length && t("trends.finishedOnly")} />
      <${Figure} label=${t("trends.daysEach")} value=${users ? number(signIns / users, { maximumFractionDigits: 1 }) : "–"} />
    </div>`;
}
