// A daybit and a browser tab for each test, which fails on any console error or request to another origin.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium, firefox } from "playwright-core";
import { startLine } from "./line.js";

/** A Wednesday, and not the browser's today. */
const NOW = "2025-03-12T10:00:00Z";
/** How long a story waits for the page to show something. Only a fault takes this long, even on a busy machine. */
const PATIENCE_MS = Number(process.env.DAYBIT_TEST_PATIENCE_MS ?? 45_000);
export const KEYS = { admin: "admin-key-0123456789abcdef", read: "read-key-0123456789abcdef" };

/** For the `skipInFirefox` of a story that waits for a file. */
export const UNSEEN_DOWNLOAD = "Playwright does not report the files that a page has Firefox save";

const BROWSER = process.env.DAYBIT_TEST_BROWSER ?? "chromium";
assert.match(BROWSER, /^(chromium|firefox)$/, `DAYBIT_TEST_BROWSER is chromium or firefox, not "${BROWSER}"`);

/** Firefox calls nobody by itself. The stories reach daybit by its address, so no name needs looking up. */
const QUIET_FIREFOX = {
  "app.update.disabledForTesting": true,
  "network.captive-portal-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "toolkit.telemetry.unified": false,
};

/** The path of the first of these that is installed. */
function findProgram(...names) {
  const script = names.map((name) => `command -v ${name}`).join(" || ");
  return execFileSync("sh", ["-c", script], { encoding: "utf8" }).trim();
}

function launch(isDark) {
  // The whole Chromium also draws its own toolbars for each tab, which takes a third of the time.
  if (BROWSER === "chromium")
    return chromium.launch({
      executablePath: process.env.CHROMIUM ?? findProgram("chromium-headless-shell", "chromium"),
    });
  // playwright-core 1.65 and later send a command for the colour scheme that Firefox 153 refuses.
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? findProgram("firefox-esr"),
    firefoxUserPrefs: { ...QUIET_FIREFOX, "ui.systemUsesDarkTheme": Number(isDark) },
  });
}

const browsers = new Map();
after(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())));

/** Firefox takes its colour scheme when it starts, so dark tabs get a Firefox of their own. */
function browserFor({ colorScheme }) {
  const isDark = BROWSER === "firefox" && colorScheme === "dark";
  if (!browsers.has(isDark)) browsers.set(isDark, launch(isDark));
  return browsers.get(isDark);
}

let isFillMended = false;

/** In Firefox, Playwright's `fill` adds to the number that a field holds. This has it empty the field first. */
function mendFill(page) {
  if (BROWSER !== "firefox" || isFillMended) return;
  isFillMended = true;
  const locators = Object.getPrototypeOf(page.locator("input"));
  const { fill } = locators;
  locators.fill = async function (...parameters) {
    if ((await this.getAttribute("type")) === "number") await fill.call(this, "");
    return fill.apply(this, parameters);
  };
}

