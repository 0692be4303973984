// Making and ending keys, and what each kind of key sees of the dashboard.

import assert from "node:assert/strict";
import { KEYS, office, shows, story, UNSEEN_DOWNLOAD } from "./harness.js";

const KEYS_TAB = "service?activity=sign&section=keys";

async function openAsAdmin({ open, enterKey, card }) {
  await open(KEYS_TAB);
  await enterKey(KEYS.admin);
  await card("Keys").waitFor();
}

/** Opens the form, and gives a way to its fields. */
async function startKey({ page, click }, name, role) {
  await click("Make a key");
  const field = (label) => page.getByRole("dialog").getByLabel(label, { exact: true });
  await field("Name").fill(name);
  await field("Role").selectOption(role);
  return field;
}

story("a service without keys says how to switch them on, and offers no form", {}, async ({ page, open, card }) => {
  await open(KEYS_TAB);
  assert.match(await card("Keys are switched off").innerText(), /DAYBIT_ADMIN_KEY/);
  assert.equal(await page.getByRole("button", { name: "Make a key" }).count(), 0);
});

story(
  "a key gets the restrictions of its role, and ending it asks",
  { hasKeys: true, refusals: [400, 401] },
  async (tab) => {
    const { page, api, card, click } = tab;
    await api("POST", "members", { members: [{ user: "1", group: "Sales" }] });
    await openAsAdmin(tab);
    const field = await startKey(tab, "Head of Sales", "backup");
    const labels = page.locator("dialog .field span");
    await shows(labels, "Name", "Role", "Only from these addresses (optional)", "Last day (optional)");
    await field("Role").selectOption("manage");
    await field("Group").selectOption("Sales");
    await field("Last day (optional)").fill("2025-04-30");
    await field("Only from these addresses (optional)").fill("127.0.0.1, office");
    await click("Create");
    await page.locator("[data-field=allow_from]").getByText("“office” is not an address").waitFor();
    await field("Only from these addresses (optional)").fill("127.0.0.1");
    await click("Create");
    await click("Copy the secret");
    await page.getByText("Copied", { exact: true }).waitFor();
    await click("Close");
    await shows(
      card("Keys").getByRole("listitem"),
      "Head of Sales Manager key Activity: sign · Group: Sales · Only from 127.0.0.1 Expires Apr 30, 2025, 11:59 PM End",
    );

    await click("End Head of Sales");
    assert.equal((await api("GET", "/v1/keys")).keys.length, 1);
    await click("End the key");
    await page.getByText("No key has been made yet").waitFor();
  },
);

story(
  "a person's link opens their page, and is not closed uncopied without a question",
  { hasKeys: true, refusals: [401] },
  async (tab) => {
    const { page, api, click, url } = tab;
    await office(api);
    await openAsAdmin(tab);
    const field = await startKey(tab, "Phone", "punch");
    await field("Used on").selectOption("person");
    await click("Create");
    await page.getByText("choose one of the matches").waitFor();
    await field("Name or id").fill("member 3");
    await click("Member 3 #3");
    await click("Create");
    const [secret, link] = [await field("Secret").inputValue(), await field("Link").inputValue()];
    assert.equal(link, `${url}/me#key=${secret}`);
    await page.getByRole("img", { name: "QR code of the link" }).waitFor();

    await page.keyboard.press("Escape");
    await click("Go back");
    assert.equal(await field("Secret").inputValue(), secret);
    await click("Close");
    await click("Close anyway");
    await shows(page.locator("dialog"));
    await page.goto(link);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.getByText("Signed in late today").waitFor();
    assert.equal((await api("GET", "users/3")).signed_today, true);
  },
);

story(
  "a key's form drops the person with their activity and keeps the group with another role, and keys are found by name",
  { hasKeys: true, refusals: [401] },
  async (tab) => {
    const { page, api, card, click } = tab;
    await api("POST", "members", { members: [{ user: "7", name: "Anna Müller", group: "Sales" }] });
    await api("PUT", "/v1/activities/other", {});
    await api("POST", "/v1/keys", { name: "Phone", role: "punch", activities: ["sign"], user: "7" });
    await openAsAdmin(tab);
    const field = await startKey(tab, "Head", "punch");
    await field("Used on").selectOption("person");
    await field("Name or id").fill("anna");
    await click("Anna Müller #7");
    await field("Activity").selectOption("other");
    await click("Create");
    await page.getByText("choose one of the matches").waitFor();

    await field("Activity").selectOption("sign");
    await field("Role").selectOption("manage");
    await field("Group").selectOption("Sales");
    for (const role of ["write", "backup", "manage"]) await field("Role").selectOption(role);
    await click("Create");
    await click("Copy the secret");
    await page.getByText("Copied", { exact: true }).waitFor();
    await click("Close");
    const reaches = card("Keys").locator("li div .muted");
    await shows(reaches, "Activity: sign · User: Anna Müller (7)", "Activity: sign · Group: Sales");
    await page.getByRole("searchbox").fill("muller anna");
    await shows(reaches, "Activity: sign · User: Anna Müller (7)");
    await page.getByRole("searchbox").fill("nobody");
    await page.getByText("No key matches").waitFor();
  },
);

