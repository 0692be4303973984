// What can go wrong with a request, and how to say it in the reader's language.

import { isDay } from "./days.js";
import { date, t, textIfAny } from "./language.js";
import { causes } from "./texts/all.js";

/** A refusal from the service, or a failure to reach it. */
export class Problem extends Error {
  /** A write that may or may not have taken effect. */
  isUncertain = false;
  /** @type {BadRow[]} */
  badRows = [];

  /** @param {string} code @param {string} [detail] The service's own account, in English.
   * @param {string} [field] The field that is at fault, if the detail does not name it. */
  constructor(code, detail = "", field) {
    super(detail);
    this.code = code;
    this.field = field;
  }
}

/** @param {unknown} error @param {string} code */
export const hasCode = (error, code) => error instanceof Problem && error.code === code;

/** The fields that an error may be about, from the likeliest on, as the API names them: `rewards[2].name`, then `rewards[2]`.
 * @param {Error} error */
export function fieldsOf(error) {
  const path = /^([\w.[\]]+): /.exec(error.message)?.[1] ?? "";
  const parents = [...path.matchAll(/[.[]|$/g)].map((end) => path.slice(0, end.index)).reverse();
  const quoted = [...error.message.matchAll(/`([\w.]+)`/g)].map((match) => match[1]);
  return [(error instanceof Problem && error.field) || "", ...parents, ...quoted].filter(Boolean);
}

/** `original` is the service's own account, where no text says the same.
 * @param {Error} error @returns {{ title: string, text?: string, original?: string }} */
export function explain(error) {
  if (error instanceof Problem && error.isUncertain)
    return { title: t("error.uncertain"), text: t("error.uncertainText") };
  const title = (error instanceof Problem && textIfAny(`error.${error.code}`)) || t("error.other");
  for (const [pattern, key] of causes) {
    const match = pattern.exec(error.message);
    if (!match) continue;
    const values = Object.entries(match.groups ?? {}).map(([name, value]) => [
      name,
      isDay(value) ? date(value) : value,
    ]);
    return { title, text: t(/** @type {TextKey} */ (key), Object.fromEntries(values)) };
  }
  return { title, original: error.message };
}
