// Erasing a user, after showing what is held about them.

import { get, send, userPath } from "../../api.js";
import { t } from "../../language.js";
import { Problem } from "../../problems.js";
import { Card, Failure, Notice } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Input } from "../../ui/forms.js";
import { Icon } from "../../ui/icon.js";
import { html, useRef, useState } from "../../vendor/htm-preact.js";
import { UserFinder } from "./user-finder.js";

/** `held` is missing if it could not be read. That must not keep anybody from being erased.
 * @typedef {{ step: "reading" | "nothing" | "asking" | "erased", found: FoundUser, held?: string[], error?: Error }} Progress */

/** A line for each thing that erasure would take. @param {Api["UserData"]} data */
function linesOf({ activities, merged_ids, bitmaps, keys, sent_lines, rejected_lines }) {
  const inActivities = activities.map(({ activity, summary, member }) => {
    const days = t("erase.days", { activity, n: summary.total_days });
    return member ? t("erase.asMember", { days, name: member.name || member.user }) : days;
  });
  const lines = sent_lines.length + rejected_lines.length;
  const others = [
    merged_ids.length > 0 && t("erase.merged", { ids: merged_ids.join(", ") }),
    bitmaps.length > 0 && t("erase.segments", { n: bitmaps.length }),
    keys.length > 0 && t("erase.keys", { n: keys.length }),
    lines > 0 && t("erase.lines", { n: lines }),
  ];
  return [...inActivities, ...others.filter((line) => line !== false)];
}

/** @param {Session} session */
export function Erasure({ activity, activities, refresh }) {
  const [progress, setProgress] = useState(/** @type {Progress | null} */ (null));
  const [erasures, setErasures] = useState(0);
  const latest = useRef(/** @type {FoundUser | null} */ (null));
  /** The service answers an erasure alike whether or not it knew the id, so this looks first. @param {FoundUser} found */
  async function look(found) {
    latest.current = found;
    setProgress({ step: "reading", found });
    /** @type {Pick<Progress, "held" | "error">} */
    const read = await get(userPath("v1", found.user)).then(
      (data) => ({ held: linesOf(data) }),
      (error) => ({ error }),
    );
    if (latest.current === found) setProgress({ step: read.held?.length === 0 ? "nothing" : "asking", found, ...read });
  }
  /** @param {Progress} progress */
  function outcome({ step, found: { user }, held }) {
    if (step === "reading") return html`<p class="muted" role="status">${t("erase.reading")}</p>`;
    if (step === "nothing")
      return html`<${Notice} title=${t("erase.nothing", { user })}><p>${t("erase.nothingText")}</p><//>`;
    if (step === "erased")
      return html`<p class="saved" role="status"><${Icon} name="check" />${t(held ? "erase.done" : "erase.doneUnread", { user })}</p>`;
    return null;
  }
  /** @param {Progress} asked @param {boolean} isErased */
  function closed(asked, isErased) {
    setProgress(isErased ? { ...asked, step: "erased" } : null);
    // The search starts anew, so that the name does not stay on the screen.
    if (isErased) setErasures(erasures + 1);
  }
  const names = [...new Set([activity.name, ...activities.map(({ name }) => name)])];
  return html`
    <${Card} title=${t("erase.card")} text=${t("erase.cardText")}>
      <div class="service-finder"><${UserFinder} key=${erasures} activities=${names} isFocused=${erasures > 0} onPick=${look} /></div>
      ${progress && outcome(progress)}
    <//>
    ${progress?.step === "asking" && html`<${Question} asked=${progress} onSent=${refresh} onClose=${closed} />`}`;
}

/** @param {{ asked: Progress, onSent: () => void, onClose: (asked: Progress, isErased: boolean) => void }} props */
function Question({ asked, onSent, onClose }) {
  const { user, name } = asked.found;
  const isErased = useRef(false);
  /** @param {Record<string, string>} fields */
  async function erase({ confirmation }) {
    if (confirmation.trim() !== user) throw new Problem("other_id", "", "confirmation");
    await send("DELETE", userPath("v1", user)).finally(onSent);
    isErased.current = true;
  }
  return html`
    <${Dialog} title=${t("erase.title", { name: name ? `${name} (${user})` : user })} text=${t("erase.text")} verb=${t("erase.verb")}
      isDangerous holdsWork=${false} onSubmit=${erase} onClose=${() => onClose(asked, isErased.current)}>
      ${asked.held ? html`<ul class="service-held">${asked.held.map((line) => html`<li>${line}</li>`)}</ul>` : html`<p><strong>${t("erase.unread")}</strong></p>`}
      <${Failure} error=${asked.error} />
      <p>${t("erase.goes")}</p>
      <p>${t("erase.stays")}</p>
      <${Input} label=${t("erase.confirm", { user })} name="confirmation" autocapitalize="off" required />
    <//>`;
}
