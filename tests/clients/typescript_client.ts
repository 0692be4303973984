// Uses the generated TypeScript client on the service at DAYBIT_URL, whose clock says 2025-01-15T09:30:00Z.

import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import * as daybit from "../../target/clients/typescript/index.js";

const configuration = new daybit.Configuration({
  basePath: process.env.DAYBIT_URL,
  accessToken: process.env.DAYBIT_KEY,
});
const activities = new daybit.ActivitiesApi(configuration);
const signing = new daybit.SigningApi(configuration);
const activity = "typescript";
let settings: daybit.Activity;

beforeEach(async () => {
  settings = await activities.putActivity({
    activity,
    activityUpdate: {
      lateAfter: "09:00",
      workdays: ["mon", "tue", "wed"],
      holidays: ["2025-01-14"],
      makeUp: { windowDays: 7, perMonth: 3 },
      keepDays: 400,
      rewards: [{ name: "welcome", when: "total_days", reaches: 1 }],
    },
  });
});

afterEach(() => activities.deleteActivity({ activity }));

test("a repeated sign-in is not first, and shows the same grant", async () => {
  const first = await signing.signIn({ activity, user: "李/007" });
  const again = await signing.signIn({ activity, user: "李/007", signInRequest: { day: first.day } });
  assert.deepEqual([first.user, first.day, first.first, first.rank], ["李/007", "2025-01-15", true, 1]);
  assert.deepEqual([again.first, again.rank, again.rewards[0].id], [false, null, first.rewards[0].id]);
});

test("a calendar has a status for every day", async () => {
  await signing.signIn({ activity, user: "42" });
  const calendar = await signing.getUserCalendar({ activity, user: "42", from: "2025-01-13", to: "today" });
  const statuses = calendar.days.map((row) => row.status);
  assert.deepEqual(statuses, ["absent", "off", "signed"]);
});

test("set expressions nest", async () => {
  for (const user of ["1", "2", "3", "ana"]) {
    await signing.signIn({ activity, user });
  }
  const bitmap = "typescript-vip";
  await new daybit.BitmapsApi(configuration).changeBitmapUsers({ bitmap, bitChanges: { add: ["ana", "bo"] } });
  const set: daybit.UserSet = {
    and: [{ days: { activity, from: "today" } }, { or: [{ range: { from: 0, to: 2 } }, { bitmap }] }],
  };
  const found = await new daybit.CountingApi(configuration).queryUsers({ userQuery: { set } });
  assert.deepEqual(found, { count: 3, users: ["1", "2", "ana"], next: null });
});

test("an error carries its problem", async () => {
  const request = { activity, user: "42", makeUpRequest: { day: "2024-01-01" } };
  const error = await signing.makeUp(request).catch((error: unknown) => error);
  assert.ok(error instanceof daybit.ResponseError);
  const problem = daybit.ProblemFromJSON(await error.response.json());
  assert.deepEqual([problem.status, problem.code], [409, "make_up_not_allowed"]);
});

test("a change of one setting keeps the others", async () => {
  const changed = await activities.putActivity({ activity, activityUpdate: { dayStartsAt: "04:00" } });
  assert.deepEqual(changed, { ...settings, dayStartsAt: "04:00" });
});

test("null clears a setting", async () => {
  const changed = await activities.putActivity({ activity, activityUpdate: { lateAfter: null } });
  assert.deepEqual(changed, { ...settings, lateAfter: null });
});

test("files go in and out", async () => {
  const data = new daybit.DataApi(configuration);
  const imported = await data.importSignIns({ activity, body: new Blob(["user,day\n0,2025-01-13\n"]) });
  assert.equal(imported.added, 1);
  const raw = await data.getDayRaw({ activity, day: "2025-01-13" });
  assert.deepEqual(new Uint8Array(await raw.arrayBuffer()), Uint8Array.of(0x80));
  assert.match(await data.exportSignIns({ activity }), /0,2025-01-13,signed/);
});
