// The attendance sheet.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { KEYS, office, shows, story, UNSEEN_DOWNLOAD } from "./harness.js";

story(
  "the sheet shows the month, and downloads it",
  { skipInFirefox: UNSEEN_DOWNLOAD },
  async ({ page, api, open, click }) => {
    await office(api);
    await open("sheet");
    await shows(page.locator("tbody tr").nth(1).locator(".total"), "2", "1", "6");
    await click("All totals");
    await shows(page.locator("tbody tr").nth(1).locator(".total"), "21", "2", "1", "0", "6", "25%", "60", "1", "0:00");
    await click("Day by day");
    await click("Previous month");
    await page.getByRole("img", { name: "Feb 25 · Signed" }).waitFor();
    for (const [label, name, content] of [
      ["CSV", "sign-2025-02.csv", /Member 3/],
      ["Excel", "sign-2025-02.xlsx", /^PK/],
    ]) {
      const [download] = await Promise.all([page.waitForEvent("download"), click(label)]);
      assert.equal(download.suggestedFilename(), name);
      assert.match(readFileSync(await download.path(), "utf8"), content);
    }
  },
);

story(
  "a group's pay period shows times and leave, and downloads as shown",
  { skipInFirefox: UNSEEN_DOWNLOAD },
  async ({ page, api, open, click }) => {
    await office(api);
    await api("PUT", "/v1/activities/sign", { keep_times: true, leave_kinds: ["sick"] });
    await api("PUT", "members/3", { group: "Shop" });
    await api("PUT", "users/3/days/2025-03-03", { first_at: "2025-03-03T09:12:00Z", last_at: "2025-03-03T12:00:00Z" });
    await api("POST", "users/3/leave", { from: "2025-03-03", to: "2025-03-03", kind: "sick", part: "pm" });
    await open("sheet");
    await page.getByRole("searchbox").fill("member 2");
    await shows(page.locator("tbody .person > bdi"), "Member 2");
    assert.equal(await page.getByRole("button", { name: "CSV" }).count(), 0);
    await page.getByRole("searchbox").fill("");

    await click("Pay period");
    await page.getByLabel("First day").pressSequentially("0226");
    assert.match(page.url(), /from=2025-03-01/);
    await page.keyboard.press("Enter");
    await page.getByLabel("Last day").fill("2025-03-04");
    await page.getByLabel("Group", { exact: true }).selectOption("Shop");
    await shows(page.locator("tbody .person > bdi"), "Member 3");
    await click("Times and leave of Member 3");
    await shows(page.locator(".details td").nth(5), "09:12 12:00 +12 min sick ½ afternoon");
    await click("All totals");
    await shows(
      page.locator("th.total"),
      "Required",
      "Signed",
      "Late",
      "Excused",
      "Absent",
      "Attendance",
      "Minutes late",
      "Hours present",
      "Leave: sick",
    );
    await shows(page.locator("tbody tr"), "Member 3 3 5 1 1 0 4 20% 12 2:48 0.5");
    const [download] = await Promise.all([page.waitForEvent("download"), click("CSV")]);
    assert.equal(download.suggestedFilename(), "sign-2025-02-26_2025-03-04-Shop.csv");
    assert.doesNotMatch(readFileSync(await download.path(), "utf8"), /Member 1/);
  },
);

story(
  "a month is locked and unlocked, but never over another admin's lock",
  { hasKeys: true, hasLine: true, refusals: [401] },
  async ({ page, api, line, open, click, enterKey, otherTab }) => {
    const lock = async () => (await api("GET", "/v1/activities/sign")).locked_through;
    const dialog = page.getByRole("dialog");
    await office(api);
    await open("sheet?month=2025-02");
    await enterKey(KEYS.admin);
    await click("Lock through Feb 28, 2025");
    await api("PUT", "/v1/activities/sign", { locked_through: "2025-03-07" });
    await click("Lock", dialog);
    await page.getByText("Somebody else has moved the lock meanwhile").waitFor();
    await page.getByText("The days through Mar 7, 2025 cannot be changed.").waitFor();
    assert.equal(await lock(), "2025-03-07");

    await click("Unlock");
    await dialog.getByText("Unlock Feb 1, 2025 to Mar 7, 2025?").waitFor();
    await click("Unlock", dialog);
    await page.getByText("This period is not locked.").waitFor();
    assert.equal(await lock(), "2025-01-31");

    line.loseReply(/^PUT/);
    await click("Lock through Feb 28, 2025");
    await click("Lock", dialog);
    await dialog.getByText("It is not known whether this was saved").waitFor();
    await click("Lock", dialog);
    await dialog.waitFor({ state: "hidden" });
    assert.equal(await lock(), "2025-02-28");

    const reader = await otherTab();
    await reader.open("sheet?month=2025-02");
    await reader.enterKey(KEYS.read);
    await reader.page.getByText("This period is locked.").waitFor();
    assert.equal(await reader.page.getByRole("button", { name: /lock/i }).count(), 0);
  },
);

