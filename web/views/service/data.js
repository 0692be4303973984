// Taking data out of the service: a backup, an activity's export, and erasing a user.

import { activityPath, download, get } from "../../api.js";
import { useLoad, usePolling } from "../../hooks.js";
import { instant, language, t } from "../../language.js";
import { DEFAULT_WORKSPACE, go } from "../../route.js";
import { Card } from "../../ui/cards.js";
import { DownloadButton } from "../../ui/controls.js";
import { Form, FormFailure, Input, Select, useForm } from "../../ui/forms.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Erasure } from "./erasure.js";
import { DEVICE_ZONE } from "./shared.js";
import { SecondWorkspace } from "./workspaces.js";

const MINUTE_MS = 60_000;

/** @param {ServiceSession} session */
export const DataSection = (session) => html`
  <div class="columns"><${Backup} ...${session} /><${Export} ...${session} /></div>
  <${Erasure} ...${session} />
  <${SecondWorkspace} workspaces=${session.workspaces} onMade=${() => go("service", { section: "workspaces" })} />`;

/** Backups go by the real clock, which the service's `now` need not be. @param {string} at */
function ageOf(at) {
  const minutes = Math.max(1, Math.floor((Date.now() - Date.parse(at)) / MINUTE_MS));
  const hours = Math.floor(minutes / 60);
  const format = new Intl.RelativeTimeFormat(language);
  if (hours >= 48) return format.format(-Math.floor(hours / 24), "day");
  return hours >= 1 ? format.format(-hours, "hour") : format.format(-minutes, "minute");
}

/** @param {Session} session */
function Backup({ service }) {
  /** @type {import("../../hooks.js").Load<ServiceInfo>} */
  const load = useLoad((signal) => get("v1/service", {}, signal), []);
  usePolling(load, MINUTE_MS);
  const { last_backup_at: at, workspace } = load.data ?? service;
  // Under another name, its grants would get other ids.
  const flag = workspace === DEFAULT_WORKSPACE ? "" : ` --workspace ${workspace}`;
  return html`
    <${Card} title=${t("data.backup")} text=${t("data.backupText")}>
      <p class=${at ? "" : "service-warning"}>${at ? t("data.lastBackup", { age: ageOf(at), at: instant(at, DEVICE_ZONE) }) : t("data.noBackup")}</p>
      <p>${t("data.restore")}</p>
      <pre class="service-lines">daybit restore FILE${flag} --database restored.db</pre>
      <div class="row"><${DownloadButton} path="v1/backup">${t("backup.download")}<//></div>
    <//>`;
}

/** @param {Session} session */
function Export({ activities, activity }) {
  const [chosen, setChosen] = useState(activity.name);
  const form = useForm(({ from, to }) => download(`${activityPath(chosen)}/export`, { from, to }), {
    holdsWork: false,
  });
  const day = { type: "date", min: "1970-01-01", max: "2199-12-31" };
  return html`
    <${Card} title=${t("data.export")} text=${t("data.exportText")}>
      <${Form} form=${form} class="stack">
        <${Select} label=${t("data.exportActivity")} value=${chosen} options=${activities.map(({ name }) => [name, name])} onChange=${setChosen} />
        <div class="fields">
          <${Input} label=${t("data.from")} name="from" ...${day} />
          <${Input} label=${t("data.to")} name="to" ...${day} />
        </div>
        <${FormFailure} form=${form} />
        <div class="row"><button aria-busy=${String(form.isBusy)}><${Icon} name="download" />${t("data.exportVerb")}</button></div>
      <//>
    <//>`;
}