async function startDaybit(t, hasKeys, moreFlags) {
  const folder = mkdtempSync(join(tmpdir(), "daybit-"));
  const flags = [
    "--listen",
    "127.0.0.1:0",
    "--database",
    join(folder, "daybit.db"),
    "--time-zone",
    "UTC",
    "--test-clock",
    NOW,
    ...moreFlags,
  ];
  if (hasKeys) flags.push("--admin-key", KEYS.admin, "--read-key", KEYS.read);
  const server = spawn(process.env.DAYBIT_BIN ?? "target/debug/daybit", [...flags, "--log-level", "error"], {
    env: { PATH: process.env.PATH },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exit = once(server, "exit");
  const controls = {
    async stop() {
      server.kill("SIGKILL");
      await exit;
    },
    /** It then takes connections, and answers nothing. */
    freeze: () => server.kill("SIGSTOP"),
    thaw: () => server.kill("SIGCONT"),
  };
  t.after(async () => {
    await controls.stop();
    rmSync(folder, { recursive: true });
  });
  for await (const line of createInterface(server.stdout))
    return { url: /http:\/\/[\d.:]+/.exec(line)[0], server: controls };
  assert.fail("daybit did not start");
}

/** A tab of its own, as on another computer. What goes wrong in it is added to `faults`. */
async function openTab(url, faults, { refusals = [], losesRequests, ...options }) {
  const browser = await browserFor(options);
  // The tab is on another date than the service, so that a day read in local time would show.
  const context = await browser.newContext({ locale: "en-US", timezoneId: "Pacific/Pago_Pago", ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  mendFill(page);
  let requests = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    const isProvoked = refusals.some((status) => message.text().includes(`responded with a status of ${status}`));
    const isLost = losesRequests && message.text().includes("net::ERR_");
    if (message.type() === "error" && !isProvoked && !isLost) faults.push(message.text());
  });
  context.on("request", (request) => {
    const { origin, pathname } = new URL(request.url());
    if (origin !== new URL(url).origin) faults.push(`an outside request: ${request.url()}`);
    if (pathname.startsWith("/v1/")) requests.push(pathname);
  });

  /** Loads the page anew, and answers the API requests that drew it, but for those that keep the count live. */
  async function open(route) {
    await page.goto("about:blank");
    requests = [];
    await page.goto(`${url}/#/${route}`);
    await page.locator("main:not(:has([aria-busy=true]))").waitFor();
    return requests.filter((path) => !path.endsWith("/stats"));
  }
  async function enterKey(key) {
    await page.getByLabel("Key", { exact: true }).fill(key);
    await click("Continue");
  }
  const card = (label) => page.getByRole("region", { name: label, exact: true });
  const figure = (label) => page.getByRole("group", { name: label, exact: true }).locator("strong");
  const click = (label, within = page) => within.getByRole("button", { name: label, exact: true }).click();
  return { page, open, enterKey, card, figure, click };
}

/** `refusals` are the statuses that the story provokes, which Chromium logs as errors, as it does the requests
 * that a story with `losesRequests` lets fail. With `hasLine`, the tabs reach daybit through a `line` that can be
 * made bad, and that serves it in `folder`. `flags` go to daybit. `skipInFirefox` says why Playwright cannot run the story there.
 * Other options are the tab's. */
export function story(name, { hasKeys, hasLine, folder, flags = [], skipInFirefox, ...options }, body) {
  test(name, { skip: BROWSER === "firefox" && skipInFirefox }, async (t) => {
    const { url: serviceUrl, server } = await startDaybit(t, hasKeys, flags);
    const line = hasLine ? await startLine(t, serviceUrl, folder) : undefined;
    const url = line?.url ?? serviceUrl;
    const [faults, tabs] = [[], []];
    async function otherTab() {
      tabs.push(await openTab(url, faults, { losesRequests: hasLine, ...options }));
      return tabs.at(-1);
    }

    /** A path with no slash before it is under the activity `sign`. */
    async function api(method, path, json) {
      const init = {
        method,
        body: JSON.stringify(json),
        headers: hasKeys ? { Authorization: `Bearer ${KEYS.admin}` } : {},
      };
      const reply = await fetch(new URL(path, `${serviceUrl}/v1/activities/sign/`), init);
      assert.equal(reply.status, 200, await reply.clone().text());
      return reply.json();
    }

    try {
      await body({ ...(await otherTab()), otherTab, url, server, line, api });
    } finally {
      for (const { page } of tabs) await page.context().close();
      assert.deepEqual(faults, []);
    }
  });
}

/** Waits until the elements have these texts, with white space collapsed. */
export async function shows(locator, ...expected) {
  const deadline = performance.now() + PATIENCE_MS;
  let texts;
  while (performance.now() < deadline) {
    texts = (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
    if (JSON.stringify(texts) === JSON.stringify(expected)) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  assert.deepEqual(texts, expected);
}

/** Three members since January. 1 came on each workday since March 3, 2 on the 4th and late today, and 3 only in February and on the 10th. */
export async function office(api) {
  await api("PUT", "/v1/activities/sign", { late_after: "09:00", workdays: ["mon", "tue", "wed", "thu", "fri"] });
  await api("POST", "members", {
    members: ["1", "2", "3"].map((user) => ({ user, name: `Member ${user}`, joined: "2025-01-01" })),
  });
  const days = {
    1: ["03-03", "03-04", "03-05", "03-06", "03-07", "03-10", "03-11", "03-12"],
    2: ["03-04"],
    3: ["02-25", "03-10"],
  };
  const sign_ins = Object.entries(days).flatMap(([user, list]) => list.map((day) => ({ user, day: `2025-${day}` })));
  await api("POST", "sign-ins", { sign_ins });
  await api("POST", "users/2/sign-in");
  await api("POST", "/v1/bitmaps/team/users", { add: ["2"] });
}
