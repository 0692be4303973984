// What holds for all views: keys, text that stays text, languages, phones, and few requests.

import assert from "node:assert/strict";
import { KEYS, office, shows, story } from "./harness.js";

story(
  "a key is asked for, and what it cannot do is hidden",
  { hasKeys: true, refusals: [401] },
  async ({ page, api, open, card, click }) => {
    await office(api);
    await open("user?id=1");
    const enter = async (key) => {
      await page.getByLabel("Key", { exact: true }).fill(key);
      await click("Continue");
    };
    const stored = () =>
      page.evaluate(() => [sessionStorage, localStorage].map((store) => store.getItem("daybit.key")));
    await enter("not-the-key");
    await shows(page.getByRole("alert").locator("strong"), "The service does not know this key");
    await enter(KEYS.read);
    await shows(page.locator("nav a"), "Today", "Trends", "Users", "Sheet");
    await card("Calendar").waitFor();
    assert.deepEqual([await page.locator("button.day").count(), await card("Audit trail").count()], [0, 0]);
    assert.deepEqual(await stored(), [KEYS.read, null]);
    await page.getByRole("link", { name: "Sheet" }).click();
    await Promise.all([page.waitForEvent("download"), click("CSV")]);

    await click("Forget the key");
    await page.getByLabel("Remember").check();
    await enter(KEYS.admin);
    await page.getByRole("link", { name: "Import" }).click();
    assert.deepEqual(await stored(), [null, KEYS.admin]);
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("5,2025-03-01") });
    await click("Confirm the import");
    await card("The file is imported").waitFor();
  },
);

story("markup in an id, a name or a reason stays text", {}, async ({ page, api, open }) => {
  const [id, name, reason] = ["id/?#&", "name", "reason"].map((word) => `<img src=x onerror=alert(1)>${word}`);
  await api("POST", "members", { members: [{ user: id, name }] });
  await api("PUT", `users/${encodeURIComponent(id)}/days/today`, { late: true, reason });
  for (const view of ["today", "sheet", "settings", "user"]) {
    await open(view);
    await shows(page.locator(".person").first(), `${name} ${id}`);
    assert.equal(await page.locator("main img").count(), 0);
  }
  await page.locator(".person").click();
  await shows(page.locator("h1, .trail p"), name, reason);
  assert.equal(await page.locator("main img").count(), 0);
});

story(
  "the language and the theme follow the browser until they are switched",
  { locale: "zh-CN", colorScheme: "dark" },
  async ({ page, open, click }) => {
    const look = () =>
      page.evaluate(() => [document.documentElement.lang, getComputedStyle(document.body).colorScheme]);
    await open("today");
    await shows(page.locator("h1"), "等待第一次签到");
    assert.deepEqual(await look(), ["zh-CN", "dark"]);
    await click("English");
    await click("Light theme");
    await open("today");
    await shows(page.locator("h1"), "Ready for the first sign-in");
    assert.deepEqual(await look(), ["en", "light"]);
  },
);

story("an empty service takes its first sign-in from the page", {}, async ({ open, figure, click }) => {
  await open("today");
  await click("Sign in");
  await shows(figure("Signed in today"), "1");
});

story(
  "with the demo's thousands of users, each view fits a phone and takes a handful of requests",
  { viewport: { width: 375, height: 740 } },
  async ({ page, api, open, card, click }) => {
    await open("today");
    await click("Create demo data");
    await card("Longest streaks").waitFor();
    assert.equal((await api("GET", "stats")).any_30_days, 0);
    assert.ok((await api("GET", "/v1/activities/demo/users?from=2024-03-13&limit=0")).count > 3_000);

    await open("user?activity=demo&id=1");
    await shows(card("Rewards").locator("li").first(), "daily-points Mar 12");

    // Two of each count are for the service and its activities, once for each load of the page.
    const budgets = {
      "today?": 9,
      "trends?days=365&period=day&": 6,
      "user?": 3,
      "user?id=7&": 6,
      "sheet?": 4,
      "import?": 2,
      "settings?": 3,
    };
    for (const [view, budget] of Object.entries(budgets)) {
      const requests = await open(`${view}activity=demo`);
      assert.equal(requests.length, budget, `${view}: ${requests}`);
      assert.equal(await page.getByRole("alert").count(), 0, view);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375, view);
    }
  },
);

story("a figure in the billions stays whole and on one line, at any width", {}, async ({ page, api, open, figure }) => {
  await office(api);
  const json = { users_by_days: [{ days: 273, users: 10_000_000 }] };
  await page.route("**/frequency?*", (route) => route.fulfill({ json }));
  await open("trends?activity=sign");
  await shows(figure("Sign-ins"), "2,730,000,000");
  for (const width of [1280, 900, 620, 375]) {
    await page.setViewportSize({ width, height: 740 });
    const { clipped, lines } = await page.locator(".figures").evaluate((row) => ({
      clipped: row.scrollWidth - row.clientWidth,
      lines: [...row.querySelectorAll("strong")].map((number) =>
        Math.round(number.offsetHeight / parseFloat(getComputedStyle(number).lineHeight)),
      ),
    }));
    assert.deepEqual({ clipped, lines }, { clipped: 0, lines: [1, 1, 1, 1] }, `${width} pixels`);
  }
});
