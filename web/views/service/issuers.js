// The token issuers: their list, and adding, changing and removing one.

import { get, send } from "../../api.js";
import { useLoad } from "../../hooks.js";
import { t } from "../../language.js";
import { Problem } from "../../problems.js";
import { DEFAULT_WORKSPACE } from "../../route.js";
import { Card, Loaded } from "../../ui/cards.js";
import { IconButton } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialogs.js";
import { Input, Select } from "../../ui/forms.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Boxes } from "./boxes.js";
import { remove, useNameCheck } from "./shared.js";

/** It goes into a path, where a browser would take `.` and `..` for steps. */
const NAME = /^(?!\.)[\w.:-]{1,64}$/;

/** @typedef {{ job: "add", issuer?: undefined } | { job: "change" | "remove", issuer: TokenIssuer }} Opened */

/** @param {string} name */
const issuerPath = (name) => `v1/token-issuers/${encodeURIComponent(name)}`;

/** @param {AbortSignal} [signal] */
async function readIssuers(signal) {
  /** @type {Api["TokenIssuerList"]} */
  const { issuers } = await get("v1/token-issuers", {}, signal);
  return issuers;
}

/** @param {Session} session */
export function Issuers(session) {
  const load = useLoad(readIssuers, []);
  const [opened, open] = useState(/** @type {Opened | null} */ (null));
  const onClose = () => open(null);
  const { workspace } = session.service;

  /** @param {Opened} opened */
  const dialog = ({ job, issuer }) =>
    job === "remove"
      ? html`
        <${Dialog} title=${t("issuers.removeTitle", { name: issuer.name })} text=${t("issuers.removeText")} verb=${t("remove")} isDangerous
          onSubmit=${() => remove(issuerPath(issuer.name)).finally(load.reload)} onClose=${onClose} />`
      : html`<${IssuerForm} session=${session} stored=${issuer} onSent=${load.reload} onClose=${onClose} />`;
  /** @param {TokenIssuer[]} issuers */
  const list = (issuers) => html`
    <ul class="service-list">${issuers.map((issuer) => html`<${IssuerRow} key=${issuer.name} issuer=${issuer} open=${open} />`)}</ul>
    ${issuers.length > 0 && workspace !== DEFAULT_WORKSPACE && html`<p class="muted">${t("issuers.header", { workspace })}</p>`}`;
  const add = html`<button type="button" onClick=${() => open({ job: "add" })}><${Icon} name="add" />${t("issuers.add")}</button>`;
  return html`
    <${Card} title=${t("issuers.title")} text=${t("issuers.text")} tools=${add}>
      ${(load.data?.length !== 0 || load.error) && html`<${Loaded} load=${load}>${list}<//>`}
    <//>
    ${opened && dialog(opened)}`;
}

/** @param {{ issuer: TokenIssuer, open: (opened: Opened) => void }} props */
function IssuerRow({ issuer, open }) {
  const { name, audience, activities, user_claim, jwks_url, last_error } = issuer;
  const reach = t("keys.ofActivities", { n: activities.length, names: activities.join(", ") });
  return html`
    <li>
      <div>
        <p><strong>${name}</strong></p>
        <p class="muted">${`${reach} · iss: ${issuer.issuer} · aud: ${audience} · ${t("userId")}: ${user_claim}`}</p>
      </div>
      <div>
        <p class="muted">${jwks_url ?? t("issuers.check.secret")}</p>
        ${last_error && html`<p class="service-warning">${t("issuers.failing")}</p><p class="muted" lang="en">${last_error}</p>`}
      </div>
      <div class="row">
        <button type="button" aria-label=${t("issuers.change", { name })} onClick=${() => open({ job: "change", issuer })}>${t("edit")}</button>
        <${IconButton} icon="close" label=${t("removeOne", { name })} onClick=${() => open({ job: "remove", issuer })} />
      </div>
    </li>`;
}

/** @param {{ session: Session, stored?: TokenIssuer, onSent: () => void, onClose: () => void }} props */
function IssuerForm({ session, stored, onSent, onClose }) {
  const [activities, setActivities] = useState(stored?.activities ?? [session.activity.name]);
  const [check, setCheck] = useState(stored?.jwks_url === null ? "secret" : "jwks");
  const checkName = useNameCheck(readIssuers, "issuer_taken");
  /** @param {Record<string, string>} fields */
  async function save({ name: typed, issuer, audience, user_claim, jwks_url, secret }) {
    const name = stored?.name ?? typed.trim();
    if (!NAME.test(name)) throw new Problem("bad_issuer_name", "", "name");
    if (!stored) await checkName(name);
    const claims = { issuer: issuer.trim(), audience: audience.trim(), user_claim: user_claim.trim() };
    await send("PUT", issuerPath(name), { ...claims, activities, jwks_url: jwks_url?.trim(), secret }).finally(onSent);
  }
  const checks = /** @type {const} */ (["jwks", "secret"]).map((name) => [name, t(`issuers.check.${name}`)]);
  return html`
    <${Dialog} title=${stored ? t("issuers.change", { name: stored.name }) : t("issuers.add")} verb=${t(stored ? "save" : "add")}
      onSubmit=${save} onClose=${onClose}>
      ${!stored && html`<${Input} label=${t("name")} name="name" autocapitalize="off" required />`}
      <${Input} label=${t("issuers.issuer")} name="issuer" initial=${stored?.issuer} autocapitalize="off" required />
      <${Input} label=${t("issuers.audience")} name="audience" initial=${stored?.audience} autocapitalize="off" required />
      <${Input} label=${t("issuers.claim")} name="user_claim" initial=${stored?.user_claim ?? "sub"} autocapitalize="off" required />
      <${Boxes} label=${t("keys.activities")} field="activities" options=${session.activities.map(({ name }) => [name, name])}
        value=${activities} onChange=${setActivities} />
      <${Select} label=${t("issuers.check")} value=${check} options=${checks} onChange=${setCheck} />
      ${
        check === "jwks"
          ? html`<${Input} key="jwks" label=${t("issuers.jwks")} name="jwks_url" inputmode="url" initial=${stored?.jwks_url} required />`
          : html`<${Input} key="secret" label=${t("issuers.secret")} hint=${t("issuers.secretHint")} name="secret" type="password" autocomplete="new-password" required />`
      }
    <//>`;
}
