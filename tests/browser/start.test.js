// How the dashboard starts and ends: the activity that it opens on, templates, the demo, and forgetting the key.

import assert from "node:assert/strict";
import { KEYS, office, shows, story } from "./harness.js";

story("it opens on the activity that has data, and not on an empty `sign`", {}, async ({ page, api, open, figure }) => {
  for (const name of ["attic", "gym"]) await api("PUT", `/v1/activities/${name}`, {});
  await api("POST", "/v1/activities/gym/users/1/sign-in");
  await open("today");
  await shows(figure("Signed in today"), "1");
  assert.match(page.url(), /activity=gym/);
});

story(
  "forgetting the key while the service is down leaves no data on the screen",
  { hasKeys: true, refusals: [401], losesRequests: true },
  async ({ page, api, open, card, click, enterKey, server }) => {
    await office(api);
    await open("today");
    await enterKey(KEYS.read);
    await shows(card("Late").locator("li"), "Member 2 2 60 min");
    await server.stop();
    await click("Forget the key");
    await page.getByLabel("Key", { exact: true }).waitFor();
    assert.doesNotMatch(await page.locator("body").innerText(), /Member|Signed in/);
  },
);

story("each template makes an activity that uses what its kind needs", {}, async ({ page, api, open, click }) => {
  const expected = {
    "An app's check-in": ["checkIn", "rewards", "makeUps", "freezes"],
    "An office": ["attendance", "lateness", "times", "leave"],
    "Shift work": ["attendance", "lateness", "times", "shifts", "leave"],
    "Plain counting": [],
  };
  const { featuresOf } = await import("../../web/abilities.js");
  for (const [index, [template, features]] of Object.entries(expected).entries()) {
    await open("today?activity=sign");
    await page.getByRole("button", { name: template }).click();
    await page.getByLabel("Name", { exact: true }).fill(`made-${index}`);
    await click("Create");
    await page.waitForURL(new RegExp(`settings\\?activity=made-${index}`));
    const uses = featuresOf(await api("GET", `/v1/activities/made-${index}`), 0);
    assert.deepEqual(
      Object.keys(uses).filter((feature) => uses[feature]),
      features,
      template,
    );
  }
});

story(
  "a name that is taken or a wrong zone is refused at its field, and changes nothing",
  { refusals: [400, 412] },
  async ({ page, api, open, click }) => {
    const before = await api("PUT", "/v1/activities/gym", {});
    await open("today?activity=sign");
    await page.getByRole("button", { name: "An office" }).click();
    await page.getByLabel("Name", { exact: true }).fill("gym");
    await click("Create");
    await shows(page.locator("[data-field=name] [role=alert]"), "An activity has this name already");
    assert.deepEqual(await api("GET", "/v1/activities/gym"), before);

    await page.getByLabel("Name", { exact: true }).fill("pool");
    await page.getByLabel("Time zone").fill("Atlantis");
    await click("Create");
    await shows(
      page.locator("[data-field=time_zone] [role=alert]"),
      "Choose a time zone from the list, such as Asia/Shanghai.",
    );

    await page.getByLabel("Time zone").fill("Asia/Tokyo");
    await page.getByRole("radio", { name: "Shift work" }).check();
    await click("Create");
    await page.waitForURL(/activity=pool/);
    const { time_zone, shifts } = await api("GET", "/v1/activities/pool");
    assert.deepEqual([time_zone, shifts.length], ["Asia/Tokyo", 3]);
  },
);

story(
  "the demo has an app with streaks at risk, and a workplace with shifts, minutes late and leave",
  {},
  async ({ page, api, open, card, click }) => {
    await open("today");
    await click("Create demo data");
    await card("Streaks at risk").getByText("1 freeze").first().waitFor({ timeout: 60_000 });
    await open("today?activity=demo-office");
    await shows(page.getByLabel("Group").locator("option"), "All groups", "Plant", "Product", "Sales");
    assert.match(await card("Late").locator("li").first().innerText(), /\d+ min/);
    assert.ok((await card("On leave").locator("li").count()) > 0);

    const dayOf = (user, day) => api("GET", `/v1/activities/demo-office/users/${user}/days/${day}`);
    assert.deepEqual((await dayOf(2, "2025-03-11")).leave, { kind: "sick", part: "am" });
    assert.equal((await dayOf(2, "2025-03-03")).status, "off");
    const { days } = await api("GET", "/v1/activities/demo-office/users/33/days");
    const night = days.find(({ shift, last_at }) => shift === "night" && last_at);
    assert.ok(night.last_at.slice(0, 10) > night.day, "a night shift ends on the next day");
  },
);

story(
  "a demo that fails half-way says so, and names what it left",
  { hasLine: true, refusals: [503] },
  async ({ page, open, click, line }) => {
    await open("today");
    line.fail(/POST .*\/import/);
    await click("Create demo data");
    await shows(page.getByRole("alert").filter({ hasText: "The demo is only partly made" }).getByRole("link"), "demo");
  },
);

story("a new office is offered to add its people", {}, async ({ page, api, open, card, click }) => {
  await api("PUT", "/v1/activities/sign", { late_after: "09:00" });
  await open("today");
  assert.match(await page.getByRole("link", { name: "Import a list of people" }).getAttribute("href"), /kind=roster/);
  await click("Add a member");
  await page.getByRole("dialog").getByLabel("User id").fill("7");
  await click("Save");
  await shows(card("Yet to come").locator("li"), "7");
});

story("deleting either half of the demo takes all of it", {}, async ({ page, api, open, click }) => {
  for (const name of ["demo", "demo-office", "demo-2"]) await api("PUT", `/v1/activities/${name}`, {});
  await api("POST", "/v1/bitmaps/demo:staff/users", { add: ["1"] });
  await open("settings?activity=demo-office");
  await click("Delete this activity");
  await page.getByRole("dialog").getByText("demo, demo:staff").waitFor();
  await page.getByRole("dialog").getByRole("textbox").fill("demo-office");
  await page.keyboard.press("Enter");
  await shows(page.locator("#activity option"), "demo-2", "sign");
  assert.deepEqual((await api("GET", "/v1/bitmaps")).bitmaps, []);
});
