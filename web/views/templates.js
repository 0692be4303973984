// The settings that a new activity can start with. They decide what `featuresOf` finds, and so what the views show.

import { WEEKDAYS } from "../days.js";

const LEAVE_KINDS = ["annual", "sick", "unpaid"];

export const TEMPLATES = {
  checkIn: {
    remember_zones: true,
    max_freezes: 2,
    make_up: { window_days: 7, per_month: 3, after_first_day: true },
    rewards: [
      { name: "daily-points", when: "total_days", reaches: 1, every: 1, payload: { points: 10 } },
      { name: "weekly-chest", when: "streak", reaches: 7, every: 7, payload: { points: 100 }, freezes: 1 },
    ],
  },
  office: {
    workdays: WEEKDAYS.slice(0, 5),
    late_after: "09:00",
    early_before: "17:00",
    keep_times: true,
    leave_kinds: LEAVE_KINDS,
  },
  shifts: {
    keep_times: true,
    leave_kinds: LEAVE_KINDS,
    shifts: [
      { name: "early", starts: "06:00", ends: "14:00", grace_minutes: 5 },
      { name: "evening", starts: "14:00", ends: "22:00", grace_minutes: 5 },
      { name: "night", starts: "22:00", ends: "06:00", grace_minutes: 5 },
    ],
  },
  counting: {},
};

/** @typedef {keyof typeof TEMPLATES} TemplateName */

export const TEMPLATE_NAMES = /** @type {TemplateName[]} */ (Object.keys(TEMPLATES));
