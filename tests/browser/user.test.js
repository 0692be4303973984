// A user's page, and its corrections.

import assert from "node:assert/strict";
import { office, shows, story } from "./harness.js";

story(
  "a day is corrected by keyboard, and the reason joins the audit trail",
  {},
  async ({ page, api, open, card, figure, click }) => {
    await office(api);
    await open("today");
    await page.keyboard.press("/");
    await page.getByRole("searchbox").fill("2");
    await page.keyboard.press("Enter");
    await shows(figure("Current streak"), "1");
    await page.getByRole("button", { name: "Mar 12, 2025 · Late" }).press("ArrowLeft");
    await page.keyboard.press("Enter");
    await page.getByLabel("Reason").fill("Forgot the badge");
    await page.keyboard.press("Enter");
    await shows(figure("Current streak"), "2");
    await shows(card("Audit trail").locator("li"), "Signed · Mar 11, 2025 Forgot the badge Mar 12, 2025, 10:00 AM");
    await shows(page.locator(".day:focus b"), "11");

    for (const [from, verb, to] of [
      ["Signed", "Excuse", "Excused"],
      ["Excused", "Clear", "Absent"],
    ]) {
      await click(`Mar 11, 2025 · ${from}`);
      await click(verb);
      await click("Save");
      await page.getByRole("button", { name: `Mar 11, 2025 · ${to}` }).waitFor();
      assert.equal((await api("GET", "users/2/days/2025-03-11")).status, to.toLowerCase());
    }
  },
);
