// Today: the live count, the roster's state, the year, and the longest streaks.

import { get, membersAmong } from "../api.js";
import { addDays, isWorkday, weekday } from "../days.js";
import { useLoad, usePages } from "../hooks.js";
import { date, number, t } from "../language.js";
import { Blank, Card, Figure, Heading, Loaded, Person } from "../ui/cards.js";
import { Pager } from "../ui/controls.js";
import { Heatmap } from "../ui/heatmap.js";
import { html } from "../vendor/htm-preact.js";
import { EmptyView } from "./empty.js";

const PAGE = 10;

/** @param {Session} session */
export function TodayView(session) {
  const { base, today, stats, activity } = session;
  const year = useLoad(
    async (signal) => {
      /** @type {[{ days: DayCount[] }, MemberList]} */
      const [{ days }, roster] = await Promise.all([
        get(`${base}/days`, { from: addDays(today, -364 - weekday(today)), to: today }, signal),
        get(`${base}/members`, { limit: 0 }, signal),
      ]);
      return { past: days.slice(0, -1), hasRoster: roster.count > 0 };
    },
    [today],
  );

  /** @param {{ past: DayCount[], hasRoster: boolean }} data */
  function content({ past, hasRoster }) {
    const days = [...past, { day: today, count: stats.today }];
    const total = days.reduce((sum, { count }) => sum + count, 0);
    if (total === 0 && !hasRoster) return html`<${EmptyView} ...${session} />`;
    return html`
      <${Heading} title=${t("view.today")} text="${date(today, "full")} · ${activity.time_zone}" />
      <div class="overview">
        <${LiveCount} days=${days.slice(-14)} />
        <div class="figures">
          <${Figure} label=${t("today.any7")} value=${stats.any_7_days} note=${t("today.everyDay", { n: stats.all_7_days })} />
          <${Figure} label=${t("today.anyMonth")} value=${stats.any_month} note=${t("today.everyDay", { n: stats.all_month })} />
          <${Figure} label=${t("today.any30")} value=${stats.any_30_days}
            note=${t("today.average", { n: Math.round(days.slice(-30).reduce((sum, { count }) => sum + count, 0) / 30) })} />
        </div>
      </div>
      <${Card} title=${t("today.year")} text=${t("signIns", { n: total })}><${Heatmap} days=${days} /><//>
      <div class="columns">${hasRoster && html`<${RollCall} ...${session} />`}<${Streaks} ...${session} /></div>`;
  }
  return html`<${Loaded} load=${year}>${content}<//>`;
}

/** @param {{ days: DayCount[] }} props The last is today. */
function LiveCount({ days }) {
  const [yesterday, today] = days.slice(-2);
  const most = Math.max(1, ...days.map(({ count }) => count));
  return html`
    <div class="hero">
      <${Figure} label=${t("today.count")} value=${today.count} note=${t("today.yesterday", { n: yesterday.count })} />
      <span class="live">${t("today.live")}</span>
      <div class="spark" aria-hidden="true">${days.map(({ count }) => html`<i style=${{ height: `${(count / most) * 100}%` }} />`)}</div>
    </div>`;
}

/** Who has yet to come, and who was late. @param {Session} session */
function RollCall({ base, today, stats, activity }) {
  const pages = { pending: usePages(), late: usePages() };
  const load = useLoad(
    async (signal) => {
      /** @param {"pending" | "late"} mark @returns {Promise<UserList>} */
      const list = (mark) =>
        get(`${base}/users`, { from: today, to: today, mark, limit: PAGE, after: pages[mark].after }, signal);
      const [pending, late] = await Promise.all([list("pending"), list("late")]);
      return { pending, late, members: await membersAmong(base, [...pending.users, ...late.users], signal) };
    },
    [today, stats.today, pages.pending.after, pages.late.after],
  );
  const nobody = {
    pending: t(isWorkday(activity, today) ? "today.allIn" : "today.dayOff"),
    late: t(activity.late_after ? "today.noneLate" : "today.noLateRule"),
  };
  const notes = {
    pending: t("today.pendingText"),
    late: activity.late_after && t("today.lateText", { time: activity.late_after }),
  };

  return /** @type {const} */ (["pending", "late"]).map((mark) => {
    const count = load.data && html`<span class="badge ${mark}">${number(load.data[mark].count)}</span>`;
    /** @param {NonNullable<typeof load.data>} data */
    const content = ({ [mark]: list, members }) => html`
      ${list.count === 0 && html`<${Blank} icon="check" title=${nobody[mark]} />`}
      <ul class="people">${list.users.map((user) => html`<li key=${user}><${Person} user=${user} name=${members.get(user)?.name} /></li>`)}</ul>
      <${Pager} pages=${pages[mark]} size=${PAGE} count=${list.count} next=${list.next} />`;
    return html`<${Card} title=${t(`today.${mark}`)} text=${notes[mark]} tools=${count}><${Loaded} load=${load}>${content}<//><//>`;
  });
}

/** @param {Session} session */
function Streaks({ base, today, stats }) {
  // Ranking everyone is the dearest read here, so it follows the live count only while that is small.
  const load = useLoad(
    async (signal) => {
      /** @type {{ leaders: Leader[] }} */
      const { leaders } = await get(`${base}/leaderboard`, { limit: PAGE }, signal);
      return {
        leaders,
        members: await membersAmong(
          base,
          leaders.map(({ user }) => user),
          signal,
        ),
      };
    },
    [today, Math.min(stats.today, 1_000)],
  );

  /** @param {NonNullable<typeof load.data>} data */
  const content = ({ leaders, members }) => html`
    ${leaders.length === 0 && html`<${Blank} icon="star" title=${t("today.noStreaks")} />`}
    <ol class="people ranked">
      ${leaders.map(
        ({ user, value }) => html`
        <li key=${user}>
          <${Person} user=${user} name=${members.get(user)?.name} />
          <span class="meter"><i style=${{ width: `${(value / leaders[0].value) * 100}%` }} /></span><b>${t("days", { n: value })}</b>
        </li>`,
      )}
    </ol>`;
  return html`<${Card} title=${t("today.streaks")} text=${t("today.streaksText")}><${Loaded} load=${load}>${content}<//><//>`;
}
