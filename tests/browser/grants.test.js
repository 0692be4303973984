// Grants as facts: renames and edits that pay nothing again, freezes that come back, and merges.

import assert from "node:assert/strict";
import { shows, story } from "./harness.js";
import { field, form, READ, SAVE, SIGN, save } from "./settings-forms.js";

const REWARDS = "settings?section=rewards";
const WELCOME = { name: "welcome", when: "total_days", reaches: 1, every: 1, once: true, payload: { coins: 10 } };

const setDay = (api, day) => api("PUT", "/v1/test-clock", { now: `2025-03-${day}T10:00:00Z` });
const namesOf = (rewards) => rewards.map(({ name }) => name);

/** The names of what user 7 is granted for signing in on that day of March. */
async function earnedOn(api, day) {
  await setDay(api, day);
  return namesOf((await api("POST", "users/7/sign-in")).rewards);
}

story(
  "a reward is not paid again after renames, even during a save or after a lost reply",
  { hasLine: true, refusals: [503] },
  async ({ page, api, open, click, line }) => {
    const before = await api("PUT", SIGN, { rewards: [WELCOME] });
    assert.deepEqual(await earnedOn(api, 12), ["welcome"]);
    await open(REWARDS);
    const [card, name] = [form(page, "Rewards"), field(page, "Name")];
    await name.fill("hello");
    const slow = line.hold(SAVE);
    await click("Save");
    await slow.reached;
    await name.fill("greeting");
    slow.end();
    await card.locator("[aria-busy=false]").waitFor();
    await save(card);

    await name.fill("gift");
    const lost = line.loseReply(SAVE, READ);
    await click("Save");
    await card.getByText("It is not known whether this was saved").waitFor();
    lost.end();
    await name.fill("present");
    await save(card);
    assert.deepEqual((await api("GET", SIGN)).rewards, [{ ...before.rewards[0], name: "present" }]);
    assert.deepEqual(await earnedOn(api, 13), []);
  },
);

story("a rename is combined with another admin's edit, and an edit does not undo their rename", {}, async (tab) => {
  const { page, api, open, click } = tab;
  await api("PUT", SIGN, { rewards: [WELCOME] });
  await earnedOn(api, 12);
  await open(REWARDS);
  async function combineWith(theirs) {
    await api("PUT", SIGN, { rewards: [{ ...WELCOME, ...theirs }] });
    await click("Save");
    await click("Combine both");
    await save(form(page, "Rewards"));
    return (await api("GET", SIGN)).rewards.map(({ name, payload }) => [name, payload.coins]);
  }
  await field(page, "Name").fill("hello");
  assert.deepEqual(await combineWith({ payload: { coins: 20 } }), [["hello", 20]]);
  await field(page, "Reaches").fill("2");
  assert.deepEqual(await combineWith({ name: "gift", renamed_from: "hello" }), [["gift", 10]]);
  assert.deepEqual(await earnedOn(api, 13), []);
});

story("two rewards cannot swap their names in one save", {}, async ({ page, api, open, click }) => {
  const before = await api("PUT", SIGN, { rewards: [WELCOME, { ...WELCOME, name: "gift", reaches: 5 }] });
  await open(REWARDS);
  await field(page, "Name").first().fill("gift");
  await field(page, "Name").last().fill("welcome");
  await click("Save");
  await page.locator('[data-field="rewards[0].name"]').getByText("Another reward is saved under this name").waitFor();
  assert.deepEqual((await api("GET", SIGN)).rewards, before.rewards);
});

