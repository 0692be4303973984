// The dialogs for a user's leave, their freezes, a merge and their erasure.

import { get, send, userPath, withQuery } from "../../api.js";
import { daysBetween, FIRST_DAY, isDay, LAST_DAY } from "../../days.js";
import { useLoad, useSettled } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Problem } from "../../problems.js";
import { FormTabs } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialogs.js";
import { Doubt } from "../../ui/doubt.js";
import { Field, Input, Select } from "../../ui/forms.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Matches } from "./matches.js";
import { reporting } from "./reporting.js";

/** Longer leave, or leave that is further from today, may have a mistyped month or year. */
const USUAL_LEAVE_DAYS = 31;
const USUAL_DISTANCE_DAYS = 180;

/** The days that a range covers, as a question if it is unusual. @param {{ from: string, to: string, today: string }} props */
function LeaveSpan({ from, to, today }) {
  if (!isDay(from) || !isDay(to) || to < from) return null;
  const range = { from: date(from), to: date(to), n: daysBetween(from, to) + 1 };
  const distance = Math.abs(daysBetween(today, from));
  const doubt =
    (range.n > USUAL_LEAVE_DAYS && t("user.leaveLong", range)) ||
    (distance > USUAL_DISTANCE_DAYS && t("user.leaveFar", { ...range, n: distance }));
  if (doubt) return html`<${Doubt} title=${doubt} answer=${t("user.leaveAnswer")} />`;
  return html`<strong role="status">${t("user.leaveSpan", range)}</strong>`;
}

/** @param {UserDialogProps} props */
export function LeaveDialog({ session: { activity }, subject, onChanged, onClose }) {
  const [mode, setMode] = useState("give");
  const [kind, setKind] = useState(activity.leave_kinds[0]);
  const [part, setPart] = useState("");
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const isGiving = mode === "give";
  /** @param {Record<string, string>} fields */
  async function save(fields) {
    const url = `${subject.path}/leave`;
    const range = { from, to: to || from, reason: fields.reason.trim() || undefined };
    /** @type {Api["LeaveDays"]} */
    const { days } = await (isGiving
      ? send("POST", url, { ...range, kind, part: part || undefined })
      : send("DELETE", withQuery(url, range)));
    if (days === 0 && isGiving) return t("user.leaveWaits");
    if (days === 0) throw new Problem("no_leave", "", "from");
    return t(isGiving ? "user.leaveGiven" : "user.leaveWithdrawn", { n: days });
  }
  const modes = [
    ["give", t("user.give")],
    ["withdraw", t("user.withdraw")],
  ];
  const parts = [
    ["", t("user.part.whole")],
    ["am", t("user.part.am")],
    ["pm", t("user.part.pm")],
  ];
  return html`
    <${Dialog} title=${t("user.leave")} text=${subject.name} verb=${t("save")} onSubmit=${reporting(onChanged, save)} onClose=${onClose}>
      <${FormTabs} label=${t("user.leave")} value=${mode} options=${modes} onChange=${setMode} />
      <div class="pair">
        <${Input} label=${t("user.leaveFrom")} name="from" type="date" min=${FIRST_DAY} max=${LAST_DAY} required onInput=${(/** @type {FieldEvent} */ event) => setFrom(event.currentTarget.value)} />
        <${Input} label=${t("user.leaveTo")} name="to" type="date" max=${LAST_DAY} onInput=${(/** @type {FieldEvent} */ event) => setTo(event.currentTarget.value)} />
        <small>${t(isGiving ? "user.giveHint" : "user.withdrawHint")}</small>
      </div>
      <${LeaveSpan} from=${from} to=${to || from} today=${subject.summary.today} />
      ${
        isGiving &&
        html`
        <div class="pair">
          <${Select} label=${t("user.leaveKind")} field="kind" value=${kind} options=${activity.leave_kinds.map((name) => [name, name])} onChange=${setKind} />
          <${Select} label=${t("user.part")} value=${part} options=${parts} onChange=${setPart} />
        </div>`
      }
      <${Input} key="reason" label=${t("correct.reason")} hint=${t("correct.noteHint")} name="reason" maxlength="1000" />
    <//>`;
}

