// One schedule for all members of a group, from a day on.

import { get, send, withQuery } from "../../api.js";
import { daysBetween, isDay } from "../../days.js";
import { useLoad } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Problem } from "../../problems.js";
import { Loaded } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Doubt } from "../../ui/doubt.js";
import { Select } from "../../ui/forms.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { newDraft, OneSchedule, scheduleOf } from "./schedule-editor.js";

/** The most that the service lists at once. */
const MOST_MEMBERS = 100_000;

/** @param {{ session: Session, onChanged: () => void, onClose: () => void }} props */
export function GroupScheduleDialog({ session, onChanged, onClose }) {
  const { base, activity, groups, query, today } = session;
  const names = groups.map(({ name }) => name);
  const [group, setGroup] = useState(names.find((name) => name === query.get("group")) ?? names[0]);
  const [draft, setDraft] = useState(() => newDraft(activity, today, 0));
  const { from } = draft;
  /** @param {AbortSignal} [signal] @returns {Promise<MemberList>} */
  const read = (signal) => get(`${base}/members`, { group, limit: MOST_MEMBERS }, signal);
  const load = useLoad(read, [group]);
  const staying = (/** @type {MemberList} */ { members }) => members.filter(({ left }) => !left || left >= from);

  async function save() {
    const members = staying(await read()).map(({ user }) => ({ user, schedules: [scheduleOf(draft)] }));
    if (members.length === 0) throw new Problem("empty_group", "", "group");
    await send("POST", withQuery(`${base}/members`, { effective: from }), { members });
  }
  /** @param {MemberList} list */
  function effects(list) {
    const members = staying(list);
    const planned = members.filter(({ schedules }) => schedules.some((schedule) => schedule.from >= from)).length;
    return html`
      <ul class="effects" aria-live="polite">
        <li>${t("effect.members", { n: members.length, day: date(from) })}</li>
        ${planned > 0 && html`<li>${t("effect.replaces", { n: planned })}</li>`}
      </ul>`;
  }
  const pastDays = isDay(from) ? daysBetween(from, today) : 0;
  return html`
    <${Dialog} title=${t("schedule.group")} text=${t("schedule.groupText")} verb=${t("save")} onSubmit=${() => save().finally(onChanged)} onClose=${onClose}>
      <${Select} label=${t("group")} field="group" value=${group} options=${names.map((name) => [name, name])} onChange=${setGroup} />
      <${OneSchedule} activity=${activity} draft=${draft} change=${(/** @type {object} */ changes) => setDraft({ ...draft, ...changes })} />
      ${isDay(from) && html`<${Loaded} load=${load}>${effects}<//>`}
      ${pastDays > 0 && html`<${Doubt} title=${t("effect.groupPast", { n: pastDays })} answer=${t("effect.groupPastAnswer")} />`}
    <//>`;
}
