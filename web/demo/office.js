// The demo of a workplace: two departments with office hours, a plant on shifts, punch times, leave and holidays.

import { send, upload } from "../api.js";
import { addDays, weekday } from "../days.js";
import { t } from "../language.js";
import { templates } from "../views/templates.js";
import { seeded } from "./random.js";

const DAYS = 182;
const GROUPS = /** @type {const} */ (["demo.group.sales", "demo.group.product", "demo.group.plant"]);
const GROUP_SIZE = 16;
/** Two days on each of the three shifts, and two days off. */
const ROTA = [0, 0, 1, 1, 2, 2, null, null];
const DAYS_BETWEEN_HOLIDAYS = 42;
const HOUR = 60;
const DAY = 24 * HOUR;

/** Days are counted from today, and `kind` is a place among the kinds of leave.
 * @type {{ user: string, from: number, to: number, kind: number, part?: "am" | "pm" }[]} */
const LEAVE = [
  { user: "1", from: -8, to: -4, kind: 0 },
  { user: "2", from: -3, to: -1, kind: 1, part: "am" },
  { user: "5", from: -2, to: 6, kind: 0 },
  { user: "9", from: -7, to: -5, kind: 2, part: "pm" },
  { user: "20", from: -1, to: 1, kind: 1 },
  { user: "27", from: -24, to: -13, kind: 0 },
  { user: "35", from: -3, to: 4, kind: 0 },
];

/** The time on a zone's wall clock, as `YYYY-MM-DD HH:MM:SS`, which is how Swedish writes it.
 * @param {string} at @param {string} timeZone */
export const wallClock = (at, timeZone) => new Date(at).toLocaleString("sv-SE", { timeZone });

/** @param {string} day @param {number} minutes From its midnight. They may run into the next day. */
const timestamp = (day, minutes) =>
  new Date(Date.parse(day) + Math.round(minutes * 60) * 1_000).toISOString().slice(0, 19).replace("T", " ");

/** @param {string} time As `HH:MM`. */
const minutesOf = (time) => Number(time.slice(0, 2)) * HOUR + Number(time.slice(3));

/** Last week's Monday is a holiday, and so is one every few weeks before and after it. @param {string} today */
export function officeSettings(today) {
  const { office, shifts } = templates();
  const monday = addDays(today, -7 - weekday(today));
  const holidays = [-3, -2, -1, 0, 1].map((step) => addDays(monday, step * DAYS_BETWEEN_HOLIDAYS));
  return { ...office, shifts: shifts.shifts, holidays };
}

/** @typedef {ReturnType<typeof officeSettings>} OfficeSettings */

/** The last group works in four crews, which start at different places of the rota.
 * @param {OfficeSettings} settings @param {string} joined */
function roster({ shifts }, joined) {
  const names = ROTA.map((shift) => (shift === null ? null : shifts[shift].name));
  return Array.from({ length: GROUPS.length * GROUP_SIZE }, (_, index) => {
    const group = GROUPS[Math.floor(index / GROUP_SIZE)];
    const turn = (index * 2) % ROTA.length;
    const cycle = [...names.slice(turn), ...names.slice(0, turn)];
    const user = String(index + 1);
    const schedules = group === GROUPS.at(-1) ? [{ from: joined, cycle, works_holidays: true }] : [];
    return { user, name: t("demo.member", { id: user.padStart(3, "0") }), group: t(group), joined, schedules };
  });
}

/** When a member's work starts and ends on the day at `index`, in minutes. Null on a day off.
 * @param {ReturnType<typeof roster>[number]} member @param {OfficeSettings} settings @param {string} day @param {number} index */
function hoursOf({ schedules: [schedule] }, settings, day, index) {
  if (!schedule) {
    const isOff = weekday(day) >= 5 || settings.holidays.includes(day);
    return isOff ? null : [settings.late_after, settings.early_before].map(minutesOf);
  }
  const shift = settings.shifts.find(({ name }) => name === schedule.cycle[index % ROTA.length]);
  if (!shift) return null;
  const [starts, ends] = [shift.starts, shift.ends].map(minutesOf);
  return [starts, ends > starts ? ends : ends + DAY];
}

/** A member's punches in and out. Some members are more punctual than others.
 * @param {ReturnType<typeof roster>[number]} member @param {OfficeSettings} settings @param {string[]} days @param {() => number} random */
function* punchesOf(member, settings, days, random) {
  const lateness = 0.04 + random() ** 3 * 0.5;
  for (const [index, day] of days.entries()) {
    const hours = hoursOf(member, settings, day, index);
    const fromToday = index + 1 - DAYS;
    const leave = LEAVE.find(({ user, from, to }) => user === member.user && from <= fromToday && fromToday <= to);
    const isAway = (leave && !leave.part) || random() < (fromToday === 0 ? 0.12 : 0.01);
    if (!hours || isAway) continue;
    const arrival = random() < lateness ? 1 + random() ** 2 * 50 : -1 - random() * 25;
    const departure = random() < 0.03 ? -random() * HOUR : random() * 40;
    yield timestamp(day, hours[0] + (leave?.part === "am" ? 4 * HOUR : arrival));
    yield timestamp(day, hours[1] + (leave?.part === "pm" ? -4 * HOUR : departure));
  }
}

/** @param {string} base @param {string} now On the activity's wall clock. No punch is later.
 * @param {(share: number) => void} onProgress */
export async function fillOffice(base, now, onProgress) {
  const today = now.slice(0, 10);
  const settings = officeSettings(today);
  const random = seeded(20_250_102);
  const days = Array.from({ length: DAYS }, (_, index) => addDays(today, index + 1 - DAYS));
  const members = roster(settings, days[0]);
  const rows = members.flatMap((member) =>
    [...punchesOf(member, settings, days, random)].filter((at) => at <= now).map((at) => `${member.user},${at}`),
  );

  await send("POST", `${base}/members`, { members });
  await upload(`${base}/import`, new Blob([["user,timestamp", ...rows].join("\n")]), onProgress);
  for (const { user, from, to, kind, part } of LEAVE) {
    const leave = { from: addDays(today, from), to: addDays(today, to), kind: settings.leave_kinds[kind], part };
    await send("POST", `${base}/users/${user}/leave`, leave);
  }
}
