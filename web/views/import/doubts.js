// Turns the service's warnings, and its refusals that ask for a choice, into questions.

import { t } from "../../language.js";
import { twinOf } from "../roster/group-field.js";
import { isChoice, isPlainName, STATUS } from "./choices.js";

/** A refusal lists at most this many of a header's names. */
const LISTED_NAMES = 30;

/** The question that a cause raises, or else its code. The cause's own text stands below it.
 * @type {Record<string, TextKey | undefined>} */
const QUESTIONS = {
  legend_differs: "import.ask.legend",
  only_absences: "import.ask.emptyCells",
  unknown_statuses: "import.ask.statuses",
  unused_sheets: "import.ask.sheets",
  second_table: "import.ask.secondTable",
  unused_day_column: "import.ask.dayColumns",
  unused_end_of_leave: "import.ask.leaveRange",
  times_in_and_out: "import.ask.timesNotKept",
  doubtful_user: "import.ask.user",
  users_are_no_people: "import.ask.user",
  placeholder_user: "import.ask.user",
  one_id_two_names: "import.ask.twoNames",
  unknown_users: "import.ask.strangers",
  split_times: "import.ask.splitTimes",
  uneven_rows: "import.ask.unevenRows",
  cell_of_no_day: "import.ask.strayCell",
  totals_differ: "import.ask.totals",
  list_of_absences: "import.ask.absences",
  shift_plan: "import.ask.plan",
  present_and_absent: "import.ask.conflicts",
  absent_but_signed: "import.ask.clear",
  absences_have_times: "import.ask.timedAbsences",
  days_not_kept: "import.ask.unkept",
  title_for_other_days: "import.ask.month",
  month_for_other_days: "import.ask.month",
  early_days: "import.ask.early",
  next_morning: "import.ask.nextMorning",
  repeated_users: "import.ask.repeated",
  grid_without_month: "import.ask.month",
  grid_without_year: "import.ask.month",
  wrong_weekday: "import.ask.month",
  ambiguous_date: "import.ask.dateOrder",
  bad_encoding: "import.ask.encoding",
  grid_without_header: "import.ask.layout",
  missing_columns: "import.ask.columns",
  bad_rows: "import.ask.badRows",
};

/** The names in a header that a refusal lists, and none if the list may be cut. @param {Message} refusal */
export function columnNamesIn({ cause, params }) {
  if (cause !== "missing_columns") return undefined;
  const names = /** @type {string[]} */ (params.names);
  // The list leaves out empty headers, so a column cannot be given by its place in it.
  const areUsable = names.length < LISTED_NAMES && new Set(names).size === names.length;
  return areUsable && names.every(isPlainName) ? names : [];
}

/** The choices that may settle a doubt or mend a row. @param {Message} message */
function choicesFor({ field, params }) {
  const named = [field, params.parameters, params.alternative, params.sheets && "sheet"].flat();
  return named.map(String).filter(isChoice);
}

/** The status words whose meaning is in doubt. @param {Message} doubt @returns {string[]} */
function wordsIn({ cause, params }) {
  if (cause === "only_absences") return [""];
  return /** @type {string[]} */ ([params.symbol ?? params.statuses ?? []].flat());
}

/** Null for a refusal that no choice settles.
 * @param {ImportWarning} doubt @param {ImportOutcome | undefined} outcome @param {BadRow[]} badRows Those of a refusal.
 * @returns {ImportQuestion | null} */
export function questionOf(doubt, outcome, badRows) {
  const { code, cause, params } = doubt;
  const isOfColumn = code === "unused_columns" && "column" in params;
  // A later release may add warnings, and none may go unseen.
  const title = QUESTIONS[cause] ?? (isOfColumn ? "import.ask.column" : outcome ? "import.ask.other" : QUESTIONS[code]);
  if (!title) return null;

  const controls = [doubt, ...badRows].flatMap(choicesFor);
  // The service does not offer this while the other rows are in doubt. Here the next dry run asks about those doubts.
  if (code === "bad_rows") controls.push("skip_bad_rows");
  const statuses = cause === "unknown_statuses" && outcome && "statuses" in outcome ? outcome.statuses : [];
  const named = wordsIn(doubt);
  const doubted = statuses.filter((use) => !use.known || use.text === "" || named.includes(use.text));
  controls.push(...[...doubted.map((use) => use.text), ...named].map((word) => STATUS + word));
  const subject = title === "import.ask.other" ? doubt.detail : (params.column ?? "");
  return { id: `${title} ${subject}`, title, doubt, controls: [...new Set(controls)] };
}

/** The service does not doubt a new group of nearly the same name as another, on the roster or in the file.
 * @param {ImportOutcome | undefined} outcome @param {Group[]} groups @returns {ImportQuestion[]} */
export function groupQuestions(outcome, groups) {
  const changes = outcome && "changes" in outcome ? outcome.changes : [];
  const names = groups.map(({ name }) => name);
  return changes.flatMap(({ user, after: { group } }) => {
    if (typeof group !== "string" || names.includes(group)) return [];
    const twin = twinOf(group, names);
    names.push(group);
    if (!twin) return [];
    const params = { group, twin, user };
    const doubt = { code: "", cause: "", detail: "", field: null, params };
    const title = "import.ask.twinGroup";
    return [{ id: `${title} ${group}`, title, text: t("import.ask.twinGroupText", params), doubt, controls: [] }];
  });
}
