// An activity's settings.

import assert from "node:assert/strict";
import { shows, story } from "./harness.js";
import { field, form, READ, SAVE, SIGN, save } from "./settings-forms.js";

story(
  "every setting is out of sight until it is set up, and can then be saved",
  {},
  async ({ page, api, open, click }) => {
    await open("settings");
    await shows(page.locator(".settings-sections a"), "General", "Calendar");
    const cards = {
      Attendance: {
        "Hours and punches": {
          "Late after": "09:00",
          "Left early before": "17:00",
          "Keep punch times": true,
          "Members only": true,
        },
        Shifts: { Name: "night", Starts: "22:00", Ends: "06:00", "Minutes of grace": "5" },
        "Kinds of leave": { Name: "sick" },
      },
      "Check-in": {
        "Make-ups": { "How many days back": "5" },
        "Streak freezes": {},
        Weeks: { "Days that a week needs": "3" },
        "Offline sign-ins": { "How many hours back": "24" },
      },
      Connections: {
        "Redis views": {
          "Key pattern": "seen:{user}",
          "Days count from": "2025-01-01",
          "Offset of a key's first day": ["1"],
          "The application dates its keys in each user's time zone": true,
        },
        Feed: {},
      },
    };
    for (const [section, parts] of Object.entries(cards)) {
      await page.getByRole("link", { name: "General" }).click();
      await click(`Set up: ${section}`);
      for (const [name, values] of Object.entries(parts)) {
        await click(`Set up: ${name}`);
        for (const [label, value] of Object.entries(values)) {
          const control = field(form(page, name), label);
          if (Array.isArray(value)) await control.selectOption(value);
          else await (value === true ? control.check() : control.fill(value));
        }
      }
      for (const name of Object.keys(parts)) await save(form(page, name));
    }
    await shows(page.locator(".settings-sections a"), "General", "Calendar", "Attendance", "Check-in", "Connections");
    const stored = await api("GET", SIGN);
    assert.deepEqual(stored, {
      ...stored,
      late_after: "09:00",
      early_before: "17:00",
      keep_times: true,
      members_only: true,
      shifts: [{ name: "night", starts: "22:00", ends: "06:00", grace_minutes: 5 }],
      leave_kinds: ["sick"],
      make_up: { window_days: 5, per_month: 3, after_first_day: true },
      max_freezes: 2,
      days_per_week: 3,
      offline_hours: 24,
      redis_views: [
        { pattern: "seen:{user}", first_offset: 1, epoch: "2025-01-01", backfill: false, user_dates: true },
      ],
      feed_days: 7,
    });
  },
);

story(
  "only what was stored is called saved, and the rest is not left without a question",
  { hasLine: true, refusals: [503] },
  async ({ page, api, open, click, line }) => {
    await api("PUT", "/v1/activities/gym", {});
    await open("settings?activity=sign");
    const [card, zone] = [form(page, "Time"), field(page, "Time zone")];
    await zone.fill("Europe/Berlin");
    const slow = line.hold(SAVE);
    await click("Save");
    await slow.reached;
    await zone.fill("Europe/Paris");
    slow.end();
    await card.locator("[aria-busy=false]").waitFor();
    await shows(card.getByRole("status"), "Not saved yet");

    await page.getByRole("link", { name: "Today" }).click();
    await click("Keep editing");
    await page.locator("#activity").selectOption("gym");
    await click("Keep editing");
    assert.equal(await zone.inputValue(), "Europe/Paris");

    const lost = line.loseReply(SAVE, READ);
    await click("Save");
    await card.getByText("It is not known whether this was saved").waitFor();
    lost.end();
    await zone.fill("Europe/Rome");
    await save(card);
    assert.equal((await api("GET", SIGN)).time_zone, "Europe/Rome");
  },
);

