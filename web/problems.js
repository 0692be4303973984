// What can go wrong with a request, and how to say it in the reader's language.

import { causeText, t, textIfAny } from "./language.js";

/** A refusal from the service, or a failure to reach it. */
export class Problem extends Error {
  /** A write that may or may not have taken effect. */
  isUncertain = false;
  /** Reads whether such a write took effect, and if so does what its reply would have led to.
   * @type {((signal: AbortSignal) => Promise<boolean>) | undefined} */
  hasLanded;
  /** @type {BadRow[]} */
  badRows = [];
  /** Empty for a problem that the dashboard found itself. @override */
  cause = "";
  /** @type {Message["params"]} */
  params = {};

  /** @param {string} code @param {string} [detail] The service's own account, in English. It is only ever shown.
   * @param {string | null} [field] The field that is at fault. */
  constructor(code, detail = "", field = null) {
    super(detail);
    this.code = code;
    this.detail = detail;
    this.field = field;
  }
}

/** @param {unknown} error @param {string} code */
export const hasCode = (error, code) => error instanceof Problem && error.code === code;

/** Causes that concern two fields, of which a form may have only the second. @type {Record<string, string | undefined>} */
const SECOND_FIELDS = {
  holiday_and_workday: "extra_workdays",
  weeks_without_setting: "days_per_week",
  work_week_locked: "workdays",
};

/** The fields that an error may be about, from the likeliest on, as the API names them: `rewards[2].name`, then `rewards[2]`.
 * @param {Error} error */
export function fieldsOf(error) {
  if (!(error instanceof Problem)) return [];
  const path = error.field ?? "";
  const parents = [...path.matchAll(/[.[]|$/g)].map((end) => path.slice(0, end.index)).reverse();
  return [...parents, SECOND_FIELDS[error.cause] ?? ""].filter(Boolean);
}

/** `original` is the service's own account, for a cause that has no text, such as a later release's.
 * @param {Error} error @returns {{ title: string, text?: string, original?: string }} */
export function explain(error) {
  if (!(error instanceof Problem)) return { title: t("error.other"), original: error.message };
  const title = textIfAny(`error.${error.code}`) ?? t("error.other");
  // A lost secret has texts of its own, since trying again is not the way out.
  if (error.isUncertain && !error.code.endsWith("_uncertain")) {
    const isUnanswered = error.code === "unreachable" || error.code === "no_answer";
    const text = isUnanswered ? t("error.uncertainText") : t("error.uncertainCause", { cause: title });
    return { title: t("error.uncertain"), text };
  }
  const text = causeText(error) ?? textIfAny(`error.${error.code}Text`);
  if (!text) return { title, original: error.detail };
  const { event } = error.params;
  return { title, text: event === undefined ? text : t("error.inEvent", { event: String(event), text }) };
}
