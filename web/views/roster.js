// The roster, in the Settings view.

import { get, send } from "../api.js";
import { useLoad, usePages } from "../hooks.js";
import { date, t } from "../language.js";
import { link } from "../route.js";
import { Blank, Card, Loaded, Person } from "../ui/cards.js";
import { IconButton, Pager } from "../ui/controls.js";
import { Dialog } from "../ui/dialogs.js";
import { Input } from "../ui/forms.js";
import { Icon } from "../ui/icon.js";
import { html, useState } from "../vendor/htm-preact.js";

const PAGE = 10;

/** @param {{ base: string }} props */
export function Roster({ base }) {
  const pages = usePages();
  const [edited, setEdited] = useState(/** @type {Partial<Member> | null} */ (null));
  const [removed, setRemoved] = useState(/** @type {Member | null} */ (null));
  /** @type {import("../hooks.js").Load<MemberList>} */
  const load = useLoad((signal) => get(`${base}/members`, { limit: PAGE, after: pages.after }, signal), [pages.after]);
  /** @param {Record<string, string>} fields */
  async function save({ user, name, joined, left }) {
    // A new entry leaves out its empty fields, so that it cannot wipe those of a member who has the same id.
    const blank = edited?.user ? null : undefined;
    await send("POST", `${base}/members`, {
      members: [{ user: user.trim(), name: name.trim() || blank, joined: joined || blank, left: left || blank }],
    });
    load.reload();
  }

  /** @param {Member} member */
  const line = (member) => html`
    <tr key=${member.user}>
      <th scope="row"><${Person} user=${member.user} name=${member.name} /></th>
      ${[member.joined, member.left].map((day) => html`<td class="wide muted">${day ? date(day) : "–"}</td>`)}
      <td>
        <div class="row end">
          <button type="button" class="quiet" onClick=${() => setEdited(member)}>${t("edit")}</button>
          <${IconButton} icon="close" label=${t("removeOne", { name: member.name || member.user })} onClick=${() => setRemoved(member)} />
        </div>
      </td>
    </tr>`;
  /** @param {MemberList} list */
  const content = ({ members, count, next }) =>
    count === 0
      ? html`<${Blank} icon="user" title=${t("roster.none")} />`
      : html`
    <table class="roster">
      <thead><tr><th>${t("member.name")}</th><th class="wide">${t("member.joined")}</th><th class="wide">${t("member.left")}</th><td /></tr></thead>
      <tbody>${members.map(line)}</tbody>
    </table>
    <${Pager} pages=${pages} size=${PAGE} count=${count} next=${next} />`;
  const tools = html`
    <div class="row">
      <a class="button" href=${link("import", { kind: "roster" })}><${Icon} name="import" />${t("empty.import")}</a>
      <button type="button" onClick=${() => setEdited({})}><${Icon} name="add" />${t("roster.add")}</button>
    </div>`;
  return html`
    <${Card} title=${t("roster")} text=${t("roster.text")} tools=${tools}><${Loaded} load=${load}>${content}<//><//>
    ${
      edited &&
      html`
      <${Dialog} title=${t(edited.user ? "roster.edit" : "roster.add")} verb=${t("save")} onSubmit=${save} onClose=${() => setEdited(null)}>
        <${Input} label=${t("userId")} name="user" initial=${edited.user} readOnly=${!!edited.user} required />
        <${Input} label=${t("member.name")} name="name" initial=${edited.name} />
        <div class="fields">
          <${Input} label=${t("member.joined")} name="joined" type="date" initial=${edited.joined} />
          <${Input} label=${t("member.left")} name="left" type="date" initial=${edited.left} />
        </div>
      <//>`
    }
    ${
      removed &&
      html`
      <${Dialog} title=${t("removeOne", { name: removed.name || removed.user })} text=${t("roster.removeText")} verb=${t("remove")} isDangerous
        onSubmit=${() => send("DELETE", `${base}/members/${encodeURIComponent(removed.user)}`).then(load.reload)} onClose=${() => setRemoved(null)} />`
    }`;
}
