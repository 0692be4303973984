// The Service view: what belongs to the whole service, and not to one activity.

import { useLoad } from "../../hooks.js";
import { t } from "../../language.js";
import { DEFAULT_WORKSPACE, go } from "../../route.js";
import { Heading } from "../../ui/cards.js";
import { Tabs } from "../../ui/controls.js";
import { html } from "../../vendor/htm-preact.js";
import { DataSection } from "./data.js";
import { KeysSection } from "./keys.js";
import { DEVICE_ZONE } from "./shared.js";
import { TerminalsSection } from "./terminals.js";
import { WebhooksSection } from "./webhooks.js";
import { readWorkspaces } from "./workspace-dialogs.js";
import { WorkspacesSection } from "./workspaces.js";

const SECTIONS = /** @type {const} */ ([
  ["keys", KeysSection],
  ["terminals", TerminalsSection],
  ["webhooks", WebhooksSection],
  ["data", DataSection],
  ["workspaces", WorkspacesSection],
]);

/** @param {Session} session */
export function ServiceView(session) {
  const { can, uses, query, service } = session;
  const workspaces = useLoad(async (signal) => (can.runWorkspaces ? readWorkspaces(signal) : []), []);
  const asked = query.get("section");
  const hasSeveral = service.workspace !== DEFAULT_WORKSPACE || (workspaces.data?.length ?? 0) > 1;
  /** @type {Record<string, boolean | undefined>} */
  const isListed = { webhooks: uses.feed, workspaces: can.runWorkspaces && (hasSeveral || asked === "workspaces") };
  const listed = SECTIONS.filter(([name]) => isListed[name] ?? true);
  const [section, Section] = listed.find(([name]) => name === asked) ?? listed[0];
  const text = t(hasSeveral ? "service.inWorkspace" : "service.text", {
    workspace: service.workspace,
    zone: DEVICE_ZONE,
  });
  return html`
    <${Heading} title=${t("view.service")} text=${text}>
      <div class="service-tabs">
        <${Tabs} label=${t("service.sections")} value=${section} options=${listed.map(([name]) => [name, t(`service.${name}`)])}
          onChange=${(/** @type {string} */ name) => go("service", { section: name })} />
      </div>
    <//>
    <${Section} ...${session} workspaces=${workspaces} />`;
}
