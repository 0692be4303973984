// Makes up a year of data, from a fixed seed, and stores it through the API in a new activity.

import { activityPath, get, send, upload } from "./api.js";
import { addDays, WEEKDAYS, weekday } from "./days.js";
import { t } from "./language.js";

const DAYS = 371;
const MEMBERS = 48;
/** Imported days earn no reward, so this many members sign in for themselves today. */
const REWARDED = 3;
const FIRST_VISITOR = 1_001;
const HEADER = "user,day,status,late,made_up";

/** The Park-Miller generator, since `Math.random` takes no seed. @param {number} seed */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** Staff come on weekdays, some more punctually than others, and take leave in runs.
 * @param {string[]} days @param {() => number} random */
function* staffRows(days, random) {
  for (let user = 1; user <= MEMBERS; user++) {
    const [lateness, absence] = [0.03 + random() ** 3 * 0.45, 0.008 + random() * 0.04];
    let leaveLeft = 0;
    for (const day of days.filter((day) => weekday(day) < 5)) {
      if (user <= REWARDED && day === days.at(-1)) break;
      if (leaveLeft === 0 && random() < 0.015) leaveLeft = 1 + Math.floor(random() * 5);
      if (leaveLeft > 0) {
        leaveLeft--;
        yield `${user},${day},excused,false,false`;
      } else if (random() > (day === days.at(-1) ? 0.2 : absence)) {
        yield `${user},${day},signed,${random() < lateness},false`;
      }
    }
  }
}

/** Visitors arrive in growing numbers, with two campaigns. Most drift off, some stay, and a few come back.
 * @param {string[]} days @param {() => number} random @returns {{ rows: string[], loyal: string[] }} */
function visitors(days, random) {
  const [rows, loyal] = /** @type {string[][]} */ ([[], []]);
  const turnout = days.map(
    (day, index) => (weekday(day) < 5 ? 1 : 0.7) * (index === DAYS - 1 ? 0.75 : 0.82 + random() * 0.18),
  );
  let user = FIRST_VISITOR;
  for (let start = 0; start < DAYS; start++) {
    const campaign = [140, 305].reduce((sum, launch) => sum + (start < launch ? 0 : 60 * 0.82 ** (start - launch)), 0);
    for (let left = (5 + start / 22 + campaign) * (0.7 + random() * 0.6); left >= 1; left--, user++) {
      const isLoyal = random() < 0.15 + (0.12 * start) / DAYS;
      const [habit, churn] = isLoyal ? [0.4 + random() * 0.55, 0.005] : [0.1 + random() * 0.4, 0.09];
      if (isLoyal) loyal.push(String(user));
      let isAround = true;
      for (let index = start; index < DAYS; index++) {
        if (index === start || (isAround && random() < habit * turnout[index]))
          rows.push(`${user},${days[index]},signed,false,false`);
        isAround = isAround ? random() > churn : random() < 0.002;
      }
    }
  }
  return { rows, loyal };
}

/** A name under which neither an activity nor a bitmap would be overwritten. */
async function freeName() {
  /** @type {[{ activities: Activity[] }, { bitmaps: { name: string }[] }]} */
  const [{ activities }, { bitmaps }] = await Promise.all([
    get("v1/activities"),
    get("v1/bitmaps", { prefix: "demo", limit: 100_000 }),
  ]);
  const taken = new Set([...activities.map(({ name }) => name), ...bitmaps.map(({ name }) => name.split(":")[0])]);
  let name = "demo";
  for (let count = 2; taken.has(name); count++) name = `demo-${count}`;
  return name;
}

/** @param {Activity} model It lends its zone and the start of its day, so that `today` holds for both.
 * @param {string} today @param {(share: number) => void} onProgress @returns {Promise<string>} The activity's name. */
export async function createDemo({ time_zone, day_starts_at }, today, onProgress) {
  const name = await freeName();
  const base = activityPath(name);
  const random = seeded(20_250_101);
  const days = Array.from({ length: DAYS }, (_, index) => addDays(today, index + 1 - DAYS));
  const { rows, loyal } = visitors(days, random);
  const staff = Array.from({ length: MEMBERS }, (_, index) => String(index + 1));
  const members = staff.map((user) => ({
    user,
    name: t("demo.member", { id: user.padStart(3, "0") }),
    joined: days[0],
  }));

  await send("PUT", base, {
    time_zone,
    day_starts_at,
    late_after: "09:00",
    workdays: WEEKDAYS.slice(0, 5),
    make_up: { window_days: 7, per_month: 3 },
    rewards: [
      { name: "daily-points", when: "total_days", reaches: 1, every: 1 },
      { name: "streak-5", when: "streak", reaches: 5, every: 5 },
    ],
  });
  await send("POST", `${base}/members`, { members });
  await send("POST", `v1/bitmaps/${name}:staff/users`, { add: staff });
  await send("POST", `v1/bitmaps/${name}:subscribers/users`, { add: loyal });
  await upload(`${base}/import`, new Blob([[HEADER, ...staffRows(days, random), ...rows].join("\n")]), onProgress);
  for (const user of staff.slice(0, REWARDED)) await send("POST", `${base}/users/${user}/sign-in`);
  return name;
}

/** The segments that the demo made for this activity, as far as they still exist. @param {string} activityName */
export async function segmentsOfDemo(activityName) {
  if (!/^demo(-\d+)?$/.test(activityName)) return [];
  /** @type {{ bitmaps: { name: string }[] }} */
  const { bitmaps } = await get("v1/bitmaps", { prefix: `${activityName}:` });
  const made = ["staff", "subscribers"].map((segment) => `${activityName}:${segment}`);
  return made.filter((segment) => bitmaps.some(({ name }) => name === segment));
}
