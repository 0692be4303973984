// Turns the service's warnings, and its refusals that ask for a choice, into questions.

import { isChoice, STATUS } from "./choices.js";

/** A refusal lists at most this many of a header's names. */
const LISTED_NAMES = 30;

/** The first that matches `code: detail` counts. Its named groups fill the text, and one with none says less than the
 * service did. @type {[RegExp, TextKey][]} */
const QUESTIONS = [
  [/^unknown_statuses: the legend on line (?<line>\d+).* to `(?<word>.*):\w+`/s, "import.ask.legend"],
  [/^unknown_statuses: the grid marks absences(?<word>)/, "import.ask.emptyCells"],
  [/^unknown_statuses/, "import.ask.statuses"],
  [/^unused_columns: only the sheet `(?<sheet>.*?)` was read, and not (?<others>.*), with/s, "import.ask.sheets"],
  [/^unused_columns: a table with other columns starts on line (?<line>\d+)/, "import.ask.secondTable"],
  [/^unused_columns: line (?<line>\d+) has `(?<cell>.*)` in a column of/s, "import.ask.dayColumns"],
  [/^unused_columns: the column `(?<column>.*?)` was.*each day of leave/s, "import.ask.leaveRange"],
  [/^unused_columns: the column `(?<column>.*?)` was.*`keep_times`/s, "import.ask.timesNotKept"],
  [/^unused_columns: the column `(?<column>.*?)` was/s, "import.ask.column"],
  [/^doubtful_user: .*? column `(?<column>.*?)`, which .* not from (?<others>.*)\. `user_column`/s, "import.ask.user"],
  [
    /^doubtful_days: (?<count>\d+) of .* Set `since` to (?<late>\S+) to skip them, or to (?<early>\S+)/,
    "import.ask.early",
  ],
  [/^doubtful_days: line (?<line>\d+) has a time/, "import.ask.nextMorning"],
  [/^repeated_users: (?<count>\d+) of the ids, such as (?<others>.*), have rows/s, "import.ask.repeated"],
  [/^(?:unused_columns|doubtful_\w+|repeated_users)/, "import.ask.other"],
  [/^(?:ambiguous_date|unknown_columns|invalid_request): .*Set `month`/s, "import.ask.month"],
  [/^ambiguous_date/, "import.ask.dateOrder"],
  [/^bad_encoding: line (?<line>\d+)/, "import.ask.encoding"],
  [/^unknown_columns: .*`layout` is grid/s, "import.ask.layout"],
  [/^unknown_columns: the file has no/, "import.ask.columns"],
  [/^bad_rows: (?<count>\d+)/, "import.ask.badRows"],
];

/** @param {string} text */
const quotedIn = (text) => [...text.matchAll(/`([^`]*)`/g)].map((match) => match[1]);

/** The names in a header that a refusal lists, and none if the list may be cut. @param {string} detail */
export function columnNamesIn(detail) {
  const listed = /\. Line \d+ has (.*?)\. Set `/s.exec(detail);
  if (!listed) return undefined;
  const names = quotedIn(listed[1]);
  // The list leaves out empty headers, so a column cannot be given by its place in it.
  const areUsable = names.length < LISTED_NAMES && new Set(names).size === names.length;
  return areUsable && !names.some((name) => /^\d+$|[,…]/.test(name)) ? names : [];
}

/** Null for a refusal that no choice settles.
 * @param {ImportWarning} doubt @param {ImportOutcome | undefined} outcome @param {BadRow[]} badRows Those of a refusal.
 * @returns {ImportQuestion | null} */
export function questionOf({ code, detail }, outcome, badRows) {
  const account = `${code}: ${detail}`;
  const [pattern, text] = QUESTIONS.find(([pattern]) => pattern.test(account)) ?? [];
  // A later release may add warnings, and none may go unseen.
  if (!pattern || !text)
    return outcome ? { id: account, text: "import.ask.other", values: {}, controls: [], original: detail } : null;
  const groups = pattern.exec(account)?.groups;
  const values = { ...groups, others: quotedIn(groups?.others ?? "").join(", ") };

  // Each account names the parameters that settle it. A header may be called like one, so those are left out.
  const hints = [detail.replace(/Line \d+ has .*?\. Set /s, ""), ...badRows.map((row) => row.detail)];
  const controls = hints.flatMap(quotedIn).filter((name) => isChoice(name) && (name !== "user" || !outcome));
  // The service does not offer this while the other rows are in doubt. Here the next dry run asks about those doubts.
  if (code === "bad_rows") controls.push("skip_bad_rows");
  if (groups?.word !== undefined) controls.push(STATUS + groups.word);
  else if (code === "unknown_statuses" && outcome && "statuses" in outcome) {
    const named = quotedIn(detail);
    const doubted = outcome.statuses.filter((use) => !use.known || use.text === "" || named.includes(use.text));
    controls.push(...doubted.map((use) => STATUS + use.text));
  }
  const original = groups || code === "unknown_statuses" ? undefined : detail;
  return { id: `${text} ${groups?.column ?? ""}`, text, values, controls: [...new Set(controls)], original };
}