story(
  "an error stands at its field, in Chinese too",
  { refusals: [400], locale: "zh-CN" },
  async ({ page, api, open, click }) => {
    await api("PUT", SIGN, { leave_kinds: ["sick", "annual"], redis_views: [{ pattern: "dau:{yyyyMMdd}" }] });
    const mistakes = [
      ["general", "time_zone", "Mars/Olympus", "请从列表中选择时区，例如 Asia/Shanghai。"],
      ["attendance", "leave_kinds[1]", "sick", "“sick”重复了。"],
      [
        "connections",
        "redis_views[0].pattern",
        "dau",
        "模式须包含完整日期，或用户加年月、用户加年份、仅用户。请参考示例。",
      ],
    ];
    await open("settings");
    for (const [index, [section, name, value, text]] of mistakes.entries()) {
      await page.evaluate((hash) => location.assign(hash), `#/settings?activity=sign&section=${section}`);
      if (index > 0) await click("放弃");
      const box = page.locator(`[data-field="${name}"]`);
      await box.locator("input").fill(value);
      await click("保存");
      await shows(box.getByRole("alert"), text);
    }
  },
);

story(
  "a pattern that gains a user is saved only once its first offset is chosen",
  { refusals: [400] },
  async ({ page, api, open, click }) => {
    await api("PUT", SIGN, { redis_views: [{ pattern: "dau:{yyyyMMdd}" }] });
    await open("settings?activity=sign&section=connections");
    const alertAt = (/** @type {string} */ name) =>
      page.locator(`[data-field="redis_views[0].${name}"]`).getByRole("alert");
    await field(page, "Key pattern").fill("sign:{userId}:{yyyyMMdd}");
    await click("Save");
    await alertAt("pattern").getByText("“{userId}” is no placeholder").waitFor();
    await field(page, "Key pattern").fill("sign:{user}:{yyyyMM}");
    await click("Save");
    await alertAt("first_offset").getByText("Choose 0 if the application sets bit").waitFor();
    await field(page, "Offset of a key's first day").selectOption("1");
    await save(form(page, "Redis views"));
    assert.deepEqual((await api("GET", SIGN)).redis_views, [
      { pattern: "sign:{user}:{yyyyMM}", first_offset: 1, epoch: null, backfill: false, user_dates: false },
    ]);
  },
);

story(
  "deleting the demo takes its segments, and cannot be cancelled once under way",
  { hasLine: true },
  async ({ page, api, open, click, line }) => {
    await api("PUT", "/v1/activities/demo", {});
    for (const name of ["demo:subscribers", "demo:mine"])
      await api("POST", `/v1/bitmaps/${name}/users`, { add: ["1"] });
    await open("settings?activity=demo");
    await field(page, "Days to keep").fill("30");
    const dialog = page.getByRole("dialog");
    await click("Delete this activity");
    await dialog.getByText("The rest of the demo is deleted with it: demo:subscribers.").waitFor();
    await dialog.getByRole("textbox").fill("demo");
    const slow = line.hold(/DELETE \/v1\/activities/);
    await page.keyboard.press("Enter");
    await slow.reached;
    await page.keyboard.press("Escape");
    await shows(dialog.getByRole("status"), "This is under way, and can no longer be cancelled.");
    assert.ok(await dialog.getByRole("button", { name: "Cancel" }).isDisabled());
    slow.end();
    await shows(page.locator("#activity option"), "sign");
    const { bitmaps } = await api("GET", "/v1/bitmaps");
    assert.deepEqual(
      bitmaps.map(({ name }) => name),
      ["demo:mine"],
    );
  },
);

story(
  "an admin of one activity is offered no new activity, demo or Redis view",
  { hasKeys: true, refusals: [401] },
  async ({ page, api, open, click, enterKey }) => {
    const { secret } = await api("POST", "/v1/keys", { name: "hr", role: "admin", activities: ["sign"] });
    await open("settings");
    await enterKey(secret);
    await form(page, "Time").waitFor();
    await shows(page.locator("main h2"), "Time", "Not in use", "Empty this activity");
    await shows(page.locator(".heading button"));
    await click("Set up: Connections");
    await shows(page.locator(".settings-offers strong"), "Feed");
  },
);
