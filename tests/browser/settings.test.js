// An activity's settings.

import assert from "node:assert/strict";
import { shows, story } from "./harness.js";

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
