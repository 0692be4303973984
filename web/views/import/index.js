// Import: choose what the file holds, and the file.

import { t } from "../../language.js";
import { choose } from "../../route.js";
import { Heading } from "../../ui/cards.js";
import { Tabs } from "../../ui/controls.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Job, Steps } from "./job.js";

/** @param {Session} session */
export function ImportView(session) {
  // The kind stays with the file, so that going back in the history cannot drop the choices made for it.
  const [chosen, setChosen] = useState(/** @type {{ file: File, isRoster: boolean } | undefined} */ (undefined));
  const isRoster = chosen?.isRoster ?? session.query.get("kind") === "roster";
  const heading = { title: t("view.import"), text: t(isRoster ? "import.rosterText" : "import.text") };
  if (chosen)
    return html`<${Heading} ...${heading} /><${Job} ...${chosen} session=${session} onLeave=${() => setChosen(undefined)} />`;
  const kinds = [
    ["sign-ins", t("import.signIns")],
    ["roster", t("import.roster")],
  ];
  return html`
    <${Heading} ...${heading}>
      <${Tabs} label=${t("import.kind")} value=${isRoster ? "roster" : "sign-ins"} options=${kinds}
        onChange=${(/** @type {string} */ kind) => choose({ kind })} />
    <//>
    <${Steps} at=${0} />
    <${DropZone} onFile=${(/** @type {File | undefined} */ file) => file && setChosen({ file, isRoster })} />`;
}

/** @param {{ onFile: (file?: File) => void }} props */
function DropZone({ onFile }) {
  const [isOver, setIsOver] = useState(false);
  /** @param {DragEvent} event */
  function onDrag(event) {
    event.preventDefault();
    setIsOver(event.type === "dragover");
    if (event.type === "drop") onFile(event.dataTransfer?.files[0]);
  }
  return html`
    <label class="blank drop ${isOver ? "over" : ""}" onDragOver=${onDrag} onDragLeave=${onDrag} onDrop=${onDrag}>
      <${Icon} name="import" /><strong>${t("import.drop")}</strong><p>${t("import.formats")}</p>
      <input type="file" onChange=${(/** @type {FieldEvent} */ event) => onFile(event.currentTarget.files?.[0])} />
    </label>`;
}
