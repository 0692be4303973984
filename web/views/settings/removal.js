// Deleting an activity, and with a demo all else that came with it.

import { send } from "../../api.js";
import { restOfDemo } from "../../demo/index.js";
import { useAction } from "../../hooks.js";
import { date, t } from "../../language.js";
import { hasCode } from "../../problems.js";
import { Card, Failure } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Input } from "../../ui/forms.js";
import { html, useState } from "../../vendor/htm-preact.js";

/** A deletion whose reply was lost is done, though its repeat finds nothing. @param {string} path */
async function remove(path) {
  try {
    await send("DELETE", path);
  } catch (error) {
    if (!hasCode(error, "unknown_activity") && !hasCode(error, "unknown_bitmap")) throw error;
  }
}

/** @param {{ session: Session, onDeleted: () => void }} props */
export function Removal({ session: { activity, base, can }, onDeleted }) {
  const { name, locked_through } = activity;
  const opening = useAction();
  const [rest, setRest] = useState(/** @type {{ name: string, path: string }[] | null} */ (null));
  const [isRestGone, setRestGone] = useState(false);
  const title = t(name === "sign" ? "settings.empty" : "settings.delete");
  const text = t(name === "sign" ? "settings.emptyText" : "settings.deleteText");
  if (locked_through)
    return html`<${Card} title=${title} text=${t("settings.deleteLocked", { day: date(locked_through) })} />`;

  async function open() {
    setRestGone(false);
    setRest(can.runService ? await restOfDemo(name) : []);
  }
  // The activity goes last, since this dialog goes with it and could not report a failure afterwards.
  async function removeAll() {
    for (const { path } of rest ?? []) await remove(path);
    setRestGone(true);
    await remove(base);
    onDeleted();
  }
  return html`
    <${Card} title=${title} text=${text}>
      <div class="row"><button type="button" class="danger" aria-busy=${String(!!opening.isBusy)} onClick=${() => opening.run(open)}>${title}</button></div>
      <${Failure} error=${opening.error} />
    <//>
    ${
      rest &&
      html`
      <${Dialog} title=${title} text=${text} verb=${title} isDangerous holdsWork=${false} onSubmit=${removeAll} onClose=${() => setRest(null)}>
        ${rest.length > 0 && html`<p>${t(isRestGone ? "settings.restGone" : "settings.restToo", { names: rest.map((part) => part.name).join(", ") })}</p>`}
        <${Input} label=${t("settings.typeName", { name })} required pattern=${name.replace(/[.-]/g, (sign) => `[\\${sign}]`)} />
      <//>`
    }`;
}
