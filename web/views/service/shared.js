// What the sections of Service have in common: addresses, and making and removing things.

import { send } from "../../api.js";
import { hasCode, Problem } from "../../problems.js";
import { useRef } from "../../vendor/htm-preact.js";

export const DEVICE_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** True if no other device reaches the service under the address that this page has. */
export const isLocalAddress = () => /^(.*\.)?localhost$|^127(\.\d+){3}$|^\[::1\]$/.test(location.hostname);

/** @param {string} text Addresses, with commas or spaces between them. */
export const addressesIn = (text) => text.split(/[\s,;，；、]+/).filter(Boolean);

/** The page that a punch key opens. @param {string} secret @param {string | null} user */
export const punchLink = (secret, user) =>
  new URL(`${user === null ? "kiosk" : "me"}#key=${encodeURIComponent(secret)}`, location.href).href;

/** Unlike other writes, this cannot simply be repeated after a lost reply: that would make a second one.
 * @template T @param {string} path @param {object} request @param {string} uncertainCode @returns {Promise<T>} */
export async function makeWithSecret(path, request, uncertainCode) {
  try {
    return await send("POST", path, request);
  } catch (error) {
    const isUncertain = error instanceof Problem && error.isUncertain;
    throw isUncertain ? Object.assign(new Problem(uncertainCode), { isUncertain }) : error;
  }
}

/** For a form whose `PUT` would replace whatever has that name. A name that was free stays the form's own, so that it
 * can be sent again after a lost reply. @param {() => Promise<{ name: string }[]>} readAll @param {string} takenCode */
export function useNameCheck(readAll, takenCode) {
  const own = useRef(new Set());
  return async (/** @type {string} */ name) => {
    const isTaken = !own.current.has(name) && (await readAll()).some((other) => other.name === name);
    if (isTaken) throw new Problem(takenCode, "", "name");
    own.current.add(name);
  };
}

/** It is no failure if it has gone already, as after a reply that was lost. @param {string} path */
export async function remove(path) {
  try {
    await send("DELETE", path);
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
  }
}
