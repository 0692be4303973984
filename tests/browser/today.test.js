// The Today view, against known data.

import assert from "node:assert/strict";
import { office, shows, story } from "./harness.js";

const titles = (page) => page.locator("main h2");

story(
  "an office sees the live count, and who is missing or late by name",
  {},
  async ({ page, api, open, card, figure }) => {
    await office(api);
    await open("today");
    await shows(page.locator(".heading p"), "Wednesday, March 12, 2025 · UTC");
    await shows(titles(page), "The past year", "Yet to come", "Late");
    await shows(figure("Signed in today"), "2");
    await shows(figure("Last 7 days"), "3");
    await shows(card("The past year").locator("header p"), "12 sign-ins");
    await shows(card("Yet to come").locator("li"), "Member 3 3");
    await shows(card("Late").locator("li"), "Member 2 2 60 min");
    await page.locator(".heatmap").press("ArrowUp");
    await shows(card("The past year").locator("[aria-live]"), "Mar 11, 2025 · 1 user");

    await api("POST", "users/3/sign-in");
    await shows(figure("Signed in today"), "3");
    await shows(card("Late").locator("li"), "Member 2 2 60 min", "Member 3 3 60 min");
  },
);

story(
  "the count is called live only while the service answers, and is read again after a hung request",
  { losesRequests: true },
  async ({ page, api, open, figure, server }) => {
    await api("POST", "users/1/sign-in");
    await open("today");
    const live = page.getByText("Live", { exact: true });
    await live.waitFor();

    server.freeze();
    await live.waitFor({ state: "detached" });
    await page.getByText("Not live").waitFor();
    server.thaw();
    await api("POST", "users/2/sign-in");
    await shows(figure("Signed in today"), "2");
    await live.waitFor();

    await server.stop();
    await live.waitFor({ state: "detached" });
    await shows(figure("Signed in today"), "2");
  },
);

story(
  "each page of latecomers has their minutes, and a group narrows the view",
  {},
  async ({ page, api, open, card, figure, click }) => {
    await api("PUT", "/v1/activities/sign", { late_after: "09:00", keep_times: true, leave_kinds: ["sick"] });
    const late = [..."123456789", "ann", "bob"];
    const members = [...late, "ill", "away"].map((user) => ({
      user,
      group: user === "1" || user === "away" ? "Sales" : "Plant",
    }));
    await api("POST", "members", { members });
    await api("POST", "sign-ins", {
      sign_ins: late.map((user) => ({ user, at: `2025-03-12T09:${user === "1" ? 40 : 15}:00Z` })),
    });
    await api("POST", "users/ill/leave", { from: "2025-03-12", to: "2025-03-12", kind: "sick" });
    await open("today");
    await shows(card("On leave").locator("li"), "ill");
    await click("Next page", card("Late"));
    await shows(card("Late").locator("li b"), "15 min");

    await page.getByLabel("Group").selectOption("Sales");
    await shows(figure("Signed in today"), "1");
    await shows(card("Late").locator("li"), "1 40 min");
    await shows(card("Yet to come").locator("li"), "away");
    await api("POST", "users/away/sign-in");
    await shows(figure("Signed in today"), "2");
  },
);

/** 1 and 2 signed on the three days before today, and 2 today as well. 3 came only yesterday. */
async function players(api) {
  await api("PUT", "/v1/activities/sign", { max_freezes: 2 });
  const sign_ins = ["09", "10", "11"].flatMap((day) => ["1", "2"].map((user) => ({ user, day: `2025-03-${day}` })));
  await api("POST", "sign-ins", { sign_ins: [...sign_ins, { user: "3", day: "2025-03-11" }] });
  await api("POST", "users/2/sign-in");
  await api("POST", "users/1/freezes", { id: "order", add: 1 });
}

story(
  "a check-in sees the longest streaks and those at risk, and no roll call",
  {},
  async ({ page, api, open, card }) => {
    await players(api);
    await open("today");
    await shows(titles(page), "The past year", "Streaks at risk", "Longest streaks");
    await shows(card("Streaks at risk").locator("li"), "1 1 freeze · 3 days");
    await shows(card("Longest streaks").locator("li"), "2 4 days", "1 3 days", "3 1 day");
  },
);

story(
  "a key for one group sees only that group, in Today and Trends, and is refused nothing",
  { hasKeys: true, refusals: [401] },
  async ({ page, api, open, card, figure, enterKey }) => {
    await players(api);
    await api("POST", "members", {
      members: [
        { user: "1", group: "Sales" },
        { user: "2", group: "Plant" },
      ],
    });
    const { secret } = await api("POST", "/v1/keys", {
      name: "lead",
      role: "read",
      activities: ["sign"],
      group: "Sales",
    });
    await open("today?group=Plant");
    await enterKey(secret);
    await shows(page.locator(".heading p"), "Wednesday, March 12, 2025 · UTC · Sales");
    await shows(figure("Last 7 days"), "1");
    await shows(card("Streaks at risk").locator("li"), "1 1 freeze · 3 days");
    await shows(card("Longest streaks").locator("li"), "1 3 days");
    assert.equal(await page.getByLabel("Group").count(), 0);
    await open("trends");
    await shows(figure("Sign-ins"), "3");
  },
);

story("streaks at risk are those of the chosen group", {}, async ({ api, open, card }) => {
  await players(api);
  await api("PUT", "members/1", { group: "Sales" });
  await api("PUT", "members/2", { group: "Plant" });
  await open("today?group=Sales");
  await shows(card("Streaks at risk").locator("li"), "1 1 freeze · 3 days");
  await open("today?group=Plant");
  await shows(card("Streaks at risk").locator(".badge"), "0");
});

story(
  "a make-up changes yesterday's live count, and the year's weeks start as is set",
  {},
  async ({ page, api, open, card }) => {
    await api("PUT", "/v1/activities/sign", { week_starts: "sun", make_up: { window_days: 7, per_month: 3 } });
    await api("POST", "users/1/sign-in");
    await open("today");
    await shows(page.locator(".weeks span").filter({ hasText: /^(Sun|Mon|Tue)$/ }), "Sun", "Tue");
    await shows(page.locator(".hero small"), "0 yesterday");
    await api("POST", "users/1/make-up", { day: "2025-03-11" });
    await shows(page.locator(".hero small"), "1 yesterday");
    await shows(card("The past year").locator("header p"), "2 sign-ins");
  },
);
