// Backup, export and erasure.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { office, shows, story, UNSEEN_DOWNLOAD } from "./harness.js";

/** Waits for something that the service does by itself. */
async function until(isDone) {
  for (let tries = 0; !(await isDone()); tries++) {
    assert.ok(tries < 900, "it did not happen");
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

const DATA_TAB = "service?activity=sign&section=data";

story(
  "a backup and an export of some days are downloaded",
  { skipInFirefox: UNSEEN_DOWNLOAD, refusals: [400] },
  async (tab) => {
    const { page, api, open, click, url } = tab;
    async function download(label) {
      const [file] = await Promise.all([page.waitForEvent("download"), click(label)]);
      return readFileSync(await file.path());
    }
    await office(api);
    await open(DATA_TAB);
    const backup = await (await fetch(`${url}/v1/backup`)).arrayBuffer();
    assert.equal((await download("Download a backup")).length, backup.byteLength);

    await page.getByLabel("From (optional)").fill("2025-03-01");
    await page.getByLabel("To (optional)").fill("2025-02-28");
    await click("Download as CSV");
    await shows(page.locator(".field-error"), "The first day is after the last.");
    await page.getByLabel("From (optional)").fill("");
    const rows = String(await download("Download as CSV"))
      .trim()
      .split(/\r?\n/);
    assert.deepEqual(rows.slice(1), ["3,2025-02-25,signed,false,false,,"]);
  },
);

const backups = mkdtempSync(join(tmpdir(), "daybit-backups-"));
after(() => rmSync(backups, { recursive: true }));

story(
  "the age of the last backup goes by the real clock",
  { flags: ["--backup-dir", backups] },
  async ({ page, api, open }) => {
    await until(async () => (await api("GET", "/v1/service")).last_backup_at);
    const at = Date.parse((await api("GET", "/v1/service")).last_backup_at);
    await page.addInitScript((now) => Object.assign(Date, { now: () => now }), at + 3.5 * 3_600_000);
    await open(DATA_TAB);
    await page.getByText("The last scheduled backup was 3 hours ago").waitFor();
  },
);

story("a name is found on any roster, and erased only once the id is typed", {}, async ({ page, api, open, click }) => {
  const members = async () => (await api("GET", "members")).members.map(({ user }) => user);
  await office(api);
  await api("PUT", "/v1/activities/other", {});
  await open("service?activity=other&section=data");
  await page.getByText("There is no scheduled backup.").waitFor();
  await page.getByLabel("Name or id").fill("Member 3");
  await click("The id “Member 3” not on the roster");
  await shows(page.locator(".notice strong"), "Nothing is held under the id “Member 3”");
  await shows(page.locator("dialog"));

  await click("Member 3 #3 · sign");
  await shows(page.locator("dialog li"), "sign: 2 signed days, on the roster as Member 3");
  await page.getByText("A terminal's old log does not bring them back").waitFor();
  await page.getByLabel("Type the id 3 to confirm").fill("2");
  await click("Erase for good");
  await shows(page.locator(".field-error"), "That is not their id.");
  assert.deepEqual(await members(), ["1", "2", "3"]);
  await page.getByLabel("Type the id 3 to confirm").fill("3");
  await click("Erase for good");
  await page.getByText("The id “3” is erased.").waitFor();
  assert.deepEqual(await members(), ["1", "2"]);
  assert.equal((await api("GET", "users/3")).total_days, 0);
});
