// What should be looked at before a sheet goes to payroll, each entry with the way to mend it.

import { get, membersAmong, send, userPath } from "../../api.js";
import { rulesOn } from "../../days.js";
import { useLoad, usePages } from "../../hooks.js";
import { date, t, textIfAny, time } from "../../language.js";
import { Failure, Person } from "../../ui/cards.js";
import { Pager } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialogs.js";
import { html, useEffect, useState } from "../../vendor/htm-preact.js";
import { BadgeDialog } from "../roster/badge-dialog.js";
import { MemberDialog } from "../roster/member-dialog.js";
import { DayDialog } from "../user/day-dialog.js";
import { isLocked } from "../user/day-facts.js";
import { readSubject } from "../user/subject.js";
import { UnlockRemedy } from "./lock.js";

/** The list stands above the sheet, and the next moves up as each is cleared. */
const PAGE = 5;

/** @typedef {{ session: Session, user: string, day: string, onChanged: () => void, onClose: () => void }} RemedyProps */

/** @param {RemedyProps} props */
function DayRemedy({ session, user, day, ...rest }) {
  const load = useLoad(async (signal) => {
    const subject = await readSubject(session, user, signal);
    /** @type {DayRow} */
    const row = await get(`${subject.path}/days/${day}`, {}, signal);
    return { subject, row };
  }, []);
  if (!load.data) return html`<${Failure} error=${load.error} retry=${load.reload} />`;
  return html`<${DayDialog} session=${session} ...${load.data} ...${rest} />`;
}

/** Clearing an unknown id's day voids its held punches. @param {RemedyProps} props */
const IgnoreRemedy = ({ session, user, day, onChanged, onClose }) => html`
  <${Dialog} title=${t("exceptions.ignoreTitle", { user, day: date(day) })} text=${t("exceptions.ignoreText")} verb=${t("exceptions.ignore")}
    onSubmit=${() => send("DELETE", `${userPath(session.base, user)}/days/${day}`).finally(onChanged)} onClose=${onClose} />`;

const REMEDIES = {
  ignore: IgnoreRemedy,
  day: DayRemedy,
  unlock: UnlockRemedy,
  badge: (/** @type {RemedyProps} */ { user, ...rest }) => html`<${BadgeDialog} badge=${user} ...${rest} />`,
  member: (/** @type {RemedyProps} */ props) => html`<${MemberDialog} isNew ...${props} />`,
};

/** @param {Exception} exception @param {Session} session @returns {(keyof typeof REMEDIES)[]} */
function remediesOf({ kind, day }, { activity, can }) {
  const canUnlock = can.configure && isLocked(activity, day);
  if (kind === "unknown_id") return canUnlock ? ["unlock"] : can.configure ? ["badge", "member", "ignore"] : [];
  if (canUnlock) return ["unlock", "day"];
  return can.manage ? ["day"] : [];
}

/** It is not shown unless the period has some. @param {{ session: Session, period: SheetPeriod, onChanged: () => void }} props */
export function Exceptions({ session, period: { from, to }, onChanged }) {
  const { base, activity, query, today } = session;
  const params = { from, to, group: query.get("group") };
  const pages = usePages([params]);
  const [opened, open] = useState(
    /** @type {{ remedy: keyof typeof REMEDIES, user: string, day: string } | null} */ (null),
  );
  const load = useLoad(
    async (signal) => {
      /** @type {Api["Exceptions"]} */
      const page = await get(`${base}/exceptions`, { ...params, limit: PAGE, after: pages.after }, signal);
      const users = new Set(page.exceptions.map(({ user }) => user));
      return { ...page, members: await membersAmong(base, [...users], signal) };
    },
    [params, pages.after, today, activity.locked_through],
  );
  useEffect(() => {
    if (load.data?.exceptions.length === 0 && pages.index > 0) pages.back();
  }, [load.data]);
  function onMended() {
    load.reload();
    session.refresh();
    onChanged();
  }

  /** @param {Exception} exception */
  function line(exception) {
    const { kind, user, day, at } = exception;
    const name = load.data?.members.get(user)?.name;
    /** @param {keyof typeof REMEDIES} remedy */
    const button = (remedy) => html`
      <button type="button" aria-label="${t(`exceptions.${remedy}`)}: ${name || user}, ${date(day)}" onClick=${() => open({ remedy, user, day })}>${t(`exceptions.${remedy}`)}</button>`;
    return html`
      <li>
        <span>${date(day, "short")} ${at && html`<small>${time(at, rulesOn(activity, day).time_zone)}</small>`}</span>
        <${Person} user=${user} name=${name} month=${day.slice(0, 7)} />
        <span class="grow">${textIfAny(`exceptions.kind.${kind}`) ?? kind}</span>
        <div class="row">${remediesOf(exception, session).map(button)}</div>
      </li>`;
  }
  /** @param {NonNullable<typeof load.data>} page */
  const list = ({ count, exceptions, next }) => html`
    <section class="card exceptions" aria-busy=${String(load.isLoading)}>
      <h2>${t("exceptions.count", { n: count })}</h2>
      <ul>${exceptions.map(line)}</ul>
      <${Pager} pages=${pages} size=${PAGE} count=${count} next=${next} />
    </section>`;
  return html`
    <${Failure} error=${load.error} retry=${load.reload} />
    ${!!load.data?.count && list(load.data)}
    ${
      opened &&
      html`<${REMEDIES[opened.remedy]} key=${JSON.stringify(opened)} session=${session} user=${opened.user} day=${opened.day} onChanged=${onMended} onClose=${() => open(null)} />`
    }`;
}
