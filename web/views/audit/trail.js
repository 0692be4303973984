// The audit trail's entries, a page at a time, each with its undo.

import { get, membersAmong } from "../../api.js";
import { useLoad, usePages } from "../../hooks.js";
import { instant, t } from "../../language.js";
import { Loaded, Person } from "../../ui/cards.js";
import { Pager } from "../../ui/controls.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { changesOf, titleOf } from "./changes.js";
import { UndoDialog } from "./undo.js";

/** A longer list of changes is folded away. */
const MOST_OPEN_CHANGES = 6;

/** @param {{ changes: Change[] }} props */
export function ChangeList({ changes }) {
  if (changes.length === 0) return null;
  /** @param {Change} change */
  const line = ({ label, before, after }) => html`
    <div>
      <dt>${label}</dt>${" "}
      <dd>${before !== undefined && html`<span class="muted">${before}</span> <span role="img" aria-label=${t("audit.became")}>→</span> `}${after}</dd>
    </div>`;
  const list = html`<dl class="changes">${changes.map(line)}</dl>`;
  if (changes.length <= MOST_OPEN_CHANGES) return list;
  return html`<details><summary>${t("audit.values", { n: changes.length })}</summary>${list}</details>`;
}

/** @param {{ session: Session, user: string | null, group?: string | null, size: number, isOnUsersPage?: boolean,
 *   onUndone?: (outcome?: string) => void }} props `onUndone` is for a page that says the outcome itself. */
export function Trail({ session: { base, activity, uses, can, refresh }, user, group, size, isOnUsersPage, onUndone }) {
  const zone = activity.time_zone;
  const pages = usePages([user, group]);
  const [undoing, setUndoing] = useState(/** @type {{ id: string, what: string } | null} */ (null));
  const [outcome, setOutcome] = useState("");
  const load = useLoad(
    async (signal) => {
      /** @type {AuditTrail} */
      const page = await get(`${base}/audit`, { user, group, limit: size, after: pages.after }, signal);
      const users = uses.roster && !isOnUsersPage ? page.entries.flatMap((entry) => entry.user ?? []) : [];
      return { ...page, members: await membersAmong(base, [...new Set(users)], signal) };
    },
    [user, group, pages.after],
  );
  /** @param {string} [said] */
  function onChanged(said) {
    if (said && onUndone) return onUndone(said);
    setOutcome(said ?? "");
    load.reload();
    refresh();
  }
  /** @param {AuditEntry} entry @param {Map<string, Member>} members */
  function undoButton(entry, members) {
    const { id, at, undoable, undone, user: whose } = entry;
    if (undone) return html`<small class="undo">${t("undo.isUndone")}</small>`;
    if (!undoable || !(whose || can.configure)) return null;
    const what = [titleOf(entry), whose && (members.get(whose)?.name || whose), instant(at, zone)]
      .filter(Boolean)
      .join(" · ");
    return html`<button type="button" class="undo" aria-label=${t("undo.one", { what })} onClick=${() => setUndoing({ id, what })}>${t("undo.verb")}</button>`;
  }
  /** @param {AuditEntry} entry @param {Map<string, Member>} members */
  function item(entry, members) {
    const { at, action, actor, reason, user: whose, day } = entry;
    const who = actor ?? (action === "drop" ? "daybit" : null);
    return html`
      <li>
        <div>
          <strong>${titleOf(entry)}</strong>
          ${whose && !isOnUsersPage && html`<${Person} user=${whose} name=${members.get(whose)?.name} month=${day?.slice(0, 7)} />`}
        </div>
        <div><${ChangeList} changes=${changesOf(entry, zone)} />${reason && html`<p class="reason">${reason}</p>`}</div>
        <small><time datetime=${at}>${instant(at, zone)}</time> <span>${who ? t("audit.by", { who }) : t("audit.noActor")}</span></small>
        ${undoButton(entry, members)}
      </li>`;
  }
  /** @param {NonNullable<typeof load.data>} data */
  const content = ({ entries, members, next }) => html`
    ${
      entries.length === 0
        ? html`<p class="muted">${user && !isOnUsersPage ? t("audit.noneFor", { user }) : t("audit.none")}</p>`
        : html`<ol class=${isOnUsersPage ? "trail" : "trail whole"}>${entries.map((entry) => item(entry, members))}</ol>`
    }
    <${Pager} pages=${pages} size=${size} next=${next} />`;
  return html`
    ${outcome && html`<p class="saved" role="status">${outcome}</p>`}
    <${Loaded} load=${load}>${content}<//>
    ${undoing && html`<${UndoDialog} base=${base} ...${undoing} onChanged=${onChanged} onClose=${() => setUndoing(null)} />`}`;
}
