// The dialog of one day: its punches, its correction or make-up, its swap, or only a note.

import { getVersioned, memberPath, send, withQuery } from "../../api.js";
import { date, t } from "../../language.js";
import { hasCode, Problem } from "../../problems.js";
import { Notice } from "../../ui/cards.js";
import { FormTabs } from "../../ui/controls.js";
import { Dialog, Panel } from "../../ui/dialogs.js";
import { Check, Input, Select } from "../../ui/forms.js";
import { html, useRef, useState } from "../../vendor/htm-preact.js";
import { isSame } from "../settings/merge.js";
import { EarningChoice, earn, earningOf } from "./day-earning.js";
import { describeDay, isLocked } from "./day-facts.js";
import { DayPunches } from "./day-punches.js";
import { explainDay } from "./day-reasons.js";
import { DayTimes, impliedLast, minutesPresent } from "./day-times.js";
import { reporting } from "./reporting.js";
import { clockOf, dateOf, punchTimes } from "./wall-clock.js";

/** A shift can have any name, so its option has this before the name. */
const TO_SHIFT = "shift:";

/** Only what the admin has entered, so that it can be laid over the day again when that has changed.
 * @typedef {{ state?: string, times: TimeEdits, takenBack: TimeField[], late: string, swap: string, withdraws: boolean,
 *   earns: boolean }} Entries */

/** @param {DayRow} row */
const stateOf = ({ status }) => (status === "signed" || status === "excused" ? status : "cleared");

/** @param {string} url @param {string} swap */
function sendSwap(url, swap) {
  if (swap === "undo") return send("DELETE", url);
  return send("PUT", url, { shift: swap === "off" ? null : swap.slice(TO_SHIFT.length) });
}

/** @param {Activity} activity @param {DayRow} row @param {Entries} entries @param {string} zone */
function timesOf(activity, row, { swap, times, takenBack }, zone) {
  const swapped = swap.startsWith(TO_SHIFT) ? swap.slice(TO_SHIFT.length) : null;
  return punchTimes(
    activity,
    { ...row, shift: swap === "off" ? null : (swapped ?? row.shift) },
    times,
    takenBack,
    zone,
  );
}

/** What the entries change of this day, or null if that is nothing.
 * @param {Activity} activity @param {DayRow} row @param {Entries} entries @param {string} zone */
function correctionOf(activity, row, entries, zone) {
  const { state = stateOf(row), late, takenBack } = entries;
  const status = state === stateOf(row) ? undefined : state;
  if (state !== "signed") return status ? { status } : null;
  const { first_at: first, last_at: last } = timesOf(activity, row, entries, zone);
  const implied = impliedLast(row, first);
  const isLastKnown = !!implied && last.clock === clockOf(implied, zone) && last.date === dateOf(implied, zone);
  const changes = {
    status,
    late: late ? late === "late" : undefined,
    first_at: first.isChanged ? first.at : undefined,
    last_at: last.isChanged && !isLastKnown ? last.at : undefined,
    ...Object.fromEntries(takenBack.map((field) => [field, null])),
  };
  return Object.values(changes).every((value) => value === undefined) ? null : changes;
}

/** For a key that can only read. @param {Omit<UserDialogProps, "onChanged"> & { row: DayRow }} props */
export const DayPanel = ({ session, subject, row, onClose }) => html`
  <${Panel} title=${date(row.day, "full")} text="${subject.name} · ${describeDay(subject, row)}" onClose=${onClose}>
    <p class="why">${explainDay(session.activity, subject, row)}</p>
    <${DayPunches} subject=${subject} row=${row} takenBack=${[]} />
  <//>`;

