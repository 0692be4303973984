// The users to pick from: the roster, or else whoever was active lately, and what a search finds.

import { get, membersAmong } from "../../api.js";
import { useLoad, usePages } from "../../hooks.js";
import { t } from "../../language.js";
import { link } from "../../route.js";
import { Blank, Card, Heading, Loaded, Person } from "../../ui/cards.js";
import { Pager } from "../../ui/controls.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { RosterCard } from "../roster/list.js";
import { hasRecord, Search } from "./search.js";

const RECENT_PAGE = 60;

/** @param {{ session: Session }} props */
export function Directory({ session }) {
  const { uses, can, query } = session;
  const initial = query.get("q") ?? "";
  const [text, setText] = useState(initial);
  return html`
    <${Heading} title=${t("view.user")} text=${t("user.text")}>
      <${Search} session=${session} initial=${initial} onSearch=${setText} takesFocus />
    <//>
    ${text && html`<${OutsideRoster} key=${text} session=${session} text=${text} />`}
    ${!text && !uses.roster && html`<${Recent} base=${session.base} />`}
    ${(uses.roster || can.configure) && html`<${RosterCard} key="roster" session=${session} text=${text} />`}`;
}

/** The user who has the text for an id without being a member, or word that nobody is found at all.
 * @param {{ session: Session, text: string }} props */
function OutsideRoster({ session: { base, can, stats }, text }) {
  const load = useLoad(
    async (signal) => {
      /** @type {[boolean, MemberList]} */
      const [isKnownId, { count }] = await Promise.all([
        hasRecord(base, text, signal),
        get(`${base}/members`, { q: text, limit: 0 }, signal),
      ]);
      const isMember = isKnownId && count > 0 && (await membersAmong(base, [text], signal)).has(text);
      return { isOutsider: isKnownId && !isMember, isNobody: !isKnownId && count === 0 };
    },
    [stats.today],
  );
  if (load.error) return html`<${Loaded} load=${load} />`;
  if (load.data?.isOutsider)
    return html`<${Card} title=${t("user.withId")}><ul class="people"><li><${Person} user=${text} /></li></ul><//>`;
  if (!load.data?.isNobody) return null;
  return html`
    <div class="card not-found" role="status">
      <${Blank} icon="search" title=${t("user.notFound")} text=${t("user.notFoundText", { text })} />
      ${can.manage && html`<a class="button quiet" href=${link("user", { id: text })}>${t("user.takeAsId")}</a>`}
    </div>`;
}

/** @param {{ base: string }} props */
function Recent({ base }) {
  const pages = usePages();
  /** @type {import("../../hooks.js").Load<UserList>} */
  const load = useLoad(
    (signal) => get(`${base}/users`, { limit: RECENT_PAGE, after: pages.after }, signal),
    [pages.after],
  );
  /** @param {UserList} list */
  const content = ({ users, count, next }) => html`
    <${Card} title=${t("user.recent")} text=${t("users", { n: count })}>
      ${count === 0 && html`<${Blank} icon="user" title=${t("user.nobody")} />`}
      <ul class="people directory">${users.map((user) => html`<li key=${user}><${Person} user=${user} /></li>`)}</ul>
      <${Pager} pages=${pages} size=${RECENT_PAGE} count=${count} next=${next} />
    <//>`;
  return html`<${Loaded} load=${load}>${content}<//>`;
}
