// The choice of a sheet's days: a month, or a pay period.

import { addDays, chosenMonth, lastDayOf } from "../../days.js";
import { t } from "../../language.js";
import { choose, link } from "../../route.js";
import { DayPicker, IconButton, MonthPicker, Tabs } from "../../ui/controls.js";
import { html, useLayoutEffect, useState } from "../../vendor/htm-preact.js";
import { fits, MOST_DAYS, monthsFrom, neighbourOf, remember, remembered } from "./pay-period.js";

/** What the address names, or else the pay period that was last shown, or else this month.
 * @param {Session} session @returns {SheetPeriod & PayPeriod} */
export function chosenPeriod(session) {
  const { query, activity } = session;
  const [from, to] = [query.get("from") ?? "", query.get("to") ?? ""];
  if (fits(from, to)) return { from, to, by: query.get("by"), month: null };
  const last = remembered(activity);
  if (last?.isShown && !query.has("month")) return { ...last.period, month: null };
  const month = chosenMonth(session);
  return { from: `${month}-01`, to: lastDayOf(month), month };
}

/** @param {{ session: Session, period: SheetPeriod & PayPeriod }} props */
export function PeriodPicker({ session: { activity, query }, period }) {
  const { from, to, by, month } = period;
  const isInAddress = query.get("from") === from && query.get("to") === to;
  useLayoutEffect(() => {
    if (month) return;
    remember(activity, period, true);
    // A link that is copied must show the same days to others.
    if (!isInAddress) location.replace(link("sheet", { ...Object.fromEntries(query), from, to, by }));
  }, [from, to, by, month, isInAddress]);
  const [movedTo, setMovedTo] = useState("");
  const kinds = [
    ["month", t("sheet.month")],
    ["period", t("sheet.period")],
  ];
  /** @param {string} kind */
  function setKind(kind) {
    if (kind === "period") return choose({ month: null, from, to, ...remembered(activity)?.period });
    if (!month) remember(activity, period, false);
    choose({ month: to.slice(0, 7), from: null, to: null, by: null });
  }
  /** @param {-1 | 1} step */
  function stepTo(step) {
    const other = neighbourOf(period, step);
    return { disabled: !fits(other.from, other.to), onClick: () => choose({ by: null, ...other }) };
  }
  /** The ends are typed one at a time, so one that does not fit takes the other along, a month away.
   * @param {{ from?: string, to?: string }} changed @param {{ from: string, to: string }} instead */
  function setEnds(changed, instead) {
    const isFit = fits(changed.from ?? from, changed.to ?? to);
    setMovedTo(isFit ? "" : instead.from + instead.to);
    // The other end may have been changed since this was drawn, so it is left as the address has it.
    choose({ ...(isFit ? changed : instead), by: null });
  }
  const setFrom = (/** @type {string} */ day) =>
    setEnds({ from: day }, { from: day, to: addDays(monthsFrom(day, 1), -1) });
  const setTo = (/** @type {string} */ day) => setEnds({ to: day }, { from: monthsFrom(addDays(day, 1), -1), to: day });
  const tabs = html`<${Tabs} label=${t("sheet.kind")} value=${month ? "month" : "period"} options=${kinds} onChange=${setKind} />`;
  if (month) return html`${tabs}<${MonthPicker} month=${month} />`;
  return html`
    ${tabs}
    <${DayPicker} label=${t("sheet.from")} value=${from} onChange=${setFrom} />
    <${DayPicker} label=${t("sheet.to")} value=${to} onChange=${setTo} />
    <div class="months">
      <${IconButton} icon="back" label=${t("sheet.previous")} ...${stepTo(-1)} />
      <${IconButton} icon="forward" label=${t("sheet.next")} ...${stepTo(1)} />
    </div>
    ${movedTo === from + to && html`<small class="moved" role="status">${t("sheet.moved", { n: MOST_DAYS })}</small>`}`;
}
