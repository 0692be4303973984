// A day's punches, taking a correction back, the exceptions before payroll, and undo.

import assert from "node:assert/strict";
import { shows, story } from "./harness.js";
import { SIGN } from "./settings-forms.js";

const closed = (page) => page.getByRole("dialog").waitFor({ state: "detached" });
const punch = (api, user, ...times) =>
  api("POST", "sign-ins", { sign_ins: times.map((time) => ({ user, at: `2025-03-${time}:00Z` })) });
const press = (page, name) => page.getByRole("button", { name }).click();

/** Ada and Bo work from 09:00 to 17:00, and only members count. */
async function workplace(api) {
  const hours = { late_after: "09:00", early_before: "17:00", workdays: ["mon", "tue", "wed", "thu", "fri"] };
  await api("PUT", SIGN, { ...hours, members_only: true, leave_kinds: ["annual", "sick"] });
  const members = ["Ada", "Bo"].map((name, index) => ({ user: `${index + 1}`, name, joined: "2025-03-10" }));
  await api("POST", "members", { members });
}

story(
  "a day lists its punches, sends only the time that was changed, and takes it back",
  { hasKeys: true, refusals: [401] },
  async ({ page, api, open, enterKey, click }) => {
    await workplace(api);
    await punch(api, "1", "10T08:10", "10T12:00", "10T17:30");
    const { secret } = await api("POST", "/v1/keys", { name: "hr", role: "manage" });
    const before = await api("GET", "users/1/days/2025-03-10");
    const sent = [];
    page.on("request", (request) => request.method() === "PUT" && sent.push(request.postDataJSON()));
    await open("user?id=1");
    await enterKey(secret);
    await press(page, /^Mar 10, 2025/);
    await page.getByLabel("First punch").fill("09:20");
    await click("Save");
    await press(page, /^Mar 10, 2025 · Late/);
    await shows(
      page.locator(".day-punches li"),
      "8:10 AM Upload Void",
      "9:20 AM Corrected by hr Take back",
      "12:00 PM Upload",
      "5:30 PM Upload",
    );
    await page.getByLabel("Take back").check();
    await click("Save");
    await closed(page);
    assert.deepEqual(sent, [{ first_at: "2025-03-10T09:20:00.000Z" }, { first_at: null }]);
    assert.deepEqual(await api("GET", "users/1/days/2025-03-10"), before);
  },
);

story("each exception leads to its remedy, and then goes", {}, async ({ page, api, open, click }) => {
  await workplace(api);
  await punch(api, "1", "10T08:50", "11T08:55", "11T17:05");
  await punch(api, "9002", "10T08:40", "10T17:10");
  await punch(api, "555", "10T14:00");
  await api("POST", "users/1/leave", { from: "2025-03-11", to: "2025-03-11", kind: "sick" });
  await open("sheet");
  await click("Ignore: 555, Mar 10, 2025");
  await click("Ignore");
  await page.getByText("4 exceptions to look at before payroll").waitFor();
  const kinds = page.locator(".exceptions li > .grow");
  const unknown = "No member has this id or badge";
  await shows(kinds, "Only one punch", unknown, unknown, "A punch on a day of leave");

  await page.getByRole("button", { name: "Give to a member: 9002" }).first().click();
  await click("Save");
  await page.getByText("Choose a member from the list").waitFor();
  await page.getByLabel("Bo (2)").check();
  await click("Save");
  await shows(kinds, "Only one punch", "A punch on a day of leave");
  await shows(page.locator(".sheet tbody tr", { hasText: "Bo" }).locator(".mark.signed"), "✓");

  await click("Open the day: Ada, Mar 10, 2025");
  await page.getByLabel("Last punch").fill("17:15");
  await click("Save");
  await shows(kinds, "A punch on a day of leave");
  await click("Open the day: Ada, Mar 11, 2025");
  await page.getByLabel("Withdraw this day's leave").check();
  await click("Save");
  await page.locator(".exceptions").waitFor({ state: "detached" });
  assert.equal((await api("GET", "exceptions")).count, 0);
});

story("the wrong file is undone straight after its import", {}, async ({ page, api, open, card, click }) => {
  await workplace(api);
  const before = await api("GET", "sheet?month=2025-03");
  await open("import");
  const buffer = Buffer.from("user,timestamp\n1,2025-03-10 09:30\n77,2025-03-10 08:30\n");
  await page.locator("input[type=file]").setInputFiles({ name: "wrong.csv", mimeType: "text/csv", buffer });
  await page.getByRole("group", { name: "Should ids that no member has be imported?" }).getByRole("checkbox").check();
  await click("Confirm the import");
  await card("The file is imported").getByText("1 day is of an id that no member has").waitFor();
  await click("Undo this import");
  await click("Undo");
  await card("The import is undone").waitFor();
  assert.deepEqual(await api("GET", "sheet?month=2025-03"), before);
  assert.equal((await api("GET", "exceptions")).count, 0);
});

story(
  "the trail undoes a correction, but not under a later one",
  { refusals: [409] },
  async ({ page, api, open, click }) => {
    await workplace(api);
    await api("PUT", "users/1/days/2025-03-10", { first_at: "2025-03-10T09:30:00Z" });
    await api("DELETE", "users/1/days/2025-03-10");
    await open("audit");
    await press(page, /^Undo: Signed/);
    await click("Undo");
    await page.getByText("That cannot be undone").waitFor();
    await click("Cancel");
    await press(page, /^Undo: Cleared/);
    await page.getByLabel("Reason").fill("The wrong person");
    await click("Undo");
    await shows(
      page.locator(".trail li:first-child :is(strong, dd, .reason)"),
      "Change undone · Mar 10, 2025",
      "Cleared",
      "The wrong person",
    );
    await shows(page.locator(".trail .undo"), "Undone", "Undo");
    assert.equal((await api("GET", "users/1/days/2025-03-10")).late_minutes, 30);

    await open("user?id=1");
    await press(page, /^Undo: Signed/);
    await click("Undo");
    await page.getByText("The change is undone").waitFor();
    await press(page, "Mar 10, 2025 · Absent");
  },
);

story(
  "half days of leave show by kind and count as halves, on a sheet of a year",
  {},
  async ({ page, api, open, card }) => {
    await workplace(api);
    const leave = (day, kind, part) => api("POST", "users/1/leave", { from: day, to: day, kind, part });
    await leave("2025-03-10", "annual", "am");
    await leave("2025-03-10", "sick", "pm");
    await leave("2025-03-11", "sick", "am");
    await open("user?id=1");
    await shows(card("Day by day").locator("td"), "Leave: annual (Morning), sick (Afternoon)", "Leave: sick (Morning)");
    await open("sheet?from=2024-03-11&to=2025-03-11");
    const ada = page.locator(".sheet tbody tr").first();
    assert.equal(await ada.locator(".mark").count(), 366);
    await open("sheet?from=2024-03-11&to=2025-03-11&totals=true");
    const [labels, values] = await Promise.all([
      page.locator("th.total").allInnerTexts(),
      ada.locator(".total").allInnerTexts(),
    ]);
    const totals = ["Excused", "Absent", "Attendance"].map((label) => values[labels.indexOf(label)]);
    assert.deepEqual(totals, ["1.5", "0.5", "0%"]);
  },
);
