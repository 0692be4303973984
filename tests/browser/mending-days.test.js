// A day's dialog shows what it will store, stores nothing else, and says why the day is as it is.

import assert from "node:assert/strict";
import { KEYS, office, shows, story } from "./harness.js";
import { field, SIGN } from "./settings-forms.js";

const closed = (page) => page.getByRole("dialog").waitFor({ state: "detached" });
const openDay = (page, day) => page.getByRole("button", { name: `Mar ${day}, 2025 ·` }).click();
const punch = (api, user, ...times) =>
  api("POST", "sign-ins", { sign_ins: times.map((time) => ({ user, at: `2025-03-${time}:00Z` })) });
const chosen = (page, label) => field(page, label).locator("option:checked");

story("each typed time shows its date, and the hours that result", {}, async ({ page, api, open, click }) => {
  await api("PUT", SIGN, { shifts: [{ name: "late", starts: "14:00", ends: "22:00" }] });
  await api("PUT", "members/1", { joined: "2025-03-03", schedules: [{ from: "2025-03-03", cycle: ["late"] }] });
  await punch(api, "1", "04T06:00");
  const timesOn = async (day) => {
    const { first_at, last_at } = await api("GET", `users/1/days/2025-03-${day}`);
    return [first_at, last_at].map((at) => at.slice(8, 16));
  };
  await open("user?id=1");
  await openDay(page, 4);
  await field(page, "Last punch").fill("22:00");
  await page.getByText("That makes 16 h 0 min").waitFor();
  await field(page, "Went on").selectOption("2025-03-05");
  await page.getByText("That makes 40 h 0 min. Are the dates right?").waitFor();
  await click("Save");
  await field(page, "Went on").selectOption("2025-03-03");
  await click("Save");
  await shows(page.locator(".field-error"), "The last punch is before the first");
  await field(page, "Went on").selectOption("2025-03-04");
  await click("Save");
  await closed(page);
  assert.deepEqual(await timesOn("04"), ["04T06:00", "04T22:00"]);

  await openDay(page, 6);
  await click("Signed");
  await field(page, "First punch").fill("07:30");
  await field(page, "Last punch").fill("00:15");
  await shows(page.locator(".day-times option:checked"), "Mar 6 Thu", "Mar 7 Fri");
  await field(page, "Yes, the day was that long").check();
  await click("Save");
  await closed(page);
  assert.deepEqual(await timesOn("06"), ["06T07:30", "07T00:15"]);
});

story("a punch that came meanwhile is shown first, and lateness is saved as shown", {}, async (tab) => {
  const { page, api, open, click } = tab;
  const stored = () => api("GET", "users/2/days/2025-03-10");
  await office(api);
  await open("user?id=2");
  await openDay(page, 10);
  await click("Excused");
  await punch(api, "2", "10T09:30");
  await click("Save");
  await page.getByText("This day has changed meanwhile").waitFor();
  await shows(page.locator(".day-punches li"), "9:30 AM Upload");
  await shows(page.locator(".why"), "Signed, since 1 punch counts. Late, since they came 30 minutes after 09:00.");
  assert.equal((await stored()).status, "signed");

  await click("Signed");
  await shows(chosen(page, "Lateness"), "Stays late");
  await field(page, "First punch").fill("08:50");
  await shows(chosen(page, "Lateness"), "Left to the rules");
  await field(page, "Lateness").selectOption("late");
  await api("PUT", "users/2/days/2025-03-10", { last_at: "2025-03-10T17:00:00Z" });
  await click("Save");
  await page.getByText("That makes 8 h 10 min").waitFor();
  await page.locator(".day-punches li", { hasText: "5:00 PM" }).waitFor();
  await click("Save");
  await closed(page);
  const { first_at, last_at, late } = await stored();
  assert.deepEqual([first_at, last_at, late], ["2025-03-10T08:50:00Z", "2025-03-10T17:00:00Z", true]);
});

