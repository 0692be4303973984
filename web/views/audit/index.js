// The Audit view: an activity's whole trail, or that of one user or group.

import { useAction } from "../../hooks.js";
import { t } from "../../language.js";
import { choose } from "../../route.js";
import { Card, Failure, Heading } from "../../ui/cards.js";
import { GroupPicker } from "../../ui/controls.js";
import { SearchBox } from "../../ui/search-box.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Matches } from "../user/matches.js";
import { findUser } from "../user/search.js";
import { Trail } from "./trail.js";

const PAGE = 50;

/** @param {Session} session */
export function AuditView(session) {
  const { base, query, activity } = session;
  const user = query.get("user");
  const [text, setText] = useState("");
  const finding = useAction();
  /** @param {string | null} picked */
  function pick(picked) {
    choose({ user: picked });
    // The button that was pressed is about to go.
    document.getElementById("search")?.focus();
  }
  /** Where several members match, they are left to pick from. @param {string} wanted */
  async function find(wanted) {
    const askedAt = location.hash;
    const found = wanted ? await findUser(base, wanted) : { matches: 0 };
    if (found.matches <= 1 && location.hash === askedAt) choose({ user: found.user ?? wanted });
  }
  return html`
    <${Heading} title=${t("view.audit")} text=${t("audit.text")}>
      <${SearchBox} initial=${user ?? ""} onSearch=${setText} onEnter=${(/** @type {string} */ wanted) => finding.run(() => find(wanted))}>
        <button aria-busy=${String(!!finding.isBusy)}>${t("audit.filter")}</button>
      <//>
    <//>
    <${Failure} error=${finding.error} />
    ${text !== user && html`<${Matches} base=${base} text=${text} onPick=${pick} />`}
    <div class="row bottom filters">
      <${GroupPicker} session=${session} />
      ${user && html`<button type="button" onClick=${() => pick(null)}>${t("audit.everybody")}</button>`}
    </div>
    <${Card} title=${t("audit")} text=${t("audit.zone", { zone: activity.time_zone })}>
      <${Trail} session=${session} user=${user} group=${query.get("group")} size=${PAGE} />
    <//>`;
}
