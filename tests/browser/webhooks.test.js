// Webhooks, against a receiver on this machine.

import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { shows, story } from "./harness.js";

const WEBHOOKS_TAB = "service?activity=sign&section=webhooks";

let status = 500;
const messages = [];
const receiver = createServer(async (request, reply) => {
  messages.push({ headers: request.headers, body: await text(request) });
  reply.writeHead(status).end();
});
await once(receiver.listen(0, "127.0.0.1"), "listening");
after(() => receiver.close().closeAllConnections());

story(
  "a webhook is offered with a feed, shows its secret once, and tells how it is doing",
  { flags: ["--allow-private-urls"] },
  async ({ page, api, open, card, click }) => {
    const url = `http://127.0.0.1:${receiver.address().port}/hook`;
    await open(WEBHOOKS_TAB);
    await shows(page.locator(".service-tabs button"), "Keys", "Terminals", "Data");
    await api("PUT", "/v1/activities/sign", { feed_days: 7 });
    await open(WEBHOOKS_TAB);
    await click("Add a webhook");
    await page.getByLabel("Address").fill(url);
    await page.getByLabel("Grants").uncheck();
    await click("Add");
    const secret = await page.getByLabel("Secret", { exact: true }).inputValue();
    await api("POST", "users/1/sign-in");
    await click("Close");
    await click("Close anyway");
    await shows(card("Webhooks").locator(".badge"), "Failing");
    assert.match(await card("Webhooks").innerText(), /1 entry behind/);
    assert.ok(!(await page.content()).includes(secret));
    assert.ok(!(await api("GET", "webhooks")).webhooks[0].types.includes("granted"));

    const [{ headers, body }] = messages;
    const signature = createHmac("sha256", Buffer.from(secret.replace("whsec_", ""), "base64"))
      .update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`)
      .digest("base64");
    assert.equal(headers["webhook-signature"], `v1,${signature}`);

    status = 410;
    await page.getByText("The receiver answered 410. Remove it").waitFor({ timeout: 45_000 });
    await click(`Remove ${url}`);
    await click("Remove");
    await page.getByText("No webhook has been added yet").waitFor();
  },
);

story(
  "the admin of one activity finds its webhooks in Settings",
  { hasKeys: true, refusals: [401], flags: ["--allow-private-urls"] },
  async ({ page, api, open, enterKey, card, click }) => {
    await api("PUT", "/v1/activities/sign", { feed_days: 7 });
    const { secret } = await api("POST", "/v1/keys", { name: "Gym", role: "admin", activities: ["sign"] });
    await open("settings?activity=sign&section=connections");
    await enterKey(secret);
    await click("Add a webhook");
    await page.getByLabel("Address").fill(`http://127.0.0.1:${receiver.address().port}/hook`);
    await click("Add");
    await page.getByLabel("Secret", { exact: true }).waitFor();
    await shows(card("Webhooks").locator(".badge"), "Active");
  },
);
