// Modal dialogs. The browser keeps the focus in one, and gives it back.

import { useWriteStates } from "../hooks.js";
import { t } from "../language.js";
import { holders, isHolding } from "../unsaved.js";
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
    if (isHolding(form.holder)) setAsking(true);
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
    ${isAsking && html`<${DiscardQuestion} about=${form.holder} onDiscard=${finish} onClose=${() => setAsking(false)} />`}`;
}

/** The question before the page is left, or only the form that it is `about`. What has been sent cannot be discarded,
 * so then it says how that write stands, and keeps that up to date.
 * @param {{ about?: import("../unsaved.js").Holder, onDiscard: () => unknown, onClose: () => void }} props */
export function DiscardQuestion({ about, onDiscard, onClose }) {
  useWriteStates();
  const [asked] = useState(about ? [about] : [...holders]);
  const [writes] = useState(asked.flatMap((holder) => holder.write() ?? []).filter(({ isOpen }) => isOpen));
  const shown = writes.find(({ isOpen }) => isOpen) ?? writes.find(({ error }) => error) ?? writes.at(0);
  if (!shown)
    return html`
      <${Dialog} title=${t("unsaved.title")} text=${t("unsaved.text")} verb=${t("unsaved.discard")} cancelVerb=${t("unsaved.keep")}
        isDangerous onSubmit=${async () => onDiscard()} onClose=${onClose} />`;

  const losesWork = asked.some((holder) => holder.isUnsaved());
  async function leave() {
    for (const write of writes) if (write.isOpen) write.leave();
    onDiscard();
  }
  return html`
    <${Dialog} title=${t(`write.${shown.state}`, { name: shown.name })} text=${shown.isOpen && t("write.leavingText")}
      verb=${t("write.leave")} cancelVerb=${t("write.stay")} isDangerous=${losesWork} onSubmit=${leave} onClose=${onClose}>
      ${losesWork && html`<p>${t(shown.error && !shown.isOpen ? "unsaved.text" : "write.othersText")}</p>`}
    <//>`;
}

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
