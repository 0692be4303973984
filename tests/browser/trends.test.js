// The Trends view, against known data.

import { office, shows, story } from "./harness.js";

story(
  "trends follow the range and the segment in the URL, and mark what is unfinished",
  {},
  async ({ page, api, open, card, figure }) => {
    await office(api);
    await open("trends?from=2025-02-24&to=2025-03-12&period=week");
    for (const summary of await page.getByText("Show as a table").all()) await summary.click();
    await shows(
      card("Active users").locator("tbody tr"),
      "Week of Feb 24, 2025 0 0 1",
      "Week of Mar 3, 2025 0 0 2",
      "Week of Mar 10, 2025 · Unfinished period 2 1 0",
    );
    await shows(card("Retention").locator("tbody tr"), "Feb 24 1 100% 0% 100%*", "Mar 3 2 100% 100%*", "Mar 10 0 –");
    await shows(
      card("Frequency")
        .locator("tbody tr")
        .filter({ hasNotText: /days?0$/ }),
      "2 days 2",
      "8 days 1",
    );

    await page.getByLabel("Segment").selectOption("team");
    await page.getByLabel("From", { exact: true }).fill("2025-03-03");
    await page.waitForURL(/from=2025-03-03.*segment=team/);
    await page.reload();
    await shows(figure("Sign-ins"), "2");
    await shows(card("Retention").locator("tbody tr"), "Mar 3 1 100% 100%*", "Mar 10 0 –");
  },
);

story("an error appears in words where it happened", { refusals: [404] }, async ({ open, card }) => {
  await open("trends?segment=typo");
  await shows(card("Retention").getByRole("alert").locator("strong"), "There is no such segment");
});
