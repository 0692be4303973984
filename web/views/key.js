// Asks for a key when the service has some, and tells one that has no view here.

import { checkKey, storedKey, storeKey } from "../api.js";
import { t } from "../language.js";
import { hasCode, Problem } from "../problems.js";
import { DEFAULT_WORKSPACE, workspaceLink } from "../route.js";
import { Failure } from "../ui/cards.js";
import { DownloadButton } from "../ui/controls.js";
import { Check, Form, FormFailure, Input, useForm } from "../ui/forms.js";
import { html, useEffect } from "../vendor/htm-preact.js";
import { punchLink } from "./service/shared.js";

/** @param {{ switches: Children, children: Children }} props */
const Gate = ({ switches, children }) => html`
  <main class="gate">
    <div class="brand"><img src="web/logo.svg" alt="" />daybit</div>
    ${children}
    <div class="row">${switches}</div>
  </main>`;

/** True if the workspace that the address names is not there, or not this key's. @param {unknown} error */
export const isOutOfReach = (error) =>
  hasCode(error, "unknown_workspace") || (error instanceof Problem && error.cause === "workspace_out_of_reach");

/** @param {{ error: Error, switches: Children }} props */
export const OutOfReach = ({ error, switches }) => html`
  <${Gate} switches=${switches}>
    <div class="card stack">
      <${Failure} error=${error} />
      <a class="button primary" href=${workspaceLink(DEFAULT_WORKSPACE)}>${t("workspaces.leave")}</a>
    </div>
  <//>`;

/** @param {{ onKey: () => void, switches: Children }} props */
export function KeyPrompt({ onKey, switches }) {
  /** @param {Record<string, string>} fields */
  async function enter({ key, remember }) {
    // A key that fails only for the workspace in the address is a key all the same, and is offered its own.
    await checkKey(key.trim()).catch((error) => isOutOfReach(error) || Promise.reject(error));
    storeKey(key.trim(), !!remember);
    onKey();
  }
  const form = useForm(enter, { holdsWork: false });
  useEffect(() => document.getElementById("key")?.focus(), []);
  return html`
    <${Gate} switches=${switches}>
      <${Form} form=${form} class="card stack">
        <div><h1>${t("key.title")}</h1><p class="muted">${t("key.text")}</p></div>
        <${Input} label=${t("key.label")} id="key" name="key" type="password" autocomplete="current-password" required />
        <${Check} label=${t("key.remember")} name="remember" />
        <${FormFailure} form=${form} />
        <button class="primary" aria-busy=${String(form.isBusy)}>${t("key.submit")}</button>
      <//>
    <//>`;
}

/** For a key that cannot read any activity.
 * @param {{ service: ServiceInfo, can: Session["can"], switches: Children, forgetKey: () => void }} props */
export function KeyWithoutViews({ service: { scope, restrictions }, can, switches, forgetKey }) {
  function content() {
    if (can.backUp)
      return html`
        <div><h1>${t("scope.backup")}</h1><p class="muted">${t("data.backupText")}</p></div>
        <${DownloadButton} path="v1/backup">${t("backup.download")}<//>`;
    if (scope === "punch")
      return html`
        <div><h1>${t("scope.punch")}</h1><p class="muted">${t("keys.hasOwnPage")}</p></div>
        <a class="button primary" href=${punchLink(storedKey() ?? "", restrictions.user)}>
          ${t(restrictions.user === null ? "keys.openKiosk" : "keys.openOwnPage")}
        </a>`;
    return html`<div><h1>${t("key.noViews")}</h1><p class="muted">${t("key.noActivities")}</p></div>`;
  }
  return html`
    <${Gate} switches=${switches}>
      <div class="card stack">${content()}<button type="button" onClick=${forgetKey}>${t("key.forget")}</button></div>
    <//>`;
}
