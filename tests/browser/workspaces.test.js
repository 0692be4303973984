// Making, changing and opening workspaces, and that links and keys stay within theirs.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { KEYS, shows, story } from "./harness.js";

const east = mkdtempSync(join(tmpdir(), "daybit-east-"));
after(() => rmSync(east, { recursive: true }));

story(
  "workspaces appear with the second, which is limited, moved, opened and deleted",
  { flags: ["--extra-database", `east=${east}`], refusals: [400, 404] },
  async ({ page, api, open, card, figure, click, url }) => {
    const field = (label) => page.getByRole("dialog").getByLabel(label);
    await open("service?activity=sign&section=data");
    await shows(page.locator(".service-tabs button"), "Keys", "Terminals", "Data");
    await click("Make a workspace");
    await field("Name").fill("default");
    await click("Create");
    await shows(page.locator(".field-error"), "A workspace has this name already.");
    await field("Name").fill("chess");
    await click("Create");

    await click("Limit the memory of chess");
    await field("Memory limit").fill("64MiB");
    await click("Save");
    await click("Move chess");
    await field("Database").fill("west");
    await click("Move");
    await page.getByText("There is no database “west”.").waitFor();
    await field("Database").fill("east");
    await click("Move");
    await card("Workspaces")
      .getByText(/Database: east.* 64 MiB/)
      .waitFor();

    await page.getByRole("link", { name: "Open chess" }).click();
    await page.waitForURL(`${url}/#/today?workspace=chess&activity=sign`);
    const curl = await page.locator("pre").innerText();
    await click("Sign in");
    await shows(figure("Signed in today"), "1");
    assert.equal((await api("GET", "users/42")).total_days, 0);
    await open("service?workspace=chess&activity=sign&section=data");
    await shows(card("Backup").locator("pre"), "daybit restore FILE --workspace chess --database restored.db");

    await page.getByRole("link", { name: "Workspace: chess" }).click();
    await click("Delete chess");
    await field("Type chess to confirm").fill("chess");
    await click("Delete for good");
    await page.waitForURL(`${url}/#/today?activity=sign`);
    await open("today?workspace=chess");
    await shows(page.locator(".notice strong"), "There is no such workspace");
    assert.match(curl, /-H "Daybit-Workspace: chess"/);
  },
);

story(
  "a workspace's own key finds its workspace, and sees no other",
  { hasKeys: true, refusals: [401, 403] },
  async ({ page, api, open, enterKey, card, click, url }) => {
    for (const name of ["chess", "farm"]) await api("PUT", `/v1/workspaces/${name}`, {});
    await open("service?workspace=chess&activity=sign");
    await enterKey(KEYS.admin);
    await click("Make a key");
    await page.getByRole("dialog").getByLabel("Name", { exact: true }).fill("Chess team");
    await page.getByLabel("Role").selectOption("admin");
    await page.getByLabel("Reaches").selectOption("");
    await click("Create");
    const secret = await page.getByLabel("Secret", { exact: true }).inputValue();
    assert.match(secret, /^dbk_chess_/);
    await click("Close");
    await click("Close anyway");
    await shows(page.locator("dialog"));
    await click("Forget the key");

    await open("today?workspace=farm");
    await enterKey(secret);
    await page.getByText("This key belongs to another workspace.").waitFor();
    await page.getByRole("link", { name: "Go to your own workspace" }).click();
    await page.waitForURL(`${url}/#/today?workspace=chess&activity=sign`);
    await page.getByRole("link", { name: "Service" }).click();
    await shows(card("Keys").locator("li strong"), "Chess team");
    await shows(page.locator(".service-tabs button"), "Keys", "Terminals", "Data");
    await click("Forget the key");
    await enterKey(KEYS.read);
    await page.waitForURL(`${url}/#/today?activity=sign`);
  },
);
