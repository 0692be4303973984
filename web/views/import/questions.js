// The questions that a file raises, each with the controls that settle it.

import { causeText, shownParams, t } from "../../language.js";
import { Select } from "../../ui/forms.js";
import { Icon } from "../../ui/icon.js";
import { html, useRef } from "../../vendor/htm-preact.js";
import { Choice } from "./choices.js";

/** The doubts that have only a few sensible answers, which are offered in place of the parameter's own control.
 * @type {Record<string, ((shown: Record<string, string>) => { name: string, label: TextKey, options: string[][] }) | undefined>} */
const ANSWERS = {
  early_days: (shown) => ({
    name: "since",
    label: "import.earlyDays",
    options: [
      [shown.first_late, t("import.skipEarly", shown)],
      [shown.first_early, t("import.keepEarly")],
    ],
  }),
  days_not_kept: ({ first_kept }) => ({
    name: "since",
    label: "import.earlyDays",
    options: [[first_kept, t("import.skipEarly", { first_late: first_kept })]],
  }),
  times_in_and_out: () => ({
    name: "time_out_column",
    label: "import.timesOut",
    options: [["none", t("import.dropTimesOut")]],
  }),
  next_morning: () => ({
    name: "time_out_column",
    label: "import.timesOut",
    options: [
      ["all", t("import.keepTimesOut")],
      ["none", t("import.dropTimesOut")],
    ],
  }),
};

/** An answered question stays in its place, so that the focus is not lost and the answer can be changed.
 * @param {{ open: ImportQuestion[], isLoading: boolean, reading: ImportReading }} props */
export function Questions({ open, isLoading, reading }) {
  const asked = useRef(/** @type {Map<string, ImportQuestion>} */ (new Map())).current;
  const isAnswered = (/** @type {string} */ name) => name in reading.choices;
  const isOpen = (/** @type {string} */ id) => open.some((question) => question.id === id);
  for (const question of open) {
    const earlier = asked.get(question.id)?.controls ?? [];
    const kept = earlier.filter((name) => isAnswered(name) || question.controls.includes(name));
    asked.set(question.id, { ...question, controls: [...new Set([...kept, ...question.controls])] });
  }
  for (const { id, controls } of asked.values()) {
    if (!isLoading && !isOpen(id) && !controls.some(isAnswered)) asked.delete(id);
  }
  return [...asked.values()].map(
    (question) => html`<${Question} key=${question.id} isOpen=${isOpen(question.id)} ...${{ question, reading }} />`,
  );
}

/** @param {{ question: ImportQuestion, isOpen: boolean, reading: ImportReading }} props */
function Question({ question, isOpen, reading }) {
  const { doubt, controls } = question;
  const [shown, text] = [shownParams(doubt.params), question.text ?? causeText(doubt)];
  const title = t(question.title, shown);
  /** @param {string} name */
  function control(name) {
    const answers = ANSWERS[doubt.cause]?.(shown);
    if (answers?.name !== name) return html`<${Choice} key=${name} name=${name} reading=${reading} />`;
    return html`
      <${Select} label=${t(answers.label)} value=${reading.choices[name] ?? ""}
        options=${[["", t("import.undecided")], ...answers.options]}
        onChange=${(/** @type {string} */ value) => reading.set(name, value)} />`;
  }
  return html`
    <div class="notice ${isOpen ? "question" : "answered"}" role="group" aria-label=${title}>
      <${Icon} name=${isOpen ? "alert" : "settings"} />
      <div>
        <div role="alert">
          <strong>${title}</strong>
          ${isOpen && html`<p>${text ?? t("import.ask.otherText")}</p>`}
        </div>
        ${controls.length > 0 && html`<div class="fields">${controls.map(control)}</div>`}
        ${isOpen && !text && html`<details><summary>${t("error.details")}</summary><p lang="en">${doubt.detail}</p></details>`}
      </div>
    </div>`;
}
