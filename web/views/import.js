// Import: choose a file, see the dry run, settle what is ambiguous, and confirm.

import { upload, withQuery } from "../api.js";
import { useAction, useLoad } from "../hooks.js";
import { date, number, percent, t, textIfAny } from "../language.js";
import { Problem } from "../problems.js";
import { choose, link } from "../route.js";
import { Card, Cause, Failure, Figure, Heading } from "../ui/cards.js";
import { Progress, Tabs } from "../ui/controls.js";
import { Check, Input, Select } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { html, useState } from "../vendor/htm-preact.js";

const ENCODINGS = [
  "gb18030",
  "big5",
  "shift_jis",
  "euc-kr",
  "windows-1252",
  "windows-1251",
  "windows-1250",
  "utf-16le",
];
const HEAD_BYTES = 4_096;
const HEAD_LINES = 6;
/** The parameters that can settle each refusal. @type {Record<string, string[]>} */
const REMEDIES = {
  ambiguous_date: ["date_order"],
  bad_encoding: ["encoding"],
  unknown_columns: ["user_column", "time_column", "sheet"],
  bad_rows: ["skip_bad_rows", "exact_ids"],
};

/** @typedef {Imported | { saved: number, warnings: ImportWarning[] }} Outcome */

/** @param {Session} session */
export function ImportView({ base, query, refresh }) {
  const kind = query.get("kind") === "roster" ? "roster" : "sign-ins";
  const [file, setFile] = useState(/** @type {File | undefined} */ (undefined));
  const path = `${base}/${kind === "roster" ? "roster/import" : "import"}`;
  return html`
    <${Heading} title=${t("view.import")} text=${t(kind === "roster" ? "import.rosterText" : "import.text")}>
      <${Tabs} label=${t("import.kind")} value=${kind} options=${[["sign-ins", t("trends.signIns")], ["roster", t("roster")]]}
        onChange=${(/** @type {string} */ value) => choose({ kind: value })} />
    <//>
    ${
      file
        ? html`<${Job} key=${kind} ...${{ file, path, refresh }} isRoster=${kind === "roster"} onLeave=${() => setFile(undefined)} />`
        : html`<${Steps} at=${0} /><${DropZone} onFile=${setFile} />`
    }`;
}

/** @param {{ at: number }} props */
const Steps = ({ at }) => html`
  <ol class="steps">
    ${
      /** @type {const} */ (["choose", "check", "done"]).map(
        (step, index) => html`
      <li class=${index <= at ? "reached" : ""} aria-current=${index === at ? "step" : undefined}>${t(`step.${step}`)}</li>`,
      )
    }
  </ol>`;

/** @param {{ onFile: (file?: File) => void }} props */
function DropZone({ onFile }) {
  const [isOver, setIsOver] = useState(false);
  /** @param {DragEvent} event */
  function onDrag(event) {
    event.preventDefault();
    setIsOver(event.type === "dragover");
    if (event.type === "drop") onFile(event.dataTransfer?.files[0]);
  }
  return html`
    <label class="blank drop ${isOver ? "over" : ""}" onDragOver=${onDrag} onDragLeave=${onDrag} onDrop=${onDrag}>
      <${Icon} name="import" /><strong>${t("import.drop")}</strong><p>${t("import.formats")}</p>
      <input type="file" onChange=${(/** @type {FieldEvent} */ event) => onFile(event.currentTarget.files?.[0])} />
    </label>`;
}

/** @param {{ file: File, path: string, isRoster: boolean, refresh: () => void, onLeave: () => void }} props */
function Job({ file, path, isRoster, refresh, onLeave }) {
  const [options, setOptions] = useState(/** @type {Record<string, string | boolean>} */ ({}));
  const [share, setShare] = useState(0);
  const [outcome, setOutcome] = useState(/** @type {Outcome | null} */ (null));
  const writing = useAction();
  /** @type {import("../hooks.js").Load<Outcome>} */
  const trial = useLoad(
    (signal) => upload(withQuery(path, { ...options, dry_run: true }), file, setShare, signal),
    [options],
  );
  const isWorkbook = /\.xlsx?$/i.test(file.name);
  const head = useLoad(async () => {
    const text = new TextDecoder(String(options.encoding || "utf-8")).decode(
      await file.slice(0, HEAD_BYTES).arrayBuffer(),
    );
    return text
      .split(/\r\n?|\n/, HEAD_LINES)
      .join("\n")
      .trimEnd();
  }, [options.encoding]);
  async function confirm() {
    setOutcome(await upload(withQuery(path, options), file, setShare));
    refresh();
  }

  if (outcome) {
    return html`
      <${Steps} at=${2} />
      <${Card} title=${t("import.done")} text=${file.name}>
        <${Counts} outcome=${outcome} />
        <div class="row">
          <a class="button primary" href=${link("sheet", { month: "last_day" in outcome ? outcome.last_day?.slice(0, 7) : null })}>${t("import.see")}</a>
          <button type="button" onClick=${onLeave}>${t("import.another")}</button>
        </div>
      <//>`;
  }
  const code = trial.error instanceof Problem ? trial.error.code : "";
  const question = textIfAny(`ask.${code}`);
  const warnings = trial.data?.warnings ?? [];
  function verdict() {
    if (trial.isLoading || writing.isBusy) {
      const label =
        share < 1
          ? t("import.sending", { share: percent(share) })
          : t(writing.isBusy ? "import.writing" : "import.reading");
      return html`<${Progress} share=${share} label=${label} />`;
    }
    if (question) {
      return html`<div class="notice question" role="alert"><${Icon} name="alert" /><div><strong>${question}</strong><${Cause} error=${trial.error} /></div></div>`;
    }
    if (trial.error) return html`<${Failure} error=${trial.error} retry=${trial.reload} />`;
    return html`
      <${Counts} outcome=${trial.data} /><${Warnings} warnings=${warnings} /><${Failure} error=${writing.error} />
      <div class="row"><button type="button" class="primary" onClick=${() => writing.run(confirm)}>${t(warnings.length ? "import.confirmAnyway" : "import.confirm")}</button></div>`;
  }
  const size = number(Math.ceil(file.size / 1_000), { style: "unit", unit: "kilobyte" });
  const leave = html`<button type="button" disabled=${writing.isBusy} onClick=${onLeave}>${t("import.another")}</button>`;
  return html`
    <${Steps} at=${1} />
    <${Card} title=${file.name} text=${size} tools=${leave}>${!isWorkbook && head.data && html`<pre tabindex="0">${head.data}</pre>`}<//>
    <div class="split">
      <${Card} title=${t("import.dryRun")} text=${!writing.isBusy && t("import.dryRunText")}>${verdict()}<//>
      <${Card} title=${t("import.options")}>
        <fieldset class="stack" disabled=${writing.isBusy}>
          <${Options} ...${{ options, isRoster, isWorkbook }} asked=${REMEDIES[code] ?? []} onChange=${setOptions} />
        </fieldset>
      <//>
    </div>`;
}

