// A user's month, in which a missed day is a button while a make-up is left.

import { addMonths, placeInWeek, weekFrom } from "../days.js";
import { date, weekdayName } from "../language.js";
import { Icon } from "../ui/icon.js";
import { html } from "../vendor/htm-preact.js";
import { say, sayIfAny } from "./words.js";

/** Each mark has a shape as well as a colour. @type {Record<string, string | undefined>} */
const ICONS = { signed: "check", late: "clock", made_up: "add", excused: "leave", frozen: "light", absent: "close" };

/** A member is expected from the day of joining, as on the sheet, and anybody else only once they have come.
 * @param {DayRow} row @param {Summary} summary */
function markOf({ day, status, late, made_up }, { first_day, is_member }) {
  if (status === "absent" && !is_member && (first_day === null || day < first_day)) return "before";
  if (late) return "late";
  return made_up ? "made_up" : status;
}

/** @param {string} mark */
const nameOf = (mark) => sayIfAny(`mark.${mark}`) ?? mark;

/** @param {{ standing: import("./standing.js").Standing, onMonth: (month: string) => void, onMakeUp?: (day: string) => void }} props */
export function Month({ standing: { summary, month, days }, onMonth, onMakeUp }) {
  const marks = days.map((row) => markOf(row, summary));

  /** @param {DayRow} row @param {number} index */
  function cell({ day, rewards }, index) {
    const mark = marks[index];
    const canMakeUp = onMakeUp && mark === "absent" && day < summary.today && summary.make_ups_left > 0;
    const label = [date(day), nameOf(mark), ...rewards, ...(canMakeUp ? [say("makeUp.verb")] : [])].join(" · ");
    const role = canMakeUp ? { type: "button", onClick: () => onMakeUp(day) } : { role: "img" };
    return html`
      <${canMakeUp ? "button" : "div"} key=${day} class="own-day" data-mark=${mark} aria-label=${label} ...${role}
        aria-current=${day === summary.today ? "date" : undefined} style=${{ gridColumn: String(placeInWeek(day, summary.week_starts) + 1) }}>
        ${index + 1}${ICONS[mark] && html`<${Icon} name=${ICONS[mark]} />`}
      <//>`;
  }
  /** @param {-1 | 1} step @param {boolean} isPossible */
  const turn = (step, isPossible) => html`
    <button type="button" class="quiet" aria-label=${say(step < 0 ? "month.previous" : "month.next")}
      aria-disabled=${String(!isPossible)} onClick=${() => isPossible && onMonth(addMonths(month, step))}>
      <${Icon} name=${step < 0 ? "back" : "forward"} />
    </button>`;
  // A member's absences can go back further than their first sign-in.
  const hasEarlier =
    (summary.is_member && marks.some((mark) => mark !== "off")) ||
    month > (summary.first_day ?? summary.today).slice(0, 7);
  const legend = Object.keys(ICONS).filter((mark) => marks.includes(mark));
  const quota = say(marks.includes("absent") ? "makeUp.hint" : "makeUp.left", { n: summary.make_ups_left });
  return html`
    <section class="panel own-month" aria-label=${say("month.title")}>
      <div class="month-bar">
        <h2 aria-live="polite">${date(month, "month")}</h2>
        ${turn(-1, hasEarlier)}${turn(1, month < summary.today.slice(0, 7))}
      </div>
      <div class="own-days">
        ${weekFrom(summary.week_starts).map((index) => html`<span aria-hidden="true">${weekdayName(index)}</span>`)}${days.map(cell)}
      </div>
      <ul class="own-legend" aria-hidden="true">
        ${legend.map((mark) => html`<li><i data-mark=${mark}><${Icon} name=${ICONS[mark]} /></i>${nameOf(mark)}</li>`)}
      </ul>
      ${summary.make_ups_left > 0 && html`<p class="quota">${quota}</p>`}
    </section>`;
}