story("a reward's segment survives a save, and what is emptied is cleared", {}, async ({ page, api, open }) => {
  await api("POST", "/v1/bitmaps/vip/users", { add: ["8"] });
  await api("PUT", SIGN, { rewards: [{ ...WELCOME, from: "2025-03-01", to: "2025-03-31", within_days: 9 }] });
  const stored = async () => (await api("GET", SIGN)).rewards[0];
  await open(REWARDS);
  await field(page, "Who can earn it").selectOption("vip");
  await save(form(page, "Rewards"));
  assert.deepEqual(await earnedOn(api, 12), []);

  await open(REWARDS);
  const before = await stored();
  for (const label of ["Then every", "First day", "Last day", "Only a user's first days", "What your app gets (JSON)"])
    await field(page, label).fill("");
  await field(page, "Only once for a user").uncheck();
  await save(form(page, "Rewards"));
  const cleared = { every: null, from: null, to: null, within_days: null, payload: null, once: false };
  assert.deepEqual(await stored(), { ...before, ...cleared, segment: "vip" });
  await field(page, "Who can earn it").selectOption("Everyone");
  await save(form(page, "Rewards"));
  assert.equal((await stored()).segment, null);
});

story("users' zones are remembered until that is switched off", {}, async ({ page, api, open }) => {
  await open("settings");
  const remember = field(page, "Remember each user's time zone");
  assert.ok(await remember.isChecked());
  await remember.uncheck();
  await save(form(page, "Time"));
  assert.equal((await api("GET", SIGN)).remember_zones, false);
});

story("a user's page has each grant's own payload, and freezes above the limit", {}, async (tab) => {
  const { page, api, open, card, figure, click } = tab;
  const daily = { name: "daily", when: "total_days", reaches: 1, every: 1 };
  await api("PUT", SIGN, { max_freezes: 1, rewards: [{ ...daily, payload: { coins: 10 } }] });
  await earnedOn(api, 12);
  await api("POST", "users/7/freezes", { id: "first", add: 1 });
  await api("PUT", SIGN, { rewards: [{ ...daily, payload: { coins: 500 } }] });
  await earnedOn(api, 14);
  await api("POST", "users/7/freezes", { id: "second", add: 1 });
  await api("POST", "sign-ins", { sign_ins: [{ user: "7", day: "2025-03-13" }] });
  await open("user?id=7");
  await shows(card("Rewards").locator("li"), 'daily {"coins":500} Mar 14', 'daily {"coins":10} Mar 12');
  await shows(figure("Freezes"), "2");
  await page.getByText("Above the limit of 1").waitFor();
  await click("Give freezes");
  await page.getByRole("dialog").getByRole("spinbutton").fill("-2");
  await click("Save");
  await shows(figure("Freezes"), "0");
});

story("a guest is merged into an account once its id is typed", { refusals: [400] }, async (tab) => {
  const { page, api, open, card, click } = tab;
  const totalOf = async (user) => (await api("GET", `users/${user}`)).total_days;
  await api("POST", "sign-ins", { sign_ins: ["10", "11"].map((day) => ({ user: "guest", day: `2025-03-${day}` })) });
  await earnedOn(api, 12);
  await open("user?id=7");
  await click("Merge another id into this user");
  const [from, confirmation] = [field(page, "The id that goes"), field(page, "Type the id that stays, 7, to confirm")];
  await from.fill("7");
  await confirmation.fill("7");
  await click("Merge");
  await shows(page.locator(".field-error"), "A user cannot be merged into themselves.");
  await from.fill("guest");
  await page.getByText("“guest” has 2 signed days in “sign”.").waitFor();
  await confirmation.fill("guest");
  await click("Merge");
  await shows(page.locator(".field-error"), "That is not their id");
  assert.equal(await totalOf("guest"), 2);

  await confirmation.fill("7");
  await click("Merge");
  await page.getByText("“guest” is merged into this user").waitFor();
  assert.deepEqual([await totalOf("7"), await totalOf("guest")], [3, 0]);
  await card("Audit trail").getByText("Two users merged").waitFor();
  await open("audit?user=guest");
  await shows(page.locator(".trail strong"), "Merged into another user");
  assert.doesNotMatch(await page.locator(".trail").innerText(), /_/);
});
