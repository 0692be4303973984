// The rewards of a new user who signs in every day. The service tells only what saved rewards give a real user next,
// so this repeats its rules for that one history. tests/browser/rewards.test.js compares the two.

import { addDays, WEEKDAYS, weekday } from "../../days.js";

/** @param {Reward} reward @param {number} count */
const isThreshold = ({ reaches, every }, count) =>
  count === reaches || (!!every && count > reaches && (count - reaches) % every === 0);

/** The days on which the reward is granted. @param {Reward} reward @param {Activity} activity @param {string[]} days */
function daysOfGrants(reward, { days_per_week, week_starts }, days) {
  const counted = days
    .slice(0, reward.within_days ?? days.length)
    .filter((day) => day >= (reward.from ?? day) && day <= (reward.to ?? day));
  const granted = [];
  let [count, daysInWeek] = [0, 0];
  for (const day of counted) {
    if (reward.when === "month_days" && day.endsWith("-01")) count = 0;
    daysInWeek = WEEKDAYS[weekday(day)] === week_starts ? 1 : daysInWeek + 1;
    if (reward.unit === "week" && daysInWeek !== days_per_week) continue;
    if (isThreshold(reward, ++count)) granted.push(day);
  }
  return new Set(reward.once ? granted.slice(0, 1) : granted);
}

/** @param {Activity} activity @param {string} first The user's first day. @param {number} length */
export function perfectDays(activity, first, length) {
  const days = Array.from({ length }, (_, index) => addDays(first, index));
  const grants = activity.rewards.map((reward) => daysOfGrants(reward, activity, days));
  return days.map((day) => ({ day, rewards: activity.rewards.filter((_, index) => grants[index].has(day)) }));
}
