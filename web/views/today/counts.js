// The counts of the days before today, which a make-up, a correction or an import can still change.

import { get } from "../../api.js";
import { addDays } from "../../days.js";
import { useLoad, usePolling } from "../../hooks.js";
import { useEffect, useRef } from "../../vendor/htm-preact.js";
import { periodStart } from "../trends/periods.js";

/** The figures under "Live" are made of this many days. */
const RECENT_DAYS = 30;
const YEAR_REFRESH_MS = 60_000;
/** A count that takes longer than this to come is not live. */
export const LIVE_LIMIT_MS = 4_000;

/** Reads again each time that the session's stats arrive anew. @param {import("../../hooks.js").Load<unknown>} load @param {Stats} stats */
export function useFollowing(load, stats) {
  const first = useRef(stats);
  useEffect(() => {
    if (stats !== first.current && !load.isLoading) load.reload();
  }, [stats]);
}

/** 52 weeks and this one, up to yesterday. The recent days are as fresh as the stats, while `isLive` holds.
 * @param {Session} session @param {string} group */
export function usePastDays({ base, today, stats, activity }, group) {
  const from = periodStart(today, "week", -52, activity.week_starts);
  const about = JSON.stringify([from, today, group]);
  /** @param {string} first @param {AbortSignal} signal @param {number} [limitMs] */
  async function read(first, signal, limitMs) {
    const askedAt = performance.now();
    /** @type {Api["DayCounts"]} */
    const { days } = await get(`${base}/days`, { from: first, to: addDays(today, -1), group }, signal, limitMs);
    return { days, group, about, askedAt };
  }
  const year = useLoad((signal) => read(from, signal), [about]);
  usePolling(year, YEAR_REFRESH_MS);
  const isRead = year.data?.about === about;
  const recent = useLoad(
    async (signal) => (isRead ? read(addDays(today, -RECENT_DAYS), signal, LIVE_LIMIT_MS) : null),
    [about],
  );
  useFollowing(recent, stats);

  const isNewer =
    recent.data && year.data && recent.data.about === year.data.about && recent.data.askedAt > year.data.askedAt;
  const newer = (isNewer && recent.data?.days) || [];
  const data = year.data && {
    past: [...year.data.days.slice(0, year.data.days.length - newer.length), ...newer],
    group: year.data.group,
  };
  return { ...year, data, isLoading: year.isLoading && !isRead, isLive: !recent.error };
}
