// Settings: an activity's rules and roster, and making and deleting activities.

import { activityPath, get, send } from "../api.js";
import { WEEKDAYS } from "../days.js";
import { date, t, weekdayName } from "../language.js";
import { Problem } from "../problems.js";
import { go } from "../route.js";
import { Card, Heading } from "../ui/cards.js";
import { IconButton } from "../ui/controls.js";
import { Dialog } from "../ui/dialogs.js";
import { Check, Form, Input, SaveRow, Select, useForm } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { html, useRef, useState } from "../vendor/htm-preact.js";
import { DemoOffer } from "./empty.js";
import { Roster } from "./roster.js";

const MEASURES = /** @type {const} */ (["streak", "month_days", "total_days"]);
const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone")];

/** @param {Session} session */
export function SettingsView(session) {
  const { activity, base, refresh } = session;
  const [dialog, setDialog] = useState("");
  const onClose = () => setDialog("");
  const save = (/** @type {object} */ fields) => send("PUT", base, fields).then(refresh);
  const removal = t(activity.name === "sign" ? "settings.empty" : "settings.delete");
  /** @param {Record<string, string>} fields */
  async function create({ name, time_zone }) {
    // `PUT` would change an activity that exists.
    /** @type {{ activities: Activity[] }} */
    const { activities } = await get("v1/activities");
    if (activities.some((other) => other.name === name)) throw new Problem("name_taken");
    await send("PUT", activityPath(name), { time_zone });
    go("settings", { activity: name });
  }
  async function remove() {
    await send("DELETE", base);
    if (activity.name === "sign") refresh();
    go("today", { activity: null });
  }
  return html`
    <${Heading} title=${t("view.settings")} text=${t("settings.text", { name: activity.name })}>
      <button type="button" onClick=${() => setDialog("new")}><${Icon} name="add" />${t("settings.new")}</button>
    <//>
    <datalist id="zones">${ZONES.map((zone) => html`<option value=${zone} />`)}</datalist>
    ${[Time, WorkCalendar, MakeUps, Rewards].map((Part) => html`<${Part} activity=${activity} save=${save} />`)}
    <${Roster} base=${base} />
    <div class="columns">
      <${DemoOffer} ...${session} />
      <${Card} title=${removal} text=${t("settings.deleteText")}>
        <div class="row"><button type="button" class="danger" onClick=${() => setDialog("delete")}>${removal}</button></div>
      <//>
    </div>
    ${
      dialog === "new" &&
      html`
      <${Dialog} title=${t("settings.new")} text=${t("settings.newText")} verb=${t("create")} onSubmit=${create} onClose=${onClose}>
        <${Input} label=${t("name")} hint=${t("settings.nameHint")} name="name" required maxlength="64" pattern="(?![.])[A-Za-z0-9_.:\\-]+" />
        <${Input} label=${t("settings.zone")} name="time_zone" list="zones" initial=${activity.time_zone} required />
      <//>`
    }
    ${
      dialog === "delete" &&
      html`
      <${Dialog} title=${removal} text=${t("settings.deleteText")} verb=${removal} isDangerous onSubmit=${remove} onClose=${onClose}>
        <${Input} label=${t("settings.typeName", { name: activity.name })} required pattern=${activity.name.replaceAll(".", "[.]")} />
      <//>`
    }`;
}

/** @typedef {{ activity: Activity, save: (fields: object) => Promise<void> }} PartProps */

/** Each part is saved by itself, so that it sends only its own fields and shows its own errors.
 * @param {{ part: "time" | "calendar" | "makeUps" | "rewards", onSave: (fields: Record<string, string>) => Promise<void>, children: Children }} props */
function Section({ part, onSave, children }) {
  const form = useForm(onSave);
  return html`
    <${Form} form=${form} class="card setting" aria-label=${t(`settings.${part}`)}>
      <div><h2>${t(`settings.${part}`)}</h2><p class="muted">${t(`settings.${part}Text`)}</p></div>
      <div class="stack">${children}<${SaveRow} form=${form} /></div>
    <//>`;
}

/** @param {PartProps} props */
function Time({ activity, save }) {
  /** @param {Record<string, string>} fields */
  const onSave = ({ late_after, keep_days, ...rest }) =>
    save({ ...rest, late_after: late_after || null, keep_days: keep_days ? Number(keep_days) : null });
  return html`
    <${Section} part="time" onSave=${onSave}>
      <div class="fields">
        <${Input} label=${t("settings.zone")} name="time_zone" list="zones" initial=${activity.time_zone} required />
        <${Input} label=${t("settings.dayStart")} hint=${t("settings.dayStartHint")} name="day_starts_at" type="time" initial=${activity.day_starts_at} required />
        <${Input} label=${t("settings.lateAfter")} hint=${t("settings.lateAfterHint")} name="late_after" type="time" initial=${activity.late_after} />
        <${Input} label=${t("settings.keep")} hint=${t("settings.keepHint")} name="keep_days" type="number" min="1" initial=${activity.keep_days} />
      </div>
    <//>`;
}

