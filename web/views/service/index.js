// The Service view: what belongs to the whole service, and not to one activity.

import { t } from "../../language.js";
import { go } from "../../route.js";
import { Heading } from "../../ui/cards.js";
import { Tabs } from "../../ui/controls.js";
import { html } from "../../vendor/htm-preact.js";
import { DataSection } from "./data.js";
import { KeysSection } from "./keys.js";
import { DEVICE_ZONE } from "./shared.js";
import { TerminalsSection } from "./terminals.js";

const SECTIONS = /** @type {const} */ ([
  ["keys", KeysSection],
  ["terminals", TerminalsSection],
  ["data", DataSection],
]);

/** @param {Session} session */
export function ServiceView(session) {
  const [section, Section] = SECTIONS.find(([name]) => name === session.query.get("section")) ?? SECTIONS[0];
  return html`
    <${Heading} title=${t("view.service")} text=${t("service.text", { zone: DEVICE_ZONE })}>
      <${Tabs} label=${t("service.sections")} value=${section} options=${SECTIONS.map(([name]) => [name, t(`service.${name}`)])}
        onChange=${(/** @type {string} */ name) => go("service", { section: name })} />
    <//>
    <${Section} ...${session} />`;
}