story(
  "the search finds a member however far down the sheet, by words in any order",
  {},
  async ({ page, api, open }) => {
    const members = Array.from({ length: 2_500 }, (_, index) => ({ user: String(index), name: `Member ${index}` }));
    await api("POST", "members", { members });
    await open("sheet");
    await shows(page.locator("tfoot th"), "Total of this page");
    await page.getByRole("searchbox").fill("2499 mémber");
    await shows(page.locator(".sheet tbody .person > bdi"), "Member 2499");
  },
);

story(
  "at 1280 px nothing of the sheet is cut off, and its last row adds up every page",
  {},
  async ({ page, api, open, click }) => {
    await office(api);
    await api("PUT", "/v1/activities/sign", { early_before: "17:00", leave_kinds: ["annual", "sick", "unpaid"] });
    const members = Array.from({ length: 50 }, (_, index) => ({ user: `x${index}`, joined: "2025-03-11" }));
    await api("POST", "members", { members });
    const hiddenWidth = () => page.locator(".scroll").evaluate((box) => box.scrollWidth - box.clientWidth);
    await open("sheet");
    await shows(page.locator("tfoot :is(th, .total)"), "Total", "11", "1", "62");
    assert.equal(await hiddenWidth(), 0);
    await click("All totals");
    await shows(page.locator("tfoot tr"), "Total 813 11 1 0 62 15% 60 0 1 0:00 0 0 0");
    assert.equal(await hiddenWidth(), 0);
  },
);

story("half a day's leave shows among the days", {}, async ({ page, api, open }) => {
  await office(api);
  await api("PUT", "/v1/activities/sign", { leave_kinds: ["sick"] });
  await api("POST", "users/3/leave", { from: "2025-03-10", to: "2025-03-11", kind: "sick", part: "am" });
  await open("sheet");
  await shows(page.getByRole("img", { name: /Mar 10 · Signed · Half a day|Mar 11 · Absent · Half a day/ }), "½", "½");
  await shows(page.locator(".legend li").last(), "½ Half a day of leave");
});

story("a pay period is remembered, and has a previous and a next", {}, async ({ page, api, open, click }) => {
  await office(api);
  const showsPeriod = (from, to) =>
    page.getByRole("region", { name: `Attendance from ${from}, 2025 to ${to}, 2025` }).waitFor();
  await open("sheet?from=2025-01-26&to=2025-02-25");
  await click("Next pay period");
  await showsPeriod("Feb 26", "Mar 25");
  await open("sheet");
  await showsPeriod("Feb 26", "Mar 25");
  assert.match(page.url(), /from=2025-02-26&to=2025-03-25/);
  await click("Month");
  await showsPeriod("Mar 1", "Mar 31");
  await open("sheet");
  await showsPeriod("Mar 1", "Mar 31");
  await click("Pay period");
  await click("Previous pay period");
  await showsPeriod("Jan 26", "Feb 25");

  await open("sheet?from=2025-03-01&to=2025-03-15");
  await click("Previous pay period");
  await showsPeriod("Feb 16", "Feb 28");
  await open("sheet?from=2025-01-06&to=2025-02-02");
  await click("Next pay period");
  await showsPeriod("Feb 3", "Mar 2");
  await click("Next pay period");
  await showsPeriod("Mar 3", "Mar 30");
});

story(
  "locking says how many exceptions are open, and each one on a locked day offers to unlock",
  {},
  async ({ page, api, open, click }) => {
    const punch = (at) => api("POST", "sign-ins", { sign_ins: [{ user: "2", at: `2025-${at}:00Z` }] });
    const dialog = page.getByRole("dialog");
    await office(api);
    await punch("01-20T08:00");
    await punch("02-20T08:00");
    await open("sheet?month=2025-02");
    await click("Lock through Feb 28, 2025");
    await shows(dialog.getByRole("alert").locator("strong"), "2 exceptions are still open");
    await click("Lock", dialog);
    await page.getByText("This period is locked.").waitFor();

    await punch("02-20T17:00");
    await open("sheet?month=2025-02");
    const unlock = page.getByRole("button", { name: "Unlock from this day: Member 2" });
    await shows(unlock, "Unlock from this day", "Unlock from this day");
    await unlock.first().click();
    await click("Unlock", dialog);
    await page.locator(".exceptions").waitFor({ state: "detached" });
    await click("Lock through Feb 28, 2025");
    await dialog.getByText("No exception is open from Feb 20, 2025 to Feb 28, 2025.").waitFor();
  },
);
