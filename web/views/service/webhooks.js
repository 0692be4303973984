// The open activity's webhooks: how each is doing, and adding and removing one.

import { get } from "../../api.js";
import { useLoad, usePolling } from "../../hooks.js";
import { instant, t, textIfAny } from "../../language.js";
import { Blank, Card, Loaded } from "../../ui/cards.js";
import { IconButton } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialogs.js";
import { Input } from "../../ui/forms.js";
import { Icon } from "../../ui/icon.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Boxes } from "./boxes.js";
import { Secret } from "./secret.js";
import { DEVICE_ZONE, makeWithSecret, remove } from "./shared.js";

/** Whoever mends a receiver waits here to see it catch up. */
const POLL_MS = 5_000;
/** The service stops counting here. */
const MOST_BEHIND = 10_000;
const TYPES = ["signed", "granted", "changed", "bulk_changed", "freeze_spent", "freeze_returned", "streak_lost"];

/** @param {string} type */
const typeName = (type) => textIfAny(`webhooks.type.${type}`) ?? type;

/** @param {Session} session */
export function WebhooksSection({ base, activity }) {
  const path = `${base}/webhooks`;
  const load = useLoad((signal) => get(path, {}, signal), [path]);
  usePolling(load, POLL_MS);
  const [isAdding, setAdding] = useState(false);
  const [made, setMade] = useState(/** @type {Api["WebhookWithSecret"] | null} */ (null));
  const [ending, setEnding] = useState(/** @type {Webhook | null} */ (null));

  /** @param {Api["WebhookList"]} reply */
  const list = ({ webhooks }) => html`
    ${webhooks.length === 0 && html`<${Blank} icon="service" title=${t("webhooks.none")} />`}
    <ul class="service-list">
      ${webhooks.map((webhook) => html`<${WebhookRow} key=${webhook.id} webhook=${webhook} onRemove=${() => setEnding(webhook)} />`)}
    </ul>`;
  /** @param {Api["WebhookRequest"]} request */
  const onAdd = async (request) =>
    setMade(await makeWithSecret(path, request, "webhook_uncertain").finally(load.reload));
  const add = html`<button type="button" class="primary" onClick=${() => setAdding(true)}><${Icon} name="add" />${t("webhooks.add")}</button>`;
  // The list does not dim each time that it is read again.
  const quiet = { ...load, isLoading: load.isLoading && !load.data };
  return html`
    <${Card} title=${t("service.webhooks")} text=${t("webhooks.text", { activity: activity.name })} tools=${add}>
      <${Loaded} load=${quiet}>${list}<//>
    <//>
    ${isAdding && html`<${WebhookForm} onAdd=${onAdd} onClose=${() => setAdding(false)} />`}
    ${
      made &&
      !isAdding &&
      html`
      <${Secret} title=${t("webhooks.made")} secret=${made.secret} ifLost=${t("webhooks.secretLost")} onClose=${() => setMade(null)}>
        <p class="muted">${t("webhooks.secretUse")}</p>
      <//>`
    }
    ${
      ending &&
      html`
      <${Dialog} title=${t("webhooks.removeTitle")} text=${t("webhooks.removeText", { url: ending.url })} verb=${t("remove")} isDangerous
        onSubmit=${() => remove(`${path}/${ending.id}`).finally(load.reload)} onClose=${() => setEnding(null)} />`
    }`;
}

/** @param {{ webhook: Webhook, onRemove: () => void }} props */
function WebhookRow({ webhook: { url, types, state, behind, behind_since, last_error }, onRemove }) {
  const why = textIfAny(`webhooks.why.${state}`);
  const backlog = behind === 0 ? "webhooks.upToDate" : behind < MOST_BEHIND ? "webhooks.behind" : "webhooks.farBehind";
  const hasAll = TYPES.every((type) => types.includes(type));
  return html`
    <li>
      <div>
        <p><strong>${url}</strong> <span class="badge ${why ? "service-warning" : ""}">${textIfAny(`webhooks.state.${state}`) ?? state}</span></p>
        <p class="muted">${hasAll ? t("webhooks.allTypes") : types.map(typeName).join(" · ")}</p>
        ${why && html`<p class="service-warning">${why}</p>`}
        ${last_error && html`<p class="muted" lang="en">${last_error}</p>`}
      </div>
      <div>
        ${(behind > 0 || state === "active") && html`<p>${t(backlog, { n: behind })}</p>`}
        ${behind_since && html`<p class="muted">${t("webhooks.since", { at: instant(behind_since, DEVICE_ZONE) })}</p>`}
      </div>
      <${IconButton} icon="close" label=${t("removeOne", { name: url })} onClick=${onRemove} />
    </li>`;
}

/** @param {{ onAdd: (request: Api["WebhookRequest"]) => Promise<void>, onClose: () => void }} props */
function WebhookForm({ onAdd, onClose }) {
  const [types, setTypes] = useState(TYPES);
  /** @param {Record<string, string>} fields */
  const add = ({ url }) => onAdd({ url: url.trim(), types: types.length === TYPES.length ? undefined : types });
  return html`
    <${Dialog} title=${t("webhooks.add")} verb=${t("add")} onSubmit=${add} onClose=${onClose}>
      <${Input} label=${t("webhooks.url")} name="url" inputmode="url" placeholder="https://" required />
      <${Boxes} label=${t("webhooks.types")} field="types" options=${TYPES.map((type) => [type, typeName(type)])} value=${types} onChange=${setTypes} />
    <//>`;
}
