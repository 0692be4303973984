// Importing a file from the page.

import assert from "node:assert/strict";
import { shows, story } from "./harness.js";

story("a doubted file is written only once its warning is seen", {}, async ({ page, api, open, click }) => {
  await open("import");
  const buffer = Buffer.from("user,day,status\ndoubted,2025-02-03,QZ\n");
  await page.locator("input[type=file]").setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer });
  await page.getByRole("alert").getByText("QZ", { exact: true }).waitFor();
  assert.equal((await api("GET", "users/doubted")).total_days, 0);
  await click("Import despite the warnings");
  await page.getByRole("heading", { name: "The file is imported" }).waitFor();
});

story(
  "an ambiguous file is settled in the form, and written only once confirmed",
  { refusals: [422] },
  async ({ page, api, open, figure, click }) => {
    await open("import");
    const buffer = Buffer.from("Wer,Wann\nZoë,1/2/2025\n7,3/2/2025\n", "latin1");
    await page.locator("input[type=file]").setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer });
    await page.locator(".asked").getByLabel("User column").fill("Wer");
    await page.keyboard.press("Enter");
    await page.locator(".asked").getByLabel("Date order").selectOption("dmy");
    await page.locator(".asked").getByLabel("Encoding").selectOption("windows-1252");
    await shows(figure("New days"), "2");
    assert.equal((await api("GET", "users/Zoë")).total_days, 0);
    await click("Confirm the import");
    await page.getByRole("heading", { name: "The file is imported" }).waitFor();
    assert.equal((await api("GET", "users/Zoë")).first_day, "2025-02-01");
  },
);

story("a roster that is dropped on the page is imported", {}, async ({ page, api, open, card, figure, click }) => {
  await open("import?kind=roster");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["user,name\n1,Member 1\n2,Member 2\n"], "roster.csv"));
    return transfer;
  });
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
  await shows(figure("Members"), "2");
  assert.equal((await api("GET", "members")).count, 0);
  await click("Confirm the import");
  await card("The file is imported").waitFor();
  assert.equal((await api("GET", "members/2")).name, "Member 2");
});
