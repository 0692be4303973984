// A month of an office's mistakes, each made and repaired through the screens alone.

import assert from "node:assert/strict";
import { shows, story } from "./harness.js";
import { field, form, typeHoliday } from "./settings-forms.js";

const [OFFICE, FLAWLESS] = ["office", "flawless"].map((name) => `/v1/activities/${name}`);
const NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"];
const HOLIDAY = 14;
const feb = (day) => `2025-02-${String(day).padStart(2, "0")}`;
const groupOf = (user) => (user <= 4 ? "Sales" : "Works");

/** Cy is ill from the 4th to the 6th, Di is absent on the 19th, and Flo is away between two times at work. */
const AWAY = { 3: [4, 5, 6], 4: [19], 6: [10, 11, 12, 13, 17, 18, 19] };
const PUNCHES = NAMES.flatMap((_, index) =>
  [3, 10, 17, 24]
    .flatMap((monday) => [0, 1, 2, 3, 4].map((offset) => monday + offset))
    .filter((day) => day !== HOLIDAY && !AWAY[index + 1]?.includes(day))
    .flatMap((day) => [index === 4 ? "09:20" : "08:50", "17:10"].map((time) => ({ user: index + 1, day, time }))),
);

/** Ada forgot to punch out on the 5th, and Di her badge on the 18th. Hal's last day comes late. */
const isInFile = ({ user, day, time }) =>
  !(user === 1 && day === 5 && time === "17:10") && !(user === 4 && day === 18) && !(user === 8 && day === 28);
/** Gus has a badge, and Hal a second id from the 17th on. */
const idOf = ({ user, day }) => (user === 7 ? "9007" : user === 8 && day >= 17 ? "88" : user);

async function enterFlawlessly(api) {
  const { workdays, late_after, early_before, leave_kinds } = await api("GET", OFFICE);
  await api("PUT", FLAWLESS, { workdays, late_after, early_before, leave_kinds, holidays: [feb(HOLIDAY)] });
  const members = NAMES.map((name, index) => ({
    user: `${index + 1}`,
    name,
    group: groupOf(index + 1),
    joined: feb(3),
  }));
  Object.assign(members[5], { joined: feb(20), earlier_stints: [{ joined: feb(3), left: feb(7) }] });
  await api("POST", `${FLAWLESS}/members`, { members });
  const sign_ins = PUNCHES.map(({ user, day, time }) => ({ user: `${user}`, at: `${feb(day)}T${time}:00Z` }));
  await api("POST", `${FLAWLESS}/sign-ins`, { sign_ins });
  await api("PUT", `${FLAWLESS}?effective=${feb(17)}`, { late_after: "09:30" });
  await api("POST", `${FLAWLESS}/users/3/leave`, { from: feb(4), to: feb(6), kind: leave_kinds[0] });
}

