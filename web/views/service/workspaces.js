// The list of workspaces, and the offer of a second one while there is only `default`.

import { usePages } from "../../hooks.js";
import { number, t } from "../../language.js";
import { DEFAULT_WORKSPACE, workspaceLink } from "../../route.js";
import { Blank, Card, Loaded } from "../../ui/cards.js";
import { IconButton, Pager } from "../../ui/controls.js";
import { Field } from "../../ui/forms.js";
import { Icon } from "../../ui/icon.js";
import { html, useEffect, useState } from "../../vendor/htm-preact.js";
import { DeleteWorkspace, LimitWorkspace, MakeWorkspace, MoveWorkspace, UNITS } from "./workspace-dialogs.js";

const PAGE = 20;
const DIALOGS = { make: MakeWorkspace, limit: LimitWorkspace, move: MoveWorkspace, delete: DeleteWorkspace };

/** @typedef {{ job: keyof typeof DIALOGS, workspace?: Workspace }} Opened */

/** @param {number} bytes */
function size(bytes) {
  const power = Math.max(
    0,
    UNITS.findLastIndex((_, index) => bytes >= 1024 ** index),
  );
  return `${number(bytes / 1024 ** power, { maximumFractionDigits: 1 })} ${UNITS[power]}`;
}

/** @param {ServiceSession} session */
export function WorkspacesSection({ service, workspaces }) {
  const [opened, open] = useState(/** @type {Opened | null} */ (null));
  const [typed, setTyped] = useState("");
  const pages = usePages([typed]);
  const [isGone, setGone] = useState(false);
  useEffect(() => {
    if (isGone && !opened) location.assign(workspaceLink(DEFAULT_WORKSPACE));
  }, [isGone, opened]);
  const onDeleted = () => (opened?.workspace?.name === service.workspace ? setGone(true) : workspaces.reload());

  /** @param {Workspace[]} all */
  function list(all) {
    const matches = all.filter(({ name }) => name.includes(typed.trim().toLowerCase()));
    const end = (pages.index + 1) * PAGE;
    const search = html`
      <div class="service-finder"><${Field} label=${t("workspaces.search")}>
        <input type="search" autocomplete="off" value=${typed} onInput=${(/** @type {FieldEvent} */ event) => setTyped(event.currentTarget.value)} />
      <//></div>`;
    /** @param {Workspace} workspace */
    const row = (workspace) =>
      html`<${WorkspaceRow} key=${workspace.name} workspace=${workspace} isHere=${workspace.name === service.workspace} open=${open} />`;
    return html`
      ${(all.length > PAGE || typed) && search}
      ${matches.length === 0 && html`<${Blank} icon="search" title=${t("workspaces.noMatch")} />`}
      <ul class="service-list service-workspaces">${matches.slice(end - PAGE, end).map(row)}</ul>
      <${Pager} pages=${pages} size=${PAGE} count=${matches.length} next=${end < matches.length ? String(end) : null} />`;
  }
  const make = html`<button type="button" class="primary" onClick=${() => open({ job: "make" })}><${Icon} name="add" />${t("workspaces.make")}</button>`;
  return html`
    <${Card} title=${t("service.workspaces")} text=${t("workspaces.text")} tools=${make}><${Loaded} load=${workspaces}>${list}<//><//>
    ${
      opened &&
      html`
      <${DIALOGS[opened.job]} workspace=${opened.workspace} all=${workspaces.data ?? []} onSent=${workspaces.reload} onDeleted=${onDeleted}
        onClose=${() => open(null)} />`
    }`;
}

/** @param {{ workspace: Workspace, isHere: boolean, open: (opened: Opened) => void }} props */
function WorkspaceRow({ workspace, isHere, open }) {
  const { name, database, max_memory_bytes, memory_bytes, size_bytes } = workspace;
  const limit = size(max_memory_bytes);
  const facts = [
    t("workspaces.inDatabase", { database }),
    size_bytes !== null && t("workspaces.onDisk", { size: size(size_bytes) }),
    memory_bytes === null
      ? t("workspaces.memoryLimit", { limit })
      : t("workspaces.memory", { used: size(memory_bytes), limit }),
  ];
  /** @param {"limit" | "move"} job */
  const opener = (job) =>
    html`<button type="button" aria-label=${t(`workspaces.${job}One`, { name })} onClick=${() => open({ job, workspace })}>${t(`workspaces.${job}`)}</button>`;
  const changes = html`
    ${opener("limit")}${opener("move")}
    <${IconButton} icon="close" label=${t("workspaces.deleteOne", { name })} onClick=${() => open({ job: "delete", workspace })} />`;
  return html`
    <li>
      <div>
        <p><strong>${name}</strong> ${isHere && html`<span class="badge">${t("workspaces.here")}</span>`}</p>
        <p class="muted">${facts.filter(Boolean).join(" · ")}</p>
      </div>
      <div class="row">
        ${!isHere && html`<a class="button" href=${workspaceLink(name)} aria-label=${t("workspaces.openOne", { name })}>${t("workspaces.open")}</a>`}
        ${name !== DEFAULT_WORKSPACE && changes}
      </div>
    </li>`;
}

/** @param {{ workspaces: ServiceSession["workspaces"], onMade: () => void }} props */
export function SecondWorkspace({ workspaces: { data = [], reload }, onMade }) {
  const [step, setStep] = useState(/** @type {"open" | "closed" | null} */ (null));
  useEffect(() => {
    if (step === "closed" && data.length > 1) onMade();
  }, [step, data.length]);
  const make = html`<button type="button" onClick=${() => setStep("open")}><${Icon} name="add" />${t("workspaces.make")}</button>`;
  return html`
    ${data.length === 1 && html`<${Card} title=${t("workspaces.second")} text=${t("workspaces.secondText")} tools=${make} />`}
    ${step === "open" && html`<${MakeWorkspace} all=${data} onSent=${reload} onClose=${() => setStep("closed")} />`}`;
}
