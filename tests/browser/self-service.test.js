// The kiosk on a tablet and a user's own page on a phone, in both languages.

import assert from "node:assert/strict";
import en from "../../web/self-service/texts/en.js";
import zh from "../../web/self-service/texts/zh.js";
import { KEYS, shows, story } from "./harness.js";

const SIZES = { kiosk: { width: 1024, height: 768 }, me: { width: 390, height: 844 } };
const MARKUP = "<img src=x onerror=alert(1)>/?#";
const NAMES = { 1: "Ana Souza", 2: "王小明", 3: "Chidi Okafor", [MARKUP]: `<b>${MARKUP}` };
const SIGN_IN = "**/sign-in";
const PUNCH = /^POST .*\/sign-in$/;

/** Tells a story in each language, about a page that has been opened from its link. On the phone, the user is 1. */
function pageStory(kind, name, options, body) {
  for (const [locale, texts, colorScheme] of [
    ["en-US", en, "light"],
    ["zh-CN", zh, "dark"],
  ]) {
    const tab = { hasKeys: true, locale, colorScheme, viewport: SIZES[kind], timezoneId: "UTC", ...options };
    story(`/${kind} in ${locale}: ${name}`, tab, async (tools) => {
      const { page, url, api, click } = tools;
      await api("POST", "members", { members: Object.entries(NAMES).map(([user, name]) => ({ user, name })) });
      const makeKey = (user) => api("POST", "/v1/keys", { name: "door", role: "punch", activities: ["sign"], user });
      const key = await makeKey(kind === "me" ? "1" : undefined);
      const follow = (secret) => page.goto(`${url}/${kind}#key=${secret}`);
      await page.clock.install();
      await follow(key.secret);
      await page.locator("input, .own-month").waitFor();
      await body({
        ...tools,
        texts,
        key,
        makeKey,
        follow,
        press: (text) => click(texts[text]),
        /** Waits until the elements have the texts of these keys. */
        says: (selector, ...keys) => shows(page.locator(selector), ...keys.map((text) => texts[text])),
        scan: (...ids) => page.keyboard.type(ids.map((id) => `${id}\n`).join("")),
        stored: () => page.evaluate(() => Object.entries(localStorage).filter(([name]) => name.endsWith("key"))),
        isSigned: async (user) => (await api("GET", `users/${encodeURIComponent(user)}`)).signed_today,
      });
    });
  }
}

/** The service records the next punch, and its reply never arrives. */
function loseNextReply(line) {
  const loss = line.loseReply(PUNCH);
  loss.reached.then(loss.end);
}
const hasFocus = (page) => page.waitForFunction(() => document.activeElement.id === "id");

pageStory("kiosk", "a badge signs its owner in", {}, async ({ page, api, scan, says, isSigned }) => {
  await api("PUT", "members/1", { badges: ["9001"] });
  await scan("9001");
  await says(".result strong", "punch.first");
  await shows(page.locator(".result h2"), NAMES[1]);
  assert.ok(await isSigned("1"));
});

pageStory(
  "kiosk",
  "quick scans keep their own results, and a failure outlasts the successes",
  { hasLine: true, refusals: [409] },
  async ({ page, line, api, scan, says, isSigned }) => {
    await api("POST", "users/3/sign-in");
    const slowPunch = line.hold(/^POST .*\/users\/1\/sign-in$/);
    await scan("1", "999", "3", "2");
    await says(".result strong", "punch.first", "punch.again", "punch.refused", "punch.sending");
    slowPunch.end();
    await shows(page.locator(".result h2"), NAMES[2], NAMES[3], "999", NAMES[1]);
    assert.deepEqual(await Promise.all(["1", "2", "999"].map(isSigned)), [true, true, false]);
    await page.clock.fastForward(7000);
    await says(".result p", "reason.not_a_member");
    await shows(page.locator(".result h2"), "999");
    await page.clock.fastForward(30_000);
    await says(".result");
  },
);

pageStory(
  "kiosk",
  "the field keeps the focus, markup stays text, and lateness shows",
  {},
  async ({ page, api, scan, says }) => {
    await api("PUT", "/v1/activities/sign", { late_after: "09:00" });
    await page.keyboard.type("left behind");
    await page.clock.fastForward(16_000);
    await page.locator(".wall-clock").click();
    await hasFocus(page);
    await page.keyboard.press("Shift+Tab");
    await scan(MARKUP);
    await says(".result strong", "punch.firstLate");
    await shows(page.locator(".result h2"), NAMES[MARKUP]);
    assert.match(await page.locator(".result time").innerText(), /^10:0\d/);
    await page.setViewportSize({ width: 768, height: 1024 });
    await scan("1", "..");
    await says(".result strong", "punch.refused", "punch.firstLate", "punch.firstLate");
  },
);

