// The punch terminals: their list, removing one, and how to set one up.

import { useLoad, usePolling } from "../../hooks.js";
import { causeText, date, instant, t } from "../../language.js";
import { DEFAULT_WORKSPACE } from "../../route.js";
import { Blank, Card, Loaded } from "../../ui/cards.js";
import { IconButton } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialogs.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { RejectedLines } from "./rejected.js";
import { DEVICE_ZONE, isLocalAddress, remove } from "./shared.js";
import { readTerminals, TerminalForm, terminalPath } from "./terminal-form.js";

/** Whoever sets a terminal up waits here for its first call. */
const POLL_MS = 15_000;

/** @typedef {{ job: "add", terminal?: undefined } | { job: "change" | "remove" | "rejected", terminal: Terminal }} Opened */

/** @param {Terminal} terminal */
const nameOf = ({ name, serial }) => name ?? serial;

/** @param {Session} session */
export function TerminalsSection(session) {
  const load = useLoad(readTerminals, []);
  usePolling(load, POLL_MS);
  const [opened, open] = useState(/** @type {Opened | null} */ (null));
  const onClose = () => open(null);

  /** @param {Opened} opened */
  function dialog({ job, terminal }) {
    if (job === "add" || job === "change")
      return html`<${TerminalForm} session=${session} terminal=${terminal} onSent=${load.reload} onClose=${onClose} />`;
    const [name, path] = [nameOf(terminal), terminalPath(terminal.serial)];
    if (job === "rejected") return html`<${RejectedLines} name=${name} path=${path} onClose=${onClose} />`;
    return html`
      <${Dialog} title=${t("terminals.removeTitle", { name })} text=${t("terminals.removeText")} verb=${t("remove")} isDangerous
        onSubmit=${() => remove(path).finally(load.reload)} onClose=${onClose} />`;
  }
  /** @param {Terminal[]} terminals */
  const list = (terminals) => html`
    ${terminals.length === 0 && html`<${Blank} icon="clock" title=${t("terminals.none")} />`}
    <ul class="service-list">
      ${terminals.map((terminal) => html`<${TerminalRow} key=${terminal.serial} terminal=${terminal} open=${open} />`)}
    </ul>`;
  const add = html`<button type="button" class="primary" onClick=${() => open({ job: "add" })}><${Icon} name="add" />${t("terminals.add")}</button>`;
  const canAdd = session.service.workspace === DEFAULT_WORKSPACE || session.can.runWorkspaces;
  return html`
    <${Card} title=${t("service.terminals")} text=${t("terminals.text")} tools=${canAdd && add}>
      <${Loaded} load=${load}>${list}<//>
      ${!canAdd && html`<p class="muted">${causeText({ cause: "terminal_needs_operator", params: {} })}</p>`}
    <//>
    <${Instructions} />
    ${opened && dialog(opened)}`;
}

/** @param {{ terminal: Terminal, open: (opened: Opened) => void }} props */
function TerminalRow({ terminal, open }) {
  const { serial, activity, allow_from, time_zone, since, last_seen, punches, rejected, problem_cause } = terminal;
  const problem = problem_cause && (causeText({ cause: problem_cause, params: {} }) ?? terminal.problem);
  const name = nameOf(terminal);
  const setup = [
    t("keys.ofActivities", { n: 1, names: activity }),
    t("service.onlyFrom", { addresses: allow_from.join(", ") }),
    time_zone,
    since && t("terminals.fromDay", { day: date(since) }),
  ];
  const rejectedText = t("terminals.rejected", { n: rejected });
  const showRejected = html`<button type="button" class="service-link" onClick=${() => open({ job: "rejected", terminal })}>${rejectedText}</button>`;
  return html`
    <li>
      <div>
        <p><strong><bdi>${name}</bdi></strong> ${terminal.name && html`<small>${serial}</small>`}</p>
        <p class="muted">${setup.filter(Boolean).join(" · ")}</p>
        ${problem && html`<p class="service-warning">${problem}</p>`}
      </div>
      <div>
        <p class=${last_seen ? "" : "service-warning"}>
          ${last_seen ? t("terminals.seen", { at: instant(last_seen, DEVICE_ZONE) }) : t("terminals.neverSeen")}
        </p>
        <p class="muted">${t("terminals.punches", { n: punches })} · ${rejected > 0 ? showRejected : rejectedText}</p>
      </div>
      <div class="row">
        <button type="button" aria-label=${t("terminals.change", { name })} onClick=${() => open({ job: "change", terminal })}>${t("edit")}</button>
        <${IconButton} icon="close" label=${t("removeOne", { name })} onClick=${() => open({ job: "remove", terminal })} />
      </div>
    </li>`;
}

function Instructions() {
  const isSecure = location.protocol === "https:";
  // A terminal takes no path, so a proxy that serves daybit in a folder must also pass on the terminals' own.
  const isInFolder = location.pathname.lastIndexOf("/") > 0;
  return html`
    <${Card} title=${t("terminals.setUp")} text=${t("terminals.setUpText")}>
      <dl class="facts">
        <dt>${t("terminals.server")}</dt><dd>${isLocalAddress() ? t("terminals.serverLocal") : location.hostname}</dd>
        <dt>${t("terminals.port")}</dt><dd>${location.port || (isSecure ? "443" : "80")}</dd>
        <dt>HTTPS</dt><dd>${t(isSecure ? "terminals.on" : "terminals.off")}</dd>
        <dt>${t("terminals.daylightSaving")}</dt><dd>${t("terminals.off")}</dd>
        <dt>${t("userId")}</dt><dd>${t("terminals.ids")}</dd>
      </dl>
      ${isInFolder && html`<p>${t("terminals.folder")}</p>`}
      <p class="muted">${t("terminals.trust")}</p>
    <//>`;
}
