// A card of settings: its form, its question before it changes the past, and its way out of a conflict.

import { isDay, WEEKDAYS } from "../../days.js";
import { date, t, textIfAny, weekdayName } from "../../language.js";
import { Notice } from "../../ui/cards.js";
import { Form, SaveRow, useForm } from "../../ui/forms.js";
import { html, useLayoutEffect, useRef, useState } from "../../vendor/htm-preact.js";
import { Conflict, useDraft } from "./draft.js";
import { FirstDay, FirstDayDialog, lastChange } from "./first-day.js";
import { impactOf } from "./impact.js";
import { differences, isRecord } from "./merge.js";
import { ImpactQuestion } from "./question.js";

/** The admin has said no to the question, or has left before anything was sent, which is no failure. */
class Declined extends Error {}

/** `isNew` is true if the admin has just switched the part on.
 * @param {{ part: SettingsPart, isNew: boolean, session: Session, onStored: (activity: Activity) => void }} props */
export function Part({ part: { name, Fields, Below, start, dated }, isNew, session, onStored }) {
  const { activity, base, today } = session;
  const { draft, change, save, combine, drop, onImported } = useDraft(base, activity, onStored);
  const [question, setQuestion] = useState(/** @type {object | null} */ (null));
  const [settled, setSettled] = useState(/** @type {Error | undefined} */ (undefined));
  const [moved, setMoved] = useState(/** @type {DatedChange | undefined} */ (undefined));
  const isGone = useRef(false);
  useLayoutEffect(
    () => () => {
      isGone.current = true;
    },
    [],
  );

  /** @param {Activity} before @param {Settings} edits @returns {Promise<Params>} */
  async function confirm(before, edits) {
    const impact = await impactOf({ base, before, edits, after: { ...before, ...edits }, today });
    if (isGone.current) throw new Declined();
    if (!impact) return {};
    return new Promise((resolve, reject) => {
      /** @param {Params} [params] */
      function onAnswer(params) {
        setQuestion(null);
        if (params) resolve(params);
        else reject(new Declined());
      }
      setQuestion({ impact, onAnswer });
    });
  }
  const form = useForm(() => save(confirm), { isAsking: !!question });
  const { error } = form;
  const shown = { ...form, error: error instanceof Conflict || error instanceof Declined ? undefined : error };

  /** @param {Settings} settings */
  function edit(settings) {
    change(settings);
    form.touch();
  }
  useLayoutEffect(() => {
    if (start && isNew) edit(start);
  }, []);
  function onCombine() {
    combine();
    setSettled(error);
    form.element.current?.querySelector("input")?.focus();
  }
  function onDrop() {
    drop();
    form.discard();
    form.element.current?.querySelector("input")?.focus();
  }

  const props = { draft, change: edit, session };
  const last = dated && lastChange(activity, dated);
  const title = t(`settings.${name}`);
  return html`
    <${Form} form=${shown} id="settings-${name}" class="card setting" aria-label=${title}>
      <div><h2>${title}</h2><p class="muted">${t(`settings.${name}Text`)}</p></div>
      <div class="stack">
        <${Fields} ...${props} />
        ${!form.isUnsaved && html`<${FirstDay} change=${last} activity=${activity} onMove=${() => setMoved(last)} />`}
        ${error instanceof Conflict && error !== settled && html`<${ConflictNotice} conflict=${error} onCombine=${onCombine} onDrop=${onDrop} />`}
        <${SaveRow} form=${shown} />
      </div>
    <//>
    ${Below && html`<${Below} ...${props} onImported=${onImported} />`}
    ${moved && html`<${FirstDayDialog} change=${moved} ...${{ session, onStored }} onClose=${() => setMoved(undefined)} />`}
    ${question && html`<${ImpactQuestion} ...${question} />`}`;
}

/** @param {unknown} value @returns {string} */
function inWords(value) {
  if (value === null) return t("settings.value.none");
  if (typeof value === "boolean") return t(value ? "settings.value.on" : "settings.value.off");
  if (isRecord(value))
    return Object.entries(value)
      .map(([name, part]) => `${textIfAny(`setting.${name}`) ?? name} ${inWords(part)}`)
      .join(" · ");
  const text = String(value);
  return isDay(text) ? date(text) : WEEKDAYS.includes(text) ? weekdayName(WEEKDAYS.indexOf(text)) : text;
}

/** @param {Conflict["changes"][number]} change */
function describe({ before, after }) {
  if (!Array.isArray(before) || !Array.isArray(after)) return inWords(after);
  const lists = differences(before, after);
  const kinds = /** @type {const} */ (["added", "removed", "changed"]).filter((kind) => lists[kind].length > 0);
  const texts = kinds.map((kind) => t(`settings.conflict.${kind}`, { list: lists[kind].map(inWords).join(" · ") }));
  return texts.join("; ") || t("settings.conflict.order");
}

/** @param {{ conflict: Conflict, onCombine: () => void, onDrop: () => void }} props */
const ConflictNotice = ({ conflict, onCombine, onDrop }) => html`
  <${Notice} title=${t("error.precondition_failed")}>
    <div class="settings-conflict">
      ${conflict.changes.map((change) => html`<p><b>${textIfAny(`setting.${change.name}`)}</b>: ${describe(change)}</p>`)}
      <p>${t("settings.conflict.text")}</p>
      <div class="row">
        <button type="button" onClick=${onCombine}>${t("settings.conflict.combine")}</button>
        <button type="button" onClick=${onDrop}>${t("settings.conflict.drop")}</button>
      </div>
    </div>
  <//>`;
