// The choice of a segment, making or editing one as a list of ids, and deleting one.

import { get, send } from "../../api.js";
import { useLoad } from "../../hooks.js";
import { t } from "../../language.js";
import { Problem } from "../../problems.js";
import { choose } from "../../route.js";
import { Loaded } from "../../ui/cards.js";
import { SegmentPicker } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialogs.js";
import { Field, Input } from "../../ui/forms.js";
import { html, useRef, useState } from "../../vendor/htm-preact.js";

/** A text box with more lines than this is too slow to type in. */
const MOST_EDITED = 10_000;

/** @param {string} name */
const pathOf = (name) => `v1/bitmaps/${encodeURIComponent(name)}`;

/** An id may hold a comma, so commas part ids only where there is no line break. @param {string} text */
function idsIn(text) {
  const ids = text.split(/\n./.test(text.trim()) ? "\n" : /[,，;\t]/).map((id) => id.trim());
  return [...new Set(ids.filter(Boolean))];
}

/** `onChanged` is called when a segment's users have changed. @param {{ session: Session, onChanged: () => void }} props */
export function Segments({ session: { query, service }, onChanged }) {
  const segment = query.get("segment") ?? "";
  const [isOpen, setOpen] = useState(false);
  const [doomed, setDoomed] = useState("");
  const [saves, setSaves] = useState(0);
  /** @param {string} name */
  function onSaved(name) {
    setSaves(saves + 1);
    if (name === segment) onChanged();
    else choose({ segment: name });
  }
  async function remove() {
    await send("DELETE", pathOf(doomed));
    onSaved("");
  }
  const canEdit = service.operations.includes("change_bitmap_users");
  return html`
    <${SegmentPicker} key=${saves} segment=${segment} />
    ${canEdit && html`<button type="button" class="quiet" onClick=${() => setOpen(true)}>${t(segment ? "segment.edit" : "segment.new")}</button>`}
    ${canEdit && segment && html`<button type="button" class="quiet" onClick=${() => setDoomed(segment)}>${t("segment.delete")}</button>`}
    ${isOpen && html`<${SegmentDialog} segment=${segment} onSaved=${onSaved} onClose=${() => setOpen(false)} />`}
    ${
      doomed &&
      html`<${Dialog} title=${t("segment.deleteTitle", { name: doomed })} text=${t("segment.deleteText")} verb=${t("delete")} isDangerous
        onSubmit=${remove} onClose=${() => setDoomed("")} />`
    }`;
}

/** @param {{ segment: string, onSaved: (name: string) => void, onClose: () => void }} props With no `segment`, it makes one. */
function SegmentDialog({ segment: opened, onSaved, onClose }) {
  const [segment] = useState(opened);
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  // A name that was sent from here is not taken, though the reply was lost.
  const sentTo = useRef(segment);
  const load = useLoad(
    async (signal) => {
      if (!segment) return [];
      /** @type {UserList} */
      const { users, next } = await get(`${pathOf(segment)}/users`, { limit: MOST_EDITED }, signal);
      if (next) throw new Problem("segment_too_large");
      return users;
    },
    [],
    { isSnapshot: true },
  );
  const before = load.data ?? [];
  const ids = typed === null ? before : idsIn(typed);

  /** Only the difference is sent, so ids that others have added meanwhile stay. @param {Record<string, string>} fields */
  async function save({ name = segment }) {
    if (!load.data) return;
    if (ids.length === 0) throw new Problem("segment_empty", "", "add");
    if (name !== sentTo.current) {
      /** @type {Api["Bitmap"]} */
      const { exists } = await get(pathOf(name));
      if (exists) throw new Problem("segment_taken", "", "name");
    }
    sentTo.current = name;
    const [old, wanted] = [new Set(before), new Set(ids)];
    const changes = { add: ids.filter((id) => !old.has(id)), remove: before.filter((id) => !wanted.has(id)) };
    await send("POST", `${pathOf(name)}/users`, changes);
    onSaved(name);
  }
  const list = () => html`
    <${Field} label=${t("segment.ids")} hint=${t("segment.idsHint", { n: ids.length })} field="add">
      <textarea class="id-list" rows="8" spellcheck=${false} autocapitalize="off" value=${typed ?? before.join("\n")}
        onInput=${(/** @type {FieldEvent} */ event) => setTyped(event.currentTarget.value)} />
    <//>`;
  return html`
    <${Dialog} title=${segment ? `${t("segment.edit")}: ${segment}` : t("segment.new")} text=${t("segment.text")}
      verb=${t(segment ? "save" : "create")} onSubmit=${save} onClose=${onClose}>
      ${
        !segment &&
        html`<${Input} label=${t("name")} hint=${t("template.nameHint")} name="name" required maxlength="64" pattern=${"[\\w:\\-][\\w.:\\-]*"} autocapitalize="off" />`
      }
      <${Loaded} load=${load}>${list}<//>
    <//>`;
}
