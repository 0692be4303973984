// The roster, in the Users view.

import assert from "node:assert/strict";
import { office, shows, story } from "./harness.js";

const closed = (page) => page.getByRole("dialog").waitFor({ state: "detached" });

story(
  "a member is added to an empty roster, a taken id changes nothing, and removing asks",
  { refusals: [412] },
  async ({ page, api, open, card, click }) => {
    await open("user");
    const dialog = page.getByRole("dialog");
    async function add(name) {
      await click("Add a member");
      await dialog.getByLabel("User id").fill("9");
      await dialog.getByLabel("Name").fill(name);
      await click("Save");
    }
    await add("Ada");
    await shows(card("Roster").locator(".person"), "Ada 9");
    await add("Grace");
    await shows(
      dialog.locator("[data-field=user] .field-error"),
      "A member has this id already, so nothing has changed",
    );
    assert.equal((await api("GET", "members/9")).name, "Ada");
    await click("Cancel");
    await click("Discard");

    await click("Remove Ada");
    await click("Remove", dialog);
    await card("Roster").getByText("No members yet").waitFor();
  },
);

story("a long roster is paged, searched and narrowed to a group", {}, async ({ page, api, open, card, click }) => {
  const member = (_, index) => ({ user: `${index}`, name: `Member ${index}`, group: index < 2 ? "Desk" : "Plant" });
  await api("POST", "members", { members: Array.from({ length: 102 }, member) });
  await open("user");
  const people = card("Roster").locator(".person bdi:not(small *)");
  await click("Next page");
  await shows(people, "Member 100", "Member 101");
  await page.locator("#search").fill("ber 10");
  await shows(people, "Member 10", "Member 100", "Member 101");
  await page.locator("#search").fill("");
  await page.getByLabel("Group").selectOption("Desk");
  await shows(people, "Member 0", "Member 1");
});

story(
  "two admins edit one member, and neither's change is lost",
  { refusals: [412] },
  async ({ page, api, open, click, otherTab }) => {
    await office(api);
    await open("user");
    await click("Edit Member 1");
    await page.getByRole("dialog").getByLabel("Name").fill("Ada");

    const other = await otherTab();
    await other.open("user?id=1");
    await other.click("Edit the member");
    await other.page.getByLabel("Group").fill("Desk");
    await other.click("Save");
    await closed(other.page);

    await click("Save");
    await shows(page.locator("dialog .changes dd"), "none → Desk");
    assert.equal((await api("GET", "members/1")).name, "Member 1");
    await click("Save");
    await closed(page);
    const { name, group } = await api("GET", "members/1");
    assert.deepEqual([name, group], ["Ada", "Desk"]);
  },
);

story("a member gets their own workdays, and later a cycle", {}, async ({ page, api, open, click }) => {
  await office(api);
  await api("PUT", "/v1/activities/sign", { shifts: [{ name: "day", starts: "08:00", ends: "16:00" }] });
  await open("user");
  await click("Edit Member 1");
  await click("Add a schedule");
  await page.getByLabel("Fri").uncheck();
  await click("Add a schedule");
  const later = page.getByRole("group", { name: "Schedule" }).last();
  await later.getByLabel("From").fill("2025-03-18");
  await later.getByLabel("Works by").selectOption("cycle");
  await later.getByLabel("Days in the cycle").fill("3");
  await later.getByLabel("Day 2").selectOption("");
  await click("Save");
  await page.getByRole("cell", { name: "day: Mon Tue Wed Thu" }).waitFor();
  const { days } = await api("GET", "users/1/days?from=2025-03-13&to=2025-03-21");
  const worked = days.filter(({ shift }) => shift).map(({ day }) => day.slice(8));
  assert.deepEqual(worked, ["13", "17", "18", "21"]);
});

