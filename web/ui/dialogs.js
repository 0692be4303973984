// Modal dialogs. The browser keeps the focus in one, and gives it back.

import { t } from "../language.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/htm-preact.js";
import { Form, FormFailure, useForm } from "./forms.js";

/**
 * A form in a dialog. It cannot be closed while its write is under way, and asks before it drops what was entered.
 * @param {{ title: string, text?: string, verb: string, cancelVerb?: string, isDangerous?: boolean, holdsWork?: boolean,
 *   children?: Children, onSubmit: (fields: Record<string, string>) => Promise<unknown>, onClose: () => void }} props
 */
export function Dialog({
  title,
  text,
  verb,
  cancelVerb = t("cancel"),
  isDangerous,
  holdsWork,
  onSubmit,
  onClose,
  children,
}) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const isFinished = useRef(false);
  const [isAsking, setAsking] = useState(false);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  function finish() {
    isFinished.current = true;
    dialog.current?.close();
  }
  const form = useForm((fields) => onSubmit(fields).then(finish), { holdsWork });
  /** @param {Event} event */
  function cancel(event) {
    event.preventDefault();
    if (form.isBusy) return;
    if (form.isUnsaved) setAsking(true);
    else finish();
  }
  // A browser closes a dialog on a second Escape, whatever the page says.
  const closed = () => (isFinished.current ? onClose() : dialog.current?.showModal());
  return html`
    <dialog ref=${dialog} aria-label=${title} onCancel=${cancel} onClose=${closed}>
      <${Form} form=${form} class="stack">
        <div><h2>${title}</h2>${text && html`<p class="muted">${text}</p>`}</div>
        <fieldset class="stack" disabled=${form.isBusy}>${children}</fieldset>
        <${FormFailure} form=${form} />
        <div class="row end">
          <span class="muted slowly" role="status">${form.isBusy && t("underWay")}</span>
          <button type="button" disabled=${form.isBusy} onClick=${cancel}>${cancelVerb}</button>
          <button class=${isDangerous ? "danger" : "primary"} aria-busy=${String(form.isBusy)}>${verb}</button>
        </div>
      <//>
    </dialog>
    ${isAsking && html`<${DiscardQuestion} onDiscard=${finish} onClose=${() => setAsking(false)} />`}`;
}

/** @param {{ onDiscard: () => unknown, onClose: () => void }} props */
export const DiscardQuestion = ({ onDiscard, onClose }) => html`
  <${Dialog} title=${t("unsaved.title")} text=${t("unsaved.text")} verb=${t("unsaved.discard")} cancelVerb=${t("unsaved.keep")}
    isDangerous onSubmit=${async () => onDiscard()} onClose=${onClose} />`;

/** Shows something, with nothing to send. @param {{ title: string, text?: string, children: Children, onClose: () => void }} props */
export function Panel({ title, text, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return html`
    <dialog ref=${dialog} aria-label=${title} onClose=${onClose}>
      <div class="stack">
        <div><h2>${title}</h2>${text && html`<p class="muted">${text}</p>`}</div>
        ${children}
        <div class="row end"><button type="button" onClick=${() => dialog.current?.close()}>${t("close")}</button></div>
      </div>
    </dialog>`;
}
