// "From which day?", for the settings and for a member.

import assert from "node:assert/strict";
import { office, shows, story } from "./harness.js";
import { field, form, SIGN, save } from "./settings-forms.js";

const closed = (page) => page.getByRole("dialog").waitFor({ state: "detached" });
const statusOn = async (api, user, day) => (await api("GET", `users/${user}/days/2025-03-${day}`)).status;

story(
  "the first hours keep punches by themselves, and later hours hold from a day, which can be moved either way",
  {},
  async ({ page, api, open, click }) => {
    await open("settings?section=attendance");
    await click("Set up: Hours and punches");
    const card = form(page, "Hours and punches");
    await field(card, "Late after").fill("09:00");
    await save(card);
    assert.ok(await field(card, "Keep punch times").isChecked());

    await api("POST", "sign-ins", {
      sign_ins: ["10", "11"].map((day) => ({ user: "1", at: `2025-03-${day}T09:20:00Z` })),
    });
    await field(card, "Late after").fill("09:30");
    await click("Save", card);
    const dialog = page.getByRole("dialog", { name: "From which day?" });
    await field(dialog, "Holds from").fill("2025-03-11");
    await dialog.getByText("Punches from Mar 11, 2025 on follow the new rules").waitFor();
    await dialog.getByText("This changes the figures of 1 sign-in since Mar 11, 2025").waitFor();
    await click("Save", dialog);
    await shows(card.getByRole("status"), "Saved");
    const { days } = await api("GET", "users/1/days?from=2025-03-10&to=2025-03-11");
    assert.deepEqual(
      days.map(({ late }) => late),
      [true, false],
    );

    await card.getByText("Late after: the last change holds from Mar 11, 2025").waitFor();
    await click("Change its first day");
    await dialog.getByText("This changes the figures of 1 sign-in since Mar 10, 2025").waitFor();
    await click("Save", dialog);
    await card.getByText("Late after: the last change holds from Mar 10, 2025").waitFor();
    assert.equal((await api("GET", "users/1/days/2025-03-10")).late, false);

    await click("Change its first day");
    await field(dialog, "Holds from").fill("2025-03-11");
    await dialog.getByText("This changes the figures of 1 sign-in since Mar 10, 2025").waitFor();
    await click("Save", dialog);
    await card.getByText("Late after: the last change holds from Mar 11, 2025").waitFor();
    assert.equal((await api("GET", "users/1/days/2025-03-10")).late, true);
  },
);

story(
  "a past holiday is removed once its day is confirmed",
  { refusals: [409] },
  async ({ page, api, open, click }) => {
    await office(api);
    await api("PUT", SIGN, { holidays: ["2025-01-01", "2025-03-05"] });
    await open("settings?section=calendar");
    await click("Remove Mar 5, 2025");
    await click("Save");
    const dialog = page.getByRole("dialog", { name: "From which day?" });
    await dialog.getByText("1 past day off, with 1 sign-in, becomes a workday").waitFor();
    await click("Save", dialog);
    await shows(form(page, "Work calendar").getByRole("status"), "Saved");
    assert.deepEqual((await api("GET", SIGN)).holidays, ["2025-01-01"]);
  },
);

story(
  "a member moves group and gets a badge from a day, and the move is backdated",
  {},
  async ({ page, api, open, click }) => {
    await office(api);
    await api("PUT", "members/1", { group: "Desk" });
    await open("user");
    await click("Edit Member 1");
    const dialog = page.getByRole("dialog");
    await field(dialog, "Name").fill("Ada");
    assert.equal(await field(dialog, "From which day?").count(), 0);
    await field(dialog, "Group").fill("Plant");
    await field(dialog, "Badges").fill("9001, 9002");
    await field(dialog, "From which day?").fill("2025-03-10");
    await click("Save");
    await closed(page);
    const signed = async (group) => (await api("GET", `sheet?month=2025-03&group=${group}`)).rows[0].signed;
    assert.deepEqual([await signed("Desk"), await signed("Plant")], [5, 3]);
    assert.deepEqual((await api("GET", "members/1")).badges, ["9001", "9002"]);

    await click("Edit Ada");
    await field(dialog, "Start a change earlier").selectOption("group");
    await field(dialog, "From which day?").fill("2025-03-06");
    await dialog.getByText("From Mar 6, 2025, their days are on the sheet of “Plant”.").waitFor();
    await click("Save");
    await closed(page);
    assert.deepEqual([await signed("Desk"), await signed("Plant")], [3, 5]);
  },
);

