// The Audit view: an activity's whole trail, or that of one user or group.

import { t } from "../../language.js";
import { Problem } from "../../problems.js";
import { choose } from "../../route.js";
import { Card, Heading } from "../../ui/cards.js";
import { GroupPicker } from "../../ui/controls.js";
import { Form, FormFailure, Input, useForm } from "../../ui/forms.js";
import { html } from "../../vendor/htm-preact.js";
import { findUser } from "../user/search.js";
import { Trail } from "./trail.js";

const PAGE = 50;

/** @param {Session} session */
export function AuditView(session) {
  const { base, query, activity } = session;
  const user = query.get("user");
  const form = useForm(
    async (fields) => {
      const text = fields.user.trim();
      const found = text ? await findUser(base, text) : { matches: 0 };
      if (found.matches > 1) throw new Problem("several_members", "", "user");
      choose({ user: found.user ?? text });
    },
    { holdsWork: false },
  );
  return html`
    <${Heading} title=${t("view.audit")} text=${t("audit.text")} />
    <${Form} form=${form} class="row filters audit-filters">
      <${GroupPicker} session=${session} />
      <${Input} key=${user} label=${t("audit.user")} name="user" type="search" initial=${user} autocapitalize="off" />
      <button aria-busy=${String(form.isBusy)}>${t("audit.filter")}</button>
      ${user && html`<button type="button" class="quiet" onClick=${() => choose({ user: null })}>${t("audit.everybody")}</button>`}
    <//>
    <${FormFailure} form=${form} />
    <${Card} title=${t("audit")} text=${t("audit.zone", { zone: activity.time_zone })}>
      <${Trail} session=${session} user=${user} group=${query.get("group")} size=${PAGE} />
    <//>`;
}
