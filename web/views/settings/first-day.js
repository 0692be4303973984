// Says from which day a card's rules hold, and moves that day back where a change was saved too late.

import { getVersioned, previewSettings, putVersioned, withQuery } from "../../api.js";
import { addDays, firstUnlockedDay, isDay } from "../../days.js";
import { useLoad } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Problem } from "../../problems.js";
import { Loaded } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Value } from "./fields.js";
import { rejudgedDays, rewrittenDays } from "./impact.js";
import { isSame } from "./merge.js";
import { Consequences } from "./question.js";

/** The last change of any of these settings: its first day, and the settings that it changed.
 * @param {Activity} activity @param {SettingName[]} names @returns {DatedChange | undefined} */
export function lastChange(activity, names) {
  /** @type {(Settings & { until: string })[]} */
  const history = names.includes("workdays") ? activity.earlier_workdays : activity.earlier_rules;
  const changedSince = (/** @type {Settings} */ old) => names.filter((name) => !isSame(old[name], activity[name]));
  const before = history.findLast((old) => changedSince(old).length > 0);
  const settings = before && Object.fromEntries(changedSince(before).map((name) => [name, activity[name]]));
  return before && settings && { from: addDays(before.until, 1), settings };
}

/** @param {Settings} settings */
const namesIn = (settings) =>
  Object.keys(settings)
    .map((name) => t(/** @type {TextKey} */ (`setting.${name}`)))
    .join(" · ");

/** @param {{ change?: DatedChange, activity: Activity, onMove: () => void }} props */
export const FirstDay = ({ change, activity, onMove }) =>
  change &&
  change.from > firstUnlockedDay(activity) &&
  html`
    <div class="row">
      <small>${t("firstDay.since", { names: namesIn(change.settings), day: date(change.from) })}</small>
      <button type="button" onClick=${onMove}>${t("firstDay.move")}</button>
    </div>`;

/** @param {{ change: DatedChange, session: Session, onStored: (activity: Activity) => void, onClose: () => void }} props */
export function FirstDayDialog({ change: { from, settings }, session, onStored, onClose }) {
  const { activity, base, refresh } = session;
  const [effective, setEffective] = useState(/** @type {string | null} */ (addDays(from, -1)));
  const load = useLoad(
    async (signal) => (isDay(effective) ? previewSettings(base, settings, signal, { effective }) : null),
    [effective],
  );
  async function move() {
    /** @type {Versioned<Activity>} */
    const { value, etag } = await getVersioned(base);
    if (!isSame({ ...value, ...settings }, value)) throw new Problem("precondition_failed");
    /** @type {Versioned<Activity>} */
    const saved = await putVersioned(withQuery(base, { effective }), settings, etag);
    onStored(saved.value);
  }
  const preview = !load.isLoading && load.data;
  return html`
    <${Dialog} title=${t("effective.title")} text=${namesIn(settings)} verb=${t("save")} holdsWork=${false}
      onSubmit=${() => move().finally(refresh)} onClose=${onClose}>
      <${Value} label=${t("effective.day")} type="date" min=${firstUnlockedDay(activity)} max=${addDays(from, -1)} value=${effective} onValue=${setEffective} required />
      ${
        preview
          ? html`<${Consequences} sentences=${[...rewrittenDays(preview), ...rejudgedDays(preview)]} />`
          : isDay(effective) && html`<${Loaded} load=${{ ...load, data: undefined }} />`
      }
    <//>`;
}