story("a month of mistakes, once repaired, has the sheet of a month with none", { refusals: [409] }, async (tab) => {
  const { page, api, open, card, click } = tab;
  const dialog = page.getByRole("dialog");
  const goTo = (name) => page.getByRole("link", { name, exact: true }).click();
  const press = (name) => page.getByRole("button", { name }).first().click();
  async function fill(fields) {
    for (const [label, value] of Object.entries(fields)) await field(dialog, label).fill(value);
  }
  async function submit(fields = {}, verb = "Save") {
    await fill(fields);
    await click(verb, dialog);
    await dialog.waitFor({ state: "detached" });
  }
  async function editMember(name, fields) {
    await goTo("Users");
    await click(`Edit ${name}`);
    await submit(fields);
  }
  async function openSheet() {
    await goTo("Sheet");
    await click("Previous month");
  }
  async function openUser(name) {
    await openSheet();
    await page.locator(".sheet").getByRole("link", { name }).first().click();
    await card("Calendar").waitFor();
  }
  async function chooseFile(header, rows) {
    const buffer = Buffer.from([header, ...rows].join("\n"));
    await page.locator("input[type=file]").setInputFiles({ name: "file.csv", mimeType: "text/csv", buffer });
  }
  async function confirmImport() {
    await click("Confirm the import");
    await card("The file is imported").waitFor();
  }
  async function lock() {
    await click("Lock through Feb 28, 2025");
    await submit({}, "Lock");
  }

  await open("today");
  await press("An office");
  await submit({ Name: "office" }, "Create");
  await shows(page.locator(".heading p"), "The rules of “office”");
  await goTo("Attendance");
  await form(page, "Hours and punches").locator("[data-field=members_only] input").check();
  await click("Save", form(page, "Hours and punches"));
  await shows(form(page, "Hours and punches").getByRole("status"), "Saved");
  await goTo("Import");
  await click("Roster");
  const staff = NAMES.map((name, index) => [index + 1, name, name === "Bo" ? "Works" : groupOf(index + 1), feb(3)]);
  await chooseFile("user,name,group,joined", [...staff, [88, "Hal again", "Works", feb(17)]]);
  await page.getByRole("group", { name: "Should the column" }).getByLabel("Group column").selectOption("group");
  await confirmImport();
  await enterFlawlessly(api);

  // The wrong file is noticed only after the right one.
  await click("Choose another file");
  await click("Sign-ins");
  await chooseFile("user,time", [`1,${feb(3)} 06:00`, `4,${feb(19)} 11:00`, `5,${feb(8)} 11:00`]);
  await confirmImport();
  await click("Choose another file");
  await chooseFile("user,time", [
    ...PUNCHES.filter(isInFile).map((punch) => `${idOf(punch)},${feb(punch.day)} ${punch.time}`),
    `555,${feb(12)} 14:00`,
  ]);
  await page.getByRole("group", { name: "Should ids that no member has be imported?" }).getByRole("checkbox").check();
  await confirmImport();
  await goTo("Audit");
  await page
    .getByRole("button", { name: /^Undo: / })
    .nth(1)
    .click();
  await submit({}, "Undo");

  // The badge goes to the wrong person, and then to the right one from the wrong day.
  await openSheet();
  await press("Give to a member: 9007");
  await field(dialog, "Flo (6)").check();
  await submit();
  await editMember("Gus", { Badges: "9007" });
  await click("Edit Gus");
  await field(dialog, "Start a change earlier").selectOption("badges");
  await submit({ "From which day?": feb(3) });

  // Bo is in the wrong department, and his move is saved with no day.
  await editMember("Bo", { Group: "Sales" });
  await click("Edit Bo");
  await field(dialog, "Start a change earlier").selectOption("group");
  await submit({ "From which day?": feb(3) });

  // Flo's last day is wrong, which shows only after her rehire.
  await editMember("Flo", { "Last day": feb(11) });
  await editMember("Flo", { "Rehired on": feb(20) });
  await editMember("Flo", { "Earlier, until": feb(7) });

  // Leave is too long.
  await openUser("Cy");
  await click("Leave");
  await submit({ "First day": feb(4), "Last day": feb(16) });
  await click("Leave");
  await click("Withdraw leave");
  await submit({ "First day": feb(7), "Last day": feb(16) });

  // Di's times are typed on the day after.
  await openUser("Di");
  const times = { "First punch": "08:50", "Last punch": "17:10" };
  await press("Feb 19, 2025 ·");
  await click("Signed");
  await submit(times);
  await press("Feb 19, 2025 · Signed");
  for (const index of [0, 1]) await field(dialog, "Take back").nth(index).check();
  await submit();
  await press("Feb 18, 2025 ·");
  await click("Signed");
  await submit(times);

  // The later start is saved from too early a day.
  await goTo("Settings");
  await goTo("Attendance");
  await field(page, "Late after").fill("09:30");
  await click("Save", form(page, "Hours and punches"));
  await submit({ "Holds from": feb(10) });
  await click("Change its first day");
  await submit({ "Holds from": feb(17) });

  // The month is locked with exceptions open, and before the holiday, the merge and Hal's last punches.
  await openSheet();
  await lock();
  const merge = { "The id that goes": "88", "Type the id that stays, 8, to confirm": "8" };
  const late = ["08:50", "17:10"].map((time) => ({ user: "88", at: `${feb(28)}T${time}:00Z` }));
  await api("POST", `${OFFICE}/sign-ins`, { sign_ins: late });
  await openUser("Hal");
  await click("Merge another id into this user");
  await fill(merge);
  await click("Merge");
  await dialog.getByText("Unlock them on its sheet first").waitFor();
  await click("Cancel");
  await openSheet();
  await press("Unlock from this day: Ada");
  await submit({}, "Unlock");
  await goTo("Settings");
  await goTo("Calendar");
  await typeHoliday(page, feb(HOLIDAY));
  await click("Save");
  await submit();
  await shows(form(page, "Work calendar").getByRole("status"), "Saved");
  await openUser("Hal");
  await click("Merge another id into this user");
  await submit(merge, "Merge");

  await openSheet();
  await shows(page.locator(".exceptions li > .grow"), "Only one punch", "No member has this id or badge");
  await press("Open the day: Ada");
  await submit({ "Last punch": "17:10" });
  await press("Ignore: 555");
  await submit({}, "Ignore");
  await page.locator(".exceptions").waitFor({ state: "detached" });
  await lock();

  for (const group of ["", "&group=Sales", "&group=Works"]) {
    const [repaired, flawless] = await Promise.all(
      [OFFICE, FLAWLESS].map((base) => api("GET", `${base}/sheet?month=2025-02${group}`)),
    );
    assert.equal(repaired.rows.length, group ? 4 : 8);
    assert.deepEqual(repaired.rows, flawless.rows);
  }
  assert.equal((await api("GET", OFFICE)).locked_through, feb(28));
});
