// A user: the search, their figures and month, and the audit trail of their days.

import { get, membersAmong } from "../api.js";
import { chosenMonth, lastDayOf } from "../days.js";
import { useLoad, usePages } from "../hooks.js";
import { date, instant, t, textIfAny } from "../language.js";
import { go } from "../route.js";
import { Blank, Card, Figure, Heading, Loaded, Person } from "../ui/cards.js";
import { MonthPicker, Pager } from "../ui/controls.js";
import { Icon } from "../ui/icon.js";
import { html, useEffect, useState } from "../vendor/htm-preact.js";
import { Calendar, Correction } from "./calendar.js";

const AUDIT_PAGE = 8;
const DIRECTORY_PAGE = 60;

/** @param {Session} session */
export function UserView(session) {
  const user = session.query.get("id");
  return user ? html`<${Profile} key=${user} ...${session} user=${user} />` : html`<${Directory} ...${session} />`;
}

function Search() {
  /** @param {SubmitEvent} event */
  function onSubmit(event) {
    event.preventDefault();
    go("user", { id: String(new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)).get("id")).trim() });
  }
  return html`
    <form class="search" role="search" onSubmit=${onSubmit}>
      <${Icon} name="search" />
      <input id="search" name="id" type="search" required autocomplete="off" autocapitalize="off" aria-label=${t("userId")} placeholder=${t("user.search")} />
      <button>${t("user.find")}</button>
    </form>`;
}

/** The roster, or else whoever was active lately, to pick from. @param {Session} session */
function Directory({ base }) {
  const pages = usePages();
  // On a phone, the keyboard would cover the list.
  useEffect(() => void (matchMedia("(hover: hover)").matches && document.getElementById("search")?.focus()), []);
  const load = useLoad(
    async (signal) => {
      const page = { limit: DIRECTORY_PAGE, after: pages.after };
      /** @type {MemberList} */
      const roster = await get(`${base}/members`, page, signal);
      if (roster.count > 0) return { ...roster, isRoster: true };
      /** @type {UserList} */
      const { users, count, next } = await get(`${base}/users`, page, signal);
      return { members: users.map((user) => ({ user, name: null })), count, next, isRoster: false };
    },
    [pages.after],
  );
  /** @param {NonNullable<typeof load.data>} data */
  const content = ({ members, count, next, isRoster }) => html`
    <${Card} title=${t(isRoster ? "roster" : "today.any30")} text=${t("users", { n: count })}>
      ${count === 0 && html`<${Blank} icon="user" title=${t("user.nobody")} />`}
      <ul class="people directory">${members.map(({ user, name }) => html`<li key=${user}><${Person} user=${user} name=${name} /></li>`)}</ul>
      <${Pager} pages=${pages} size=${DIRECTORY_PAGE} count=${count} next=${next} />
    <//>`;
  return html`<${Heading} title=${t("view.user")} text=${t("user.text")}><${Search} /><//><${Loaded} load=${load}>${content}<//>`;
}

/** @param {Session & { user: string }} props */
function Profile(props) {
  const { base, user, today, activity, can, refresh } = props;
  const month = chosenMonth(props);
  const path = `${base}/users/${encodeURIComponent(user)}`;
  const [changes, setChanges] = useState(0);
  const [edited, setEdited] = useState(/** @type {DayRow | null} */ (null));
  const load = useLoad(
    async (signal) => {
      /** @type {[Summary, { days: DayRow[] }, Map<string, Member>]} */
      const [summary, { days }, members] = await Promise.all([
        get(path, {}, signal),
        get(`${path}/days`, { from: `${month}-01`, to: lastDayOf(month) }, signal),
        membersAmong(base, [user], signal),
      ]);
      return { summary, days, member: members.get(user) };
    },
    [month, today, changes],
  );
  const { member, summary } = load.data ?? {};
  const facts = [
    member?.name && `${t("userId")} ${user}`,
    member?.joined && `${t("member.joined")} ${date(member.joined)}`,
    member?.left && `${t("member.left")} ${date(member.left)}`,
    summary && (summary.last_day ? t("user.last", { day: date(summary.last_day) }) : t("user.never")),
  ];
  function onSaved() {
    setChanges((count) => count + 1);
    refresh();
  }

  /** @param {NonNullable<typeof load.data>} data */
  const content = ({ summary, days }) => html`
    <div class="figures">
      <${Figure} label=${t("user.streak")} value=${summary.streak} note=${t("user.longest", { n: summary.longest_streak })} />
      <${Figure} label=${t("user.month")} value=${summary.month_days} note=${activity.make_up.per_month > 0 && t("user.makeUps", { n: summary.make_ups_left })} />
      <${Figure} label=${t("user.year")} value=${summary.year_days} />
      <${Figure} label=${t("user.total")} value=${summary.total_days} note=${summary.first_day && t("user.since", { day: date(summary.first_day) })} />
    </div>
    <div class="split">
      <${Card} title=${t("user.calendar")} text=${can.manage && t("user.calendarText")} tools=${html`<${MonthPicker} month=${month} />`}>
        <${Calendar} days=${days} today=${today} onPick=${can.manage ? setEdited : undefined} />
      <//>
      <div class="stack">
        <${Rewards} days=${days} />
        ${can.manage && html`<${Audit} key=${changes} base=${base} user=${user} zone=${activity.time_zone} />`}
      </div>
    </div>`;
  return html`
    <${Heading} title=${member?.name || user} text=${facts.filter(Boolean).join(" · ")}><${Search} /><//>
    <${Loaded} load=${load}>${content}<//>
    ${edited && html`<${Correction} path=${path} who=${member?.name || user} row=${edited} today=${today} onSaved=${onSaved} onClose=${() => setEdited(null)} />`}`;
}

/** @param {{ days: DayRow[] }} props */
function Rewards({ days }) {
  const grants = days.flatMap(({ day, rewards }) => rewards.map((name) => ({ day, name })));
  return html`
    <${Card} title=${t("rewards")}>
      ${
        grants.length === 0
          ? html`<p class="muted">${t("user.noRewards")}</p>`
          : html`
        <ul class="people">${grants.map(({ day, name }) => html`<li><${Icon} name="star" /><span class="grow">${name}</span><small>${date(day, "short")}</small></li>`)}</ul>`
      }
    <//>`;
}

/** @param {{ base: string, user: string, zone: string }} props */
function Audit({ base, user, zone }) {
  const pages = usePages();
  /** @type {import("../hooks.js").Load<{ entries: AuditEntry[], next: string | null }>} */
  const load = useLoad(
    (signal) => get(`${base}/audit`, { user, limit: AUDIT_PAGE, after: pages.after }, signal),
    [pages.after],
  );
  /** @param {NonNullable<typeof load.data>} data */
  const content = ({ entries, next }) => html`
    ${
      entries.length === 0
        ? html`<p class="muted">${t("audit.none")}</p>`
        : html`
      <ol class="trail">
        ${entries.map(
          ({ at, action, day, reason }) => html`
          <li>
            <strong>${textIfAny(`audit.${action}`) ?? action}${day && ` · ${date(day)}`}</strong>
            ${reason && html`<p>${reason}</p>`}<small>${instant(at, zone)}</small>
          </li>`,
        )}
      </ol>`
    }
    <${Pager} pages=${pages} size=${AUDIT_PAGE} next=${next} />`;
  return html`<${Card} title=${t("audit")}><${Loaded} load=${load}>${content}<//><//>`;
}
