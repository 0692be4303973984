// One file's way from its dry runs to the import.

import { upload, withQuery } from "../../api.js";
import { useAction, useLoad } from "../../hooks.js";
import { number, percent, t } from "../../language.js";
import { Problem } from "../../problems.js";
import { link } from "../../route.js";
import { Card, Cause, Failure, Notice } from "../../ui/cards.js";
import { Progress } from "../../ui/controls.js";
import { DiscardQuestion } from "../../ui/dialogs.js";
import { useUnsaved } from "../../unsaved.js";
import { html, useRef, useState } from "../../vendor/htm-preact.js";
import { UndoDialog } from "../audit/undo.js";
import { BadRows } from "./bad-rows.js";
import { parametersOf } from "./choices.js";
import { columnNamesIn, groupQuestions, questionOf } from "./doubts.js";
import { lookFor, trailEnd } from "./lost-reply.js";
import { Changes, Counts, Preview } from "./outcome.js";
import { Questions } from "./questions.js";
import { Reading } from "./reading.js";

const HEAD_BYTES = 4_096;
const HEAD_LINES = 6;
const STEPS = /** @type {const} */ (["choose", "check", "done"]);

/** @param {{ at: number }} props */
export const Steps = ({ at }) => html`
  <ol class="steps">
    ${STEPS.map((step, index) => html`<li class=${index <= at ? "reached" : ""} aria-current=${index === at ? "step" : undefined}>${t(`import.step.${step}`)}</li>`)}
  </ol>`;

/** A browser cannot read a file that has changed since it was chosen, and an upload would blame the network. @param {File} file */
const readHead = (file) =>
  file
    .slice(0, HEAD_BYTES)
    .arrayBuffer()
    .catch(() => Promise.reject(new Problem("file_changed")));

