// The roster: its members a page at a time, and adding, editing and removing them.

import { get, memberPath, send } from "../../api.js";
import { useLoad, usePages } from "../../hooks.js";
import { date, t } from "../../language.js";
import { link } from "../../route.js";
import { Card, Loaded, Person } from "../../ui/cards.js";
import { GroupPicker, IconButton, Pager } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialogs.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { GroupScheduleDialog } from "./group-schedule.js";
import { MemberDialog } from "./member-dialog.js";
import { describeSchedule } from "./schedule.js";

const PAGE = 100;

/** @param {{ session: Session, text: string }} props `text` is what to search for. */
export function RosterCard({ session, text }) {
  const { base, can, uses, groups, query, today } = session;
  const group = query.get("group");
  const pages = usePages([text, group]);
  const [edited, setEdited] = useState(/** @type {{ user?: string, isNew: boolean } | null} */ (null));
  const [isScheduling, setScheduling] = useState(false);
  const [removed, setRemoved] = useState(/** @type {Member | null} */ (null));
  /** @type {import("../../hooks.js").Load<MemberList>} */
  const load = useLoad(
    (signal) => get(`${base}/members`, { q: text, group, limit: PAGE, after: pages.after }, signal),
    [text, group, pages.after],
  );
  function onChanged() {
    load.reload();
    session.refresh();
  }

  /** @type {[boolean, TextKey, (member: Member) => string | null][]} */
  const allColumns = [
    [groups.length > 0, "group", (member) => member.group],
    [uses.shifts, "schedule", ({ schedules }) => describeSchedule(schedules.filter(({ from }) => from <= today).pop())],
    [
      !!load.data?.members.some(({ badges }) => badges.length > 0),
      "member.badges",
      ({ badges }) => badges.join(", ") || null,
    ],
    [true, "member.joined", ({ joined }) => joined && date(joined)],
    [true, "member.left", ({ left }) => left && date(left)],
  ];
  const columns = allColumns.filter(([isShown]) => isShown);
  /** @param {Member} member */
  function line(member) {
    const { user } = member;
    const name = member.name || user;
    return html`
      <tr key=${user}>
        <th scope="row"><${Person} user=${user} name=${member.name} /></th>
        ${columns.map(([, , textOf]) => html`<td class="optional muted">${textOf(member) ?? "–"}</td>`)}
        ${
          can.configure &&
          html`
          <td class="tools">
            <button type="button" class="quiet" aria-label=${t("roster.editOne", { name })} onClick=${() => setEdited({ user, isNew: false })}>${t("edit")}</button>
            <${IconButton} icon="close" label=${t("removeOne", { name })} onClick=${() => setRemoved(member)} />
          </td>`
        }
      </tr>`;
  }
  /** @param {MemberList} list */
  function content({ members, count, next }) {
    if (count === 0) return html`<p class="muted">${t(uses.roster ? "roster.noMatch" : "roster.none")}</p>`;
    return html`
      <table class="user-table members">
        <thead>
          <tr>
            <th>${t("roster.count", { n: count })}</th>
            ${columns.map(([, label]) => html`<th class="optional">${t(label)}</th>`)}${can.configure && html`<td />`}
          </tr>
        </thead>
        <tbody>${members.map(line)}</tbody>
      </table>
      <${Pager} pages=${pages} size=${PAGE} count=${count} next=${next} />`;
  }
  const tools = html`
    <div class="row bottom">
      <${GroupPicker} session=${session} />
      ${
        can.configure &&
        html`
        ${uses.shifts && groups.length > 0 && html`<button type="button" onClick=${() => setScheduling(true)}>${t("schedule.group")}</button>`}
        <a class="button" href=${link("import", { kind: "roster" })}><${Icon} name="import" />${t("roster.import")}</a>
        <button type="button" onClick=${() => setEdited({ isNew: true })}><${Icon} name="add" />${t("roster.add")}</button>`
      }
    </div>`;
  return html`
    <${Card} title=${t("roster")} text=${t("roster.text")} tools=${tools}><${Loaded} load=${load}>${content}<//><//>
    ${edited && html`<${MemberDialog} session=${session} ...${edited} onChanged=${onChanged} onClose=${() => setEdited(null)} />`}
    ${isScheduling && html`<${GroupScheduleDialog} session=${session} onChanged=${onChanged} onClose=${() => setScheduling(false)} />`}
    ${
      removed &&
      html`
      <${Dialog} title=${t("removeOne", { name: removed.name || removed.user })} text=${t("roster.removeText")} verb=${t("remove")} isDangerous
        onSubmit=${() => send("DELETE", memberPath(base, removed.user)).finally(onChanged)} onClose=${() => setRemoved(null)} />`
    }`;
}
