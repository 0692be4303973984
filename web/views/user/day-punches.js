// Every punch of one day, with where it came from, and the way to take a corrected time back.

import { date, t, textIfAny, time } from "../../language.js";
import { Check } from "../../ui/forms.js";
import { html } from "../../vendor/htm-preact.js";
import { dateOf } from "./wall-clock.js";

/** The fields whose correction a punch may be. A day's only punch may be that of either.
 * @param {Punch} punch @param {DayRow} row @returns {TimeField[]} */
function fieldsOf({ at }, { first_at, last_at }) {
  if (at === first_at) return last_at === null ? ["first_at", "last_at"] : ["first_at"];
  return at === last_at ? ["last_at"] : [];
}

/** Without `onTakeBack`, it only shows them.
 * @param {{ subject: Subject, row: DayRow, takenBack: TimeField[], onTakeBack?: (fields: TimeField[]) => void }} props */
export function DayPunches({ subject, row, takenBack, onTakeBack }) {
  if (!row.punches?.length) return null;
  /** @param {Punch} punch */
  function line(punch) {
    const fields = punch.corrected ? fieldsOf(punch, row) : [];
    const source =
      textIfAny(`source.${punch.source}`) ??
      (fields.length > 0 ? t("correct.by", { who: punch.source }) : punch.source);
    const zone = subject.zoneOn(row.day);
    const madeOn = dateOf(punch.at, zone);
    const isTaken = takenBack.includes(fields[0]);
    const toggle = () =>
      onTakeBack?.(isTaken ? takenBack.filter((field) => !fields.includes(field)) : [...takenBack, ...fields]);
    return html`
      <li class=${punch.void || isTaken ? "void" : ""}>
        <time datetime=${punch.at}>${time(punch.at, zone)}</time>
        <bdi class="muted grow">${source}</bdi>
        ${madeOn !== row.day && html`<span>${date(madeOn, "short")}</span>`}
        ${punch.void && html`<small>${t("correct.void")}</small>`}
        ${onTakeBack && fields.length > 0 && html`<${Check} label=${t("correct.takeBack")} checked=${isTaken} onInput=${toggle} />`}
      </li>`;
  }
  return html`<ul class="day-punches" aria-label=${t("user.punches")}>${row.punches.map(line)}</ul>`;
}
