// The card of rewards.

import { parseExactly } from "../../exact-json.js";
import { t } from "../../language.js";
import { useSegments } from "../../ui/controls.js";
import { Field, Select } from "../../ui/forms.js";
import { Icon } from "../../ui/icon.js";
import { html, useLayoutEffect, useRef, useState } from "../../vendor/htm-preact.js";
import { MOST_FREEZES } from "./check-in.js";
import { binder, Rows, Switch, Value } from "./fields.js";
import { isSame } from "./merge.js";
import { RewardPreview } from "./reward-preview.js";
import { editedRow, newRow } from "./reward-rows.js";

const MOST_NEWCOMER_DAYS = 3_660;
const EXAMPLE_PAYLOAD = '{"coins": 10}';
const MEASURES = /** @type {const} */ (["streak", "weeks", "month_days", "total_days"]);

/** @type {Reward} */
const NEW_REWARD = {
  name: "",
  when: "streak",
  reaches: 7,
  every: null,
  once: false,
  from: null,
  to: null,
  within_days: null,
  payload: null,
  freezes: 0,
  unit: null,
  segment: null,
};

/** The value, or else why the text cannot be stored as it stands. @param {string} text @returns {{ value?: unknown, fault: string }} */
function parsed(text) {
  let fault = "";
  try {
    const value = parseExactly(text.trim() || "null", () => {
      fault = t("reward.tooLong");
    });
    return { value, fault };
  } catch {
    return { fault: t("reward.notJson") };
  }
}

/** The draft gets only valid JSON, and the form cannot be sent while the text is none.
 * @param {{ label: string, hint: string, field: string, value: unknown, onValue: (value: unknown) => void }} props */
function Payload({ label, hint, field, value, onValue }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [typed, setTyped] = useState({ text: "", value: /** @type {unknown} */ (null) });
  const text = isSame(typed.value, value) ? typed.text : value === null ? "" : JSON.stringify(value);
  // What is stored and untouched is not sent, so it has no fault.
  const fault = text === typed.text ? parsed(text).fault : "";
  useLayoutEffect(() => input.current?.setCustomValidity(fault), [fault]);
  /** @param {FieldEvent} event */
  function onInput({ currentTarget: { value: text } }) {
    const next = parsed(text);
    setTyped({ text, value: next.fault ? value : next.value });
    if (!next.fault) onValue(next.value);
  }
  return html`
    <${Field} label=${label} hint=${fault || hint} field=${field}>
      <input ref=${input} value=${text} onInput=${onInput} aria-invalid=${String(!!fault)} placeholder=${t("reward.example", { json: EXAMPLE_PAYLOAD })} autocomplete="off" spellcheck=${false} />
    <//>`;
}

/** @typedef {ReturnType<typeof useSegments>} Segments */

/** @param {{ label: string, field: string, value: string | null, onValue: (value: string | null) => void, segments: Segments }} props */
function Segment({ segments: { names, hasMore }, value, onValue, ...rest }) {
  const onChange = (/** @type {string} */ name) => onValue(name || null);
  if (hasMore) return html`<${Value} ...${rest} value=${value} onValue=${onChange} placeholder=${t("segment.all")} />`;
  const options = [...new Set(["", ...names, value ?? ""])].map((name) => [name, name || t("segment.all")]);
  return (
    options.length > 1 && html`<${Select} ...${rest} value=${value ?? ""} options=${options} onChange=${onChange} />`
  );
}

/** @param {{ reward: RewardRow, replace: (reward: RewardRow) => void, path: string, activity: Activity, segments: Segments }} props */
function RewardFields({ reward, replace, path, activity, segments }) {
  const bind = binder(reward, (changes) => replace(editedRow(reward, changes)), `${path}.`, "reward");
  const [wantsDays, setWantsDays] = useState(false);
  const hasDays = !!(reward.from || reward.to || reward.within_days);
  // Once they are in sight they stay, so that emptying a field does not take it away.
  useLayoutEffect(() => void (hasDays && setWantsDays(true)), [hasDays]);
  const measures = MEASURES.filter((measure) => measure !== "weeks" || reward.unit || activity.days_per_week !== null);
  /** @param {(typeof MEASURES)[number]} measure */
  const count = (measure) =>
    replace({ ...reward, ...(measure === "weeks" ? { when: "streak", unit: "week" } : { when: measure, unit: null }) });
  const gives = html`
    <${Value} ...${bind("freezes")} type="number" max=${MOST_FREEZES} required />`;
  return html`
    <div class="settings-grid">
      <${Value} ...${bind("name")} required />
      <${Select} label=${t("reward.when")} field="${path}.unit" value=${reward.unit ? "weeks" : reward.when}
        options=${measures.map((measure) => [measure, t(`measure.${measure}`)])} onChange=${count} />
      <${Value} ...${bind("reaches")} type="number" min="1" required />
      <${Value} ...${bind("every")} type="number" min="1" />
      <div class="settings-wide"><${Payload} ...${bind("payload")} /></div>
      ${(activity.max_freezes > 0 || reward.freezes !== 0) && gives}
      <${Segment} ...${bind("segment")} segments=${segments} />
    </div>
    ${
      (wantsDays || hasDays) &&
      html`
      <div class="settings-grid">
        <${Value} ...${bind("from")} type="date" />
        <${Value} ...${bind("to")} type="date" />
        <div class="settings-wide"><${Value} ...${bind("within_days")} type="number" min="1" max=${MOST_NEWCOMER_DAYS} /></div>
      </div>`
    }
    <div class="row between">
      <${Switch} ...${bind("once")} />
      ${!hasDays && html`<button type="button" class="quiet" aria-expanded=${String(wantsDays)} onClick=${() => setWantsDays(!wantsDays)}><${Icon} name="clock" />${t("reward.limitDays")}</button>`}
    </div>`;
}

/** @type {SettingsPart} */
export const rewards = {
  name: "rewards",
  isUsed: (activity) => activity.rewards.length > 0,
  Below: RewardPreview,
  Fields({ draft, change }) {
    const segments = useSegments();
    /** @param {Reward} reward @param {(reward: Reward) => void} replace @param {string} path */
    const fields = (reward, replace, path) =>
      html`<${RewardFields} ...${{ reward, replace, path, segments }} activity=${draft} />`;
    return html`
      <${Rows} field="rewards" entries=${draft.rewards} onValue=${binder(draft, change)("rewards").onValue} blank=${newRow(NEW_REWARD)}
        addLabel=${t("reward.add")} nameOf=${(/** @type {Reward} */ reward) => reward.name}>${fields}<//>`;
  },
};
