// A check-in screen that calls daybit with the player's own token. See docs/check-in-screen.md.

// This makes the file a module for the type checker, so that its names are its own.
export {};

/** @typedef {{ restrictions: { user: string } }} Service */
/** @typedef {{ user: string, streak: number, signed_today: boolean }} Summary */
/** @typedef {{ rewards: { name: string }[] }} SignIn */

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const { daybit, activity } = find("main").dataset;
const button = /** @type {HTMLButtonElement} */ (find("button"));
const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

// The token comes after the `#`, which browsers send to no server, and is taken out of the address bar.
const tokenFromLink = new URLSearchParams(location.hash.slice(1)).get("access_token");
history.replaceState(null, "", location.pathname + location.search);

/** In your app, ask your login library here, since it renews a token that has expired. */
async function getToken() {
  if (!tokenFromLink) throw new Error("Open this page with #access_token=… at the end of its address.");
  return tokenFromLink;
}

/**
 * A GET, or with a body a POST. A refusal is thrown with its reason.
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<unknown>}
 */
async function call(path, body) {
  const reply = await fetch(`${daybit}/v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${await getToken()}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.detail);
  return answer;
}

/** @param {string} userPath */
async function showStreak(userPath) {
  const summary = /** @type {Summary} */ (await call(`${userPath}?${new URLSearchParams({ time_zone: timeZone })}`));
  // Players may choose their own ids, so those go in as text, and never as HTML.
  find("#player").textContent = `Hello, ${summary.user}`;
  find("#streak").textContent = `Days in a row: ${summary.streak}`;
  button.textContent = summary.signed_today ? "Checked in" : "Check in";
  button.disabled = summary.signed_today;
}

/**
 * It is safe to repeat: a second call signs nothing, and lists the same rewards.
 * @param {string} userPath
 */
async function checkIn(userPath) {
  find("[role=alert]").textContent = "";
  const { rewards } = /** @type {SignIn} */ (await call(`${userPath}/sign-in`, { time_zone: timeZone }));
  const item = (/** @type {string} */ textContent) => Object.assign(document.createElement("li"), { textContent });
  find("ul").replaceChildren(...rewards.map(({ name }) => item(`You earned: ${name}`)));
  await showStreak(userPath);
}

/** @param {Error} error */
function showError(error) {
  find("[role=alert]").textContent = error.message;
}

async function start() {
  // daybit says whom the token stands for, so the page need not know which claim holds the id.
  const { restrictions } = /** @type {Service} */ (await call("service"));
  const userPath = `activities/${activity}/users/${encodeURIComponent(restrictions.user)}`;
  button.addEventListener("click", () => checkIn(userPath).catch(showError));
  await showStreak(userPath);
}

start().catch(showError);
