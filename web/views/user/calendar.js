// A user's month.

import { placeInWeek, weekFrom } from "../../days.js";
import { date, t, weekdayName } from "../../language.js";
import { GLYPHS, MarkLegend } from "../../ui/cards.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { describeDay, isLocked, leavesOf, markOf, whyNotMissed } from "./day-facts.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };
/** The legend explains these only where the month has them. @type {Mark[]} */
const RARE_MARKS = ["late", "made_up", "excused", "frozen", "off", "dropped"];

/** @param {{ activity: Activity, subject: Subject, days: DayRow[], onPick?: (row: DayRow) => void }} props */
export function Calendar({ activity, subject, days, onPick }) {
  const { today } = subject.summary;
  // The month is one stop for the Tab key, and the arrows move within it.
  const [focused, setFocused] = useState(today);
  const stop = Math.max(
    days.findIndex(({ status }) => status !== "dropped"),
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
    const mark = whyNotMissed(subject, row) ? "pending" : markOf(row);
    const lock = isLocked(activity, row.day) ? [t("user.locked")] : [];
    const label = [date(row.day), describeDay(subject, row), ...row.rewards, ...lock].join(" · ");
    const note =
      leavesOf(row)
        .flatMap(({ kind }) => kind ?? [])
        .join(" / ") || row.shift;
    const canPick = onPick && row.status !== "dropped";
    const role = canPick
      ? {
          type: "button",
          tabindex: index === stop ? 0 : -1,
          onClick: () => onPick(row),
          onFocus: () => setFocused(row.day),
        }
      : { role: "img" };
    return html`
      <${canPick ? "button" : "div"} key=${row.day} class="day ${mark}" aria-label=${label} title=${label} ...${role}
        aria-current=${row.day === today ? "date" : undefined} style=${{ gridColumn: String(placeInWeek(row.day, activity.week_starts) + 1) }}>
        <b>${index + 1}</b>${row.rewards.length > 0 && html`<${Icon} name="star" />`}
        ${lock.length > 0 && row.rewards.length === 0 && html`<i class="locked"><${Icon} name="lock" /></i>`}
        ${note && html`<small class="note">${row.leave?.part && !row.second_leave && "½ "}${note}</small>`}
        ${mark !== "pending" && mark !== "off" && html`<small>${GLYPHS[mark]} ${mark !== "dropped" && html`<span>${t(`mark.${mark}`)}</span>`}</small>`}
      <//>`;
  }
  const drawn = days.map(markOf);
  const marks = ["signed", ...RARE_MARKS.filter((mark) => drawn.includes(mark)), "absent"];
  return html`
    <div class="calendar" onKeyDown=${onKeyDown}>${weekFrom(activity.week_starts).map((index) => html`<span>${weekdayName(index)}</span>`)}${days.map(cell)}</div>
    <${MarkLegend} marks=${marks} drawn=${drawn} />`;
}
