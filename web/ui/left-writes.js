// Tells how the writes went whose view was left while they were under way, or had no answer.

import { useWriteStates } from "../hooks.js";
import { t } from "../language.js";
import { Problem } from "../problems.js";
import { html, useEffect } from "../vendor/htm-preact.js";
import { leftWrites } from "../writes.js";
import { Cause } from "./cards.js";
import { IconButton } from "./controls.js";
import { Icon } from "./icon.js";

/** @typedef {import("../writes.js").Write} Write */

const LOOKS = { underWay: "question", unknown: "question", saved: "success", failed: "failure" };

/** @param {Write} write */
const notice = (write) => html`
  <div class="notice ${LOOKS[write.state]}">
    <${Icon} name=${write.state === "saved" ? "check" : "alert"} />
    <div>
      <strong>${t(`write.${write.state}`, { name: write.name })}</strong>
      ${write.error instanceof Problem && html`<${Cause} error=${write.error} isAlone />`}
    </div>
    <${IconButton} icon="close" label=${t("close")} onClick=${() => write.forget()} />
  </div>`;

export function LeftWrites() {
  useWriteStates();
  // They were made with a key or in a workspace that is no longer the page's.
  useEffect(
    () => () => {
      for (const write of leftWrites) write.forget();
    },
    [],
  );
  return html`<div class="left-writes" aria-live="polite">${[...leftWrites].map(notice)}</div>`;
}
