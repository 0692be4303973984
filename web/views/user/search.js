// Finding a user by name or id.

import { get, membersAmong, userPath } from "../../api.js";
import { useAction } from "../../hooks.js";
import { t } from "../../language.js";
import { hasCode } from "../../problems.js";
import { go } from "../../route.js";
import { Failure } from "../../ui/cards.js";
import { SearchBox } from "../../ui/search-box.js";
import { html } from "../../vendor/htm-preact.js";

/** The service answers for any id, so only the figures tell whether it has seen one. @param {Summary} summary */
export const showsRecord = ({ total_days, streak, freezes, time_zone }) =>
  total_days > 0 || streak > 0 || !!freezes || time_zone !== null;

/** @param {string} base @param {string} text @param {AbortSignal} [signal] */
export async function hasRecord(base, text, signal) {
  try {
    return showsRecord(await get(userPath(base, text), {}, signal));
  } catch (error) {
    // The text cannot be an id, or is that of somebody outside the key's group.
    if (["invalid_request", "not_found", "forbidden"].some((code) => hasCode(error, code))) return false;
    throw error;
  }
}

/** The user with this id, or else the only member whom the text fits.
 * @param {string} base @param {string} text @returns {Promise<{ user?: string, matches: number }>} */
export async function findUser(base, text) {
  /** @type {[MemberList, boolean]} */
  const [{ members, count }, isKnownId] = await Promise.all([
    get(`${base}/members`, { q: text, limit: 1 }),
    hasRecord(base, text),
  ]);
  if (isKnownId) return { user: text, matches: 1 };
  if (count <= 1) return { user: members[0]?.user, matches: count };
  const isMemberId = await membersAmong(base, [text], new AbortController().signal).then(
    (found) => found.has(text),
    () => false,
  );
  return isMemberId ? { user: text, matches: 1 } : { matches: count };
}

/** Enter opens the one user who is meant, or else the list of those who may be.
 * @param {{ session: Session, initial?: string, takesFocus?: boolean, onSearch?: (text: string) => void }} props */
export function Search({ session: { base, query }, ...rest }) {
  const action = useAction();
  /** @param {string} wanted */
  function find(wanted) {
    const askedAt = location.hash;
    action.run(async () => {
      const { user } = wanted ? await findUser(base, wanted) : {};
      // A slow answer must not pull the reader away from where they have gone since.
      if (location.hash === askedAt) go("user", user ? { id: user } : { q: wanted, group: query.get("group") });
    });
  }
  return html`
    <${SearchBox} onEnter=${find} ...${rest}><button aria-busy=${String(!!action.isBusy)}>${t("user.find")}</button><//>
    <${Failure} error=${action.error} />`;
}