/** @param {{ file: File, isRoster: boolean, session: Session, onLeave: () => void }} props */
export function Job({ file: firstFile, isRoster, session, onLeave }) {
  const { base } = session;
  // The mended file takes the place of the first, and the choices and questions stay.
  const [{ file, version }, setFile] = useState({ file: firstFile, version: 0 });
  const [choices, setChoices] = useState(/** @type {ImportChoices} */ ({}));
  const [share, setShare] = useState(0);
  const [imported, setImported] = useState(/** @type {ImportOutcome | null} */ (null));
  const [mayBeWritten, setMayBeWritten] = useState(false);
  const [isLeaving, setLeaving] = useState(false);
  const writing = useAction();
  const write = () => writing.latest.current;
  useUnsaved(() => !write()?.isOpen && write()?.state !== "saved", write);

  const parameters = parametersOf(choices);
  /** @param {Params} how @param {AbortSignal} [signal] @returns {Promise<ImportOutcome>} */
  async function send(how, signal) {
    await readHead(file);
    signal?.throwIfAborted();
    const path = `${base}/${isRoster ? "roster/import" : "import"}`;
    return upload(withQuery(path, { ...parameters, ...how }), file, setShare, signal);
  }
  const dryRun = (/** @type {AbortSignal} */ signal) => send({ dry_run: true }, signal);
  const trial = useLoad(
    async (signal) => {
      const [outcome, end] = await Promise.all([dryRun(signal), trailEnd(base, signal)]);
      return { outcome, end };
    },
    [parameters, version],
    { isSnapshot: true },
  );
  /** @param {ImportOutcome} expected */
  async function confirm(expected) {
    const look = lookFor({ base, isRoster, end: trial.data?.end, dryRun });
    try {
      setImported(await send({ strict: questions.length ? "false" : "" }));
    } catch (error) {
      // What is stored may have changed since the dry run, and raise a new question.
      trial.reload();
      if (error instanceof Problem && error.isUncertain) {
        setMayBeWritten(true);
        error.hasLanded = async (signal) => {
          const found = await look(signal);
          if (!found || signal.aborted) return false;
          setImported({ ...expected, ...found });
          session.refresh();
          return true;
        };
      }
      throw error;
    } finally {
      session.refresh();
    }
  }
  // A write with no answer is still looked for, whatever is chosen afterwards.
  const forgetRefusal = () => write()?.isOpen || writing.reset();
  /** @param {FieldEvent} event */
  function onMended({ currentTarget: input }) {
    const mended = input.files?.[0];
    // Otherwise the same file could not be chosen again.
    input.value = "";
    if (!mended) return;
    forgetRefusal();
    setFile({ file: mended, version: version + 1 });
  }

  // Nothing of a dry run for other choices is shown, so none can be confirmed.
  const error = trial.isLoading ? undefined : trial.error;
  const outcome = trial.isLoading || error ? undefined : trial.data?.outcome;
  const doubtedWrite = write()?.state === "unknown" ? writing.error : undefined;
  const refusal = error instanceof Problem ? error : undefined;
  const names = useRef(/** @type {string[]} */ ([]));
  if (outcome) names.current = outcome.columns.map(({ name }) => name);
  else if (refusal) names.current = columnNamesIn(refusal) ?? names.current;
  const sheets = useRef(/** @type {string[]} */ ([]));
  if (outcome?.sheet) sheets.current = [outcome.sheet, ...outcome.other_sheets].sort();
  else if (refusal?.params.sheets) sheets.current = /** @type {string[]} */ (refusal.params.sheets);
  if (imported) return html`<${Done} ...${{ file, imported, session, onLeave }} />`;

  /** @type {ImportReading} */
  const reading = {
    choices,
    outcome,
    names: names.current,
    sheets: sheets.current,
    set(name, value) {
      forgetRefusal();
      setChoices((old) => ({ ...old, [name]: value }));
    },
  };
  const isWorkbook = /\.xlsx?$/i.test(file.name);
  const doubts = refusal ? [refusal] : (outcome?.warnings ?? []);
  const badRows = refusal?.badRows ?? outcome?.bad_rows ?? [];
  const questions = doubts.flatMap((doubt) => questionOf(doubt, outcome, refusal?.badRows ?? []) ?? []);
  questions.push(...groupQuestions(outcome, session.groups));
  const isWaiting = trial.isLoading || writing.isBusy;
  const waitingFor =
    share < 1
      ? t("import.sending", { share: percent(share) })
      : t(writing.isBusy ? "import.writing" : "import.reading");
  const size = number(Math.ceil(file.size / 1_000), { style: "unit", unit: "kilobyte" });
  const leave = () => (doubtedWrite || Object.values(choices).some(Boolean) ? setLeaving(true) : onLeave());
  return html`
    <${Steps} at=${1} />
    <${Card} title=${file.name} text=${size}
      tools=${html`<button type="button" disabled=${writing.isBusy} onClick=${leave}>${t("import.another")}</button>`}>
      ${!isWorkbook && html`<${Head} key=${version} file=${file} encoding=${choices.encoding} />`}
      <div class="row">
        <label class="button file-button">${t("import.mended")}<input type="file" disabled=${writing.isBusy} onChange=${onMended} /></label>
        <small>${t("import.mendedHint")}</small>
      </div>
    <//>
    <fieldset class="split import" disabled=${writing.isBusy}>
      <div class="stack">
        <${Card} title=${t("import.dryRun")} text=${!writing.isBusy && !mayBeWritten && t("import.dryRunText")}>
          ${mayBeWritten && html`<${Notice} title=${t("import.uncertain")}>${doubtedWrite && html`<${Cause} error=${doubtedWrite} /><p>${t("import.uncertainText")}</p>`}<//>`}
          <${Questions} open=${questions} isLoading=${trial.isLoading} reading=${reading} />
          ${questions.length === 0 && html`<${Failure} error=${error} retry=${trial.reload} />`}
          ${outcome && html`<${Counts} outcome=${outcome} uses=${session.uses} />`}
          ${!doubtedWrite && html`<${Failure} error=${writing.error} />`}
          ${isWaiting && html`<${Progress} share=${share} label=${waitingFor} />`}
          ${
            outcome &&
            html`
            <div class="row">
              <button type="button" class=${questions.length ? "" : "primary"} onClick=${() => writing.run(() => confirm(outcome), file.name)}>
                ${t(questions.length ? "import.confirmAnyway" : "import.confirm")}
              </button>
            </div>`
          }
        <//>
        <${BadRows} rows=${badRows} refusal=${refusal} fileName=${file.name} />
        ${outcome && html`<${Changes} outcome=${outcome} />`}
        ${outcome && html`<${Preview} outcome=${outcome} />`}
      </div>
      <${Reading} ...${{ reading, isRoster, isWorkbook }} uses=${session.uses} />
    </fieldset>
    ${isLeaving && html`<${DiscardQuestion} onDiscard=${onLeave} onClose=${() => setLeaving(false)} />`}`;
}

/** The first lines of a text file. @param {{ file: File, encoding?: string }} props */
function Head({ file, encoding }) {
  const { data } = useLoad(async () => {
    const bytes = new Uint8Array(await readHead(file));
    const hasUtf16Mark = bytes[0] === 0xff && bytes[1] === 0xfe;
    const text = new TextDecoder(hasUtf16Mark ? "utf-16le" : encoding || "utf-8").decode(bytes);
    return text.split(/\r\n?|\n/, HEAD_LINES).join("\n");
  }, [encoding]);
  return data && html`<pre tabindex="0" role="group" aria-label=${t("import.head")}>${data.trimEnd()}</pre>`;
}

/** @param {{ file: File, imported: ImportOutcome, session: Session, onLeave: () => void }} props */
function Done({ file, imported, session: { base, uses, refresh }, onLeave }) {
  const [isUndoing, setUndoing] = useState(false);
  const [isUndone, setUndone] = useState(false);
  const month = "last_day" in imported ? imported.last_day?.slice(0, 7) : null;
  /** @param {string} [outcome] */
  function onChanged(outcome) {
    setUndone(!!outcome);
    refresh();
  }
  return html`
    <${Steps} at=${2} />
    <${Card} title=${t(isUndone ? "import.undone" : "import.done")} text=${file.name}>
      ${!isUndone && html`<${Counts} outcome=${imported} uses=${uses} />`}
      <div class="row">
        <a class="button primary" ref=${focusOnce} href=${link("sheet", { month })}>${t("import.see")}</a>
        <button type="button" onClick=${onLeave}>${t("import.another")}</button>
        ${imported.audit_id && !isUndone && html`<button type="button" onClick=${() => setUndoing(true)}>${t("import.undo")}</button>`}
      </div>
    <//>
    ${!isUndone && html`<${BadRows} rows=${imported.bad_rows} fileName=${file.name} />`}
    ${isUndoing && html`<${UndoDialog} base=${base} id=${imported.audit_id} what=${file.name} onChanged=${onChanged} onClose=${() => setUndoing(false)} />`}`;
}

/** The button that had the focus is gone. @param {HTMLElement | null} element */
const focusOnce = (element) => element?.focus();
