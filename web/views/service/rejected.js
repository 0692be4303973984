// The lines of a terminal's log that could not count, each with its reason.

import { get } from "../../api.js";
import { useLoad } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Loaded } from "../../ui/cards.js";
import { Panel } from "../../ui/dialogs.js";
import { html } from "../../vendor/htm-preact.js";

/** The service gives its reasons in English, and keeps them as they were given. @type {[RegExp, TextKey][]} */
const REASONS = [
  [/is before `since`, (?<day>[\d-]{10})/, "rejected.early"],
  [/is after today/, "rejected.future"],
  [/outside the years/, "rejected.years"],
  [/is not a time/, "rejected.time"],
  [/\bid\b/, "rejected.id"],
];

/** @param {string} reason */
function translated(reason) {
  const [pattern, key] = REASONS.find(([pattern]) => pattern.test(reason)) ?? [];
  const day = pattern?.exec(reason)?.groups?.day;
  return key ? t(key, { day: day ? date(day) : "" }) : reason;
}

/** @param {{ name: string, path: string, onClose: () => void }} props */
export function RejectedLines({ name, path, onClose }) {
  const load = useLoad((signal) => get(`${path}/rejected`, {}, signal), [path]);
  const title = t("rejected.title", { name });
  /** @param {{ lines: RejectedLine[] }} reply */
  const list = ({ lines }) =>
    lines.length === 0
      ? html`<p>${t("rejected.none")}</p>`
      : html`
        <ul class="service-rejected scroll tall" tabindex="0" aria-label=${title}>
          ${lines.toReversed().map(({ line, reason }) => html`<li><pre class="service-lines">${line}</pre><p>${translated(reason)}</p></li>`)}
        </ul>`;
  return html`<${Panel} title=${title} text=${t("rejected.text")} onClose=${onClose}><${Loaded} load=${load}>${list}<//><//>`;
}
