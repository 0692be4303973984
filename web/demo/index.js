// Makes the demo through the API, in two new activities: an app's check-in, and a workplace.

import { activityPath, get, putVersioned, send } from "../api.js";
import { appSettings, fillApp } from "./app.js";
import { fillOffice, officeSettings, wallClock } from "./office.js";

const SEGMENTS = /** @type {const} */ (["staff", "subscribers"]);

/** @param {string} name */
const officeOf = (name) => `${name}-office`;

/** A name under which neither an activity nor a bitmap would be overwritten. */
async function freeName() {
  /** @type {[Api["ActivityList"], Api["BitmapList"]]} */
  const [{ activities }, { bitmaps }] = await Promise.all([
    get("v1/activities"),
    get("v1/bitmaps", { prefix: "demo", limit: 100_000 }),
  ]);
  const taken = new Set([...activities.map(({ name }) => name), ...bitmaps.map(({ name }) => name.split(":")[0])]);
  let name = "demo";
  for (let count = 2; taken.has(name) || taken.has(officeOf(name)); count++) name = `demo-${count}`;
  return name;
}

/**
 * @param {Session} session Its activity lends its zone and the start of its day, so that `today` holds for the app too.
 * @param {{ onActivity: (name: string) => void, onProgress: (share: number) => void }} listeners
 *   `onActivity` is told of each activity as soon as it exists, which is before it is filled.
 * @returns {Promise<string>} The name of the app's activity.
 */
export async function createDemo({ activity: { time_zone, day_starts_at }, today }, { onActivity, onProgress }) {
  /** @param {string} activity @param {object} settings */
  async function create(activity, settings) {
    await putVersioned(activityPath(activity), { ...settings, time_zone }, null);
    onActivity(activity);
    return activityPath(activity);
  }
  /** @type {[string, ServiceInfo]} */
  const [name, service] = await Promise.all([freeName(), get("v1/service")]);

  const app = await create(name, { ...appSettings(), day_starts_at });
  const users = await fillApp(app, today, (share) => onProgress(share / 2));
  for (const segment of SEGMENTS) await send("POST", `v1/bitmaps/${name}:${segment}/users`, { add: users[segment] });

  const now = wallClock(service.now, time_zone);
  const office = await create(officeOf(name), officeSettings(now.slice(0, 10)));
  await fillOffice(office, now, (share) => onProgress((1 + share) / 2));
  return name;
}

/** What the demo made along with this activity, as far as it still exists: its other activity, and its segments.
 * @param {string} activityName @returns {Promise<{ name: string, path: string }[]>} */
export async function restOfDemo(activityName) {
  const [, app] = /^(demo(?:-\d+)?)(?:-office)?$/.exec(activityName) ?? [];
  if (!app) return [];
  /** @type {[Api["ActivityList"], Api["BitmapList"]]} */
  const [{ activities }, { bitmaps }] = await Promise.all([
    get("v1/activities"),
    get("v1/bitmaps", { prefix: `${app}:` }),
  ]);
  const other = activityName === app ? officeOf(app) : app;
  const segments = SEGMENTS.map((segment) => `${app}:${segment}`);
  return [
    ...activities.filter(({ name }) => name === other).map(({ name }) => ({ name, path: activityPath(name) })),
    ...bitmaps.filter(({ name }) => segments.includes(name)).map(({ name }) => ({ name, path: `v1/bitmaps/${name}` })),
  ];
}
