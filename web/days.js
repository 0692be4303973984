// Arithmetic on days, as `YYYY-MM-DD`. It is all in UTC, so the browser's zone and clock play no part.

const DAY_MS = 86_400_000;

export const FIRST_DAY = "1970-01-01";
export const LAST_DAY = "2199-12-31";
export const WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/** @param {string} day @param {number} count */
export const addDays = (day, count) => new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);

/** @param {string} from @param {string} to */
export const daysBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / DAY_MS;

/** 0 is Monday. @param {string} day */
export const weekday = (day) => (new Date(day).getUTCDay() + 6) % 7;

/** The weekdays in the order of a week that starts so. 0 is Monday. @param {string} weekStarts */
export const weekFrom = (weekStarts) => WEEKDAYS.map((_, place) => (WEEKDAYS.indexOf(weekStarts) + place) % 7);

/** 0 is the week's first day. @param {string} day @param {string} weekStarts */
export const placeInWeek = (day, weekStarts) => weekFrom(weekStarts).indexOf(weekday(day));

/** @param {string} month As `YYYY-MM`. @param {number} count */
export function addMonths(month, count) {
  const date = new Date(`${month}-01`);
  date.setUTCMonth(date.getUTCMonth() + count);
  return date.toISOString().slice(0, 7);
}

/** @param {string} month */
export const lastDayOf = (month) => addDays(`${addMonths(month, 1)}-01`, -1);

/** @param {string | null} text @returns {text is string} */
export const isDay = (text) =>
  /^(19[7-9]|2[01]\d)\d-\d\d-\d\d$/.test(text ?? "") && !Number.isNaN(Date.parse(text ?? ""));

/** The month that the URL names, or else this one. @param {Pick<Session, "query" | "today">} session */
export function chosenMonth({ query, today }) {
  const day = `${query.get("month")}-01`;
  return (isDay(day) ? day : today).slice(0, 7);
}

/** @param {Activity} activity */
export const firstUnlockedDay = ({ locked_through }) => (locked_through ? addDays(locked_through, 1) : FIRST_DAY);

/** The zone and the hours that held on a day. @param {Activity} activity @param {string} day */
export const rulesOn = (activity, day) => activity.earlier_rules.find(({ until }) => day <= until) ?? activity;

/** @param {Activity} activity @param {string} day */
export function isWorkday({ workdays, earlier_workdays, holidays, extra_workdays }, day) {
  const week = earlier_workdays.find(({ until }) => day <= until)?.workdays ?? workdays;
  return (
    extra_workdays.includes(day) || (week.some((name) => name === WEEKDAYS[weekday(day)]) && !holidays.includes(day))
  );
}
