// The question before a save that deletes or rewrites the past.

import { addDays, isDay } from "../../days.js";
import { date, t } from "../../language.js";
import { Dialog } from "../../ui/dialogs.js";
import { Check } from "../../ui/forms.js";
import { html, useRef, useState } from "../../vendor/htm-preact.js";
import { Value } from "./fields.js";
import {
  changesLockedWeeks,
  changesPastWeeks,
  consequences,
  FIRST_DAY,
  keepsFewerDays,
  shortensFeed,
} from "./impact.js";

/** The settings that keep the old work week for the days before `from`. @param {Impact} impact @param {string} from */
function oldWeekBefore({ before, after }, from) {
  const until = addDays(from, -1);
  if (after.earlier_workdays.some((week) => week.until >= until)) return {};
  return { earlier_workdays: [...after.earlier_workdays, { until, workdays: before.workdays }] };
}

/** @param {{ sentences: string[] }} props */
export const Consequences = ({ sentences }) => html`
  <ul class="settings-impact" aria-live="polite">
    ${(sentences.length > 0 ? sentences : [t("settings.impact.none")]).map((text) => html`<li>${text}</li>`)}
  </ul>`;

/** `onAnswer` gets what to save besides, or nothing for a no.
 * @param {{ impact: Impact, onAnswer: (besides?: Settings) => void }} props */
export function ImpactQuestion({ impact, onAnswer }) {
  const { after, today } = impact;
  const [isDated, setDated] = useState(changesPastWeeks(impact));
  const [from, setFrom] = useState(/** @type {string | null} */ (today));
  const answer = useRef(/** @type {Settings | undefined} */ (undefined));
  const besides = isDated ? oldWeekBefore(impact, isDay(from) ? from : today) : {};
  const deletes = keepsFewerDays(impact) || shortensFeed(impact);
  const lastFixed = [FIRST_DAY, after.locked_through ?? "", after.earlier_workdays.at(-1)?.until ?? ""].sort()[2];
  async function agree() {
    answer.current = besides;
  }
  const choice = changesLockedWeeks(impact)
    ? html`<p>${t("settings.impact.locked", { day: date(after.locked_through ?? today) })}</p>`
    : html`
      <div class="settings-checks" role="radiogroup" aria-label=${t("settings.impact.when")}>
        <${Check} type="radio" name="when" label=${t("settings.impact.dated")} checked=${isDated} onInput=${() => setDated(true)} />
        <${Check} type="radio" name="when" label=${t("settings.impact.always")} checked=${!isDated} onInput=${() => setDated(false)} />
      </div>`;
  const title = deletes ? "deleteTitle" : changesPastWeeks(impact) ? "when" : "title";
  return html`
    <${Dialog} title=${t(`settings.impact.${title}`)} verb=${t(deletes ? "settings.impact.delete" : "save")} isDangerous=${deletes}
      holdsWork=${false} onSubmit=${agree} onClose=${() => onAnswer(answer.current)}>
      ${changesPastWeeks(impact) && choice}
      ${isDated && html`<${Value} label=${t("settings.impact.from")} type="date" min=${addDays(lastFixed, 1)} value=${from} onValue=${setFrom} required />`}
      <${Consequences} sentences=${consequences({ ...impact, after: { ...after, ...besides } })} />
    <//>`;
}
