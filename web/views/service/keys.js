// The stored keys: their list, and ending one.

import { activityPath, get, membersAmong, storedKey } from "../../api.js";
import { useLoad, usePages } from "../../hooks.js";
import { instant, t, textIfAny } from "../../language.js";
import { Blank, Card, Loaded } from "../../ui/cards.js";
import { Pager } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialogs.js";
import { Icon } from "../../ui/icon.js";
import { SearchBox } from "../../ui/search-box.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Issuers } from "./issuers.js";
import { KeyForm } from "./key-form.js";
import { KeySecret } from "./secret.js";
import { DEVICE_ZONE, remove } from "./shared.js";

const PAGE = 50;

/** `names` has the name of each key's user, by the key's id.
 * @typedef {{ keys: ApiKey[], next: string | null, now: string, names: Map<string, string | null | undefined>, q: string }} KeyPage */

/** A person's key reaches one activity, whose roster names them. @param {ApiKey[]} keys @param {AbortSignal} signal */
async function readNames(keys, signal) {
  /** @type {KeyPage["names"]} */
  const names = new Map();
  const personal = keys.flatMap(({ id, user, activities }) =>
    user !== null && activities?.length ? [{ id, user, activity: activities[0] }] : [],
  );
  /** @param {string} activity */
  async function readRoster(activity) {
    const held = personal.filter((key) => key.activity === activity);
    const members = await membersAmong(activityPath(activity), [...new Set(held.map(({ user }) => user))], signal);
    for (const { id, user } of held) names.set(id, members.get(user)?.name);
  }
  // A key must be listed, so that it can be ended, even if its name cannot be read.
  await Promise.allSettled([...new Set(personal.map(({ activity }) => activity))].map(readRoster));
  return names;
}

/** The service's clock decides which keys have expired.
 * @param {string} q @param {string | undefined} after @param {AbortSignal} signal @returns {Promise<KeyPage>} */
async function readKeys(q, after, signal) {
  /** @type {[Api["KeyList"], ServiceInfo]} */
  const [list, { now }] = await Promise.all([
    get("v1/keys", { q, limit: PAGE, after }, signal),
    get("v1/service", {}, signal),
  ]);
  return { ...list, now, names: await readNames(list.keys, signal), q };
}

/** @param {Session} session */
export function KeysSection(session) {
  const [text, setText] = useState("");
  const pages = usePages([text]);
  const load = useLoad((signal) => readKeys(text, pages.after, signal), [text, pages.after]);
  const [isMaking, setMaking] = useState(false);
  const [made, setMade] = useState(/** @type {NewKey | null} */ (null));
  const [ending, setEnding] = useState(/** @type {ApiKey | null} */ (null));
  // Only a service with no keys lets somebody in here without one.
  const areKeysOn = storedKey() !== null;
  const hasKeys = !!text || pages.index > 0 || !!load.data?.q || !!load.data?.keys.length;
  if (!areKeysOn && !hasKeys) return html`<${KeysAreOff} />`;

  /** @param {KeyPage} page */
  const list = ({ keys, next, now, names, q }) => html`
    ${keys.length === 0 && q && html`<${Blank} icon="search" title=${t("keys.noMatch")} />`}
    ${keys.length === 0 && !q && pages.index === 0 && html`<${Blank} icon="key" title=${t("keys.none")} text=${t("keys.noneText")} />`}
    <ul class="service-list">
      ${keys.map((key) => html`<${KeyRow} key=${key.id} apiKey=${key} userName=${names.get(key.id)} now=${now} onEnd=${() => setEnding(key)} />`)}
    </ul>
    <${Pager} pages=${pages} size=${PAGE} next=${next} />`;
  const make = html`<button type="button" class="primary" onClick=${() => setMaking(true)}><${Icon} name="add" />${t("keys.make")}</button>`;
  return html`
    ${!areKeysOn && html`<${KeysAreOff} />`}
    <${Card} title=${t("service.keys")} text=${t("keys.text")} tools=${areKeysOn && make}>
      ${hasKeys && html`<div class="service-finder"><${SearchBox} label=${t("keys.search")} onSearch=${setText} /></div>`}
      <${Loaded} load=${load}>${list}<//>
    <//>
    ${areKeysOn && html`<${Issuers} ...${session} />`}
    ${isMaking && html`<${KeyForm} session=${session} onMade=${setMade} onSent=${load.reload} onClose=${() => setMaking(false)} />`}
    ${made && !isMaking && html`<${KeySecret} made=${made} onClose=${() => setMade(null)} />`}
    ${
      ending &&
      html`
      <${Dialog} title=${t("keys.endTitle", { name: ending.name })} verb=${t("keys.endVerb")} isDangerous
        text=${t(ending.role === "admin" ? "keys.endAdminText" : "keys.endText")}
        onSubmit=${() => remove(`v1/keys/${ending.id}`).finally(load.reload)} onClose=${() => setEnding(null)} />`
    }`;
}

const KeysAreOff = () => html`
  <${Card} title=${t("keys.off")} text=${t("keys.offText")}>
    <p>${t("keys.offStart")}</p>
    <pre class="service-lines">${"openssl rand -hex 16 > admin.key\nDAYBIT_ADMIN_KEY=$(cat admin.key) daybit"}</pre>
    <p>${t("keys.offThen")}</p>
  <//>`;

/** @param {ApiKey} key @param {string | null} [userName] */
function restrictionsOf({ role, activities, bitmap_prefix, group, user, allow_from }, userName) {
  return [
    activities === null && bitmap_prefix === null && t("keys.everything"),
    activities?.length && t("keys.ofActivities", { n: activities.length, names: activities.join(", ") }),
    bitmap_prefix !== null && t("keys.ofPrefix", { prefix: bitmap_prefix }),
    group !== null && t("keys.ofGroup", { group }),
    role === "punch" &&
      (user === null ? t("keys.ofKiosk") : t("keys.ofUser", { user: userName ? `${userName} (${user})` : user })),
    allow_from && t("service.onlyFrom", { addresses: allow_from.join(", ") }),
  ].filter(Boolean);
}

/** @param {{ apiKey: ApiKey, userName?: string | null, now: string, onEnd: () => void }} props */
function KeyRow({ apiKey, userName, now, onEnd }) {
  const { name, role, expires_at } = apiKey;
  const hasExpired = expires_at !== null && Date.parse(expires_at) <= Date.parse(now);
  const expiry =
    expires_at && t(hasExpired ? "keys.expired" : "keys.expires", { at: instant(expires_at, DEVICE_ZONE) });
  return html`
    <li>
      <div>
        <p><strong><bdi>${name}</bdi></strong> <span class="badge">${textIfAny(`scope.${role}`) ?? role}</span></p>
        <p class="muted">${restrictionsOf(apiKey, userName).join(" · ")}</p>
      </div>
      <p class=${hasExpired ? "service-warning" : "muted"}>${expiry ?? t("keys.noExpiry")}</p>
      <button type="button" aria-label=${t("keys.endOne", { name })} onClick=${onEnd}>${t("keys.end")}</button>
    </li>`;
}