pageStory(
  "kiosk",
  "a lost reply is retried, and only a receipt is a success",
  { hasLine: true, refusals: [503] },
  async ({ page, line, scan, says, isSigned }) => {
    async function clearScreen() {
      await page.reload();
      await hasFocus(page);
    }
    loseNextReply(line);
    await scan("1");
    await says(".result strong", "punch.recorded");

    await clearScreen();
    const loss = line.loseReply(PUNCH);
    await scan("3");
    await says(".result strong", "punch.unknown");
    loss.end();
    await scan("3");
    await says(".result strong", "punch.recorded");

    for (const reply of [
      { status: 503, json: { code: "overloaded" } },
      { status: 200, json: {} },
    ]) {
      await page.route(SIGN_IN, (route) => route.fulfill(reply));
      await clearScreen();
      await scan("2");
      await says(".result strong", "punch.unknown");
      await page.unroute(SIGN_IN);
    }
    await page.clock.fastForward(120_000);
    await says(".result");
    assert.equal(await isSigned("2"), false, "nothing is queued for later");
  },
);

pageStory(
  "kiosk",
  "a silent or stopped service confirms nothing",
  { losesRequests: true },
  async ({ server, scan, says }) => {
    server.freeze();
    await scan("1");
    await says(".result strong", "punch.unknown");
    await server.stop();
    await scan("2");
    await says(".result strong", "punch.unknown", "punch.unknown");
    await says(".page-warning", "reason.unreachable");
  },
);

pageStory("kiosk", "a deleted key records nothing", { refusals: [401] }, async ({ page, api, key, scan, says }) => {
  await api("DELETE", `/v1/keys/${key.id}`);
  await scan("1");
  await says(".result :is(strong, p), .page-warning", "reason.unauthorized", "punch.refused", "reason.unauthorized");
  await page.reload();
  await says("h1", "key.invalid");
});

for (const kind of ["kiosk", "me"]) {
  pageStory(
    kind,
    "a key leaves the address, is replaced only when asked, and must be of the right kind",
    {},
    async ({ page, url, key, makeKey, follow, press, says, stored }) => {
      const holds = async (secret) =>
        assert.deepEqual([page.url(), await stored()], [`${url}/${kind}`, [[`daybit.${kind}.key`, secret]]]);
      await holds(key.secret);
      const next = await makeKey(kind === "me" ? MARKUP : undefined);
      const otherKind = await makeKey(kind === "me" ? undefined : "1");
      for (const [secret, title] of [
        [KEYS.admin, "key.wrongKind"],
        [otherKind.secret, "key.wrongKind"],
        [next.secret, "key.replace"],
      ]) {
        await follow(secret);
        await says("dialog h2", title);
        await page.keyboard.press("Enter");
        await press("key.keep");
        await holds(key.secret);
      }
      await follow(next.secret);
      await press("key.accept");
      await holds(next.secret);
      await (kind === "me" ? shows(page.locator(".who"), MARKUP) : hasFocus(page));
      const history = await page.evaluate(() => navigation.entries().map((entry) => entry.url));
      assert.deepEqual([...new Set(history)], [`${url}/${kind}`]);

      await page.evaluate(() => localStorage.clear());
      await page.reload();
      await says("h1", "key.none");
      await follow(KEYS.admin);
      await says("h1", "key.wrongKind");
      assert.deepEqual(await stored(), []);
    },
  );
}

pageStory(
  "me",
  "a player signs in, makes up a day, and wakes in another month",
  { refusals: [409] },
  async ({ page, api, texts, press, says }) => {
    const rewards = [
      { name: "chest", when: "streak", reaches: 7 },
      { name: "coins", when: "total_days", reaches: 1, every: 1 },
    ];
    await api("PUT", "/v1/activities/sign", { rewards, make_up: { window_days: 4, per_month: 1 } });
    await api("POST", "sign-ins", {
      sign_ins: ["05", "07", "08", "09", "11"].map((day) => ({ user: "1", day: `2025-03-${day}` })),
    });
    await page.reload();
    await says(".today-status", "me.notYet");
    const missed = page.locator(".own-day[data-mark=absent]");
    const streak = page.locator("dd").first();
    await shows(missed, "6", "10");
    await shows(page.locator(".next-rewards b"), "coins", "chest");
    await press("me.signIn");
    await says(".outcome strong", "punch.first");
    await shows(streak, "2");
    await press("me.again");
    await says(".outcome strong", "punch.again");

    await missed.first().click();
    await press("makeUp.verb");
    await page
      .locator(".outcome p")
      .getByText(/Only the last \d+ days can be made up|只能补签最近 \d+ 天/)
      .waitFor();
    await missed.last().press("Enter");
    await says("dialog button", "cancel", "makeUp.verb");
    await press("makeUp.verb");
    await shows(streak, "6");
    assert.equal(await page.getByRole("button", { name: texts["makeUp.verb"] }).count(), 0);

    await api("PUT", "/v1/test-clock", { now: "2025-04-01T08:00:00Z" });
    await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    await says(".today-status, .outcome, .punch", "me.notYet", "me.signIn");
    await shows(page.locator("[aria-current=date]"), "1");
    await press("month.previous");
    await shows(page.locator(".own-day[data-mark=made_up]"), "10");
  },
);