story(
  "a token issuer is added, changed and removed, and never replaced by mistake",
  { hasKeys: true, refusals: [400, 401] },
  async (tab) => {
    const { page, api, card, click } = tab;
    const field = (label) => page.getByRole("dialog").getByLabel(label, { exact: true });
    async function add(name, secret) {
      await click("Add an issuer");
      await field("Name").fill(name);
      await field("Issuer (iss)").fill("login");
      await field("Audience (aud)").fill("gym");
      await field("Tokens are checked with").selectOption("secret");
      await field("Shared secret").fill(secret);
      await click("Add");
    }
    await openAsAdmin(tab);
    await add("login", "short");
    await shows(page.locator("[data-field=secret] .field-error"), "The secret needs at least 32 bytes.");
    await field("Shared secret").fill("s".repeat(32));
    await click("Add");
    await click("Edit login");
    await field("Audience (aud)").fill("pool");
    await field("Shared secret").fill("s".repeat(32));
    await click("Save");
    const rows = card("Token issuers").getByRole("listitem");
    await shows(rows, "login Activity: sign · iss: login · aud: pool · User id: sub A shared secret (HS256) Edit");

    await add("login", "t".repeat(32));
    await page.getByText("An issuer has this name already").waitFor();
    assert.equal((await api("GET", "/v1/token-issuers")).issuers[0].audience, "pool");
    await click("Cancel");
    await click("Discard");
    await click("Remove login");
    await click("Remove");
    await shows(rows);
  },
);

story(
  "a lost reply says that a key may have been made",
  { hasKeys: true, hasLine: true, refusals: [401] },
  async (tab) => {
    await openAsAdmin(tab);
    await startKey(tab, "Shop", "write");
    tab.line.loseReply(/POST \/v1\/keys/);
    await tab.click("Create");
    await shows(tab.page.locator("dialog .notice strong"), "A key may have been made");
    await shows(tab.page.locator(".service-list strong"), "Shop");
    await tab.click("Cancel");
    await tab.page.getByRole("dialog", { name: "It is not known whether “Make a key” was saved" }).waitFor();
  },
);

story(
  "a backup key gets its button, and a punch key is led to its page",
  { skipInFirefox: UNSEEN_DOWNLOAD, hasKeys: true, refusals: [401] },
  async (tab) => {
    const { page, api, open, enterKey, click, url } = tab;
    const make = async (key) => (await api("POST", "/v1/keys", { name: "A key", ...key })).secret;
    await open("today");
    await enterKey(await make({ role: "backup" }));
    const [file] = await Promise.all([page.waitForEvent("download"), click("Download a backup")]);
    assert.equal(await file.failure(), null);
    await click("Forget the key");
    await enterKey(await make({ role: "punch", activities: ["sign"] }));
    await page.getByRole("link", { name: "Open the kiosk" }).click();
    await page.waitForURL(`${url}/kiosk`);
  },
);

const READERS_VIEWS = ["Today", "Trends", "Users", "Sheet"];
const RESTRICTED = [
  ["a read key", { role: "read" }, ["other", "sign"], []],
  ["a write key", { role: "write", activities: ["sign"] }, ["sign"], []],
  ["a manager's key", { role: "manage" }, ["other", "sign"], ["Audit"]],
  ["a group's key", { role: "manage", activities: ["sign"], group: "Sales" }, ["sign"], ["Audit"]],
  ["one activity's admin", { role: "admin", activities: ["sign"] }, ["sign"], ["Audit", "Import", "Settings"]],
];
for (const [who, key, activities, moreViews] of RESTRICTED) {
  // Any 403 fails the story, since it names no such refusal.
  story(`${who} sees only what it can use, and no error`, { hasKeys: true, refusals: [401] }, async (tab) => {
    const { page, api, open, enterKey } = tab;
    await office(api);
    await api("PUT", "members/1", { group: "Sales" });
    await api("PUT", "/v1/activities/other", {});
    await open("today?activity=sign");
    await enterKey((await api("POST", "/v1/keys", { name: who, ...key })).secret);
    const links = page.getByRole("navigation", { name: "Views" }).getByRole("link");
    await links.getByText("Sheet").waitFor();
    await shows(page.locator("#activity option"), ...activities);
    const views = (await links.allInnerTexts()).map((text) => text.trim());
    assert.deepEqual(views.toSorted(), [...READERS_VIEWS, ...moreViews].sort());

    const routes = await links.evaluateAll((all) => all.map((link) => link.hash.slice(2)));
    for (const route of [...routes, "user?activity=sign&id=1"]) {
      await open(route);
      await shows(page.locator(".notice.failure"));
    }
  });
}
