// Whether a sheet's days are locked, and locking or unlocking them.

import { get, getVersioned, putVersioned } from "../../api.js";
import { addDays, firstUnlockedDay, isDay } from "../../days.js";
import { useListener, useLoad } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Problem } from "../../problems.js";
import { Loaded, Notice } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Check } from "../../ui/forms.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";

/** Locking counts the exceptions of this many days before it, at most. */
const MOST_CHECKED_DAYS = 366;

/** Moves the lock only from where the admin saw it, and gives whether it now is where they wanted it.
 * @param {string} base @param {string | null} seen @param {string | null} wanted */
async function moveLock(base, seen, wanted) {
  /** @type {Versioned<Activity>} */
  const { value, etag } = await getVersioned(base);
  // It is there already if an earlier try lost only its reply.
  if (value.locked_through === wanted) return true;
  if (value.locked_through !== seen) return false;
  await putVersioned(base, { locked_through: wanted }, etag);
  return true;
}

/** @param {{ session: Session, period: SheetPeriod }} props */
export function Lock({ session: { activity, base, can, uses, today, refresh }, period: { from, to } }) {
  // A question keeps the days that it was asked about, whatever is read meanwhile.
  const [question, setQuestion] = useState(
    /** @type {{ seen: string | null, through?: string, from?: string } | null} */ (null),
  );
  const [wasOvertaken, setOvertaken] = useState(false);
  useListener(document, "visibilitychange", () => document.hidden || refresh());
  const seen = activity.locked_through;
  if (seen === null && !(can.configure && uses.attendance) && !question && !wasOvertaken) return null;

  const isAnyLocked = seen !== null && seen >= from;
  const through = to < today ? to : addDays(today, -1);
  const canLock = can.configure && through >= from && (seen === null || seen < through);
  const state = !isAnyLocked ? "sheet.open" : seen >= to ? "sheet.locked" : "sheet.partlyLocked";
  /** @param {{ through?: string, from?: string }} days */
  function ask(days) {
    setOvertaken(false);
    setQuestion({ seen, ...days });
  }
  /** @param {string | null} wanted */
  const move = (wanted) =>
    moveLock(base, question?.seen ?? null, wanted)
      .then((isMoved) => setOvertaken(!isMoved))
      .finally(refresh);
  const onClose = () => setQuestion(null);
  return html`
    <div class="row lock ${isAnyLocked ? "is-locked" : ""}" role="group" aria-label=${t("sheet.lockState")}>
      <${Icon} name="lock" />
      <p class="grow" role="status"><strong>${t(state)}</strong> ${seen && t("sheet.lockedThrough", { day: date(seen) })}</p>
      ${can.configure && isAnyLocked && html`<button type="button" onClick=${() => ask({ from })}>${t("sheet.unlock")}</button>`}
      ${canLock && html`<button type="button" onClick=${() => ask({ through })}>${t("sheet.lockThrough", { day: date(through) })}</button>`}
    </div>
    ${wasOvertaken && html`<${Notice} title=${t("sheet.overtaken")}><p>${t("sheet.overtakenText")}</p><//>`}
    ${
      question?.through &&
      html`
      <${Dialog} title=${t("sheet.lockTitle", { day: date(question.through) })} text=${t("sheet.lockText")} verb=${t("sheet.lock")}
        onSubmit=${() => move(question.through ?? null)} onClose=${onClose}>
        ${uses.times && html`<${OpenExceptions} base=${base} activity=${activity} to=${question.through} />`}
        ${uses.shifts && question.through === addDays(today, -1) && html`<${Notice} title=${t("sheet.nightShift")} />`}
      <//>`
    }
    ${question?.from && html`<${UnlockQuestion} from=${question.from} seen=${question.seen} ...${{ move, onClose }} />`}`;
}

/** A lock holds for every group and every earlier day, so this counts more than the sheet may show.
 * @param {{ base: string, activity: Activity, to: string }} props */
function OpenExceptions({ base, activity, to }) {
  const [from] = useState([firstUnlockedDay(activity), addDays(to, 1 - MOST_CHECKED_DAYS)].sort()[1]);
  /** @type {import("../../hooks.js").Load<Api["Exceptions"]>} */
  const load = useLoad((signal) => get(`${base}/exceptions`, { from, to, limit: 1 }, signal), []);
  /** @param {Api["Exceptions"]} open */
  const content = ({ count, exceptions: [first] }) =>
    first
      ? html`<${Notice} title=${t("exceptions.open", { n: count })}><p>${t("exceptions.openText", { from: date(first.day), to: date(to) })}</p><//>`
      : html`<p role="status">${t("exceptions.noneOpen", { from: date(from), to: date(to) })}</p>`;
  return html`<${Loaded} load=${load}>${content}<//>`;
}

/** Opens the day of an exception, so that it can be mended. @param {{ session: Session, day: string, onChanged: () => void, onClose: () => void }} props */
export function UnlockRemedy({ session: { base, activity }, day, onChanged, onClose }) {
  const [seen] = useState(activity.locked_through);
  /** @param {string | null} wanted */
  async function move(wanted) {
    if (!(await moveLock(base, seen, wanted).finally(onChanged))) throw new Problem("lock_moved");
  }
  return html`<${UnlockQuestion} from=${day} seen=${seen ?? day} ...${{ move, onClose }} />`;
}

/** @param {{ from: string, seen: string, move: (wanted: string | null) => Promise<void>, onClose: () => void }} props */
function UnlockQuestion({ from, seen, move, onClose }) {
  const before = addDays(from, -1);
  /** @param {Record<string, string>} fields */
  const unlock = ({ all }) => move(all || !isDay(before) ? null : before);
  return html`
    <${Dialog} title=${t("sheet.unlockTitle", { from: date(from), to: date(seen) })} text=${t("sheet.unlockText")}
      verb=${t("sheet.unlock")} isDangerous holdsWork=${false} onSubmit=${unlock} onClose=${onClose}>
      <${Check} name="all" label=${t("sheet.unlockAll")} />
    <//>`;
}