pageStory(
  "me",
  "a lost reply, a deleted key and a stopped service are told apart",
  { hasLine: true, refusals: [401] },
  async ({ page, line, api, server, key, press, says }) => {
    loseNextReply(line);
    await press("me.signIn");
    await says(".today-status, .outcome strong", "me.signed", "punch.recorded");
    await api("DELETE", `/v1/keys/${key.id}`);
    await press("me.again");
    await says(".outcome :is(strong, p)", "punch.refused", "reason.unauthorized");
    await page.locator(".outdated").waitFor();
    await server.stop();
    await press("me.signIn");
    await says(".outcome strong", "punch.unknown");
  },
);

pageStory(
  "me",
  "an office's month shows each status, and today's first and last punch",
  {},
  async ({ page, api, press, says }) => {
    await api("PUT", "/v1/activities/sign", {
      late_after: "09:00",
      keep_times: true,
      workdays: ["mon", "tue", "wed", "thu", "fri"],
    });
    await api("POST", "sign-ins", {
      sign_ins: ["04", "05", "11"].map((day) => ({ user: "1", day: `2025-03-${day}` })),
    });
    await api("PUT", "users/1/days/2025-03-06", { status: "excused" });
    await press("me.signIn");
    await says(".outcome strong", "punch.firstLate");
    await api("PUT", "/v1/test-clock", { now: "2025-03-12T11:30:00Z" });
    await press("me.again");
    await page.locator(".today-status", { hasText: /10:00.* – 11:30/ }).waitFor();
    await says(".own-legend li", "mark.signed", "mark.late", "mark.excused", "mark.absent");
  },
);

pageStory(
  "kiosk",
  "a link that is opened while the service is away works once it is back",
  { losesRequests: true },
  async ({ page, key, follow, says, stored }) => {
    await page.evaluate(() => localStorage.clear());
    await page.reload();
    await page.route("**/v1/service", (route) => route.abort());
    await follow(key.secret);
    await says("h1", "key.unreachable");
    assert.deepEqual(await stored(), []);
    await page.unroute("**/v1/service");
    await page.clock.fastForward(6000);
    await hasFocus(page);
  },
);

pageStory(
  "me",
  "a night worker who has punched out is told only that",
  {},
  async ({ page, api, texts, press, says }) => {
    await api("PUT", "/v1/activities/sign", { shifts: [{ name: "night", starts: "22:00", ends: "06:00" }] });
    await api("PUT", "members/1", { schedules: [{ from: "2025-03-12", cycle: ["night"] }] });
    await api("PUT", "/v1/test-clock", { now: "2025-03-12T21:55:00Z" });
    await api("POST", "users/1/sign-in");
    await api("PUT", "/v1/test-clock", { now: "2025-03-13T06:04:00Z" });
    await page.reload();
    await press("me.again");
    await page.locator(".today-status", { hasText: /12.*:55.* – 0?6:04/ }).waitFor();
    await says(".outcome strong", "punch.again");

    await api("PUT", "/v1/test-clock", { now: "2025-03-13T21:50:00Z" });
    await page.reload();
    await shows(page.locator(".today-status"), texts["me.notYet"]);
  },
);

pageStory(
  "me",
  "a member sees the absences that the sheet counts, a guest none before their first day, and weeks start as is set",
  {},
  async ({ page, api }) => {
    const missed = page.locator(".own-day[data-mark=absent]");
    await api("PUT", "/v1/activities/sign", { week_starts: "sun" });
    await api("PUT", "members/1", { joined: "2025-03-09" });
    await api("POST", "sign-ins", { sign_ins: [{ user: "1", day: "2025-03-10" }] });
    await page.reload();
    await shows(missed, "9", "11");
    assert.match(await page.locator(".own-days > span").first().innerText(), /Sun|周日/);
    assert.equal(await missed.first().evaluate((day) => day.style.gridColumnStart), "1");
    await api("DELETE", "members/1");
    await page.reload();
    await shows(missed, "11");
  },
);