story(
  "a wrong rota is removed once its first day is confirmed",
  { refusals: [409] },
  async ({ page, api, open, click }) => {
    await office(api);
    await api("PUT", SIGN, { shifts: [{ name: "night", starts: "22:00", ends: "06:00" }] });
    await api("PUT", "members/1", { schedules: [{ from: "2025-03-06", cycle: ["night"] }] });
    assert.equal(await statusOn(api, 1, "08"), "absent");
    await open("user");
    await click("Edit Member 1");
    await click("Remove this schedule");
    await click("Save");
    await page.getByText("This changes past days, so nothing is saved yet").waitFor();
    assert.equal(await field(page, "From which day?").inputValue(), "2025-03-06");
    await click("Save");
    await closed(page);
    assert.equal(await statusOn(api, 1, "08"), "off");
  },
);

story("a roster's file gives badges from a day, and is undone", {}, async ({ page, api, open, card, click }) => {
  await office(api);
  await open("import?kind=roster");
  const buffer = Buffer.from("user,name,card\n1,Member 1,9001\n");
  await page.locator("input[type=file]").setInputFiles({ name: "staff.csv", mimeType: "text/csv", buffer });
  await card("Preview").waitFor();
  await page.getByText("Change the columns").click();
  await field(card("What each column was taken for"), "Badge column").selectOption("card");
  await page.getByText("How to read the file").click();
  await field(page, "Groups, badges and cycles hold from").fill("2025-03-10");
  await card("Preview").getByText("9001").waitFor();
  const [request] = await Promise.all([
    page.waitForRequest((sent) => !sent.url().includes("dry_run") && sent.method() === "POST"),
    click("Confirm the import"),
  ]);
  assert.match(request.url(), /effective=2025-03-10/);
  await click("Undo this import");
  assert.deepEqual((await api("GET", "members/1")).badges, ["9001"]);
  await click("Undo");
  await card("The import is undone").waitFor();
  assert.deepEqual((await api("GET", "members/1")).badges, []);
});

story("a second site has holidays of its own", {}, async ({ page, api, open, click }) => {
  await office(api);
  await open("settings?section=calendar");
  await click("Set up: Holiday lists");
  const card = form(page, "Holiday lists");
  await field(card, "Name").fill("North");
  await card.getByRole("group", { name: "Holidays" }).locator("input").fill("2025-03-14");
  await card.getByRole("group", { name: "Extra workdays" }).locator("input").fill("2025-03-15");
  await save(card);
  await card.getByRole("group", { name: "Holidays" }).locator("input").fill("2025-03-05");
  await click("Save", card);
  await page.getByText("The sheets of the members who have that list change from Mar 5, 2025 on").waitFor();
  await click("Save", page.getByRole("dialog"));
  await shows(card.getByRole("status"), "Saved");
  await open("user");
  await click("Edit Member 1");
  await field(page, "Holiday list").selectOption("North");
  await click("Save");
  await closed(page);
  const statuses = [await statusOn(api, 1, "14"), await statusOn(api, 1, "15"), await statusOn(api, 2, "14")];
  assert.deepEqual(statuses, ["off", "pending", "pending"]);
});

story("the first day of a shift's new hours is moved either way", {}, async ({ page, api, open, click }) => {
  const shift = (name, starts) => ({ name, starts, ends: "16:00" });
  await api("PUT", SIGN, { shifts: [shift("day", "08:00")] });
  await api("PUT", "members/1", { joined: "2025-03-03", schedules: [{ from: "2025-03-03", cycle: ["day"] }] });
  await api("POST", "sign-ins", { sign_ins: [4, 5, 6].map((day) => ({ user: "1", at: `2025-03-0${day}T08:20:00Z` })) });
  await api("PUT", SIGN, { shifts: [shift("day", "08:30"), shift("short", "12:00")] });
  await open("settings?section=attendance");
  for (const [day, late] of [
    [5, 1],
    [6, 2],
  ]) {
    await click("Change its first day");
    await field(page, "Holds from").fill(`2025-03-0${day}`);
    await click("Save", page.getByRole("dialog"));
    await page.getByText(`Shifts: the last change holds from Mar ${day}, 2025`).waitFor();
    assert.equal((await api("GET", "sheet?month=2025-03")).rows[0].late, late);
  }
});
