// Turns the times of day that an admin types into instants, and back.

import { addDays, rulesOn } from "../../days.js";

const MINUTE_MS = 60_000;
const DAY_MINUTES = 24 * 60;
/** A punch belongs to a shift from this long before its start. */
const SHIFT_REACH_MINUTES = 6 * 60;

/** What a zone's clock shows at an instant, as `YYYY-MM-DD HH:MM:SS`. @param {number} at @param {string} timeZone */
const reading = (at, timeZone) => new Date(at).toLocaleString("sv-SE", { timeZone });

/** As `HH:MM`, or empty. @param {string | null} at @param {string} zone */
export const clockOf = (at, zone) => (at ? reading(Date.parse(at), zone).slice(11, 16) : "");

/** @param {string} at @param {string} zone */
export const dateOf = (at, zone) => reading(Date.parse(at), zone).slice(0, 10);

/** @param {string} clock */
const minutesOf = (clock) => Number(clock.slice(0, 2)) * 60 + Number(clock.slice(3, 5));

/** The first minute from `start` on, counted from the day's midnight, at which the clock shows this.
 * @param {string} clock @param {number} start */
const nextShowing = (clock, start) => start + ((minutesOf(clock) - start + 2 * DAY_MINUTES) % DAY_MINUTES);

/** @param {string} day @param {string} clock @param {string} zone */
function instantAt(day, clock, zone) {
  const wanted = Date.parse(day) + minutesOf(clock) * MINUTE_MS;
  const offsetAt = (/** @type {number} */ at) => Date.parse(`${reading(at, zone).replace(" ", "T")}Z`) - at;
  // The first guess can lie on the other side of a change to or from daylight saving.
  return new Date(wanted - offsetAt(wanted - offsetAt(wanted))).toISOString();
}

/** The date that a time most likely means: the shift's if it falls in or just before that, or else the day's own.
 * @param {Activity} activity @param {Pick<DayRow, "day" | "shift">} row @param {string} clock */
function likelyDate(activity, { day, shift }, clock) {
  const rules = rulesOn(activity, day);
  const hours = rules.shifts.find(({ name }) => name === shift);
  let minute = nextShowing(clock, minutesOf(rules.day_starts_at));
  if (hours) {
    const start = minutesOf(hours.starts);
    const nearShift = nextShowing(clock, start - SHIFT_REACH_MINUTES);
    if (nearShift < nextShowing(hours.ends, start + 1)) minute = nearShift;
  }
  return addDays(day, Math.floor(minute / DAY_MINUTES));
}

/** A day's first and last punch, with what was entered laid over them. A time that is left alone keeps its instant.
 * @param {Activity} activity @param {DayRow} row @param {TimeEdits} edits @param {TimeField[]} takenBack
 * @param {string} zone @returns {Record<TimeField, PunchTime>} */
export function punchTimes(activity, row, edits, takenBack, zone) {
  /** @param {TimeField} field @param {(clock: string) => string} guessDate @returns {PunchTime} */
  function timeOf(field, guessDate) {
    const at = row[field];
    const kept = { clock: clockOf(at, zone), date: at ? dateOf(at, zone) : row.day, at, isChanged: false };
    if (takenBack.includes(field)) return { ...kept, at: null };
    const { clock = kept.clock, date: chosen } = edits[field] ?? {};
    if (!clock) return { clock, date: chosen ?? kept.date, at: null, isChanged: false };
    const date = chosen ?? (clock === kept.clock ? kept.date : guessDate(clock));
    if (clock === kept.clock && date === kept.date) return kept;
    return { clock, date, at: instantAt(date, clock, zone), isChanged: true };
  }
  const first = timeOf("first_at", (clock) => likelyDate(activity, row, clock));
  const last = timeOf("last_at", (clock) =>
    first.at ? addDays(first.date, clock < first.clock ? 1 : 0) : likelyDate(activity, row, clock),
  );
  return { first_at: first, last_at: last };
}
