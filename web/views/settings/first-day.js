// Says from which day a card's rules hold, and moves that day where a change was saved from the wrong one.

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

/** Only a shift's hours have dates, so one that was added or removed since is no change. @param {Activity} activity */
const earlierRules = ({ earlier_rules, shifts }) =>
  earlier_rules.map((old) => ({
    ...old,
    shifts: shifts.map((now) => old.shifts.find(({ name }) => name === now.name) ?? now),
  }));

/** The last change of any of these settings: its first day, and the settings that it changed, as they are and were.
 * @param {Activity} activity @param {SettingName[]} names @returns {DatedChange | undefined} */
export function lastChange(activity, names) {
  /** @type {(Settings & { until: string })[]} */
  const history = names.includes("workdays") ? activity.earlier_workdays : earlierRules(activity);
  const changedSince = (/** @type {Settings} */ old) => names.filter((name) => !isSame(old[name], activity[name]));
  const before = history.findLast((old) => changedSince(old).length > 0);
  if (!before) return undefined;
  const valuesIn = (/** @type {Settings} */ source) =>
    Object.fromEntries(changedSince(before).map((name) => [name, source[name]]));
  return { from: addDays(before.until, 1), settings: valuesIn(activity), replaced: valuesIn(before) };
}

/** @param {Settings} settings */
const namesIn = (settings) =>
  Object.keys(settings)
    .map((name) => t(/** @type {TextKey} */ (`setting.${name}`)))
    .join(" · ");

/** @param {{ change?: DatedChange, activity: Activity, onMove: () => void }} props */
export const FirstDay = ({ change, activity, onMove }) =>
  change &&
  change.from >= firstUnlockedDay(activity) &&
  html`
    <div class="row">
      <small>${t("firstDay.since", { names: namesIn(change.settings), day: date(change.from) })}</small>
      <button type="button" onClick=${onMove}>${t("firstDay.move")}</button>
    </div>`;

/** @param {{ change: DatedChange, session: Session, onStored: (activity: Activity) => void, onClose: () => void }} props */
export function FirstDayDialog({ change: { from, settings, replaced }, session, onStored, onClose }) {
  const { activity, base, refresh } = session;
  const [effective, setEffective] = useState(
    /** @type {string | null} */ ([addDays(from, -1), firstUnlockedDay(activity)].sort()[1]),
  );
  const load = useLoad(
    async (signal) => {
      if (!isDay(effective)) return null;
      if (effective <= from) return previewSettings(base, settings, signal, { effective });
      const undone = await previewSettings(base, replaced, signal, { effective: from });
      const between = (/** @type {ChangedDay[]} */ days) => days.filter(({ day }) => day < effective);
      const { new_workdays, new_days_off, rejudged_days } = undone;
      return {
        ...undone,
        new_workdays: between(new_workdays),
        new_days_off: between(new_days_off),
        rejudged_days: between(rejudged_days),
      };
    },
    [effective],
  );
  /** The service leaves the days before a first day as they are, so a later one takes the old settings back first. */
  async function move() {
    /** @type {Versioned<Activity>} */
    let stored = await getVersioned(base);
    const has = (/** @type {Settings} */ values) => isSame({ ...stored.value, ...values }, stored.value);
    // It has the old ones if an earlier try got only half way.
    if (!has(settings) && !has(replaced)) throw new Problem("precondition_failed");
    if (effective && effective > from)
      stored = await putVersioned(withQuery(base, { effective: from }), replaced, stored.etag);
    stored = await putVersioned(withQuery(base, { effective }), settings, stored.etag);
    onStored(stored.value);
  }
  const preview = !load.isLoading && load.data;
  return html`
    <${Dialog} title=${t("effective.title")} text=${namesIn(settings)} verb=${t("save")} holdsWork=${false}
      onSubmit=${() => move().finally(refresh)} onClose=${onClose}>
      <${Value} label=${t("effective.day")} type="date" min=${firstUnlockedDay(activity)} value=${effective} onValue=${setEffective} required />
      ${
        preview
          ? html`<${Consequences} sentences=${[...rewrittenDays(preview), ...rejudgedDays(preview)]} />`
          : isDay(effective) && html`<${Loaded} load=${{ ...load, data: undefined }} />`
      }
    <//>`;
}
