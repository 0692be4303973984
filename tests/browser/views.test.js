// Each view, against known data.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { office, shows, story } from "./harness.js";

story(
  "today shows the live count, who is missing or late by name, and the streaks",
  {},
  async ({ page, api, open, card, figure }) => {
    await office(api);
    await open("today");
    await shows(page.locator(".heading p"), "Wednesday, March 12, 2025 · UTC");
    await shows(figure("Signed in today"), "2");
    await shows(figure("Last 7 days"), "3");
    await shows(card("The past year").locator("header p"), "12 sign-ins");
    await shows(card("Yet to come").locator("li"), "Member 3 3");
    await shows(card("Late").locator("li"), "Member 2 2");
    await shows(card("Longest streaks").locator("li"), "Member 1 1 8 days", "Member 2 2 1 day");
    await page.locator(".heatmap").press("ArrowUp");
    await shows(card("The past year").locator("[aria-live]"), "Mar 11, 2025 · 1 user");

    await api("POST", "users/3/sign-in");
    await shows(figure("Signed in today"), "3");
    await shows(card("Late").locator("li"), "Member 2 2", "Member 3 3");
  },
);

story(
  "trends follow the range and the segment in the URL, and mark what is unfinished",
  {},
  async ({ page, api, open, card, figure }) => {
    await office(api);
    await open("trends?from=2025-02-24&to=2025-03-12&period=week");
    for (const summary of await page.getByText("Show as a table").all()) await summary.click();
    await shows(
      card("Active users").locator("tbody tr"),
      "Week of Feb 24, 2025 0 0 1",
      "Week of Mar 3, 2025 0 0 2",
      "Week of Mar 10, 2025 · Unfinished period 2 1 0",
    );
    await shows(card("Retention").locator("tbody tr"), "Feb 24 1 100% 0% 100%*", "Mar 3 2 100% 100%*", "Mar 10 0 –");
    await shows(
      card("Frequency")
        .locator("tbody tr")
        .filter({ hasNotText: /days?0$/ }),
      "2 days 2",
      "8 days 1",
    );

    await page.getByLabel("Segment").selectOption("team");
    await page.getByLabel("From", { exact: true }).fill("2025-03-03");
    await page.waitForURL(/from=2025-03-03.*segment=team/);
    await page.reload();
    await shows(figure("Sign-ins"), "2");
    await shows(card("Retention").locator("tbody tr"), "Mar 3 1 100% 100%*", "Mar 10 0 –");
  },
);

story("an error appears in words where it happened", { refusals: [404] }, async ({ open, card }) => {
  await open("trends?segment=typo");
  await shows(card("Retention").getByRole("alert").locator("strong"), "There is no such segment");
});

story(
  "a day is corrected by keyboard, and the reason joins the audit trail",
  {},
  async ({ page, api, open, card, figure, click }) => {
    await office(api);
    await open("today");
    await page.keyboard.press("/");
    await page.getByRole("searchbox").fill("2");
    await page.keyboard.press("Enter");
    await shows(figure("Current streak"), "1");
    await page.getByRole("button", { name: "Mar 12, 2025 · Late" }).press("ArrowLeft");
    await page.keyboard.press("Enter");
    await page.getByLabel("Reason").fill("Forgot the badge");
    await page.keyboard.press("Enter");
    await shows(figure("Current streak"), "2");
    await shows(card("Audit trail").locator("li"), "Signed · Mar 11, 2025 Forgot the badge Mar 12, 2025, 10:00 AM");
    await shows(page.locator(".day:focus b"), "11");

    for (const [from, verb, to] of [
      ["Signed", "Excuse", "Excused"],
      ["Excused", "Clear", "Absent"],
    ]) {
      await click(`Mar 11, 2025 · ${from}`);
      await click(verb);
      await click("Save");
      await page.getByRole("button", { name: `Mar 11, 2025 · ${to}` }).waitFor();
      assert.equal((await api("GET", "users/2/days/2025-03-11")).status, to.toLowerCase());
    }
  },
);

story("the sheet shows the month, and downloads it", {}, async ({ page, api, open, click }) => {
  await office(api);
  await open("sheet");
  await shows(page.locator("tbody tr").nth(1).locator(".total"), "21", "2", "1", "0", "6");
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
});

story("a doubted file is written only once its warning is seen", {}, async ({ page, api, open, click }) => {
  await open("import");
  const buffer = Buffer.from("user,day,status\ndoubted,2025-02-03,QZ\n");
  await page.locator("input[type=file]").setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer });
  await page.getByRole("alert").getByText("QZ", { exact: true }).waitFor();
  assert.equal((await api("GET", "users/doubted")).total_days, 0);
  await click("Import despite the warnings");
  await page.getByRole("heading", { name: "The file is imported" }).waitFor();
});

