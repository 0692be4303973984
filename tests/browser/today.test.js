// The Today view, against known data.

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
