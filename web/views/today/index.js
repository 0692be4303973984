// Today: the live count, the year, and those lists of people that the activity has a use for.

import { get } from "../../api.js";
import { useLoad } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Card, Figure, Heading, Loaded } from "../../ui/cards.js";
import { GroupPicker } from "../../ui/controls.js";
import { Heatmap } from "../../ui/heatmap.js";
import { html } from "../../vendor/htm-preact.js";
import { EmptyView } from "../empty.js";
import { LIVE_LIMIT_MS, useFollowing, usePastDays } from "./counts.js";
import { Late, OnLeave, YetToCome } from "./roll-call.js";
import { LongestStreaks, StreaksAtRisk } from "./streaks.js";

/** @param {DayCount[]} days */
const signIns = (days) => days.reduce((sum, { count }) => sum + count, 0);

/** @param {Session} session */
export function TodayView(session) {
  const { today, stats, activity, uses, query, service } = session;
  const ownGroup = service.restrictions.group;
  // The service narrows every request of a key that has a group.
  const group = ownGroup === null ? (query.get("group") ?? "") : "";
  const year = usePastDays(session, group);
  if (!year.data && !uses.roster) return html`<${Loaded} load=${year} />`;
  const isUnused = !uses.roster && !group && ownGroup === null && stats.today + signIns(year.data?.past ?? []) === 0;
  if (isUnused) return html`<${EmptyView} ...${session} />`;

  /** @param {NonNullable<typeof year.data>} data */
  const content = (data) =>
    html`<${data.group ? GroupReport : Report} key=${data.group} ...${session} ...${data} isLive=${session.isLive && year.isLive} />`;
  return html`
    <${Heading} title=${t("view.today")} text=${[date(today, "full"), activity.time_zone, ownGroup].filter(Boolean).join(" · ")}>
      <${GroupPicker} session=${session} />
    <//>
    <${Loaded} load=${year}>${content}<//>`;
}

/** The session's stats are everybody's, so the group's are read each time that those arrive.
 * @param {GroupSession & { past: DayCount[] }} props */
function GroupReport(props) {
  const { base, group } = props;
  /** @type {import("../../hooks.js").Load<Stats>} */
  const load = useLoad((signal) => get(`${base}/stats`, { group }, signal, load.data && LIVE_LIMIT_MS), []);
  useFollowing(load, props.stats);
  return html`
    <${Loaded} load=${{ ...load, isLoading: load.isLoading && !load.data }}>
      ${(/** @type {Stats} */ stats) => html`<${Report} ...${props} stats=${stats} isLive=${props.isLive && !load.error} />`}
    <//>`;
}

/** @param {GroupSession & { past: DayCount[] }} props */
function Report({ past, ...session }) {
  const { today, stats, uses, isLive } = session;
  const days = [...past, { day: today, count: stats.today, rolling: null }];
  // In a workplace a streak only says who has not been ill, unless something is earned by it.
  const showsStreaks = uses.checkIn || !uses.attendance;
  const lists = [
    uses.checkIn && StreaksAtRisk,
    showsStreaks && LongestStreaks,
    uses.roster && YetToCome,
    uses.attendance && Late,
    uses.leave && OnLeave,
  ];
  return html`
    <div class="overview">
      <${LiveCount} days=${days.slice(-14)} isLive=${isLive} />
      <div class="figures">
        <${Figure} label=${t("today.any7")} value=${stats.any_7_days} note=${t("today.everyDay", { n: stats.all_7_days })} />
        <${Figure} label=${t("today.anyMonth")} value=${stats.any_month} note=${t("today.everyDay", { n: stats.all_month })} />
        <${Figure} label=${t("today.any30")} value=${stats.any_30_days}
          note=${t("today.average", { n: Math.round(signIns(days.slice(-30)) / 30) })} />
      </div>
    </div>
    <${Card} title=${t("today.year")} text=${t("signIns", { n: signIns(days) })}><${Heatmap} days=${days} /><//>
    <div class="columns lists">${lists.map((List) => List && html`<${List} ...${session} />`)}</div>`;
}

/** @param {{ days: DayCount[], isLive: boolean }} props The last day is today. */
function LiveCount({ days, isLive }) {
  const [yesterday, today] = days.slice(-2);
  const most = Math.max(1, ...days.map(({ count }) => count));
  return html`
    <div class="hero">
      <${Figure} label=${t("today.count")} value=${today.count} note=${t("today.yesterday", { n: yesterday.count })} />
      ${isLive && html`<span class="live">${t("today.live")}</span>`}
      <div class="spark" aria-hidden="true">${days.map(({ count }) => html`<i style=${{ height: `${(count / most) * 100}%` }} />`)}</div>
    </div>`;
}
