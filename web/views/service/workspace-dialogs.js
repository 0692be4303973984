// Making a workspace, limiting its memory, moving it and deleting it.

import { get, send } from "../../api.js";
import { t } from "../../language.js";
import { hasCode, Problem } from "../../problems.js";
import { Dialog } from "../../ui/dialogs.js";
import { Input } from "../../ui/forms.js";
import { html } from "../../vendor/htm-preact.js";
import { useNameCheck } from "./shared.js";

const NAME = /^[a-z0-9-]{1,40}$/;
const MAIN_DATABASE = "main";
export const UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];

/** @typedef {{ workspace: Workspace, all: Workspace[], onSent: () => void, onClose: () => void }} Props */

/** @param {AbortSignal} [signal] */
export async function readWorkspaces(signal) {
  /** @type {Api["WorkspaceList"]} */
  const { workspaces } = await get("v1/workspaces", {}, signal);
  return workspaces;
}

/** As it would be typed, with nothing rounded away. @param {number} bytes */
function exactSize(bytes) {
  const power = UNITS.findLastIndex((_, index) => bytes % 1024 ** index === 0);
  return `${bytes / 1024 ** power}${UNITS[power]}`;
}

/** @param {{ initial?: string }} props */
const MemoryField = ({ initial }) =>
  html`<${Input} label=${t("workspaces.maxMemory")} hint=${t("workspaces.maxMemoryHint")} name="max_memory" initial=${initial} />`;

/** The service names only the databases that are in use, so any other can be typed. @param {{ all: Workspace[], initial?: string }} props */
const DatabaseField = ({ all, initial }) => html`
  <${Input} label=${t("workspaces.database")} hint=${t("workspaces.databaseHint")} name="database" list="databases" initial=${initial}
    autocapitalize="off" required />
  <datalist id="databases">${[...new Set(all.map(({ database }) => database))].map((name) => html`<option value=${name} />`)}</datalist>`;

/** @param {Omit<Props, "workspace">} props */
export function MakeWorkspace({ all, onSent, onClose }) {
  const checkName = useNameCheck(readWorkspaces, "workspace_taken");
  /** @param {Record<string, string>} fields */
  async function make(fields) {
    const name = fields.name.trim();
    if (!NAME.test(name)) throw new Problem("workspace_name", "", "name");
    await checkName(name);
    const request = { database: fields.database.trim(), max_memory: fields.max_memory.trim() || null };
    await send("PUT", `v1/workspaces/${name}`, request).finally(onSent);
  }
  return html`
    <${Dialog} title=${t("workspaces.make")} verb=${t("create")} onSubmit=${make} onClose=${onClose}>
      <${Input} label=${t("name")} hint=${t("workspaces.nameHint")} name="name" autocapitalize="off" required />
      <${MemoryField} />
      <${DatabaseField} all=${all} initial=${MAIN_DATABASE} />
    <//>`;
}

/** @param {Props} props */
export function LimitWorkspace({ workspace: { name, max_memory_bytes }, onSent, onClose }) {
  /** @param {Record<string, string>} fields */
  async function limit({ max_memory }) {
    // The same request would make it anew, if somebody has deleted it meanwhile.
    if (!(await readWorkspaces()).some((other) => other.name === name)) throw new Problem("unknown_workspace");
    await send("PUT", `v1/workspaces/${name}`, { max_memory: max_memory.trim() || null });
  }
  return html`
    <${Dialog} title=${t("workspaces.limitOne", { name })} verb=${t("save")} onClose=${onClose}
      onSubmit=${(/** @type {Record<string, string>} */ fields) => limit(fields).finally(onSent)}>
      <${MemoryField} initial=${exactSize(max_memory_bytes)} />
    <//>`;
}

/** @param {Props} props */
export function MoveWorkspace({ workspace: { name, database }, all, onSent, onClose }) {
  /** @param {Record<string, string>} fields */
  const move = (fields) =>
    send("POST", `v1/workspaces/${name}/move`, { database: fields.database.trim() }).finally(onSent);
  return html`
    <${Dialog} title=${t("workspaces.moveOne", { name })} text=${t("workspaces.moveText", { database })} verb=${t("workspaces.move")}
      onSubmit=${move} onClose=${onClose}>
      <${DatabaseField} all=${all} />
    <//>`;
}

/** @param {Props & { onDeleted: () => void }} props */
export function DeleteWorkspace({ workspace: { name }, onSent, onDeleted, onClose }) {
  /** @param {Record<string, string>} fields */
  async function remove({ confirmation }) {
    if (confirmation.trim() !== name) throw new Problem("other_workspace", "", "confirmation");
    try {
      await send("DELETE", `v1/workspaces/${name}`);
    } catch (error) {
      // It has gone already after a reply that was lost.
      if (!hasCode(error, "unknown_workspace")) {
        onSent();
        throw error;
      }
    }
    onDeleted();
  }
  return html`
    <${Dialog} title=${t("workspaces.deleteOne", { name })} text=${t("workspaces.deleteText")} verb=${t("workspaces.deleteVerb")}
      isDangerous holdsWork=${false} onSubmit=${remove} onClose=${onClose}>
      <${Input} label=${t("workspaces.confirm", { name })} name="confirmation" autocapitalize="off" required />
    <//>`;
}