/** @param {UserDialogProps & { row: DayRow }} props */
export function DayDialog({ session, subject, row: opened, onChanged, onClose }) {
  const { activity, base, uses } = session;
  const [row, setRow] = useState(opened);
  const zone = subject.zoneOn(row.day);
  const url = `${subject.path}/days/${row.day}`;
  const [entries, setEntries] = useState(
    /** @type {Entries} */ ({ times: {}, takenBack: [], late: "", swap: "", withdraws: false, earns: uses.rewards }),
  );
  const enter = (/** @type {Partial<Entries>} */ changes) => setEntries((old) => ({ ...old, ...changes }));
  const { state = stateOf(row), takenBack, swap } = entries;
  const times = timesOf(activity, row, entries, zone);
  const canWithdraw = state === "signed" && row.status === "signed" && !!row.leave;
  const withdraws = canWithdraw && entries.withdraws;
  // The lock is that of the moment of opening, so that one which is set meanwhile takes no entries away.
  const [isClosed] = useState(isLocked(activity, row.day));
  const isReplyLost = useRef(false);

  /** That of the last read. With it, the service refuses a correction of a day that has changed since. */
  const etag = useRef("");

  async function read() {
    /** @type {Versioned<DayRow>} */
    const day = await getVersioned(url);
    etag.current = day.etag;
    return day.value;
  }

  /** Shows the day as it stands, and gives the failure that says so. @param {DayRow} current */
  function overtakenBy(current) {
    setRow(current);
    enter({ takenBack: [] });
    return new Problem("day_changed");
  }

  /** Gives false if there is nothing left to write, and fails if the day is no longer the one that is shown. */
  async function checkUnchanged() {
    const current = await read();
    if (isSame(current, row)) return true;
    // It was this dialog's own save.
    if (isReplyLost.current && !swap && !withdraws && !correctionOf(activity, current, entries, zone)) return false;
    throw overtakenBy(current);
  }

  /** @param {Record<string, string>} fields */
  async function write(fields) {
    const reason = fields.reason.trim() || undefined;
    let correction = isClosed ? null : correctionOf(activity, row, entries, zone);
    if (state === "signed" && correction && (minutesPresent(row, times) ?? 0) < 0)
      throw new Problem("last_before_first", "", "last_at");
    const earning = correction?.status === "signed" && entries.earns && earningOf(session, subject, row);
    // Repeating a make-up costs nothing, and tells what it earned.
    if ((correction || swap || withdraws) && !(await checkUnchanged()) && !earning) return;

    // Each step's result is shown, so that trying again after a later one fails does not take it for somebody else's.
    let before = row;
    async function showStep() {
      before = await read();
      setRow(before);
    }
    if (withdraws) {
      await send("DELETE", withQuery(`${subject.path}/leave`, { from: row.day, to: row.day, reason }));
      await showStep();
    }
    if (swap) {
      await sendSwap(`${memberPath(base, subject.user)}/shifts/${row.day}`, swap);
      await showStep();
    }
    const outcome = earning ? await earn(earning, subject, row.day, !!fields.quota) : undefined;
    if (earning) {
      await showStep();
      correction = correctionOf(activity, before, entries, zone);
    }
    let after = before;
    if (correction?.status === "cleared")
      after = await send("DELETE", withQuery(url, { reason }), undefined, etag.current);
    else if (correction) after = await send("PUT", url, { ...correction, reason }, etag.current);
    // The service keeps a correction's reason only if the day changes.
    if (reason && !withdraws && isSame(after, before)) await send("POST", `${url}/notes`, { reason });
    return outcome;
  }
  const save = (/** @type {Record<string, string>} */ fields) =>
    write(fields).catch(async (error) => {
      if (hasCode(error, "precondition_failed")) throw overtakenBy(await read());
      isReplyLost.current ||= error instanceof Problem && error.isUncertain;
      throw error;
    });

  function signedControls() {
    const isJudgedAnew =
      row.status !== "signed" || times.first_at.isChanged || takenBack.length > 0 || swap || withdraws;
    const kept = row.late ? "correct.staysLate" : "correct.staysOnTime";
    const verdicts = [
      ["", t(isJudgedAnew ? "correct.byRules" : kept)],
      ["late", t("correct.asLate")],
      ["onTime", t("correct.asOnTime")],
    ];
    /** @param {TimeField} field @param {TimeEdits[TimeField]} edit */
    const onEdit = (field, edit) =>
      enter({ times: { ...entries.times, [field]: { ...entries.times[field], ...edit } } });
    return html`
      ${row.status !== "signed" && html`<${EarningChoice} ...${{ session, subject, row }} earns=${entries.earns} onChange=${(/** @type {boolean} */ earns) => enter({ earns })} />`}
      ${uses.times && html`<${DayTimes} key="times" ...${{ row, zone, times, takenBack, onEdit }} />`}
      ${(uses.lateness || row.late) && html`<${Select} label=${t("correct.lateness")} field="late" value=${entries.late} options=${verdicts} onChange=${(/** @type {string} */ late) => enter({ late })} />`}
      ${canWithdraw && html`<${Check} label=${t("correct.withdraw")} checked=${withdraws} onInput=${() => enter({ withdraws: !withdraws })} />`}`;
  }

  function controls() {
    const canSign = row.day <= subject.summary.today || row.status === "signed";
    const states = /** @type {const} */ (["signed", "excused", "cleared"]).slice(canSign ? 0 : 1);
    const swaps = [
      ["", t("correct.noSwap")],
      ...activity.shifts.map(({ name, starts, ends }) => [TO_SHIFT + name, `${name} (${starts}–${ends})`]),
      ["off", t("mark.off")],
      ["undo", t("correct.undoSwap")],
    ];
    const losesRecord = row.status === "signed" && state !== "signed";
    return html`
      <${FormTabs} label=${t("correct")} value=${state} options=${states.map((name) => [name, t(`correct.${name}`)])} onChange=${(/** @type {string} */ state) => enter({ state })} />
      ${losesRecord && html`<p class="muted">${t(row.punches?.length ? "correct.voids" : "correct.unsigns")}</p>`}
      ${state === "signed" && signedControls()}
      ${uses.shifts && subject.member && html`<${Select} key="swap" label=${t("correct.swap")} field="shift" value=${swap} options=${swaps} onChange=${(/** @type {string} */ swap) => enter({ swap })} />`}`;
  }

  // A make-up cannot be undone.
  const isFinal = isClosed || (state === "signed" && entries.earns && earningOf(session, subject, row));
  const onTakeBack = (/** @type {TimeField[]} */ takenBack) => enter({ takenBack });
  return html`
    <${Dialog} title=${date(row.day, "full")} text="${subject.name} · ${describeDay(subject, row)}" verb=${t("save")}
      onSubmit=${reporting(onChanged, save)} onClose=${onClose}>
      <p class="why">${explainDay(activity, subject, row)}</p>
      <${DayPunches} ...${{ subject, row, takenBack }} onTakeBack=${!isClosed && state === "signed" ? onTakeBack : undefined} />
      ${isClosed ? html`<${Notice} title=${t("correct.locked")}><p>${t("correct.lockedText")}</p><//>` : controls()}
      <${Input} key="reason" label=${t("correct.reason")} hint=${t(isFinal ? "correct.noteHint" : "correct.hint")} name="reason" maxlength="1000" required=${isClosed} />
    <//>`;
}