story("a player's day is mended by a make-up, which pays its prize once", { hasLine: true }, async (tab) => {
  const { page, api, open, click, line } = tab;
  const rewards = [{ name: "daily", when: "total_days", reaches: 1, every: 1 }];
  await api("PUT", SIGN, { rewards, make_up: { window_days: 3, per_month: 2 } });
  await api("POST", "sign-ins", { sign_ins: [{ user: "7", day: "2025-03-03" }] });
  await open("user?id=7");
  await openDay(page, 11);
  await click("Signed");
  await shows(chosen(page, "Sign it as"), "A make-up, which earns rewards");
  const lost = line.loseReply(/POST .*make-up/);
  await click("Save");
  await page.getByText("It is not known whether this was saved").waitFor();
  lost.end();
  await click("Save");
  await page.getByText("The day is signed, and has earned: daily").waitFor();
  await openDay(page, 12);
  await click("Signed");
  await click("Save");
  await closed(page);
  const { days } = await api("GET", "users/7/days?from=2025-03-11&to=2025-03-12");
  assert.deepEqual(
    days.map((row) => [row.made_up, ...row.rewards]),
    [
      [true, "daily"],
      [false, "daily"],
    ],
  );
  assert.equal((await api("GET", "users/7")).make_ups_left, 2);
  await openDay(page, 5);
  await click("Signed");
  await page.getByText("This is a correction, which earns no rewards").waitFor();
});

story("leave with a mistyped year is asked about", {}, async ({ page, api, open, click }) => {
  await office(api);
  await api("PUT", SIGN, { leave_kinds: ["annual"] });
  await open("user?id=1");
  await click("Leave");
  await field(page, "First day").fill("2026-03-17");
  await page.getByText("Mar 17, 2026 is 370 days from today").waitFor();
  await field(page, "First day").fill("2025-03-17");
  await field(page, "Last day").fill("2026-03-16");
  await page.getByText("This covers 365 days").waitFor();
  await click("Save");
  await field(page, "Last day").fill("2025-03-21");
  await page.getByText("Mar 17, 2025 to Mar 21, 2025: 5 days").waitFor();
  await click("Save");
  await page.getByText("Leave is on 5 working days").waitFor();
  assert.equal((await api("GET", "users/1/days/2025-03-24")).leave, null);
});

story(
  "a reader sees a day's punches, and why a day is off or absent",
  { hasKeys: true, refusals: [401] },
  async (tab) => {
    const { page, api, open, enterKey, click } = tab;
    await office(api);
    await api("PUT", SIGN, { holidays: ["2025-03-14"] });
    await open("user?id=2");
    await enterKey(KEYS.read);
    for (const [day, text] of [
      [12, "10:00 AM"],
      [14, "since it is a holiday"],
      [15, "since it is not in the work week"],
      [11, "since they were expected"],
    ]) {
      await openDay(page, day);
      await page.locator(".why, .day-punches").getByText(text).waitFor();
      await click("Close");
    }
  },
);

story("a player's page opens on their own month, in weeks as they are set", {}, async ({ page, api, open }) => {
  await api("PUT", SIGN, { week_starts: "sun" });
  await api("PUT", "/v1/test-clock", { now: "2025-03-31T20:00:00Z" });
  await api("POST", "users/7/sign-in", { time_zone: "Asia/Tokyo" });
  await open("user?id=7");
  await shows(page.locator(".months strong"), "April 2025");
  await shows(page.locator(".calendar > span").first(), "Sun");
  assert.equal(await page.locator(".day.signed").evaluate((day) => day.style.gridColumnStart), "3");
});

story(
  "a punch between the dialog's last read and its write is not overwritten",
  { hasLine: true, refusals: [412] },
  async ({ page, api, line, open, click }) => {
    await office(api);
    await open("user?id=2");
    await openDay(page, 10);
    for (const [state, time, shown] of [
      ["Excused", "09:30", ["9:30 AM Upload"]],
      ["Not signed", "17:00", ["9:30 AM Upload", "5:00 PM Upload"]],
    ]) {
      await click(state);
      const write = line.hold(/(PUT|DELETE) .*days/);
      await click("Save");
      await write.reached;
      await punch(api, "2", `10T${time}`);
      write.end();
      await shows(page.locator(".day-punches li"), ...shown);
      await page.getByText("This day has changed meanwhile").waitFor();
    }
    await click("Save");
    await closed(page);
    assert.equal((await api("GET", "users/2/days/2025-03-10")).status, "absent");
  },
);
