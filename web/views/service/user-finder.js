// Finds a user by their name on an activity's roster, or takes any id.

import { activityPath, get, membersAmong } from "../../api.js";
import { useLoad, useSettled } from "../../hooks.js";
import { t } from "../../language.js";
import { Loaded } from "../../ui/cards.js";
import { Field } from "../../ui/forms.js";
import { html, useState } from "../../vendor/htm-preact.js";

const MOST_MATCHES = 6;

/** @param {string} activity @param {string} text @param {AbortSignal} signal
 * @returns {Promise<{ found: FoundUser[], hasMore: boolean }>} */
async function search(activity, text, signal) {
  if (!text) return { found: [], hasMore: false };
  const base = activityPath(activity);
  /** @type {[MemberList, Map<string, Member>]} */
  const [{ members, next }, withThatId] = await Promise.all([
    get(`${base}/members`, { q: text, limit: MOST_MATCHES }, signal),
    membersAmong(base, [text], signal),
  ]);
  const matches = [...withThatId.values(), ...members.filter(({ user }) => user !== text)];
  const found = matches.map(({ user, name }) => ({ user, name, isMember: true }));
  if (withThatId.size === 0) found.push({ user: text, name: null, isMember: false });
  return { found, hasMore: next !== null };
}

/** @param {{ activity: string, onPick: (found: FoundUser) => void }} props */
export function UserFinder({ activity, onPick }) {
  const [typed, setTyped] = useState("");
  const text = useSettled(typed.trim());
  const load = useLoad((signal) => search(activity, text, signal), [activity, text]);
  /** @param {FoundUser} found */
  const choice = (found) => html`
    <li key=${found.user}>
      <button type="button" onClick=${() => onPick(found)}>
        <bdi>${found.isMember ? found.name || found.user : t("finder.id", { user: found.user })}</bdi>${" "}
        <small><bdi>${found.isMember ? found.name && `#${found.user}` : t("finder.noMember")}</bdi></small>
      </button>
    </li>`;
  /** @param {Awaited<ReturnType<typeof search>>} result */
  const choices = ({ found, hasMore }) => html`
    <ul class="service-matches" aria-label=${t("finder.matches")}>${found.map(choice)}</ul>
    ${hasMore && html`<small>${t("finder.more")}</small>`}`;
  return html`
    <${Field} label=${t("finder.label")} hint=${t("finder.hint", { activity })}>
      <input type="search" autocomplete="off" value=${typed} onInput=${(/** @type {FieldEvent} */ event) => setTyped(event.currentTarget.value)} />
    <//>
    ${text && html`<${Loaded} load=${load}>${choices}<//>`}`;
}
