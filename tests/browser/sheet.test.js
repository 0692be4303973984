// The attendance sheet.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { office, shows, story } from "./harness.js";

story("the sheet shows the month, and downloads it", {}, async ({ page, api, open, click }) => {
  await office(api);
  await open("sheet");
  await shows(page.locator("tbody tr").nth(1).locator(".total"), "21", "2", "1", "0", "6");
  await click("Previous month");
  await page.getByRole("img", { name: "Feb 25 · Signed" }).waitFor();
  for (const [label, name, content] of [
    ["CSV", "sign-2025-02.csv", /Member 3/],
    ["Excel", "sign-2025-02.xlsx", /^PK/],
  ]) {
    const [download] = await Promise.all([page.waitForEvent("download"), click(label)]);
    assert.equal(download.suggestedFilename(), name);
    assert.match(readFileSync(await download.path(), "utf8"), content);
  }
});
