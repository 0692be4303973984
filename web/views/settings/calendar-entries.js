// Lists the all-day events of an iCalendar file for a preview. The service reads the file itself when it is imported,
// and only it works out the days of an event that repeats.

import { addDays, daysBetween, isDay } from "../../days.js";

/** A longer event is listed with this many of its days. */
const MOST_DAYS = 3_660;

/** @param {string} [text] As `20250501`, with or without a time. */
const dayIn = (text = "") => `${text.slice(0, 4)}-${text.slice(4, 6)}-${text.slice(6, 8)}`;

/** @param {string} event @returns {Record<string, string | undefined>} */
function propertiesOf(event) {
  const lines = event
    .replace(/^BEGIN:VALARM$.*?^END:VALARM$/gims, "")
    .matchAll(/^([\w-]+)(?:;(?:"[^"\n]*"|[^":\n])*)?:(.*)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name.toUpperCase(), value.trim()]));
}

/** @param {Record<string, string | undefined>} event */
function isHoliday(event) {
  const says = (/** @type {string} */ name, /** @type {string} */ value) => event[name]?.toUpperCase() === value;
  const isAllDay =
    /^\d{8}$/.test(event.DTSTART ?? "") ||
    says("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE") ||
    says("X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT", "TRUE");
  const isWithdrawn = says("STATUS", "CANCELLED") || says("X-APPLE-SPECIAL-DAY", "ALTERNATE-WORKDAY");
  return isAllDay && !isWithdrawn && isDay(dayIn(event.DTSTART));
}

/** @param {Record<string, string | undefined>} event @returns {CalendarEntry} */
function entryOf(event) {
  const [first, end] = [dayIn(event.DTSTART), dayIn(event.DTEND)];
  const [, count = 1, unit] = /^\+?P(\d+)([DW])/i.exec(event.DURATION ?? "") ?? [];
  const length = isDay(end) ? daysBetween(first, end) : Number(count) * (unit?.toUpperCase() === "W" ? 7 : 1);
  return {
    name: (event.SUMMARY ?? "").replace(/\\(.)/g, (_, sign) => (sign.toLowerCase() === "n" ? " " : sign)),
    days: Array.from({ length: Math.min(Math.max(length, 1), MOST_DAYS) }, (_, index) => addDays(first, index)),
    repeats: !!(event.RRULE || event.RDATE),
  };
}

/** @param {string} text */
export function readCalendar(text) {
  const unfolded = text.replace(/\r\n?/g, "\n").replace(/\n[ \t]/g, "");
  const events = [...unfolded.matchAll(/^BEGIN:VEVENT$(.*?)^END:VEVENT$/gims)].map(([, event]) => propertiesOf(event));
  // Of several revisions of one event, the latest counts.
  events.sort((a, b) => Number(a.SEQUENCE ?? 0) - Number(b.SEQUENCE ?? 0));
  const idOf = (/** @type {(typeof events)[number]} */ event) => `${event.UID} ${event["RECURRENCE-ID"]}`;
  const newest = new Map(events.map((event) => [idOf(event), event.SEQUENCE ?? "0"]));
  const isSuperseded = (/** @type {(typeof events)[number]} */ event) =>
    event.UID && newest.get(idOf(event)) !== (event.SEQUENCE ?? "0");
  const entries = events.filter((event) => isHoliday(event) && !isSuperseded(event)).map(entryOf);
  return {
    entries: entries.sort((a, b) => a.days[0].localeCompare(b.days[0])),
    skipped: events.length - entries.length,
  };
}
