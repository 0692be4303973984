// A user's page: who they are, their figures and month, and what a key may do about them.

import { get } from "../../api.js";
import { chosenMonth, lastDayOf } from "../../days.js";
import { useLoad } from "../../hooks.js";
import { date, t } from "../../language.js";
import { link } from "../../route.js";
import { Blank, Card, Heading, Loaded } from "../../ui/cards.js";
import { MonthPicker } from "../../ui/controls.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Trail } from "../audit/trail.js";
import { MemberDialog } from "../roster/member-dialog.js";
import { Calendar } from "./calendar.js";
import { DayDialog, DayPanel } from "./day-dialog.js";
import { EraseDialog, FreezeDialog, LeaveDialog, MergeDialog } from "./dialogs.js";
import { PunchTable } from "./punches.js";
import { Search, showsRecord } from "./search.js";
import { Figures, Rewards } from "./standing.js";
import { readSubject } from "./subject.js";

const TRAIL_PAGE = 6;

/** A user with a zone of their own can be in another month than the activity. @param {Session} session @param {Subject} subject */
const monthOf = ({ query }, { summary }) => chosenMonth({ query, today: summary.today });

/** @param {Session} session @param {string} user @param {AbortSignal} signal */
async function readUser(session, user, signal) {
  const { base, uses, can } = session;
  const subject = await readSubject(session, user, signal);
  const { path } = subject;
  const month = monthOf(session, subject);
  const range = { from: `${month}-01`, to: lastDayOf(month) };
  /** @type {[{ days: DayRow[] }, { rewards: RewardPreview[] }]} */
  const [{ days }, { rewards }] = await Promise.all([
    get(`${path}/days`, range, signal),
    uses.rewards ? get(`${path}/rewards`, {}, signal) : { rewards: [] },
  ]);
  /** @type {{ grants: Api["DatedGrant"][] }} */
  const { grants } = days.some((row) => row.rewards.length > 0)
    ? await get(`${path}/grants`, range, signal)
    : { grants: [] };
  const { member, summary } = subject;
  async function isInTrail() {
    /** @type {AuditTrail} */
    const { entries } = await get(`${base}/audit`, { user, limit: 1 }, signal);
    return entries.length > 0;
  }
  const exists =
    !!member || showsRecord(summary) || days.some((row) => row.leave !== null) || (can.manage && (await isInTrail()));
  return { subject, days, rewards, grants, exists };
}

/** @param {Subject} subject */
function factsOf({ user, member, summary }) {
  const facts = [
    member?.name && `${t("userId")} ${user}`,
    member?.group,
    member?.badges.length && `${t("member.badges")} ${member.badges.join(", ")}`,
    member?.joined && `${t("member.joined")} ${date(member.joined)}`,
    member?.left && `${t("member.left")} ${date(member.left)}`,
    summary.time_zone && t("user.zone", { zone: summary.time_zone }),
    summary.last_day ? t("user.last", { day: date(summary.last_day) }) : t("user.never"),
  ];
  return facts.filter(Boolean).join(" · ");
}

/** @param {{ session: Session, user: string }} props */
export function Profile({ session, user }) {
  const { today, activity, can, uses, query } = session;
  const [changes, setChanges] = useState(0);
  const [dialog, setDialog] = useState(
    /** @type {"member" | "leave" | "freezes" | "merge" | "erase" | DayRow | null} */ (null),
  );
  const [isWantedAnyway, setWantedAnyway] = useState(false);
  const [outcome, setOutcome] = useState("");
  const load = useLoad((signal) => readUser(session, user, signal), [query.get("month"), today]);
  const subject = load.data?.subject;

  /** Also called after a write that failed, since one with no answer may have taken effect. @param {string} [said] */
  function onChanged(said = "") {
    setOutcome(said);
    setChanges((count) => count + 1);
    load.reload();
    session.refresh();
  }
  /** @param {typeof dialog} name @param {TextKey} label @param {string} [look] */
  const opener = (name, label, look) =>
    html`<button type="button" class=${look} onClick=${() => setDialog(name)}>${t(label)}</button>`;

  const missing = () => html`
    <div class="card not-found">
      <span class="saved" role="status">${outcome}</span>
      <${Blank} icon="search" title=${t("user.unknown")} text=${t("user.unknownText")} />
      <div class="row">
        <a class="button" href=${link("user", { q: user })}>${t("user.searchNames")}</a>
        ${can.configure && opener("member", "user.enrol")}
        ${can.manage && html`<button type="button" onClick=${() => setWantedAnyway(true)}>${t("user.anyway")}</button>`}
      </div>
    </div>`;

  /** @param {NonNullable<typeof load.data>} data */
  function content({ subject, days, rewards, grants, exists }) {
    if (!exists && !isWantedAnyway) return missing();
    const lock = activity.locked_through;
    const hints = [
      can.manage ? t("user.calendarText") : uses.times && t("user.calendarReadText"),
      lock && lock >= days[0].day && t("user.lockedThrough", { day: date(lock) }),
    ];
    const hasRewards = uses.rewards || grants.length > 0;
    const trailLink = html`<a class="button quiet" href=${link("audit", { user })}>${t("audit.open")}</a>`;
    return html`
      <${Figures} session=${session} summary=${subject.summary} />
      <div class="row user-actions">
        ${can.manage && uses.leave && opener("leave", "user.leave")}
        ${can.sign && uses.freezes && opener("freezes", "user.giveFreezes")}
        ${can.configure && (subject.member ? opener("member", "roster.edit") : uses.attendance && opener("member", "user.enrol"))}
        <span class="saved grow" role="status">${outcome}</span>
        ${can.runService && opener("merge", "user.merge", "quiet")}
        ${can.runService && opener("erase", "user.erase", "quiet")}
      </div>
      <div class=${hasRewards || can.manage ? "split" : "stack"}>
        <div class="stack">
          <${Card} title=${t("user.calendar")} text=${hints.filter(Boolean).join(" · ")} tools=${html`<${MonthPicker} month=${monthOf(session, subject)} />`}>
            <${Calendar} activity=${activity} subject=${subject} days=${days} onPick=${can.manage || uses.times ? setDialog : undefined} />
          <//>
          <${PunchTable} days=${days} zoneOn=${subject.zoneOn} />
        </div>
        <div class="stack">
          ${hasRewards && html`<${Rewards} grants=${grants} progress=${rewards} />`}
          ${
            can.manage &&
            html`
            <${Card} title=${t("audit")} tools=${trailLink}>
              <${Trail} key=${changes} session=${session} user=${user} size=${TRAIL_PAGE} onUndone=${onChanged} isOnUsersPage />
            <//>`
          }
        </div>
      </div>`;
  }

  function openDialog() {
    if (!dialog || !subject) return null;
    const props = { session, subject, onChanged, onClose: () => setDialog(null) };
    if (dialog === "member") return html`<${MemberDialog} ...${props} user=${user} isNew=${!subject.member} />`;
    if (dialog === "leave") return html`<${LeaveDialog} ...${props} />`;
    if (dialog === "freezes") return html`<${FreezeDialog} ...${props} />`;
    if (dialog === "merge") return html`<${MergeDialog} ...${props} />`;
    if (dialog === "erase") return html`<${EraseDialog} ...${props} />`;
    return html`<${can.manage ? DayDialog : DayPanel} ...${props} row=${dialog} />`;
  }
  return html`
    <${Heading} title=${subject?.name ?? user} text=${subject && load.data?.exists && factsOf(subject)}><${Search} session=${session} /><//>
    <${Loaded} load=${load}>${content}<//>
    ${openDialog()}`;
}
