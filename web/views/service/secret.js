// Shows a new secret, which can never be shown again, and a punch key's link.

import { t } from "../../language.js";
import { Notice } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Field } from "../../ui/forms.js";
import { useUnsaved } from "../../unsaved.js";
import { html, useLayoutEffect, useRef, useState } from "../../vendor/htm-preact.js";
import { encode } from "../../vendor/uqr.js";
import { isLocalAddress, punchLink } from "./shared.js";

/** The white margin that a reader needs around a QR code, in its squares. */
const QUIET_ZONE = 4;

/** @param {{ made: NewKey, onClose: () => void }} props */
export function KeySecret({ made: { name, role, secret, user }, onClose }) {
  const link = role === "punch" ? punchLink(secret, user) : undefined;
  return html`
    <${Secret} title=${t("secret.title", { name })} secret=${secret} link=${link} ifLost=${t("secret.askText")} onClose=${onClose}>
      ${link && html`<p class="muted">${t(user === null ? "secret.forKiosk" : "secret.forPerson")}</p>`}
      ${link && isLocalAddress() && html`<${Notice} title=${t("secret.local")}><p>${t("secret.localText")}</p><//>`}
    <//>`;
}

/** Until something has been copied, closing it or leaving the page asks first.
 * @param {{ title: string, secret: string, link?: string, ifLost: string, children?: Children, onClose: () => void }} props */
export function Secret({ title, secret, link, ifLost, children, onClose }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const isTaken = useRef(false);
  const [isAsking, setAsking] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useUnsaved(() => !isTaken.current);
  function take() {
    isTaken.current = true;
  }
  /** @param {Event} event */
  function close(event) {
    event.preventDefault();
    if (isTaken.current) dialog.current?.close();
    else setAsking(true);
  }
  // A browser closes a dialog on a second Escape, whatever the page says.
  const closed = () => (isTaken.current ? onClose() : dialog.current?.showModal());
  function answered() {
    setAsking(false);
    if (isTaken.current) dialog.current?.close();
  }

  return html`
    <dialog ref=${dialog} aria-label=${title} onCancel=${close} onClose=${closed}>
      <div class="stack">
        <div><h2>${title}</h2><p class="muted">${t("secret.text")}</p></div>
        <${Copyable} label=${t("secret.label")} verb=${t("secret.copy")} text=${secret} onCopy=${take} />
        ${
          link &&
          html`
          <${Copyable} label=${t("secret.link")} verb=${t("secret.copyLink")} text=${link} onCopy=${take} />
          <${QrCode} text=${link} />`
        }
        ${children}
        <div class="row end"><button type="button" onClick=${close}>${t("close")}</button></div>
      </div>
    </dialog>
    ${
      isAsking &&
      html`
      <${Dialog} title=${t("secret.askTitle")} text=${ifLost} verb=${t("secret.askVerb")} cancelVerb=${t("secret.askBack")}
        isDangerous onSubmit=${async () => take()} onClose=${answered} />`
    }`;
}

/** Gives whether it worked. @param {HTMLTextAreaElement} field */
async function copyFrom(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // A page that came over plain HTTP from another computer has no `navigator.clipboard`.
    return document.execCommand("copy");
  }
}

/** @param {{ label: string, verb: string, text: string, onCopy: () => void }} props */
function Copyable({ label, verb, text, onCopy }) {
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const [outcome, setOutcome] = useState(/** @type {"secret.copied" | "secret.notCopied" | null} */ (null));
  async function copy() {
    const isCopied = field.current !== null && (await copyFrom(field.current));
    setOutcome(isCopied ? "secret.copied" : "secret.notCopied");
    if (isCopied) onCopy();
  }
  return html`
    <div class="service-copy">
      <${Field} label=${label}>
        <textarea ref=${field} readonly rows="3" aria-label=${label} value=${text} onCopy=${onCopy} onFocus=${() => field.current?.select()} />
      <//>
      <div class="row">
        <button type="button" onClick=${copy}>${verb}</button>
        <span class=${outcome === "secret.copied" ? "saved" : "muted"} role="status">${outcome && t(outcome)}</span>
      </div>
    </div>`;
}

/** Dark on white in both themes, since not every reader takes the reverse. @param {{ text: string }} props */
function QrCode({ text }) {
  const { size, data } = encode(text, { ecc: "M", border: QUIET_ZONE });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return html`
    <svg class="service-qr" viewBox="0 0 ${size} ${size}" role="img" aria-label=${t("secret.qr")} shape-rendering="crispEdges">
      <rect width=${size} height=${size} fill="#fff" /><path d=${squares.join("")} fill="#000" />
    </svg>`;
}
