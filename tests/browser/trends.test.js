// The Trends view, against known data.

import assert from "node:assert/strict";
import { office, shows, story } from "./harness.js";

async function showTables(page) {
  for (const summary of await page.getByText("Show as a table").all()) await summary.click();
}

story(
  "each chart has a table with a total, which counts a user once and fits a phone",
  { viewport: { width: 375, height: 740 } },
  async ({ page, api, open, card }) => {
    await office(api);
    await open("trends?from=2025-02-24&to=2025-03-12&period=week");
    await showTables(page);
    await shows(
      card("Active users").locator("tr"),
      "Week Returning Resurrected First-time Total",
      "Week of Feb 24, 2025 0 0 1 1",
      "Week of Mar 3, 2025 0 0 2 2",
      "Week of Mar 10, 2025 · Unfinished period 2 1 0 3",
      "Whole range – – 3 3",
    );
    await shows(
      card("Frequency")
        .locator("tr")
        .filter({ hasNotText: /days?0$/ }),
      "Days signed Users",
      "2 days 2",
      "8 days 1",
      "Total 3",
    );
    await shows(
      card("Rolling active users").locator("tr", { hasText: /MAU|Mar 4,|Mar 7,/ }),
      "Day DAU WAU MAU",
      "Mar 4, 2025 2 2 3",
      "Mar 7, 2025 1 2 3",
    );
    const overflows = await page
      .getByRole("group", { name: "as a table" })
      .evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth));
    assert.deepEqual(overflows, [0, 0, 0]);
    assert.equal(await page.getByRole("img", { name: "as a chart" }).count(), 3);
  },
);

story(
  "with weeks or months, the heading and the totals are of the widened range",
  {},
  async ({ page, api, open, figure, click }) => {
    await office(api);
    await open("trends?from=2025-03-05&to=2025-03-06&period=day");
    await shows(page.locator(".heading p"), "Mar 5, 2025 – Mar 6, 2025");
    await shows(figure("Sign-ins"), "2");
    await click("Week");
    await shows(page.locator(".heading p"), "Mar 3, 2025 – Mar 9, 2025 · widened to whole weeks");
    await shows(figure("Sign-ins"), "6");
    await click("Month");
    await shows(page.locator(".heading p"), "Mar 1, 2025 – Mar 31, 2025 · widened to whole months");
    await shows(figure("Sign-ins"), "11");
  },
);

story("a date takes effect only when it is typed to the end", {}, async ({ page, api, open, figure }) => {
  await office(api);
  await open("trends?from=2025-03-10&to=2025-03-12&period=day");
  const asked = new Set();
  page.on(
    "request",
    (request) => request.url().includes("/trend?") && asked.add(new URL(request.url()).searchParams.get("from")),
  );
  await page.getByLabel("From", { exact: true }).pressSequentially("02252025", { delay: 30 });
  await page.keyboard.press("Enter");
  await shows(figure("Sign-ins"), "12");
  assert.deepEqual([...asked], ["2025-02-25"]);
});

story(
  "retention names its columns, has an average, and follows a segment or another activity",
  {},
  async ({ page, api, open, card }) => {
    await office(api);
    await api("PUT", "/v1/activities/buy", {});
    await api("POST", "/v1/activities/buy/sign-ins", { sign_ins: [{ user: "3", day: "2025-03-05" }] });
    await open("trends?activity=sign&from=2025-02-24&to=2025-03-12&period=week");
    await shows(card("Retention").locator("thead tr"), "Cohort Users Week 0 Week 1 Week 2");
    const rows = card("Retention").locator("tbody tr");
    await shows(rows, "Average 100% 0% –", "Feb 24 1 100% 0% 100%*", "Mar 3 2 100% 100%*", "Mar 10 0 –");

    await page.getByLabel("Returning to").selectOption("buy");
    await shows(rows, "Average 0% 100% –", "Feb 24 1 0% 100% 0%*", "Mar 3 2 0% 0%*", "Mar 10 0 –");
    await page.getByLabel("Segment").selectOption("team");
    await page.waitForURL(/segment=team/);
    await page.reload();
    await shows(rows, "Average 0% – –", "Feb 24 0 – – –", "Mar 3 1 0% 0%*", "Mar 10 0 –");
  },
);

story("made-up days can be left out", {}, async ({ page, api, open, card, figure }) => {
  await api("PUT", "/v1/activities/sign", { make_up: { window_days: 7, per_month: 3 } });
  await api("POST", "users/1/sign-in");
  await api("POST", "users/2/make-up", { day: "2025-03-10" });
  await open("trends?days=7");
  await shows(figure("Users"), "2");
  await page.getByLabel("Leave out made-up days").click();
  await shows(figure("Users"), "1");
  await shows(card("Rolling active users").locator(".legend b"), "1", "1", "1");
});

story("an error appears in words where it happened", { refusals: [404] }, async ({ page, open, card }) => {
  await open("trends?segment=typo");
  await shows(card("Retention").getByRole("alert").locator("strong"), "There is no such segment");
  await open("trends?from=2025-03-05&to=2025-03-04");
  await shows(page.getByRole("alert"), "The first day is after the last.");
});

story(
  "a range stops at today, its cohorts are followed past its end, and nothing needs hovering",
  {},
  async ({ page, api, open, card }) => {
    await office(api);
    const rows = card("Retention").locator("tbody tr");
    await open("trends?from=2025-02-01&to=2025-12-31&period=month");
    await shows(rows, "Average 100% –", "Feb 2025 1 100% 100%*", "Mar 2025 2 100%*");
    await shows(card("Active users").locator(".legend li").first(), "Returning Active in the period before too");
    await open("trends?from=2025-03-03&to=2025-12-31&period=day");
    await shows(rows.locator("th").last(), "Mar 12");
    await open("trends?from=2025-04-01&to=2025-04-30");
    await shows(page.getByRole("alert"), "This range has not begun yet.");

    await open("trends?from=2025-02-24&to=2025-03-09&period=week");
    await shows(rows, "Average 100% 0% –", "Feb 24 1 100% 0% 100%*", "Mar 3 2 100% 100%*");
    await page.getByLabel("Show numbers of users").check();
    await shows(rows.last(), "Mar 3 2 2 2*");
  },
);

story("a segment is made from a list of ids, mended and deleted", {}, async ({ page, api, open, click, figure }) => {
  await office(api);
  await open("trends");
  await click("New segment");
  await page.getByLabel("Name", { exact: true }).fill("team");
  await page.getByLabel("User ids").fill("1, 3, 3");
  await click("Create");
  await shows(page.locator(".field-error"), "A segment has this name already");
  await page.getByLabel("Name", { exact: true }).fill("pilot");
  await click("Create");
  await shows(figure("Sign-ins"), "10");
  await click("Edit the segment");
  await page.getByLabel("User ids").fill("2\n3\n");
  await click("Save");
  await shows(figure("Sign-ins"), "4");
  assert.deepEqual((await api("GET", "/v1/bitmaps/team/users")).users, ["2"]);
  await click("Delete the segment");
  await click("Delete");
  await shows(page.getByLabel("Segment", { exact: true }).locator("option"), "Everyone", "team");
  await shows(figure("Sign-ins"), "12");
});
