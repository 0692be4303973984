// Whole jobs, from an empty service, through the screens alone.

import assert from "node:assert/strict";
import { KEYS, shows, story } from "./harness.js";

const goTo = (page, view) => page.getByRole("link", { name: view, exact: true }).click();

async function createFrom(template, name, { page, click }) {
  await page.getByRole("button", { name: template }).click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await click("Create");
  await shows(page.locator(".heading p"), `The rules of “${name}”`);
}

async function importFile(kind, lines, { page, click, card }) {
  await goTo(page, "Today");
  await goTo(page, "Import");
  await click(kind);
  const file = { name: "file.csv", mimeType: "text/csv", buffer: Buffer.from(lines.join("\r\n")) };
  await page.locator("input[type=file]").setInputFiles(file);
  if (kind === "Roster") {
    const question = page.getByRole("group", { name: "Should the column “group” be read?" });
    await question.getByLabel("Group column").selectOption({ label: "group" });
  }
  await click("Confirm the import");
  await card("The file is imported").waitFor();
}

story("an office goes from nothing to a locked month for payroll", {}, async (tab) => {
  const { page, api, open, click } = tab;
  await open("today");
  await createFrom("An office", "office", tab);
  await importFile(
    "Roster",
    ["user,name,group,joined", "1,Front desk,Sales,2025-02-24", "2,Store,Works,2025-02-24"],
    tab,
  );
  const punches = [24, 25, 26, 27, 28].flatMap((day) => [`1,2025-02-${day} 08:55`, `1,2025-02-${day} 18:05`]);
  await importFile("Sign-ins", ["user,time", ...punches, "2,2025-02-24 09:25", "2,2025-02-24 18:00"], tab);

  await goTo(page, "Users");
  await page.locator("#search").fill("store");
  await page.keyboard.press("Enter");
  await click("Leave");
  await page.getByLabel("First day").fill("2025-02-25");
  await page.getByLabel("Last day").fill("2025-02-27");
  await click("Save");
  await page.getByText("Leave is on 3 working days").waitFor();

  await goTo(page, "Sheet");
  await click("Previous month");
  await click("Lock through Feb 28, 2025");
  await click("Lock", page.getByRole("dialog"));
  await page.getByText("This period is locked.").waitFor();

  const { rows } = await api("GET", "/v1/activities/office/sheet?month=2025-02");
  assert.deepEqual(
    rows.map(({ name, required, signed, excused, absent, late_minutes }) => [
      name,
      required,
      signed,
      excused,
      absent,
      late_minutes,
    ]),
    [
      ["Front desk", 5, 5, 0, 0, 0],
      ["Store", 5, 1, 3, 1, 25],
    ],
  );
  assert.equal((await api("GET", "/v1/activities/office")).locked_through, "2025-02-28");
});

story(
  "an app goes from nothing to a reward calendar that pays a player",
  { hasKeys: true, refusals: [401] },
  async (tab) => {
    const { page, open, click, card, enterKey } = tab;
    await open("today");
    await enterKey(KEYS.admin);
    await createFrom("An app's check-in", "game", tab);
    await goTo(page, "Rewards");
    await click("Add a reward");
    await page.getByLabel("Name", { exact: true }).last().fill("welcome-gift");
    await page.getByLabel("Reaches", { exact: true }).last().fill("1");
    await page.locator(".settings-preview li").first().getByText("welcome-gift").waitFor();
    await click("Save");
    await shows(page.getByRole("form").getByRole("status"), "Saved");

    await goTo(page, "Today");
    await click("Sign in");
    await card("Longest streaks").getByRole("link", { name: "42" }).click();
    await card("Rewards").getByText("welcome-gift").waitFor();
    await card("Next rewards").waitFor();
  },
);
