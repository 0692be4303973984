// Forms and their fields. A form knows what is unsaved, says "Saved" only of what was, and shows an error at its field.

import { isWriting } from "../api.js";
import { useAction } from "../hooks.js";
import { t } from "../language.js";
import { fieldsOf } from "../problems.js";
import { useUnsaved } from "../unsaved.js";
import { createContext, html, useContext, useEffect, useRef, useState } from "../vendor/htm-preact.js";
import { Cause, Failure } from "./cards.js";
import { Icon } from "./icon.js";

/** @typedef {Record<string, string>} Fields */
/** @typedef {ReturnType<typeof useForm>} FormState */

const FormContext = createContext(/** @type {FormState | null} */ (null));

/** For a control that changes its form with a button, which the form cannot see by itself. Call the result after each change. */
export const useTouch = () => useContext(FormContext)?.touch ?? (() => {});

/** @param {(fields: Fields) => Promise<unknown>} onSubmit
 * @param {{ holdsWork?: boolean, isAsking?: boolean }} [options] `holdsWork` is false for a form whose entries are no
 * loss, such as a search. `isAsking` is true while a save waits for the user's answer, and has sent nothing. */
export function useForm(onSubmit, { holdsWork = true, isAsking = false } = {}) {
  const action = useAction();
  const element = useRef(/** @type {HTMLFormElement | null} */ (null));
  // Changes are counted, so that one that is made while a save is under way is not taken for saved.
  const changes = useRef({ made: 0, sent: 0, saved: 0 }).current;
  const [, redraw] = useState(0);
  function write() {
    const latest = action.latest.current;
    const isSent = latest?.state === "unknown" || (latest?.state === "underWay" && isWriting());
    return !isAsking && (holdsWork || isSent) ? latest : undefined;
  }
  const savedChanges = () => (action.latest.current?.state === "saved" ? changes.sent : changes.saved);
  const holder = useUnsaved(
    () => holdsWork && changes.made !== (write()?.isOpen ? changes.sent : savedChanges()),
    write,
  );

  const fields = [...(element.current?.querySelectorAll("[data-field]") ?? [])];
  const named = (/** @type {string} */ name) => fields.find((field) => field.getAttribute("data-field") === name);
  const faultyField = action.error && fieldsOf(action.error).find(named);
  useEffect(() => {
    const control = faultyField && named(faultyField)?.querySelector("input, select, textarea");
    if (control instanceof HTMLElement) control.focus();
  }, [action.error]);

  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    const entries = [...new FormData(element.current ?? undefined, event.submitter)];
    if (action.latest.current?.state === "underWay") return;
    Object.assign(changes, { saved: savedChanges(), sent: changes.made });
    action.run(
      () => onSubmit(Object.fromEntries(entries.map(([name, value]) => [name, String(value)]))),
      element.current?.closest("[aria-label]")?.getAttribute("aria-label") ?? document.title,
    );
  }
  return {
    element,
    submit,
    holder,
    error: action.error,
    faultyField,
    isBusy: action.isBusy,
    isUnsaved: holdsWork && changes.made !== savedChanges(),
    isSaved: action.isDone && changes.made === changes.sent,
    touch: () => redraw(++changes.made),
    /** Forgets that there were changes, once the user has agreed to lose them. */
    discard() {
      changes.saved = changes.made;
      action.reset();
    },
  };
}

/** @param {{ form: FormState, children: Children }} props Others go to the `<form>`. */
export const Form = ({ form, children, ...rest }) => html`
  <form ref=${form.element} onSubmit=${form.submit} onInput=${form.touch} ...${rest}>
    <${FormContext.Provider} value=${form}>${children}<//>
  </form>`;

/** The form's error, unless one of its fields shows it. @param {{ form: FormState }} props */
export const FormFailure = ({ form }) => html`<${Failure} error=${form.faultyField ? undefined : form.error} />`;

/** @param {FormState} form */
function statusOf({ holder, isSaved, isUnsaved }) {
  const state = holder.write()?.state;
  if (state === "underWay") return t("write.saving");
  if (state === "unknown") return t("write.notKnown");
  return isSaved ? html`<${Icon} name="check" />${t("saved")}` : isUnsaved && t("unsaved");
}

/** The end of a form that stays on the page. @param {{ form: FormState, verb?: string, children?: Children }} props */
export const SaveRow = ({ form, verb = t("save"), children }) => html`
  <${FormFailure} form=${form} />
  <div class="row end">
    <span class=${form.isSaved ? "saved" : "muted"} role="status">${statusOf(form)}</span>
    ${children}
    <button class="primary" aria-busy=${String(form.isBusy)}>${verb}</button>
  </div>`;

/** Shows the form's error below its children, if that is about `field`, as the API names it.
 * @param {{ field?: string, class?: string, children: Children }} props */
export function FieldBox({ field, children, ...rest }) {
  const form = useContext(FormContext);
  const error = field && form?.faultyField === field ? form.error : undefined;
  return html`
    <div data-field=${field} data-invalid=${error ? "" : undefined} ...${rest}>
      ${children}${error && html`<div class="field-error" role="alert"><${Cause} error=${error} isAlone /></div>`}
    </div>`;
}

/** @param {{ label: string, hint?: string, field?: string, children: Children }} props */
export const Field = ({ label, hint, field, children }) => html`
  <${FieldBox} class="field" field=${field}><label><span>${label}</span>${children}</label>${hint && html`<small>${hint}</small>`}<//>`;

/** A field that its form reads when it is sent. `field` is needed only where the API's name is not `name`.
 * @param {{ label: string, hint?: string, name?: string, field?: string, initial?: string | number | null }} props */
export const Input = ({ label, hint, name, field = name, initial, ...rest }) => html`
  <${Field} label=${label} hint=${hint} field=${field}><input autocomplete="off" name=${name} defaultValue=${initial ?? ""} ...${rest} /><//>`;

/** @param {{ label: string, hint?: string, name?: string, field?: string, value: string, options: [string, string][],
 *   onChange: (value: string) => void }} props */
export const Select = ({ label, hint, name, field = name, value, options, onChange }) => html`
  <${Field} label=${label} hint=${hint} field=${field}>
    <select aria-label=${label} name=${name} value=${value} onInput=${(/** @type {FieldEvent} */ event) => onChange(event.currentTarget.value)}>
      ${options.map(([option, text]) => html`<option key=${option} value=${option}>${text}</option>`)}
    </select>
  <//>`;

/** @param {{ label: string }} props */
export const Check = ({ label, ...rest }) =>
  html`<label class="check"><input type="checkbox" ...${rest} />${label}</label>`;