/** @param {UserDialogProps} props */
export function FreezeDialog({ session: { activity }, subject, onChanged, onClose }) {
  // Trying again after a lost reply repeats this order, which the service then does not fill twice.
  const [order] = useState(() => `dashboard-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`);
  const [most, held] = [activity.max_freezes, subject.summary.freezes ?? 0];
  /** @param {Record<string, string>} fields */
  async function give({ add }) {
    /** @type {Api["FreezesHeld"]} */
    const { freezes } = await send("POST", `${subject.path}/freezes`, { id: `${order}-${add}`, add: Number(add) });
    return t("user.freezesHeld", { n: freezes });
  }
  return html`
    <${Dialog} title=${t("user.giveFreezes")} text=${t(held > most ? "user.freezesAboveText" : "user.freezesText", { name: subject.name, n: held, most })}
      verb=${t("save")} onSubmit=${reporting(onChanged, give)} onClose=${onClose}>
      <${Input} label=${t("user.howMany")} hint=${t("user.freezesHint")} name="add" type="number" initial=${1} min=${-Math.max(most, held)} max=${most} required />
    <//>`;
}

/** @param {UserDialogProps} props */
export function MergeDialog({ session: { base, activity, uses }, subject: { user, name }, onChanged, onClose }) {
  const [typed, setTyped] = useState("");
  const other = useSettled(typed.trim());
  /** @type {import("../../hooks.js").Load<Summary | null>} */
  const { data } = useLoad(async (signal) => (other ? get(userPath(base, other), {}, signal) : null), [other]);
  const found =
    data?.user === other && t("user.mergeDays", { user: other, n: data.total_days, activity: activity.name });
  /** @param {Record<string, string>} fields */
  async function merge(fields) {
    if (fields.confirmation.trim() !== user) throw new Problem("not_confirmed", "", "confirmation");
    const from = fields.from.trim();
    /** @type {Api["UsersMerged"]} */
    const { activities, bitmaps } = await send("POST", `${userPath("v1", user)}/merge`, { from });
    return t(activities + bitmaps > 0 ? "user.merged" : "user.mergedNothing", { user: from });
  }
  return html`
    <${Dialog} title=${t("user.mergeTitle", { name })} text=${t("user.mergeText")} verb=${t("user.mergeVerb")} isDangerous holdsWork=${false}
      onSubmit=${reporting(onChanged, merge)} onClose=${onClose}>
      <${Field} label=${t("user.mergeFrom")} hint=${found || (uses.roster && t("user.mergeFromHint"))} field="from">
        <input name="from" autocomplete="off" autocapitalize="off" required value=${typed}
          onInput=${(/** @type {FieldEvent} */ event) => setTyped(event.currentTarget.value)} />
      <//>
      ${uses.roster && html`<${Matches} base=${base} text=${other} except=${user} onPick=${setTyped} />`}
      <${Input} key="confirmation" label=${t("user.mergeConfirm", { user })} name="confirmation" autocapitalize="off" required />
    <//>`;
}

/** @param {UserDialogProps} props */
export function EraseDialog({ subject: { user, name }, onChanged, onClose }) {
  /** @param {Record<string, string>} fields */
  async function erase({ confirmation }) {
    if (confirmation.trim() !== user) throw new Problem("not_confirmed", "", "confirmation");
    await send("DELETE", `v1/users/${encodeURIComponent(user)}`);
    return t("user.erased");
  }
  return html`
    <${Dialog} title=${t("user.eraseTitle", { name })} text=${t("user.eraseText")} verb=${t("user.eraseVerb")} isDangerous holdsWork=${false}
      onSubmit=${reporting(onChanged, erase)} onClose=${onClose}>
      <${Input} label=${t("user.eraseConfirm", { user })} name="confirmation" autocapitalize="off" required />
    <//>`;
}
