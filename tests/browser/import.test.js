// Importing a file from the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { shows, story, UNSEEN_DOWNLOAD } from "./harness.js";

const chooseFile = (page, text, encoding) =>
  page
    .locator("input[type=file]")
    .setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer: Buffer.from(text, encoding) });
const question = (page, name) => page.getByRole("group", { name, exact: true });

story(
  "a doubted file asks what a status means, and a dry run for an older answer cannot be confirmed",
  { hasLine: true },
  async ({ page, api, line, open, card, figure, click }) => {
    await open("import");
    await chooseFile(page, "user,day,status,desk\nana,2025-02-03,QZ,7\nana,2025-02-04,late,7\n");
    await shows(card("What each column was taken for").locator("dd"), "User", "Date", "Status", "Passed over");
    await shows(card("Preview").locator("tbody tr"), "ana Feb 4, 2025 ! Late");
    await page.getByRole("button", { name: "Import despite the warnings" }).waitFor();

    const slow = line.hold(/dry_run/);
    await question(page, "What do these statuses mean?").getByLabel("QZ").selectOption("excused");
    await slow.reached;
    assert.equal(await page.getByRole("button", { name: /Confirm|despite/ }).count(), 0);
    assert.equal(await figure("New days").or(card("Preview")).count(), 0);
    slow.end();
    await card("What each status was taken for").getByLabel("late", { exact: true }).selectOption("skip");
    await shows(card("Preview").locator("tbody tr"), "ana Feb 3, 2025 – Excused");
    await click("Confirm the import");
    await card("The file is imported").waitFor();
    const { days } = await api("GET", "users/ana/days?from=2025-02-03&to=2025-02-04");
    assert.deepEqual([days[0].status, days[1].status], ["excused", "absent"]);
  },
);

story(
  "an ambiguous file is settled by questions, and written only once confirmed",
  { refusals: [422] },
  async ({ page, api, open, card, figure, click }) => {
    await open("import");
    await chooseFile(page, "Wer,Wann\nZoë,1/2/2025\n7,3/2/2025\n", "latin1");
    await question(page, "Which column holds what?").getByLabel("User column").selectOption("Wer");
    await question(page, "Which comes first in the dates?").getByLabel("Date order").selectOption("dmy");
    await question(page, "How is the text encoded?").getByLabel("Encoding").selectOption("windows-1252");
    await shows(figure("New days"), "2");
    assert.equal((await api("GET", "users/Zoë")).total_days, 0);
    await click("Confirm the import");
    await card("The file is imported").waitFor();
    assert.equal((await api("GET", "users/Zoë")).first_day, "2025-02-01");
  },
);

story("a dropped roster asks about its column of groups", {}, async ({ page, api, open, card, figure, click }) => {
  await open("import?kind=roster");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["user,name,Team\n1,Member 1,Shop\n2,Member 2,Desk\n"], "roster.csv"));
    return transfer;
  });
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
  await shows(figure("Members"), "2");
  await question(page, "Should the column “Team” be read?").getByLabel("Group column").selectOption("Team");
  await shows(card("Preview").locator("tbody tr"), "1 Member 1 Shop", "2 Member 2 Desk");
  assert.equal((await api("GET", "members")).count, 0);
  await click("Confirm the import");
  await card("The file is imported").waitFor();
  assert.equal((await api("GET", "members/2")).group, "Desk");
});

story(
  "bad rows are all listed, and download as text",
  { skipInFirefox: UNSEEN_DOWNLOAD, refusals: [422] },
  async ({ page, open, card, figure, click }) => {
    await open("import");
    const good = "ana,2025-02-03\n".repeat(1_100);
    await chooseFile(page, `user,day\n${good}ana,"=1+""2"""\nana,2026-01-01\n${"ana,2025-02-30\n".repeat(1_000)}`);
    const list = card("Rows that cannot be read");
    await list.getByText("The first 1,000 of 1,002.").waitFor();
    assert.equal(await list.locator("tbody tr").count(), 1_000);
    const [download] = await Promise.all([page.waitForEvent("download"), click("Download the list")]);
    const lines = readFileSync(await download.path(), "utf8")
      .trimEnd()
      .split("\r\n");
    assert.equal(lines.length, 1_001);
    assert.deepEqual(lines.slice(1, 4), [
      '"1102","“=1+""2""” cannot be read as a date."',
      '"1103","2026-01-01 has not come yet."',
      '"1104","“2025-02-30” cannot be read as a date."',
    ]);
    await page.getByLabel("Skip rows that cannot be read").check();
    await shows(figure("New days"), "1");
    await card("Rows that are left out").getByText("There may be more.").waitFor();
  },
);

