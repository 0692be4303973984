// Writes that are under way, or whose reply is lost.

import assert from "node:assert/strict";
import { office, shows, story } from "./harness.js";
import { field, form, READ, SAVE, SIGN } from "./settings-forms.js";

const goToTrends = (page) => page.getByRole("link", { name: "Trends" }).click();
const told = (page) => page.locator(".left-writes strong");

story(
  "a stalled write cannot be discarded, and its outcome follows to the next view",
  { hasLine: true },
  async ({ page, api, line, open, click }) => {
    /** @param {string} name */
    async function leaveDuring(stalled, name) {
      await stalled.reached;
      await goToTrends(page);
      const question = page.getByRole("dialog", { name: `Saving “${name}” is under way` });
      await shows(question.getByRole("button"), "Stay", "Leave");
      await click("Leave");
      await shows(told(page), `Saving “${name}” is under way`);
      stalled.end();
      await shows(told(page), `“${name}” was saved`);
      await click("Close");
    }
    await open("import");
    const buffer = Buffer.from("user,day\nana,2025-02-03\nana,2025-03-11\n");
    await page.locator("input[type=file]").setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer });
    const importing = line.hold(/POST .*\/import$/);
    await click("Confirm the import");
    await leaveDuring(importing, "log.csv");

    await page.getByRole("link", { name: "Settings" }).click();
    await field(page, "Days to keep").fill("8");
    const saving = line.hold(SAVE);
    await click("Save");
    await click("Save and delete");
    await shows(form(page, "Time").getByRole("status"), "Saving…");
    await leaveDuring(saving, "Time");
    assert.equal((await api("GET", SIGN)).keep_days, 8);
  },
);

story(
  "a setting with no answer is not known, until it is read as saved",
  { hasLine: true, refusals: [503] },
  async ({ page, line, open, click }) => {
    await open("settings");
    const card = form(page, "Time");
    await field(card, "Time zone").fill("Europe/Berlin");
    const down = line.fail(SAVE, 503, { code: "storage_unavailable" });
    await click("Save");
    await card.getByText("The service cannot reach its database. Look whether").waitFor();
    down.end();

    let lost = line.loseReply(SAVE, READ);
    await click("Save");
    await card.getByText("No answer came").waitFor();
    await shows(card.getByRole("status"), "Not known yet");
    lost.end();
    await shows(card.getByRole("status"), "Saved");

    await field(card, "Time zone").fill("Europe/Rome");
    lost = line.loseReply(SAVE, READ);
    await click("Save");
    await shows(card.getByRole("status"), "Not known yet");
    await goToTrends(page);
    await click("Leave", page.getByRole("dialog", { name: "It is not known whether “Time” was saved" }));
    lost.end();
    await shows(told(page), "“Time” was saved");
  },
);

story(
  "what a lost reply has made is not called taken",
  { hasLine: true, refusals: [412, 503] },
  async ({ page, api, line, open, click }) => {
    await office(api);
    const dialog = page.getByRole("dialog");
    await open("user");
    await click("Add a member");
    await dialog.locator("[name=user]").fill("9");
    await field(dialog, "Name").fill("Ada");
    const lost = line.loseReply(/PUT .*members\/9/, /GET .*members\/9/);
    await click("Save");
    await dialog.getByText("It is not known whether this was saved").waitFor();
    lost.end();
    await field(dialog, "Name").fill("Eve");
    await click("Save");
    await dialog.getByText("This exists now").waitFor();
    await field(dialog, "Name").fill("Ada");
    await click("Save");
    await dialog.waitFor({ state: "detached" });

    await page.getByRole("link", { name: "Settings" }).click();
    line.loseReply(/PUT \/v1\/activities\/gym/);
    await click("New activity");
    await field(dialog, "Name").fill("gym");
    await click("Create");
    await page.getByText("The rules of “gym”").waitFor();
  },
);

story(
  "any write with no answer stays not known through a failed retry, and shows once it lands",
  { hasLine: true, refusals: [503] },
  async ({ page, api, line, open, click }) => {
    await office(api);
    await open("sheet?month=2025-02");
    await click("Lock through Feb 28, 2025");
    line.fail(SAVE);
    await click("Lock");
    await page.getByText("No answer came").waitFor();
    const down = line.fail(READ);
    await click("Lock");
    await down.reached;
    await page.getByText("It is not known whether this was saved").waitFor();
    await click("Cancel");
    await click("Leave");
    await shows(told(page), "It is not known whether “Lock all days through Feb 28, 2025?” was saved");
    await page.locator("main:not(:has([aria-busy=true]))").waitFor();
    // A stalled service comes to the write at last.
    await api("PUT", SIGN, { locked_through: "2025-02-28" });
    await page.getByText("This period is locked.").waitFor();
  },
);

story("a merge with no answer is not closed as if nothing was sent", { hasLine: true }, async (tab) => {
  const { page, api, line, open, figure, click } = tab;
  await office(api);
  await open("user?id=2");
  await click("Merge another id into this user");
  await page.getByLabel("The id that goes").fill("3");
  await page.getByLabel("Type the id that stays").fill("2");
  line.loseReply(/POST .*merge/);
  await click("Merge");
  await page.getByText("No answer came").waitFor();
  await click("Cancel");
  await click("Leave", page.getByRole("dialog", { name: "It is not known whether" }));
  await shows(figure("Days in all"), "4");
});