story("a search ignores accents and the order of words, and keeps the focus", {}, async ({ page, api, open, card }) => {
  const names = ["Jörg Müller", "Anna Schmidt", "Anna Weber"];
  await api("POST", "members", { members: names.map((name, index) => ({ user: `${index + 1}`, name })) });
  await open("user");
  await page.locator("#search").fill("anna");
  await page.keyboard.press("Enter");
  await page.waitForURL(/q=anna/);
  await shows(card("Roster").locator(".person"), "Anna Schmidt 2", "Anna Weber 3");
  for (const [text, name] of [
    ["weber", "Anna Weber"],
    ["Muller", "Jörg Müller"],
    ["Schmidt Anna", "Anna Schmidt"],
  ]) {
    await page.locator("#search:focus").fill(text);
    await page.keyboard.press("Enter");
    await shows(page.locator("h1"), name);
  }
});

story("a group that differs only in case is asked about, and a move says what it alters", {}, async (tab) => {
  const { page, api, open, click } = tab;
  await office(api);
  await api("PUT", "members/1", { group: "Desk" });
  await api("PUT", "members/2", { group: "Sales" });
  await open("user");
  await click("Edit Member 1");
  await page.getByRole("dialog").getByLabel("Group").fill("sales");
  await click("Save");
  await click("Use “Sales”");
  await page.getByLabel("From which day?").fill("2025-03-10");
  await shows(
    page.locator(".effects li"),
    "From Mar 10, 2025, their days are on the sheet of “Sales”.",
    "This reaches 2 past days since Mar 10, 2025: now 2 signed and 0 absent.",
  );
  await click("Save");
  await closed(page);
  assert.deepEqual((await api("GET", "groups")).groups.at(-1), { name: "Sales", members: 2 });
});

story(
  "a member is rehired, their earlier last day is mended, and their group gets one cycle",
  {},
  async ({ page, api, open, click }) => {
    await office(api);
    await api("PUT", "/v1/activities/sign", { shifts: [{ name: "day", starts: "08:00", ends: "16:00" }] });
    await api("PUT", "members/1", { group: "Plant", schedules: [{ from: "2025-03-03", cycle: ["day"] }] });
    await api("PUT", "members/3", { group: "Plant", left: "2025-02-28" });
    await open("user");
    await click("Edit Member 3");
    await page.getByLabel("Rehired on").fill("2025-03-10");
    await click("Save");
    await closed(page);
    const { joined, left, earlier_stints } = await api("GET", "members/3");
    assert.deepEqual(
      [joined, left, earlier_stints],
      ["2025-03-10", null, [{ joined: "2025-01-01", left: "2025-02-28" }]],
    );

    await click("Edit Member 3");
    await page.getByLabel("Earlier, until").fill("2025-02-26");
    await click("Save");
    await closed(page);
    assert.equal((await api("GET", "users/3/days/2025-02-27")).status, "off");

    await click("Schedule a group");
    await page.getByLabel("From", { exact: true }).fill("2025-03-10");
    await page.getByLabel("Works by").selectOption("cycle");
    await shows(page.locator(".effects li"), "2 members work by this from Mar 10, 2025.");
    await page.getByLabel("Yes, change their absences and lateness").check();
    await click("Save");
    await closed(page);
    const { members } = await api("GET", "members");
    assert.deepEqual(
      members.map(({ schedules }) => schedules.map(({ from, cycle }) => `${from} ${cycle.length}`)),
      [["2025-03-03 1", "2025-03-10 4"], [], ["2025-03-10 4"]],
    );
  },
);

story("a duplicate is found by name, and merged", {}, async ({ page, api, open, figure, click }) => {
  await office(api);
  await open("user?id=2");
  await click("Merge another id into this user");
  await page.getByLabel("The id that goes").fill("member");
  await shows(page.locator(".matches button"), "Member 1 1", "Member 3 3");
  await click("Member 3 3");
  await page.getByText("“3” has 2 signed days").waitFor();
  await page.getByLabel("Type the id that stays").fill("2");
  await click("Merge");
  await shows(figure("Days in all"), "4");
});
