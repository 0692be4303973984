// Finds a user by their name on the rosters of some activities, or takes any id.

import { activityPath, get, membersAmong } from "../../api.js";
import { useLoad, useSettled } from "../../hooks.js";
import { t } from "../../language.js";
import { Loaded } from "../../ui/cards.js";
import { Field } from "../../ui/forms.js";
import { html, useEffect, useRef, useState } from "../../vendor/htm-preact.js";

const MOST_MATCHES = 6;
/** Each takes two requests. */
const MOST_ROSTERS = 20;

/** Whoever has that very id comes first. @param {string} activity @param {string} text @param {AbortSignal} signal */
async function searchRoster(activity, text, signal) {
  const base = activityPath(activity);
  /** @type {MemberList} */
  const { members, next } = await get(`${base}/members`, { q: text, limit: MOST_MATCHES }, signal);
  const withThatId = await membersAmong(base, [text], signal);
  const found = [...withThatId.values(), ...members].map(({ user, name }) => ({ user, name, activity }));
  return { found, hasMore: next !== null };
}

/** @param {string[]} activities @param {string} text @param {AbortSignal} signal
 * @returns {Promise<{ found: FoundUser[], hasMore: boolean }>} */
async function search(activities, text, signal) {
  if (!text) return { found: [], hasMore: false };
  const rosters = await Promise.all(activities.map((activity) => searchRoster(activity, text, signal)));
  /** @type {FoundUser[]} */
  const found = rosters
    .flatMap((roster) => roster.found)
    .filter((one, index, all) => index === all.findIndex(({ user, name }) => user === one.user && name === one.name));
  if (!found.some(({ user }) => user === text)) found.push({ user: text, name: null, activity: null });
  return { found, hasMore: rosters.some((roster) => roster.hasMore) };
}

/** @param {string[]} activities */
function hintFor(activities) {
  if (activities.length > MOST_ROSTERS) return t("finder.hintSome", { activity: activities[0], n: MOST_ROSTERS - 1 });
  return activities.length > 1 ? t("finder.hintAll") : t("finder.hint", { activity: activities[0] });
}

/** @param {{ activities: string[], isFocused?: boolean, onPick: (found: FoundUser) => void }} props */
export function UserFinder({ activities, isFocused, onPick }) {
  const [typed, setTyped] = useState("");
  const text = useSettled(typed.trim());
  const load = useLoad((signal) => search(activities.slice(0, MOST_ROSTERS), text, signal), [activities, text]);
  const input = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    if (isFocused) input.current?.focus();
  }, []);
  /** @param {FoundUser} found */
  function choice(found) {
    const { user, name, activity } = found;
    const notes = activity ? [name && `#${user}`, activities.length > 1 && activity] : [t("finder.noMember")];
    return html`
      <li key=${`${activity}/${user}`}>
        <button type="button" onClick=${() => onPick(found)}>
          <bdi>${activity ? name || user : t("finder.id", { user })}</bdi>${" "}
          <small><bdi>${notes.filter(Boolean).join(" · ")}</bdi></small>
        </button>
      </li>`;
  }
  /** @param {Awaited<ReturnType<typeof search>>} result */
  const choices = ({ found, hasMore }) => html`
    <ul class="service-matches" aria-label=${t("finder.matches")}>${found.map(choice)}</ul>
    ${hasMore && html`<small>${t("finder.more")}</small>`}`;
  return html`
    <${Field} label=${t("finder.label")} hint=${hintFor(activities)}>
      <input ref=${input} type="search" autocomplete="off" value=${typed} onInput=${(/** @type {FieldEvent} */ event) => setTyped(event.currentTarget.value)} />
    <//>
    ${text && html`<${Loaded} load=${load}>${choices}<//>`}`;
}
