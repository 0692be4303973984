// What holds for all views: keys, text that stays text, languages, phones, and few requests.

import assert from "node:assert/strict";
import { KEYS, office, shows, story } from "./harness.js";

story(
  "a key is asked for, and what it cannot do is hidden",
  { hasKeys: true, refusals: [401] },
  async ({ page, api, open, enterKey, card, click }) => {
    await office(api);
    await open("user?id=1");
    const stored = () =>
      page.evaluate(() => [sessionStorage, localStorage].map((store) => store.getItem("daybit.key")));
    await enterKey("not-the-key");
    await shows(page.getByRole("alert").locator("strong"), "The service does not know this key");
    await enterKey(KEYS.read);
    await shows(page.locator("nav a"), "Today", "Trends", "Users", "Sheet");
    await card("Calendar").waitFor();
    assert.deepEqual([await page.getByText("to correct it").count(), await card("Audit trail").count()], [0, 0]);
    assert.deepEqual(await stored(), [KEYS.read, null]);

    await click("Forget the key");
    await page.getByLabel("Remember").check();
    await enterKey(KEYS.admin);
    await page.getByRole("link", { name: "Import" }).click();
    assert.deepEqual(await stored(), [null, KEYS.admin]);
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("1,2025-03-01") });
    await click("Confirm the import");
    await card("The file is imported").waitFor();
  },
);

story("markup in an id, a name or a reason stays text", {}, async ({ page, api, open }) => {
  const [id, name, reason] = ["id/?#&", "name", "reason"].map((word) => `<img src=x onerror=alert(1)>${word}`);
  await api("POST", "members", { members: [{ user: id, name }] });
  await api("PUT", `users/${encodeURIComponent(id)}/days/today`, { late: true, reason });
  for (const view of ["today", "sheet", "audit", "user"]) {
    await open(view);
    await shows(page.locator(".person").first(), `${name} ${id}`);
    assert.equal(await page.locator("main img").count(), 0);
  }
  await page.locator(".person").first().click();
  await shows(page.locator("h1, .trail .reason"), name, reason);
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

/** Two of them are for the service and its activities, and two for the roster and its groups. */
const MOST_REQUESTS = 14;
const DEMO_VIEWS = [
  ...[
    "today?",
    "trends?days=365&period=day&",
    "user?id=1&",
    "settings?section=rewards&",
    "settings?section=check-in&",
  ].map((view) => `${view}activity=demo`),
  ...[
    "today?",
    "user?",
    "user?id=7&",
    "sheet?",
    "audit?",
    "import?",
    "service?section=terminals&",
    "service?section=data&",
  ]
    .concat(["general", "calendar", "attendance"].map((section) => `settings?section=${section}&`))
    .map((view) => `${view}activity=demo-office`),
];

/** The controls and charts that have no name, and whatever looks clickable though no key reaches it. */
function unusableControls() {
  const isNamed = (element) =>
    element.ariaLabel ||
    element.labels?.[0]?.textContent.trim() ||
    (element.matches("a, button") && element.textContent.trim());
  const controls = [...document.querySelectorAll("a, button, input, select, textarea, canvas")];
  const unnamed = controls.filter((element) => element.checkVisibility() && !isNamed(element));
  const looksClickable = (element) => getComputedStyle(element).cursor === "pointer";
  const unreachable = [...document.querySelectorAll("main *")].filter(
    (element) => looksClickable(element) && !element.closest("a, button, input, select, label, summary, [tabindex]"),
  );
  return [...unnamed, ...unreachable].map((element) => element.outerHTML.slice(0, 120));
}

story(
  "with the demo's thousands of users, each view fits a phone, names its controls, and takes a handful of requests",
  { viewport: { width: 375, height: 740 } },
  async ({ page, api, open, card, click }) => {
    await open("today");
    await click("Create demo data");
    await card("Longest streaks").waitFor({ timeout: 60_000 });
    assert.equal((await api("GET", "stats")).any_30_days, 0);
    assert.ok((await api("GET", "/v1/activities/demo/users?from=2024-03-13&limit=0")).count > 3_000);

    for (const view of DEMO_VIEWS) {
      const requests = await open(view);
      assert.ok(requests.length <= MOST_REQUESTS, `${view}: ${requests}`);
      assert.equal(await page.getByRole("alert").count(), 0, view);
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 375, view);
      assert.deepEqual(await page.evaluate(unusableControls), [], view);
    }
  },
);

const SERVICE_SCREENS = [
  ["keys", "创建密钥", "添加签发方"],
  ["webhooks", "添加 Webhook"],
  ["data"],
  ["workspaces", "创建工作区", "限制 chess 的内存", "迁移 chess", "删除 chess"],
];

story(
  "the service's screens fit a phone in Chinese, and their dialogs open and close by keyboard",
  { hasKeys: true, refusals: [401], locale: "zh-CN", colorScheme: "dark", viewport: { width: 375, height: 740 } },
  async ({ page, api, open }) => {
    const issuer = { issuer: "login".repeat(20), audience: "gym", activities: ["sign"], secret: "s".repeat(32) };
    await api("PUT", "/v1/token-issuers/login", issuer);
    await api("PUT", "/v1/activities/sign", { feed_days: 7 });
    await api("PUT", "/v1/workspaces/chess", {});
    await open("service?activity=sign");
    await page.getByLabel("密钥", { exact: true }).fill(KEYS.admin);
    await page.keyboard.press("Enter");
    const overflow = () =>
      Math.max(...[...document.querySelectorAll("html, dialog")].map((box) => box.scrollWidth - box.clientWidth));
    async function check(name) {
      assert.equal(await page.evaluate(overflow), 0, name);
      assert.deepEqual(await page.evaluate(unusableControls), [], name);
    }
    await page.locator(".service-tabs").waitFor();
    for (const [section, ...verbs] of SERVICE_SCREENS) {
      await open(`service?activity=sign&section=${section}`);
      await check(section);
      for (const verb of verbs) {
        await page.getByRole("button", { name: verb, exact: true }).press("Enter");
        await page.locator("dialog:focus-within").waitFor();
        await check(verb);
        await page.keyboard.press("Escape");
        await shows(page.locator("dialog"));
        assert.equal(
          await page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent.trim()),
          verb,
        );
      }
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
