// The Audit view.

import { office, shows, story } from "./harness.js";

story(
  "the trail tells who changed what, before and after, and is narrowed by a name",
  { hasKeys: true, refusals: [401] },
  async ({ page, api, open, url, enterKey, click }) => {
    await office(api);
    const { secret } = await api("POST", "/v1/keys", { name: "front desk", role: "manage" });
    await fetch(`${url}/v1/activities/sign/users/2/days/2025-03-11`, {
      method: "PUT",
      headers: { Authorization: `Bearer ${secret}` },
      body: JSON.stringify({ reason: "Forgot the badge" }),
    });
    await api("PUT", "members/3", { name: "Ada" });
    await api("PUT", "/v1/activities/sign", { holidays: ["2025-05-01"], late_after: "09:30" });
    await api("PUT", "/v1/activities/sign", { locked_through: "2025-02-28" });
    await open("audit");
    await enterKey(secret);
    await shows(
      page.locator(".trail strong"),
      "Period locked",
      "Settings changed",
      "Member changed",
      "Signed · Mar 11, 2025",
      "Sign-ins imported",
      "Roster updated",
      "Settings changed",
    );
    await shows(
      page.locator(".trail li:nth-child(-n+3) dd"),
      "none → Feb 28, 2025",
      "09:00 → 09:30",
      "May 1, 2025",
      "none → Mar 11, 2025",
      "Member 3 → Ada",
    );

    await page.getByRole("searchbox").fill("member");
    await click("Filter");
    await page.locator(".matches").getByRole("button", { name: "Member 2" }).press("Enter");
    await page.locator("#search:focus").waitFor();
    await shows(
      page.locator(".trail li"),
      "Signed · Mar 11, 2025 Member 2 2 State Absent → Signed Forgot the badge Mar 12, 2025, 10:00 AM by front desk Undo",
    );
  },
);

story("the trail's older entries are on its next page", {}, async ({ page, api, open, click }) => {
  for (let count = 1; count <= 51; count++) await api("POST", "users/1/days/today/notes", { reason: `Note ${count}` });
  await open("audit");
  await click("Next page");
  await shows(page.locator(".reason"), "Note 1");
});

story("the trail's search finds whom the roster's does", {}, async ({ page, api, open }) => {
  await api("PUT", "members/1", { name: "Jörg Müller" });
  await api("PUT", "members/2", { name: "Anna Schmidt" });
  await open("audit");
  for (const [text, user] of [
    ["Muller", 1],
    ["Schmidt Anna", 2],
  ]) {
    await page.getByRole("searchbox").fill(text);
    await page.keyboard.press("Enter");
    await page.waitForURL(new RegExp(`user=${user}`));
    await shows(page.locator(".trail strong"), "Member added");
  }
});