/** @param {{ options: Record<string, string | boolean>, asked: string[], isRoster: boolean, isWorkbook: boolean,
 *   onChange: (options: Record<string, string | boolean>) => void }} props */
function Options({ options, asked, isRoster, isWorkbook, onChange }) {
  /** @param {string} name @param {string | boolean} value */
  const set = (name, value) => onChange({ ...options, [name]: value });
  /** @param {"date_order" | "encoding"} name @param {string[][]} choices */
  const select = (name, choices) => html`
    <${Select} label=${t(`option.${name}`)} value=${options[name] ?? ""} options=${choices} onChange=${(/** @type {string} */ value) => set(name, value)} />`;
  /** @param {"user_column" | "time_column" | "sheet"} name */
  const text = (name) => html`
    <${Input} label=${t(`option.${name}`)} placeholder=${t("option.nameOrNumber")} onChange=${(/** @type {FieldEvent} */ event) => set(name, event.currentTarget.value.trim())} />`;
  /** @param {"skip_bad_rows" | "exact_ids"} name */
  const flag = (name) =>
    html`<${Check} label=${t(`option.${name}`)} onChange=${(/** @type {FieldEvent} */ event) => set(name, event.currentTarget.checked)} />`;
  const orders = /** @type {const} */ (["dmy", "mdy", "ymd"]).map((order) => [order, t(`order.${order}`)]);
  const fields = {
    date_order: select("date_order", [["", t("option.automatic")], ...orders]),
    encoding:
      !isWorkbook &&
      select("encoding", [
        ["", "UTF-8"],
        ...ENCODINGS.map((name) => [name, name === "gb18030" ? "GBK / GB18030" : name]),
      ]),
    user_column: text("user_column"),
    time_column: !isRoster && text("time_column"),
    sheet: isWorkbook && text("sheet"),
    skip_bad_rows: flag("skip_bad_rows"),
    exact_ids: flag("exact_ids"),
  };
  return Object.entries(fields).map(
    ([name, field]) => field && html`<div key=${name} class=${asked.includes(name) ? "asked" : ""}>${field}</div>`,
  );
}

/** @param {{ warnings: ImportWarning[] }} props */
function Warnings({ warnings }) {
  if (!warnings.length) return null;
  return html`
    <div class="notice question" role="alert">
      <${Icon} name="alert" />
      <div><strong>${t("import.doubts")}</strong>${warnings.map(({ detail }) => html`<${Cause} error=${new Error(detail)} />`)}</div>
    </div>`;
}

/** @param {{ outcome: Outcome }} props */
function Counts({ outcome }) {
  if ("saved" in outcome)
    return html`<div class="figures"><${Figure} label=${t("import.saved")} value=${outcome.saved} /></div>`;
  const { rows, first_day, last_day, user_column, time_column } = outcome;
  return html`
    <div class="figures">
      ${/** @type {const} */ (["added", "already", "kept", "skipped"]).map((name) => html`<${Figure} label=${t(`import.${name}`)} value=${outcome[name]} />`)}
    </div>
    <dl class="facts">
      <dt>${t("import.rows")}</dt><dd>${number(rows)}</dd>
      <dt>${t("range")}</dt><dd>${first_day && last_day ? `${date(first_day)} – ${date(last_day)}` : "–"}</dd>
      <dt>${t("option.user_column")}</dt><dd>${user_column || "–"}</dd>
      <dt>${t("option.time_column")}</dt><dd>${time_column || "–"}</dd>
    </dl>`;
}
