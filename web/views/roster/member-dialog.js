// Adding and editing a member, without overwriting one who exists or what another admin has changed.

import { getVersioned, memberPath, putVersioned, withQuery } from "../../api.js";
import { addDays } from "../../days.js";
import { useLoad } from "../../hooks.js";
import { t } from "../../language.js";
import { hasCode, Problem } from "../../problems.js";
import { Loaded, Notice } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Input, Select } from "../../ui/forms.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { changesBetween } from "../audit/changes.js";
import { ChangeList } from "../audit/trail.js";
import { EffectiveDay, firstDifference, StartEarlier } from "./effect.js";
import { GroupField } from "./group-field.js";
import { ScheduleEditor } from "./schedule-editor.js";
import { Stints, stintsIn } from "./stints.js";

/** @type {Omit<Member, "user">} */
const BLANK = {
  name: null,
  group: null,
  joined: null,
  left: null,
  schedules: [],
  earlier_stints: [],
  badges: [],
  holiday_list: null,
};

/** The fields of `wanted` that `member` does not have so.
 * @param {Record<string, unknown>} wanted @param {Record<string, unknown>} member */
const differing = (wanted, member) =>
  Object.fromEntries(
    Object.entries(wanted).filter(([field, value]) => JSON.stringify(value) !== JSON.stringify(member[field])),
  );

/** @param {string} text */
const badgesIn = (text) => [...new Set(text.split(/[,，、]/).map((badge) => badge.trim()))].filter(Boolean);

/** @param {string} path @param {object} member */
async function add(path, member) {
  try {
    await putVersioned(path, member, null);
  } catch (error) {
    if (hasCode(error, "precondition_failed")) throw new Problem("id_taken", "", "user");

    throw error;
  }
}

