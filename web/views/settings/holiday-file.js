// Holidays from a calendar file: choosing one, its preview, and the import.

import { get, upload, withQuery } from "../../api.js";
import { addDays, isDay } from "../../days.js";
import { useAction } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Problem } from "../../problems.js";
import { Failure } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { readCalendar } from "./calendar-entries.js";
import { Value } from "./fields.js";
import { FIRST_DAY, readHistory, rewrittenDays } from "./impact.js";
import { Consequences } from "./question.js";

/** @typedef {ReturnType<typeof readCalendar> & { file: File, history: DayCount[] }} Chosen */

/** @param {PartProps & { onImported: (latest: Activity) => void }} props */
export function HolidayFile({ session, onImported }) {
  const reading = useAction();
  const [chosen, setChosen] = useState(/** @type {Chosen | null} */ (null));
  const [added, setAdded] = useState(/** @type {number | null} */ (null));
  /** @param {FieldEvent} event */
  function onChange({ currentTarget: input }) {
    const file = input.files?.[0];
    if (!file) return;
    setAdded(null);
    reading.run(async () => {
      const calendar = readCalendar(await file.text());
      // Otherwise the same file could not be chosen again.
      input.value = "";
      if (calendar.entries.length === 0) throw new Problem("invalid_request", "the calendar has no all-day event");
      setChosen({ ...calendar, file, history: await readHistory(session.base, session.today) });
    });
  }
  /** @param {number} count */
  function onAdded(count) {
    setAdded(count);
    reading.run(async () => onImported(await get(session.base)));
  }
  return html`
    <section class="card setting" aria-label=${t("settings.file")} aria-busy=${String(!!reading.isBusy)}>
      <div><h2>${t("settings.file")}</h2><p class="muted">${t("settings.fileText")}</p></div>
      <div class="stack">
        <div class="field">
          <label class="button settings-file">
            <${Icon} name="import" />${t("settings.file.choose")}<input type="file" accept=".ics,text/calendar" onChange=${onChange} />
          </label>
          <small>${t("settings.file.hint")}</small>
        </div>
        <${Failure} error=${reading.error} />
        <p class="saved" role="status">${added !== null && t("settings.file.added", { n: added })}</p>
      </div>
    </section>
    ${chosen && html`<${Preview} chosen=${chosen} session=${session} onAdded=${onAdded} onClose=${() => setChosen(null)} />`}`;
}

/** @param {{ chosen: Chosen, session: Session, onAdded: (count: number) => void, onClose: () => void }} props */
function Preview({ chosen: { file, entries, skipped, history }, session, onAdded, onClose }) {
  const { activity, base, today, refresh } = session;
  const [typed, setTyped] = useState(/** @type {string | null} */ (today));
  const since = isDay(typed) ? typed : today;
  const newDays = (/** @type {CalendarEntry} */ { days }) =>
    days.filter((day) => day >= since && !activity.holidays.includes(day));
  const days = [...new Set(entries.flatMap(newDays))];
  const repeats = entries.some((entry) => entry.repeats);
  const past = rewrittenDays({
    before: activity,
    after: { ...activity, holidays: [...activity.holidays, ...days] },
    today,
    history,
  });

  async function add() {
    /** @type {{ added: number }} */
    const { added } = await upload(withQuery(`${base}/holidays/import`, { since }), file, () => {}).finally(refresh);
    onAdded(added);
  }
  /** @param {CalendarEntry} entry */
  function row(entry) {
    const [first, last] = [entry.days[0], entry.days[entry.days.length - 1]];
    const state = entry.repeats ? "repeats" : newDays(entry).length > 0 ? "new" : last < since ? "earlier" : "known";
    return html`
      <li class=${state === "earlier" || state === "known" ? "muted" : ""}>
        <div class="grow"><bdi>${entry.name}</bdi><small>${date(first)}${last !== first && ` – ${date(last)}`}</small></div>
        <small>${t(`settings.file.${state}`)}</small>
      </li>`;
  }
  const notes = [
    t("settings.file.count", { n: days.length }),
    ...(repeats ? [t(since < today ? "settings.file.repeatsPast" : "settings.file.repeatsText")] : []),
    ...(skipped > 0 ? [t("settings.file.skipped", { n: skipped })] : []),
    ...past,
  ];
  return html`
    <${Dialog} title=${t("settings.file")} text=${file.name} verb=${t("settings.file.add")} holdsWork=${false} onSubmit=${add} onClose=${onClose}>
      <${Value} label=${t("settings.file.since")} field="since" type="date" value=${typed} onValue=${setTyped} required
        min=${activity.locked_through ? addDays(activity.locked_through, 1) : FIRST_DAY} />
      <ul class="settings-events scroll short" tabindex="0" aria-label=${t("settings.file.events")}>${entries.map(row)}</ul>
      <${Consequences} sentences=${notes} />
    <//>`;
}