/** @param {PartProps} props */
function WorkCalendar({ activity, save }) {
  const [holidays, setHolidays] = useState(activity.holidays);
  const [extra, setExtra] = useState(activity.extra_workdays);
  /** @param {Record<string, string>} fields A day that was typed but not added yet is meant too. */
  async function onSave(fields) {
    const lists = { holidays: withDay(holidays, fields.holiday), extra_workdays: withDay(extra, fields.extra) };
    await save({ workdays: WEEKDAYS.filter((day) => fields[day]), ...lists });
    setHolidays(lists.holidays);
    setExtra(lists.extra_workdays);
  }
  return html`
    <${Section} part="calendar" onSave=${onSave}>
      <div class="row weekdays" role="group" aria-label=${t("settings.workdays")}>
        ${WEEKDAYS.map((day, index) => html`<${Check} label=${weekdayName(index)} name=${day} defaultChecked=${activity.workdays.includes(day)} />`)}
      </div>
      <div class="fields">
        <${DayList} label=${t("settings.holidays")} name="holiday" days=${holidays} onChange=${setHolidays} />
        <${DayList} label=${t("settings.extra")} name="extra" days=${extra} onChange=${setExtra} />
      </div>
    <//>`;
}

/** @param {string[]} days @param {string} [day] */
const withDay = (days, day) => (day ? [...new Set([...days, day])].sort() : days);

/** @param {{ label: string, name: string, days: string[], onChange: (days: string[]) => void }} props */
function DayList({ label, name, days, onChange }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  function add() {
    const input = list.current?.querySelector("input");
    if (!input?.reportValidity()) return;
    onChange(withDay(days, input.value));
    input.value = "";
  }
  return html`
    <div class="days" ref=${list} role="group" aria-label=${label}>
      <div class="row bottom">
        <${Input} key=${days.length} label=${label} name=${name} type="date" min="1970-01-01" max="2199-12-31" />
        <button type="button" onClick=${add}>${t("add")}</button>
      </div>
      <ul class="chips">
        ${days.map(
          (day) => html`
          <li key=${day}>${date(day)}<${IconButton} icon="close" label=${t("removeOne", { name: date(day) })} onClick=${() => onChange(days.filter((other) => other !== day))} /></li>`,
        )}
      </ul>
    </div>`;
}

/** @param {PartProps} props */
function MakeUps({ activity, save }) {
  /** @param {Record<string, string>} fields */
  const onSave = (fields) => save({ make_up: { window_days: Number(fields.window), per_month: Number(fields.quota) } });
  return html`
    <${Section} part="makeUps" onSave=${onSave}>
      <div class="fields">
        <${Input} label=${t("settings.window")} name="window" type="number" min="0" initial=${activity.make_up.window_days} required />
        <${Input} label=${t("settings.quota")} name="quota" type="number" min="0" initial=${activity.make_up.per_month} required />
      </div>
    <//>`;
}

/** @param {PartProps} props */
function Rewards({ activity, save }) {
  const [rows, setRows] = useState(activity.rewards.map((reward, id) => ({ ...reward, id })));
  /** @param {Record<string, string>} fields */
  const onSave = (fields) =>
    save({
      // The fields that the form lacks are sent back as they came, so that a reward that is renamed keeps them too.
      rewards: rows.map(({ id, ...reward }) => ({
        ...reward,
        unit: reward.when === "streak" ? reward.unit : null,
        name: fields[`name${id}`].trim(),
        reaches: Number(fields[`reaches${id}`]),
        every: Number(fields[`every${id}`]) || null,
        once: !!fields[`once${id}`],
      })),
    });
  const add = () =>
    setRows([
      ...rows,
      { id: (rows.at(-1)?.id ?? 0) + 1, name: "", when: "streak", reaches: 7, every: null, once: false },
    ]);
  /** @param {(typeof rows)[number]} row */
  const fieldsOf = ({ id, name, when, reaches, every, once }) => html`
    <div class="reward" key=${id}>
      <${Input} label=${t("name")} name="name${id}" initial=${name} required />
      <${Select} label=${t("reward.when")} value=${when} options=${MEASURES.map((measure) => [measure, t(`measure.${measure}`)])}
        onChange=${(/** @type {string} */ value) => setRows(rows.map((row) => (row.id === id ? { ...row, when: value } : row)))} />
      <${Input} label=${t("reward.reaches")} name="reaches${id}" type="number" min="1" initial=${reaches} required />
      <${Input} label=${t("reward.every")} name="every${id}" type="number" min="1" initial=${every} />
      <${Check} label=${t("reward.once")} name="once${id}" defaultChecked=${once} />
      <${IconButton} icon="close" label=${t("removeOne", { name })} onClick=${() => setRows(rows.filter((row) => row.id !== id))} />
    </div>`;
  return html`
    <${Section} part="rewards" onSave=${onSave}>
      ${rows.map(fieldsOf)}
      <div class="row"><button type="button" onClick=${add}><${Icon} name="add" />${t("reward.add")}</button></div>
    <//>`;
}