story(
  "an ambiguous file is settled in the form, and written only once confirmed",
  { refusals: [422] },
  async ({ page, api, open, figure, click }) => {
    await open("import");
    const buffer = Buffer.from("Wer,Wann\nZoë,1/2/2025\n7,3/2/2025\n", "latin1");
    await page.locator("input[type=file]").setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer });
    await page.locator(".asked").getByLabel("User column").fill("Wer");
    await page.keyboard.press("Enter");
    await page.locator(".asked").getByLabel("Date order").selectOption("dmy");
    await page.locator(".asked").getByLabel("Encoding").selectOption("windows-1252");
    await shows(figure("New days"), "2");
    assert.equal((await api("GET", "users/Zoë")).total_days, 0);
    await click("Confirm the import");
    await page.getByRole("heading", { name: "The file is imported" }).waitFor();
    assert.equal((await api("GET", "users/Zoë")).first_day, "2025-02-01");
  },
);

story(
  "settings change the rules and the roster, and make an activity",
  { refusals: [400] },
  async ({ page, api, open, card, click }) => {
    await open("settings");
    const form = (name) => page.getByRole("form", { name });
    await page.getByLabel("Time zone").fill("Mars/Olympus");
    await click("Save", form("Time"));
    await form("Time").getByRole("alert").waitFor();
    await page.getByLabel("Time zone").fill("Asia/Shanghai");
    await page.getByLabel("Sun").uncheck();
    await form("Work calendar").locator("[name=holiday]").fill("2025-05-01");
    await page.getByLabel("How many days back").fill("5");
    await click("Add a reward");
    await form("Rewards").getByLabel("Name").fill("week");
    for (const name of ["Time", "Work calendar", "Make-ups", "Rewards"]) {
      await click("Save", form(name));
      await shows(form(name).getByRole("status"), "Saved");
    }
    const { time_zone, workdays, holidays, make_up, rewards } = await api("GET", "/v1/activities/sign");
    assert.deepEqual(
      [time_zone, workdays.at(-1), holidays, make_up.window_days],
      ["Asia/Shanghai", "sat", ["2025-05-01"], 5],
    );
    const unset = { from: null, to: null, within_days: null, payload: null, freezes: 0, unit: null };
    assert.deepEqual(rewards, [{ name: "week", when: "streak", reaches: 7, every: null, once: false, ...unset }]);

    const dialog = page.getByRole("dialog");
    await click("Add a member");
    await dialog.getByLabel("User id").fill("9");
    await dialog.getByLabel("Name").fill("Member 9");
    await click("Save", dialog);
    await shows(card("Roster").locator(".person"), "Member 9 9");

    await click("New activity");
    await dialog.getByLabel("Name").fill("sign");
    await click("Create");
    await shows(dialog.getByRole("alert"), "An activity has this name already");
    await dialog.getByLabel("Name").fill("gym");
    await click("Create");
    await shows(page.locator(".heading p"), "The rules of “gym”");
    await click("Delete this activity");
    await dialog.getByRole("textbox").fill("gym");
    await page.keyboard.press("Enter");
    await shows(page.locator("#activity option"), "sign");
  },
);

story("a roster that is dropped on the page is imported", {}, async ({ page, api, open, card, figure, click }) => {
  await open("import?kind=roster");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["user,name\n1,Member 1\n2,Member 2\n"], "roster.csv"));
    return transfer;
  });
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
  await shows(figure("Members"), "2");
  assert.equal((await api("GET", "members")).count, 0);
  await click("Confirm the import");
  await card("The file is imported").waitFor();
  assert.equal((await api("GET", "members/2")).name, "Member 2");
});

story(
  "a frozen day is drawn, and saving the settings keeps what the forms lack",
  {},
  async ({ page, api, open, click }) => {
    const before = await api("PUT", "/v1/activities/sign", {
      max_freezes: 2,
      days_per_week: 3,
      make_up: { after_first_day: true },
      rewards: [{ name: "weeks", when: "streak", unit: "week", reaches: 2, payload: { coins: 5 }, to: "2025-12-31" }],
    });
    await api("POST", "users/7/sign-in");
    await api("POST", "users/7/freezes", { id: "order", add: 1 });
    await api("PUT", "/v1/test-clock", { now: "2025-03-14T10:00:00Z" });
    await open("user?id=7");
    await page.getByRole("button", { name: /Mar 13.*Frozen/ }).waitFor();

    await open("settings");
    const form = (name) => page.getByRole("form", { name });
    await form("Rewards").getByLabel("Name").fill("renamed");
    for (const name of ["Time", "Work calendar", "Make-ups", "Rewards"]) {
      await click("Save", form(name));
      await shows(form(name).getByRole("status"), "Saved");
    }
    const renamed = { ...before.rewards[0], name: "renamed" };
    assert.deepEqual(await api("GET", "/v1/activities/sign"), { ...before, rewards: [renamed] });
  },
);
