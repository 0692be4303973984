// A user's month, and the dialog that corrects one of its days.

import { send, withQuery } from "../api.js";
import { WEEKDAYS, weekday } from "../days.js";
import { date, t, weekdayName } from "../language.js";
import { GLYPHS, MarkLegend } from "../ui/cards.js";
import { Tabs } from "../ui/controls.js";
import { Dialog } from "../ui/dialogs.js";
import { Check, Input } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { html, useState } from "../vendor/htm-preact.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

/** @param {DayRow} row @returns {Mark} */
function markOf({ status, late, made_up }) {
  if (late) return "late";
  return made_up ? "made_up" : status;
}

/** @param {{ days: DayRow[], today: string, onPick?: (row: DayRow) => void }} props */
export function Calendar({ days, today, onPick }) {
  // The month is one stop for the Tab key, and the arrows move within it.
  const [focused, setFocused] = useState(today);
  const stop = Math.max(
    0,
    days.findIndex(({ day }) => day === focused),
  );
  /** @param {KeyboardEvent & { currentTarget: HTMLElement }} event */
  function onKeyDown(event) {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const buttons = [...event.currentTarget.querySelectorAll("button")];
    buttons[buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target)) + STEPS[event.key]]?.focus();
  }

  /** @param {DayRow} row @param {number} index */
  function cell(row, index) {
    const mark = markOf(row);
    const label = [date(row.day), t(`mark.${mark}`), ...row.rewards].join(" · ");
    const role = onPick
      ? {
          type: "button",
          tabindex: index === stop ? 0 : -1,
          onClick: () => onPick(row),
          onFocus: () => setFocused(row.day),
        }
      : { role: "img" };
    return html`
      <${onPick ? "button" : "div"} key=${row.day} class="day ${mark}" aria-label=${label} title=${label} ...${role}
        aria-current=${row.day === today ? "date" : undefined} style=${{ gridColumn: String(weekday(row.day) + 1) }}>
        <b>${index + 1}</b>${row.rewards.length > 0 && html`<${Icon} name="star" />`}
        ${mark !== "pending" && mark !== "off" && html`<small>${GLYPHS[mark]} <span>${t(`mark.${mark}`)}</span></small>`}
      <//>`;
  }
  return html`
    <div class="calendar" onKeyDown=${onKeyDown}>${WEEKDAYS.map((_, index) => html`<span>${weekdayName(index)}</span>`)}${days.map(cell)}</div>
    <${MarkLegend} marks=${["signed", "late", "made_up", "excused", "frozen", "absent", "off"]} drawn=${days.map((row) => row.status)} />`;
}

/** @param {{ path: string, who: string, row: DayRow, today: string, onSaved: () => void, onClose: () => void }} props */
export function Correction({ path, who, row, today, onSaved, onClose }) {
  const choices = /** @type {const} */ (["signed", "excused", "cleared"]).slice(row.day > today ? 1 : 0);
  const [choice, setChoice] = useState(/** @type {string} */ (choices[0]));
  /** @param {Record<string, string>} fields */
  async function onSubmit(fields) {
    const [url, reason] = [`${path}/days/${row.day}`, fields.reason.trim() || undefined];
    if (choice === "cleared") await send("DELETE", withQuery(url, { reason }));
    else await send("PUT", url, { status: choice, late: choice === "signed" ? !!fields.late : undefined, reason });
    onSaved();
  }
  return html`
    <${Dialog} title=${date(row.day, "full")} text="${who} · ${t(`mark.${markOf(row)}`)}" verb=${t("save")} onSubmit=${onSubmit} onClose=${onClose}>
      <${Tabs} label=${t("correct")} value=${choice} options=${choices.map((name) => [name, t(`correct.${name}`)])} onChange=${setChoice} />
      ${choice === "signed" && html`<${Check} label=${t("mark.late")} name="late" defaultChecked=${row.late} />`}
      <${Input} key="reason" label=${t("correct.reason")} hint=${t("correct.hint")} name="reason" maxlength="1000" />
    <//>`;
}
