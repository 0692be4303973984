// The settings of rewards, and their preview.

import assert from "node:assert/strict";
import { shows, story } from "./harness.js";
import { form, SIGN, save } from "./settings-forms.js";

story(
  "a reward has every field, and its preview follows the form",
  { refusals: [400] },
  async ({ page, api, open, click }) => {
    await api("PUT", SIGN, { max_freezes: 2, days_per_week: 3 });
    await open("settings");
    await click("Set up: Rewards");
    await click("Add a reward");
    await click("For an event or newcomers");
    const field = (label) => page.getByLabel(label, { exact: true });
    const values = {
      Name: "chest",
      Reaches: "2",
      "Then every": "1",
      "What your app gets (JSON)": "{coins",
      "Freezes that it gives": "1",
      "First day": "2025-03-12",
      "Last day": "2025-03-01",
      "Only a user's first days": "30",
    };
    for (const [label, value] of Object.entries(values)) await field(label).fill(value);
    await page.getByText("This is not valid JSON").waitFor();
    await field("What your app gets (JSON)").fill('{"coins": 5}');
    await page.getByText("A reward above is not valid yet").waitFor();
    await click("Save");
    await shows(page.locator('[data-field="rewards[0].from"]').getByRole("alert"), "The first day is after the last.");

    await field("Last day").fill("2025-03-31");
    await field("When").selectOption("Weekly streak");
    const prizeDays = page.locator(".settings-preview li:has(.settings-prize) time");
    await shows(prizeDays, "Mar 19", "Mar 26");
    await field("Only once for a user").check();
    await shows(prizeDays, "Mar 19");
    await click("Save");
    await shows(page.getByRole("form").getByRole("status"), "Saved");
    const counts = { when: "streak", unit: "week", reaches: 2, every: 1, once: true };
    const days = { from: "2025-03-12", to: "2025-03-31", within_days: 30 };
    assert.deepEqual((await api("GET", SIGN)).rewards, [
      { name: "chest", ...counts, ...days, payload: { coins: 5 }, freezes: 1, segment: null },
    ]);
  },
);

story("the preview is what the service grants over ten weeks", {}, async ({ page, api, open, click }) => {
  const rewards = [
    { when: "streak", reaches: 7, every: 7 },
    { when: "streak", reaches: 3, every: 10, from: "2025-03-20", to: "2025-04-25" },
    { when: "streak", reaches: 2, every: 2, within_days: 8 },
    { when: "month_days", reaches: 10, every: 10 },
    { when: "month_days", reaches: 5, from: "2025-03-29" },
    { when: "month_days", reaches: 3, once: true },
    { when: "total_days", reaches: 1, every: 1, from: "2025-01-01", to: "2025-03-15" },
    { when: "total_days", reaches: 40 },
    { when: "total_days", reaches: 2, every: 1, from: "2025-03-15", within_days: 7 },
    { when: "streak", unit: "week", reaches: 1, every: 1 },
    { when: "streak", unit: "week", reaches: 2, every: 2, from: "2025-03-23", to: "2025-05-04" },
  ].map((reward, index) => ({ name: `prize-${index}`, ...reward }));
  await api("PUT", SIGN, {
    rewards,
    days_per_week: 4,
    week_starts: "sat",
    workdays: ["mon", "tue", "wed", "thu", "fri"],
  });
  await open("settings?section=rewards");
  const read = () =>
    page
      .locator(".settings-preview li")
      .evaluateAll((tiles) =>
        tiles.map((tile) => [
          tile.querySelector("time").dateTime,
          ...[...tile.querySelectorAll("bdi")].map((prize) => prize.textContent),
        ]),
      );
  const previewed = await read();
  await click("Later days");
  await page.getByText("Day 70").waitFor();
  previewed.push(...(await read()));

  const granted = [];
  for (let index = 0; index < 70; index++) {
    await api("PUT", "/v1/test-clock", { now: new Date(Date.UTC(2025, 2, 12 + index, 11)) });
    const reply = await api("POST", "users/7/sign-in");
    granted.push([reply.day, ...reply.rewards.map(({ name }) => name)]);
  }
  const sorted = (days) => days.map((day) => day.toSorted());
  assert.deepEqual(sorted(previewed), sorted(granted));
  assert.ok(rewards.every(({ name }) => granted.flat().includes(name)));
});

story("an earlier tab keeps both admins' rewards", {}, async ({ page, api, open, click }) => {
  const week = { name: "week", when: "streak", reaches: 7 };
  await api("PUT", SIGN, { rewards: [week] });
  await open("settings?section=rewards");
  await page.getByLabel("Reaches").fill("5");
  await api("PUT", SIGN, {
    rewards: [
      { ...week, every: 7 },
      { name: "month", when: "month_days", reaches: 20 },
    ],
  });
  await click("Save");
  await page.getByText("Rewards: added month; changed week").waitFor();
  assert.equal(await page.getByLabel("Reaches").inputValue(), "5");
  await click("Combine both");
  await click("Save");
  await shows(page.getByRole("form").getByRole("status"), "Saved");
  const { rewards } = await api("GET", SIGN);
  assert.deepEqual(
    rewards.map(({ name, reaches, every }) => [name, reaches, every]),
    [
      ["week", 5, 7],
      ["month", 20, null],
    ],
  );
});

story("a frozen day is drawn", {}, async ({ page, api, open }) => {
  await api("PUT", SIGN, { max_freezes: 2 });
  await api("POST", "users/7/sign-in");
  await api("POST", "users/7/freezes", { id: "order", add: 1 });
  await api("PUT", "/v1/test-clock", { now: "2025-03-14T10:00:00Z" });
  await open("user?id=7");
  await page.getByRole("button", { name: /Mar 13.*Frozen/ }).waitFor();
});

story("a payload's long integers are stored and shown as typed, or refused", {}, async ({ page, api, open, url }) => {
  await api("PUT", SIGN, { rewards: [{ name: "gift", when: "streak", reaches: 1 }] });
  await open("settings?section=rewards");
  const payload = page.getByLabel("What your app gets (JSON)");
  await payload.fill('{"item": 123456789012345678901234}');
  await page.getByText("would be stored rounded").waitFor();
  await payload.fill('{"item": 9007199254740993, "owner": 18446744073709551615}');
  await save(form(page, "Rewards"));
  const exact = '{"item":9007199254740993,"owner":18446744073709551615}';
  assert.ok((await (await fetch(url + SIGN)).text()).includes(exact));
  await open("settings?section=rewards");
  assert.equal(await payload.inputValue(), exact);
});

story("a forgiven outage mends streaks, and gives freezes back", {}, async ({ page, api, open, click }) => {
  await api("PUT", SIGN, { max_freezes: 2, rewards: [{ name: "ice", when: "total_days", reaches: 1, freezes: 1 }] });
  await api("POST", "users/7/sign-in");
  await api("PUT", "/v1/test-clock", { now: "2025-03-15T10:00:00Z" });
  const standing = async () => {
    const { streak, freezes } = await api("GET", "users/7");
    return { streak, freezes };
  };
  assert.deepEqual(await standing(), { streak: 0, freezes: 0 });
  await open("settings?section=calendar");
  await click("Forgive an outage");
  await page.getByLabel("First day").fill("2025-03-13");
  await page.getByLabel("Last day, if later").fill("2025-03-14");
  await page.getByText("2 days become holidays").waitFor();
  await click("Forgive");
  await page.getByText("2 days from Mar 13, 2025 on are forgiven").waitFor();
  assert.deepEqual(await standing(), { streak: 1, freezes: 1 });
});
