// Holidays from a calendar file: choosing one, its preview, and the import.

import { get, previewSettings, upload, withQuery } from "../../api.js";
import { addDays, FIRST_DAY, isDay } from "../../days.js";
import { useAction, useLoad, useSettled } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Failure } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Value } from "./fields.js";
import { rewrittenDays } from "./impact.js";
import { Consequences } from "./question.js";

/** Days in a row that have one summary, and of which the same is to be said.
 * @typedef {{ summary: string, first: string, last: string, state: ReturnType<typeof stateOf> }} Stretch */

/** @param {BelowProps} props */
export function HolidayFile({ session, onImported }) {
  const reading = useAction();
  const [chosen, setChosen] = useState(/** @type {File | null} */ (null));
  const [added, setAdded] = useState(/** @type {HolidaysImported | null} */ (null));
  /** @param {FieldEvent} event */
  function onChange({ currentTarget: input }) {
    const file = input.files?.[0];
    if (!file) return;
    setAdded(null);
    // Otherwise the same file could not be chosen again.
    input.value = "";
    setChosen(file);
  }
  /** @param {HolidaysImported} reply */
  function onAdded(reply) {
    setAdded(reply);
    reading.run(async () => onImported(await get(session.base)));
  }
  return html`
    <section class="card setting" aria-label=${t("settings.file")} aria-busy=${String(!!reading.isBusy)}>
      <div><h2>${t("settings.file")}</h2><p class="muted">${t("settings.fileText")}</p></div>
      <div class="stack">
        <div class="field">
          <label class="button file-button">
            <${Icon} name="import" />${t("settings.file.choose")}<input type="file" accept=".ics,text/calendar" onChange=${onChange} />
          </label>
          <small>${t("settings.file.hint")}</small>
        </div>
        <${Failure} error=${reading.error} />
        <p class="saved" role="status">${added && outcome(added)}</p>
      </div>
    </section>
    ${chosen && html`<${Preview} file=${chosen} session=${session} onAdded=${onAdded} onClose=${() => setChosen(null)} />`}`;
}

/** @param {HolidaysImported} reply */
const outcome = ({ added, workdays }) =>
  [
    t("settings.file.added", { n: added }),
    ...(workdays > 0 ? [t("settings.file.addedWorkdays", { n: workdays })] : []),
  ].join(" · ");

/** @param {PreviewedDay} entry @param {string} since */
function stateOf({ day, becomes, new: isNew }, since) {
  if (becomes === "skipped") return day < since ? "earlier" : "note";
  if (becomes === "workday") return isNew ? "newWorkday" : "knownWorkday";
  return isNew ? "new" : "known";
}

/** @param {PreviewedDay[]} days @param {string} since */
function stretchesOf(days, since) {
  /** @type {Stretch[]} */
  const stretches = [];
  /** @type {Map<string, Stretch>} */
  const latest = new Map();
  for (const entry of days) {
    const { day, summary } = entry;
    const state = stateOf(entry, since);
    const open = latest.get(`${state} ${summary}`);
    if (open?.last === addDays(day, -1)) open.last = day;
    else {
      /** @type {Stretch} */
      const stretch = { summary, first: day, last: day, state };
      stretches.push(stretch);
      latest.set(`${state} ${summary}`, stretch);
    }
  }
  return stretches;
}

/** @param {Stretch} stretch */
const row = ({ summary, first, last, state }) => html`
  <li class=${state === "new" || state === "newWorkday" ? "" : "muted"}>
    <div class="grow"><bdi>${summary}</bdi><small>${date(first)}${last !== first && ` – ${date(last)}`}</small></div>
    <small>${t(`settings.file.${state}`)}</small>
  </li>`;

/** @param {HolidaysImported} reply @param {string} base @param {AbortSignal} signal */
async function notesOn({ added, workdays, skipped, days }, base, signal) {
  /** @type {Activity} */
  const activity = await get(base, {}, signal);
  const daysOf = (/** @type {PreviewedDay["becomes"]} */ kind) =>
    days.filter(({ becomes }) => becomes === kind).map(({ day }) => day);
  const holidays = [...activity.holidays, ...daysOf("holiday")];
  const extra_workdays = [...activity.extra_workdays, ...daysOf("workday")];
  return [
    t("settings.file.count", { n: added }),
    ...(workdays > 0 ? [t("settings.file.countWorkdays", { n: workdays })] : []),
    ...(skipped > 0 ? [t("settings.file.skipped", { n: skipped })] : []),
    ...rewrittenDays(await previewSettings(base, { holidays, extra_workdays }, signal)),
  ];
}

/** Shows the service's dry run, so that the import does what was shown.
 * @param {{ file: File, session: Session, onAdded: (reply: HolidaysImported) => void, onClose: () => void }} props */
function Preview({ file, session, onAdded, onClose }) {
  const { activity, base, today, refresh } = session;
  const [typed, setTyped] = useState(/** @type {string | null} */ (today));
  const since = isDay(typed) ? typed : today;
  const settled = useSettled(since);
  /** @param {{ since: string, dry_run?: boolean }} query @param {AbortSignal} [signal] @returns {Promise<HolidaysImported>} */
  const send = (query, signal) => upload(withQuery(`${base}/holidays/import`, query), file, () => {}, signal);
  const { data, error, isLoading } = useLoad(
    async (signal) => {
      const reply = await send({ since: settled, dry_run: true }, signal);
      return { since: settled, reply, notes: await notesOn(reply, base, signal) };
    },
    [settled],
    { isSnapshot: true },
  );
  const add = () => send({ since }).finally(refresh).then(onAdded);
  return html`
    <${Dialog} title=${t("settings.file")} text=${file.name} verb=${t("settings.file.add")} holdsWork=${false} onSubmit=${add} onClose=${onClose}>
      <${Value} label=${t("settings.file.since")} field="since" type="date" value=${typed} onValue=${setTyped} required
        min=${activity.locked_through ? addDays(activity.locked_through, 1) : FIRST_DAY} />
      <${Failure} error=${error} />
      ${
        data &&
        html`
        <ul class="settings-events scroll short" tabindex="0" aria-label=${t("settings.file.events")} aria-busy=${String(isLoading || since !== settled)}>
          ${stretchesOf(data.reply.days, data.since).map(row)}
        </ul>
        <${Consequences} sentences=${data.notes} />`
      }
    <//>`;
}
