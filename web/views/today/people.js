// A card that lists people a page at a time, and keeps the list fresh.

import { membersAmong } from "../../api.js";
import { useLoad, usePages, usePolling } from "../../hooks.js";
import { number } from "../../language.js";
import { Blank, Card, Loaded, Person } from "../../ui/cards.js";
import { Pager } from "../../ui/controls.js";
import { html } from "../../vendor/htm-preact.js";

export const PAGE = 10;
/** Leave, a correction or the passing of time can change a list and leave the live count as it is. */
const REFRESH_MS = 60_000;
/** A list is dearer to read than the count, so it follows the count only while that is below this. */
export const MOST_FOLLOWED = 1_000;

/** @typedef {UserList & { notes?: Map<string, string> }} People `notes` stand beside the users' names. */

/** The names of those users who have one. @param {Session} session @param {string[]} users @param {AbortSignal} signal */
export async function namesOf({ base, uses }, users, signal) {
  const members = uses.roster ? [...(await membersAmong(base, users, signal)).values()] : [];
  return new Map(members.map(({ user, name }) => [user, name]));
}

/** @param {GroupSession} session @param {(after: string | undefined, signal: AbortSignal) => Promise<People>} read */
export function usePeople(session, read) {
  const { today, stats, isLive } = session;
  const pages = usePages([today]);
  const load = useLoad(
    async (signal) => {
      const list = await read(pages.after, signal);
      return { ...list, names: await namesOf(session, list.users, signal) };
    },
    [today, Math.min(stats.today, MOST_FOLLOWED), pages.after],
  );
  usePolling({ ...load, isLoading: load.isLoading || !isLive }, REFRESH_MS);
  return { pages, load };
}

/** @param {{ title: string, text: string, nobody: string, people: ReturnType<typeof usePeople> }} props */
export function PeopleCard({ title, text, nobody, people: { pages, load } }) {
  /** @param {NonNullable<typeof load.data>} list */
  const content = ({ count, users, next, names, notes }) => html`
    ${count === 0 && html`<${Blank} icon="check" title=${nobody} />`}
    <ul class="people">
      ${users.map(
        (user) => html`
        <li key=${user}><${Person} user=${user} name=${names.get(user)} />${notes?.has(user) && html`<b>${notes.get(user)}</b>`}</li>`,
      )}
    </ul>
    <${Pager} pages=${pages} size=${PAGE} count=${count} next=${next} />`;
  const count = load.data && html`<span class="badge">${number(load.data.count)}</span>`;
  return html`<${Card} title=${title} text=${text} tools=${count}><${Loaded} load=${load}>${content}<//><//>`;
}
