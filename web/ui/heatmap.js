// A year of daily counts, with a column for each week.

import { date, t } from "../language.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/htm-preact.js";

const SCALE = [0, 0.25, 0.5, 0.75, 1];
/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 };

/** @param {{ days: DayCount[] }} props The first day starts a week. */
export function Heatmap({ days }) {
  const scroller = useRef(/** @type {HTMLElement | null} */ (null));
  const [chosen, setChosen] = useState(days.length - 1);
  const index = Math.min(chosen, days.length - 1);
  useLayoutEffect(() => scroller.current?.scrollTo(scroller.current.scrollWidth, 0), []);
  // Measured from zero, a steady year would be one flat colour. From its lowest count, noise would look like a swing.
  const counts = days.map(({ count }) => count).filter((count) => count > 0);
  const most = Math.max(1, ...counts);
  const least = Math.min(most / 2, ...counts);
  const shade = (/** @type {number} */ count) => String((count - least) / (most - least));
  const weekStarts = days.filter((_, place) => place % 7 === 0).slice(0, -1);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const next = index + STEPS[event.key];
    if (!days[next]) return;
    setChosen(next);
    scroller.current?.querySelectorAll("i")[next].scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  return html`
    <div class="scroll heatmap" ref=${scroller} tabindex="0" role="group" aria-label=${t("today.yearKeys")} onKeyDown=${onKeyDown}>
      <div class="weeks" aria-hidden="true" onMouseLeave=${() => setChosen(days.length - 1)}>
        ${weekStarts.map(
          ({ day }, week) =>
            Number(day.slice(8)) <= 7 &&
            html`
          <span style=${{ gridArea: `1 / ${week + 2} / auto / span 2` }}>${date(day, "monthName")}</span>`,
        )}
        ${[0, 2, 4].map((row) => html`<span style=${{ gridArea: `${row + 2} / 1` }}>${date(days[row].day, "weekday")}</span>`)}
        ${days.map(
          ({ count }, place) => html`
          <i class="${count > 0 ? "heat" : "nobody"} ${place === index ? "chosen" : ""}" onPointerEnter=${() => setChosen(place)}
            style=${{ "--share": shade(count), gridArea: `${(place % 7) + 2} / ${Math.floor(place / 7) + 2}` }} />`,
        )}
      </div>
    </div>
    <div class="row between caption">
      <span aria-live="polite">${date(days[index].day)} · <b>${t("users", { n: days[index].count })}</b></span>
      <span class="scale">${t("fewer")}${SCALE.map((share) => html`<i class="heat" style=${{ "--share": String(share) }} />`)}${t("more")}</span>
    </div>`;
}