story(
  "a chosen file is unsaved work, and after a lost reply the import is found, and can be undone",
  { hasLine: true, refusals: [503] },
  async ({ page, api, line, open, card, figure, click }) => {
    await open("import");
    await chooseFile(page, "user,day\nana,2025-02-03\n");
    await shows(figure("New days"), "1");
    await page.getByRole("link", { name: "Today" }).click();
    await click("Keep editing");

    const lost = line.loseReply(/POST .*\/import$/, /GET .*audit\?limit=100/);
    await click("Confirm the import");
    await page.getByText("It is not known whether the file was written").waitFor();
    await shows(figure("Already there"), "1");
    assert.equal(await page.getByText("Nothing has been written").count(), 0);
    lost.end();
    await shows(card("The file is imported").getByRole("group", { name: "New days" }).locator("strong"), "1");
    await click("Undo this import");
    await click("Undo");
    await card("The import is undone").waitFor();
    assert.equal((await api("GET", "users/ana")).total_days, 0);
    await page.getByRole("link", { name: "See the sheet" }).click();
    await page.getByRole("heading", { name: "Sheet" }).waitFor();
  },
);

story(
  "a register that contradicts the roster and the signed days is asked about, and its clearing is undone",
  {},
  async ({ page, api, open, card, click }) => {
    await api("PUT", "members/ana", { joined: "2025-02-01" });
    await api("POST", "sign-ins", { sign_ins: [{ user: "ana", day: "2025-02-03" }] });
    const status = async () => (await api("GET", "users/ana/days?from=2025-02-03&to=2025-02-03")).days[0].status;
    await open("import");
    await chooseFile(page, "user,day,status,in,out\nana,2025-02-03,absent,,\nbo,2025-02-03,present,08:50,17:00\n");
    await question(page, "Should ids that no member has be imported?").getByRole("checkbox").check();
    await question(page, "Should the times in and out be kept?").getByLabel("Times out").selectOption("none");
    await question(page, "Should signed days be cleared?").getByRole("combobox").selectOption("absent");
    await page.getByText("1 signed day becomes an absence").waitFor();
    await click("Confirm the import");
    await card("The file is imported").waitFor();
    assert.equal(await status(), "absent");
    await click("Undo this import");
    await page.getByRole("dialog").getByRole("button", { name: "Undo" }).click();
    await card("The import is undone").waitFor();
    assert.equal(await status(), "signed");
  },
);

story("a file goes in despite its doubts only by that button", {}, async ({ page, api, open, card, click }) => {
  await open("import");
  await chooseFile(page, "Name,2025-02-03,2025-02-04,Total\nana,P,A,1\nbo,P,P,0\ncy,A,A,2\ndi,P,P,1\n");
  await question(page, "Are the file's totals right?").waitFor();
  await click("Import despite the warnings");
  await card("The file is imported").waitFor();
  assert.equal((await api("GET", "users/bo")).total_days, 2);
});

story("a roster's dry run shows who would change, and how", {}, async ({ page, api, open, card }) => {
  await api("PUT", "members/7", { name: "Front desk" });
  await open("import?kind=roster");
  await chooseFile(page, "user,name\n7,Reception\n8,Stores\n");
  await shows(card("Members who change").locator("tbody tr"), "7 Name Front desk Reception");
});

story("the answers to a file's questions hold for the mended file", {}, async ({ page, api, open, card, click }) => {
  await open("import");
  await chooseFile(page, "user,day,time,half,status\nana,2025-02-03,5:30,PM,present\nana,2025-02-04,,,QZ\n");
  const split = question(page, "Does the column “half” belong to the times?");
  await split.waitFor();
  const meaning = question(page, "What do these statuses mean?").getByLabel("QZ");
  await meaning.selectOption("excused");
  await chooseFile(page, "user,day,time,status\nana,2025-02-03,17:30,present\nana,2025-02-05,,QZ\n");
  await card("Preview").getByText("Feb 5, 2025").waitFor();
  assert.deepEqual([await meaning.inputValue(), await split.count()], ["excused", 0]);
  await click("Confirm the import");
  await card("The file is imported").waitFor();
  assert.equal((await api("GET", "users/ana/days/2025-02-05")).status, "excused");
});

story("a roster's group of nearly another's name is asked about", {}, async ({ page, api, open, click, card }) => {
  await api("PUT", "members/1", { group: "Sales" });
  await open("import?kind=roster");
  await chooseFile(page, "user,name,Team\n2,Bo,sales\n3,Cy,Works\n4,Di,WORKS\n5,Ed,sales\n");
  await page.getByRole("group", { name: "Should the column" }).getByLabel("Group column").selectOption("Team");
  await shows(
    page.locator(".question strong"),
    "Is “sales” the same group as “Sales”?",
    "Is “WORKS” the same group as “Works”?",
  );
  await page.getByRole("button", { name: "Import despite the warnings" }).waitFor();
  await chooseFile(page, "user,name,Team\n2,Bo,Sales\n3,Cy,Works\n");
  await click("Confirm the import");
  await card("The file is imported").waitFor();
});