/** @param {{ session: Session, user?: string, isNew: boolean, onChanged: () => void, onClose: () => void }} props */
export function MemberDialog({ session, user = "", isNew: opensNew, onChanged, onClose }) {
  const { base, groups, activity, uses } = session;
  const [isNew] = useState(opensNew);
  /** @type {import("../../hooks.js").Load<Versioned<Member> | null>} */
  const load = useLoad(async (signal) => (isNew ? null : getVersioned(memberPath(base, user), signal)), [], {
    isSnapshot: true,
  });
  const opened = isNew ? BLANK : load.data?.value;
  const [theirs, setTheirs] = useState(/** @type {Versioned<Member> | null} */ (null));
  // What was entered for the fields whose changes hold from a day.
  const [dated, setDated] = useState(/** @type {Partial<Member>} */ ({}));
  const change = (/** @type {Partial<Member>} */ fields) => setDated((old) => ({ ...old, ...fields }));
  const [earlier, setEarlier] = useState(/** @type {"" | "group" | "badges" | "holiday_list"} */ (""));
  const sentAgain = opened && earlier ? { [earlier]: opened[earlier] } : {};
  const datedChanges = opened ? { ...sentAgain, ...differing(dated, opened) } : {};
  const asksDay = !isNew && Object.keys(datedChanges).length > 0;
  const [rehired, setRehired] = useState("");
  const [effective, setEffective] = useState("");
  /** @param {typeof earlier} field */
  function startEarlier(field) {
    setEarlier(field);
    if (field && !effective) setEffective(session.today);
  }

  /** Sends only what was changed here, so that saving again after a conflict keeps the other admin's changes.
   * @param {Record<string, unknown>} changes @param {string} etag */
  async function edit(changes, etag) {
    const path = memberPath(base, user);
    try {
      await putVersioned(withQuery(path, { effective: asksDay && effective }), changes, etag);
    } catch (error) {
      if (hasCode(error, "changes_the_past") && opened && dated.schedules) {
        setEffective(firstDifference(opened.schedules, dated.schedules));
        throw new Problem("needs_day", "", "effective");
      }
      if (!hasCode(error, "precondition_failed")) throw error;
      /** @type {Versioned<Member>} */
      const current = await getVersioned(path);
      // It was this dialog's own save, whose reply got lost. A member does not show from which day a field holds.
      if (!earlier && Object.keys(differing(changes, current.value)).length === 0) return;
      setTheirs(current);
      throw new Problem("precondition_failed");
    }
  }
  /** @param {Record<string, string>} fields */
  async function save(fields) {
    if (!opened) throw load.error ?? new Problem("no_answer");
    // The service makes a rehire of a first day that is after the last.
    const dates = rehired
      ? { joined: rehired }
      : {
          joined: fields.joined || null,
          left: fields.left || null,
          earlier_stints: stintsIn(opened.earlier_stints, fields),
        };
    const changes = differing({ name: fields.name.trim() || null, ...dates, ...dated }, opened);
    if (load.data) await edit({ ...sentAgain, ...changes }, (theirs ?? load.data).etag);
    else await add(memberPath(base, fields.user.trim()), changes);
  }

  /** @param {typeof BLANK} member */
  const fields = (member) => html`
    <${Input} label=${t("userId")} name="user" initial=${user} readOnly=${!isNew} pattern=".*\\S.*" autocapitalize="off" required />
    <div class="pair">
      <${Input} label=${t("member.name")} name="name" initial=${member.name} />
      <${GroupField} groups=${groups} initial=${member.group} onChange=${(/** @type {string | null} */ group) => change({ group })} />
    </div>
    <div class="pair">
      <${Input} label=${t("member.joined")} name="joined" type="date" initial=${member.joined} disabled=${!!rehired} />
      <${Input} label=${t("member.left")} name="left" type="date" initial=${member.left} disabled=${!!rehired} />
      <small>${t("member.datesHint")}</small>
    </div>
    <${Stints} stints=${member.earlier_stints} disabled=${!!rehired} />
    ${
      member.left &&
      html`<${Input} label=${t("member.rehired")} hint=${t("member.rehiredHint")} name="rehired" type="date" min=${addDays(member.left, 1)}
        onInput=${(/** @type {FieldEvent} */ event) => setRehired(event.currentTarget.value)} />`
    }
    ${
      (uses.times || member.badges.length > 0) &&
      html`<${Input} label=${t("member.badges")} hint=${t("member.badgesHint")} name="badges" initial=${member.badges.join(", ")} autocapitalize="off"
        onInput=${(/** @type {FieldEvent} */ event) => change({ badges: badgesIn(event.currentTarget.value) })} />`
    }
    ${
      activity.holiday_lists.length > 0 &&
      html`<${Select} label=${t("member.holidayList")} field="holiday_list" value=${{ ...member, ...dated }.holiday_list ?? ""}
        options=${[["", t("member.ownHolidays")], ...activity.holiday_lists.map(({ name }) => [name, name])]}
        onChange=${(/** @type {string} */ name) => change({ holiday_list: name || null })} />`
    }
    ${
      uses.shifts || member.schedules.length > 0
        ? html`<${ScheduleEditor} session=${session} initial=${member.schedules} onChange=${(/** @type {Schedule[]} */ schedules) => change({ schedules })} />`
        : html`<small>${t("schedule.needsShift")}</small>`
    }
    <${StartEarlier} member=${member} value=${earlier} onChange=${startEarlier} />
    ${asksDay && html`<${EffectiveDay} ...${{ session, user, member }} changes=${datedChanges} value=${effective} required=${!!earlier} onChange=${setEffective} />`}
    ${
      theirs &&
      html`
      <${Notice} title=${t("member.theirs")}>
        <${ChangeList} changes=${changesBetween(member, theirs.value, activity.time_zone)} /><p>${t("member.theirsText")}</p>
      <//>`
    }`;
  return html`
    <${Dialog} title=${t(isNew ? "roster.add" : "roster.edit")} verb=${t("save")} onClose=${onClose}
      onSubmit=${(/** @type {Record<string, string>} */ entered) => save(entered).finally(onChanged)}>
      ${opened ? fields(opened) : html`<${Loaded} load=${load} />`}
    <//>`;
}
