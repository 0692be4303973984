// The page of examples/check-in, on an origin of its own, calls daybit with a player's token.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { KEYS, shows, story } from "./harness.js";

const ISSUER = { issuer: "https://login.example", audience: "game", secret: "the-secret-of-these-stories-0123456789" };
const WRITE_KEY = "write-key-0123456789abcdef";
/** An hour after the service's clock. */
const EXPIRY = "2025-03-12T11:00:00Z";

function tokenOf(user) {
  const claims = { iss: ISSUER.issuer, aud: ISSUER.audience, sub: user, exp: Date.parse(EXPIRY) / 1000 };
  const parts = [{ alg: "HS256", typ: "JWT" }, claims];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${signed}.${createHmac("sha256", ISSUER.secret).update(signed).digest("base64url")}`;
}

/** Serves the example on another port, with nothing changed but daybit's address. */
async function serveExample(daybitUrl) {
  const read = (name) => readFileSync(new URL(`../../examples/check-in/${name}`, import.meta.url), "utf8");
  const files = {
    "/": ["text/html", read("index.html").replace("http://127.0.0.1:8080", daybitUrl)],
    "/check-in.js": ["text/javascript", read("check-in.js")],
  };
  const site = createServer((request, reply) => {
    const [type, text] = files[request.url] ?? ["text/plain"];
    reply.writeHead(text ? 200 : 404, { "Content-Type": type, Connection: "close" }).end(text);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  return site;
}

/** The harness's own tab allows no second origin, so these stories have another. */
function exampleStory(name, body) {
  story(name, { hasKeys: true, flags: ["--write-key", WRITE_KEY] }, async ({ page: daybitTab, url, api }) => {
    await api("PUT", "/v1/token-issuers/game", { ...ISSUER, activities: ["sign"] });
    const context = await daybitTab.context().browser().newContext({ timezoneId: "Europe/Berlin" });
    const [site, faults] = [await serveExample(url), []];
    try {
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.stack));
      async function open(token) {
        await page.goto("about:blank");
        await page.goto(`http://127.0.0.1:${site.address().port}/#access_token=${token}`);
      }
      await body({ page, open, url, api });
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      site.close();
    }
  });
}

exampleStory("a player checks in with their own token, and their id stays text", async ({ page, open, api }) => {
  const user = "auth0|<b>ana</b>";
  await api("PUT", "/v1/activities/sign", { rewards: [{ name: "chest", when: "streak", reaches: 2 }] });
  await api("POST", "sign-ins", { sign_ins: [{ user, day: "2025-03-11" }] });
  await open(tokenOf(user));
  await shows(page.locator("main > p"), `Hello, ${user}`, "Days in a row: 1", "");
  assert.equal(new URL(page.url()).hash, "");

  await page.getByRole("button", { name: "Check in" }).click();
  await shows(page.getByRole("status"), "Days in a row: 2");
  await shows(page.getByRole("listitem"), "You earned: chest");
  await shows(page.locator("button:disabled"), "Checked in");
  const summary = await api("GET", `users/${encodeURIComponent(user)}`);
  assert.deepEqual([summary.signed_today, summary.time_zone], [true, "Europe/Berlin"]);
});

exampleStory("a token that has expired signs nothing, and the page shows why", async ({ page, open, api }) => {
  await open(tokenOf("ana"));
  await shows(page.getByRole("status"), "Days in a row: 0");
  await api("PUT", "/v1/test-clock", { now: EXPIRY });
  await page.getByRole("button", { name: "Check in" }).click();
  await page.getByRole("alert").getByText("it has expired").waitFor();
  assert.equal((await api("GET", "users/ana")).signed_today, false);
});

exampleStory("a page elsewhere reads and signs nothing with a key for many users", async ({ page, open, url, api }) => {
  await open(tokenOf("ana"));
  /** The reply's status, or the name of the error if the browser withholds it. */
  const send = (key, method, path) =>
    page.evaluate(
      ([address, init]) =>
        fetch(address, init).then(
          (reply) => reply.status,
          (error) => error.name,
        ),
      [`${url}/v1/activities/sign/users/${path}`, { method, headers: { Authorization: `Bearer ${key}` } }],
    );
  const stored = await api("POST", "/v1/keys", { name: "Server", role: "write" });
  for (const key of [KEYS.admin, WRITE_KEY, stored.secret]) {
    assert.equal(await send(key, "GET", "ana"), "TypeError");
    assert.equal(await send(key, "POST", "ana/sign-in"), "TypeError");
  }
  assert.equal((await api("GET", "users/ana")).signed_today, false);

  assert.equal(await send(tokenOf("bo"), "POST", "ana/sign-in"), 403);
  const own = await api("POST", "/v1/keys", { name: "Ana", role: "punch", activities: ["sign"], user: "ana" });
  assert.equal(await send(own.secret, "POST", "ana/sign-in"), 200);
});
