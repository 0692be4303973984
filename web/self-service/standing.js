// Reads a user's summary, today, month and rewards, and reads them again whenever they may have changed.

import { addDays, lastDayOf } from "../days.js";
import { useEffect, useRef, useState } from "../vendor/htm-preact.js";
import { useRefresh } from "./refresh.js";
import { request, userPath } from "./request.js";

/** @import { Access, Answer } from "./types.js" */
/** @typedef {{ summary: Summary, current: DayRow, month: string, days: DayRow[], rewards: RewardPreview[] }} Standing */

const REFRESH_MS = 60_000;
const REFRESH_AFTER_PROBLEM_MS = 5000;

const HOUR_MS = 3_600_000;
/** How long work stays the current one after its last punch, and after its only one. */
const AFTER_PUNCH_OUT_MS = 6 * HOUR_MS;
const AFTER_PUNCH_IN_MS = 14 * HOUR_MS;

/** The day that the user is at. Once a night shift is over, the service's today moves on, but a punch still ends that shift.
 * @param {DayRow[]} days Yesterday and today. @param {number} now By the service's clock. */
function currentOf([yesterday, today], now) {
  const { status, shift, first_at, last_at } = yesterday;
  if (today.status === "signed" || status !== "signed") return today;
  if (last_at) return now - Date.parse(last_at) < AFTER_PUNCH_OUT_MS ? yesterday : today;
  return shift && first_at && now - Date.parse(first_at) < AFTER_PUNCH_IN_MS ? yesterday : today;
}

/** @param {Access} access @param {string} [chosenMonth] @returns {Promise<{ standing?: Standing, problem?: string }>} */
async function read(access, chosenMonth) {
  const path = userPath(access, access.user ?? "");
  /** @type {Answer<Summary>} */
  const summary = await request(access.key, path);
  if (!summary.ok) return { problem: summary.code };
  const month = chosenMonth ?? summary.value.today.slice(0, 7);
  /** @type {[Answer<{ days: DayRow[] }>, Answer<{ days: DayRow[] }>, Answer<{ rewards: RewardPreview[] }>]} */
  const [latest, calendar, previews] = await Promise.all([
    request(access.key, `${path}/days?from=${addDays(summary.value.today, -1)}&to=${summary.value.today}`),
    request(access.key, `${path}/days?from=${month}-01&to=${lastDayOf(month)}`),
    request(access.key, `${path}/rewards`),
  ]);
  if (!latest.ok) return { problem: latest.code };
  if (!calendar.ok) return { problem: calendar.code };
  if (!previews.ok) return { problem: previews.code };
  const [{ days }, { rewards }] = [calendar.value, previews.value];
  const current = currentOf(latest.value.days, Date.now() + access.clockOffsetMs);
  return { standing: { summary: summary.value, current, month, days, rewards } };
}

/** `isStale` holds from waking, or from a failed read, until the next good one.
 * @param {Access} access @param {() => void} onWake */
export function useStanding(access, onWake) {
  const [state, setState] = useState(/** @type {{ standing?: Standing, problem?: string, isStale?: boolean }} */ ({}));
  const chosenMonth = useRef(/** @type {string | undefined} */ (undefined));
  const lastRead = useRef(0);

  async function reload() {
    const serial = ++lastRead.current;
    const { standing, problem } = await read(access, chosenMonth.current);
    if (serial !== lastRead.current) return;
    setState((before) => (standing ? { standing } : { standing: before.standing, problem, isStale: true }));
  }
  /** @param {string} month */
  function showMonth(month) {
    chosenMonth.current = state.standing?.summary.today.startsWith(month) ? undefined : month;
    reload();
  }
  const isReading = useRef(false);
  /** @param {boolean} hasWoken */
  async function refresh(hasWoken) {
    if (hasWoken) {
      chosenMonth.current = undefined;
      setState((before) => ({ ...before, isStale: true }));
      onWake();
    } else if (isReading.current) {
      // On a slow network, each read would otherwise be overtaken by the next, and none be shown.
      return;
    }
    isReading.current = true;
    await reload();
    isReading.current = false;
  }
  useEffect(() => void refresh(false), []);
  useRefresh(refresh, state.problem ? REFRESH_AFTER_PROBLEM_MS : REFRESH_MS);
  return { ...state, reload, showMonth };
}
