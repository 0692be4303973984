// Uses the client that is generated from the first release's description on the service at DAYBIT_URL.
// That service holds the fixture of format version 2, in which every later feature is in use.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as daybit from "../../target/first-release/source/target/clients/typescript/index.js";

const configuration = new daybit.Configuration({
  basePath: process.env.DAYBIT_URL,
  accessToken: process.env.DAYBIT_KEY,
});
const activities = new daybit.ActivitiesApi(configuration);
const signing = new daybit.SigningApi(configuration);
const counting = new daybit.CountingApi(configuration);
const attendance = new daybit.AttendanceApi(configuration);

test("it reads every report", async () => {
  const names = (await activities.listActivities()).activities.map((each) => each.name);
  assert.deepEqual(names, ["game", "sign", "works"]);
  for (const activity of ["game", "works"]) {
    const days = { activity, from: "2025-03-10", to: "2025-03-13" };
    assert.equal((await counting.listUsers(days)).count, 4);
    assert.equal((await counting.getStats({ activity })).any7Days, 4);
    assert.equal((await counting.getDayCounts(days)).days[0].count, 4);
    assert.ok((await counting.getTrend(days)).periods.length);
    assert.ok((await counting.getRetention(days)).cohorts.length);
    assert.ok((await counting.getFrequency(days)).usersByDays.length);
    assert.ok((await counting.getLeaderboard({ activity })).leaders.length);
    assert.equal((await attendance.getSheet({ activity, month: "2025-03" })).rows.length, 4);
    assert.ok((await signing.listAuditEntries({ activity })).entries.length);
  }
  assert.equal((await attendance.listMembers({ activity: "works" })).count, 4);
});

test("it reads frozen days, leave and shifts", async () => {
  for (const [activity, user, day, status] of [
    ["game", "7", "2025-03-11", "frozen"],
    ["works", "4294967295", "2025-03-12", "excused"],
    ["works", "70000", "2025-03-12", "signed"],
  ]) {
    assert.equal((await signing.getUserDay({ activity, user, day })).status, status);
    assert.equal((await signing.getUserCalendar({ activity, user, from: day, to: day })).days[0].status, status);
    assert.equal((await signing.getUser({ activity, user })).user, user);
  }
});

test("it signs in and earns a reward", async () => {
  const receipt = await signing.signIn({ activity: "game", user: "zoë" });
  assert.deepEqual([receipt.first, receipt.rewards[0].name], [true, "daily"]);
});

test("its changes keep the settings that it does not know", async () => {
  const activity = "works";
  await activities.putActivity({ activity, activityUpdate: { lateAfter: "09:30" } });
  const settings = await (await activities.getActivityRaw({ activity })).raw.text();
  assert.match(settings, /"leave_kinds":\["sick"\]/);
  assert.match(settings, /"late_after":"09:30"/);
});
