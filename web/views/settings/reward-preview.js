// The calendar of what a perfect player would get from the rewards as they stand in the form.

import { date, t } from "../../language.js";
import { Card } from "../../ui/cards.js";
import { DayPicker, IconButton } from "../../ui/controls.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { perfectDays } from "./perfect-player.js";

const PAGE_DAYS = 35;
/** The colours that settings.css has for rewards. */
const COLOURS = 4;

/** @param {PartProps} props */
export function RewardPreview({ draft, session }) {
  const [first, setFirst] = useState(session.today);
  const [skipped, setSkipped] = useState(0);
  if (draft.rewards.length === 0) return null;
  const last = skipped + PAGE_DAYS;
  const days = perfectDays(draft, first, last);
  /** @param {Reward} reward */
  function badge(reward) {
    const index = draft.rewards.indexOf(reward);
    return html`<bdi class="settings-prize" data-colour=${index % COLOURS}>${reward.name || t("settings.entry", { number: index + 1 })}</bdi>`;
  }
  /** @param {Reward} reward */
  const total = (reward) =>
    html`<li>${badge(reward)}${t("reward.preview.times", { n: days.filter(({ rewards }) => rewards.includes(reward)).length })}</li>`;
  /** @param {(typeof days)[number]} entry @param {number} index */
  const tile = ({ day, rewards }, index) => html`
    <li>
      <div><b>${t("reward.preview.day", { n: skipped + index + 1 })}</b><time datetime=${day}>${date(day, "short")}</time></div>
      ${rewards.map(badge)}
    </li>`;
  const tools = html`<${DayPicker} label=${t("reward.preview.first")} value=${first} onChange=${setFirst} />`;
  return html`
    <${Card} title=${t("reward.preview")} text=${t("reward.preview.text")} tools=${tools}>
      <ol class="settings-preview" aria-label=${t("reward.preview.days")}>${days.slice(skipped).map(tile)}</ol>
      <div class="row between">
        <ul class="row settings-totals" aria-label=${t("reward.preview.total", { n: last })}>
          <li class="muted">${t("reward.preview.total", { n: last })}</li>${draft.rewards.map(total)}
        </ul>
        <div class="pager">
          <${IconButton} icon="back" label=${t("reward.preview.earlier")} disabled=${skipped === 0} onClick=${() => setSkipped(skipped - PAGE_DAYS)} />
          <${IconButton} icon="forward" label=${t("reward.preview.later")} onClick=${() => setSkipped(last)} />
        </div>
      </div>
    <//>`;
}
