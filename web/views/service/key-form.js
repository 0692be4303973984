// Making a key, with just the fields that its role takes.

import { activityPath, get } from "../../api.js";
import { useLoad } from "../../hooks.js";
import { t } from "../../language.js";
import { Problem } from "../../problems.js";
import { Failure } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Field, FieldBox, Input, Select } from "../../ui/forms.js";
import { html, useEffect, useRef, useState } from "../../vendor/htm-preact.js";
import { Boxes } from "./boxes.js";
import { addressesIn, DEVICE_ZONE, makeWithSecret } from "./shared.js";
import { UserFinder } from "./user-finder.js";

/** @type {Role[]} */
const ROLES = ["punch", "manage", "read", "write", "admin", "backup", "metrics"];
/** Choices of what a key reaches, beside one activity. No activity has such a name. */
const [EVERYTHING, SEVERAL] = ["", "*"];

/** What is chosen outlives a change of the role, which only shows other fields.
 * @typedef {{ role: Role, reach: string, several: string[], prefix: string, group: string, holder: "kiosk" | "person",
 *   person: FoundUser | null }} Draft */
/** @typedef {{ draft: Draft, change: (changes: Partial<Draft>) => void }} Editing */

/** @param {Draft} draft */
const hasReach = ({ role }) => role !== "backup" && role !== "metrics";
/** @param {Draft} draft */
const hasOneActivity = ({ reach }) => reach !== EVERYTHING && reach !== SEVERAL;
/** @param {Draft} draft */
const takesGroup = (draft) => hasOneActivity(draft) && (draft.role === "read" || draft.role === "manage");

/** Only those whose fields the role shows. @param {Draft} draft */
function restrictionsOf(draft) {
  const { role, reach, several, prefix, group, holder, person } = draft;
  if (!hasReach(draft) || reach === EVERYTHING) return {};
  if (reach === SEVERAL) return { activities: several, bitmap_prefix: prefix || undefined };
  if (role !== "punch" || holder === "kiosk")
    return { activities: [reach], group: (takesGroup(draft) && group) || undefined };
  if (!person) throw new Problem("nobody_chosen", "", "user");
  return { activities: [reach], user: person.user };
}

/** @param {Draft} draft @param {Record<string, string>} fields */
function requestOf(draft, { name, allow_from, expires_at }) {
  return {
    name: name.trim(),
    role: draft.role,
    ...restrictionsOf(draft),
    allow_from: allow_from.trim() ? addressesIn(allow_from) : undefined,
    expires_at: expires_at ? new Date(`${expires_at}T23:59:59`).toISOString() : undefined,
  };
}

/** @param {{ session: Session, onMade: (key: NewKey) => void, onSent: () => void, onClose: () => void }} props */
export function KeyForm({ session, onMade, onSent, onClose }) {
  const [chosen, setChosen] = useState(
    /** @type {Draft} */ ({
      role: session.uses.attendance ? "punch" : "write",
      reach: session.activity.name,
      several: [],
      prefix: "",
      group: "",
      holder: "kiosk",
      person: null,
    }),
  );
  const { role } = chosen;
  // A punch key reaches one activity.
  const draft = role === "punch" && !hasOneActivity(chosen) ? { ...chosen, reach: session.activity.name } : chosen;
  const change = (/** @type {Partial<Draft>} */ changes) => setChosen((old) => ({ ...old, ...changes }));
  /** @param {Record<string, string>} fields */
  const make = async (fields) =>
    onMade(await makeWithSecret("v1/keys", requestOf(draft, fields), "key_uncertain").finally(onSent));
  return html`
    <${Dialog} title=${t("keys.make")} verb=${t("create")} onSubmit=${make} onClose=${onClose}>
      <${Input} label=${t("name")} hint=${t("keys.nameHint")} name="name" required />
      <${Select} label=${t("keys.role")} hint=${t(`keys.may.${role}`)} name="role" value=${role}
        onChange=${(/** @type {Role} */ role) => change({ role })}
        options=${ROLES.map((name) => [name, t(`scope.${name}`)])} />
      ${hasReach(draft) && html`<${Reach} activities=${session.activities} draft=${draft} change=${change} />`}
      <${Input} label=${t("keys.addresses")} hint=${t("keys.addressesHint")} name="allow_from" />
      <${Input} label=${t("keys.lastDay")} hint=${t("keys.lastDayHint", { zone: DEVICE_ZONE })} name="expires_at" type="date"
        max="2199-12-30" />
    <//>`;
}

/** @param {Editing & { activities: Activity[] }} props */
function Reach({ activities, draft, change }) {
  const isPunch = draft.role === "punch";
  const names = activities.map(({ name }) => [name, name]);
  const options = isPunch ? names : [...names, [SEVERAL, t("keys.several")], [EVERYTHING, t("keys.everything")]];
  // A group and a person are of one roster. On another, the same id may be somebody else's.
  const onReach = (/** @type {string} */ reach) => change({ reach, group: "", person: null });
  const several = html`
    <${Boxes} label=${t("keys.activities")} field="activities" options=${names} value=${draft.several}
      onChange=${(/** @type {string[]} */ several) => change({ several })} />
    <${Field} label=${t("keys.prefix")} hint=${t("keys.prefixHint")} field="bitmap_prefix">
      <input autocomplete="off" value=${draft.prefix} onInput=${(/** @type {FieldEvent} */ event) => change({ prefix: event.currentTarget.value })} />
    <//>`;
  return html`
    <${Select} label=${t(isPunch ? "activity" : "keys.reach")} name="reach" value=${draft.reach} options=${options} onChange=${onReach} />
    ${draft.reach === SEVERAL && several}
    ${takesGroup(draft) && html`<${GroupChoice} key=${draft.reach} draft=${draft} change=${change} />`}
    ${isPunch && html`<${Holder} draft=${draft} change=${change} />`}`;
}

/** @param {Editing} props */
function GroupChoice({ draft: { reach: activity, group }, change }) {
  /** @type {import("../../hooks.js").Load<Api["GroupList"]>} */
  const { data, error, reload } = useLoad((signal) => get(`${activityPath(activity)}/groups`, {}, signal), []);
  if (!data?.groups.length) return html`<${Failure} error=${error} retry=${reload} />`;
  const options = [["", t("group.all")], ...data.groups.map(({ name }) => [name, name])];
  return html`<${Select} label=${t("group")} name="group" value=${group} options=${options} onChange=${(/** @type {string} */ group) => change({ group })} />`;
}

/** Whether a punch key is for a kiosk, or for one person. @param {Editing} props */
function Holder({ draft: { reach, holder, person }, change }) {
  const hasPicked = useRef(false);
  /** @param {FoundUser | null} person */
  function setPerson(person) {
    hasPicked.current = true;
    change({ person });
  }
  // The button that picked a person is gone, and the keyboard goes on from the one that takes its place.
  const other = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    if (hasPicked.current) other.current?.focus();
    hasPicked.current = false;
  }, [person]);
  const options = [
    ["kiosk", t("keys.holder.kiosk")],
    ["person", t("keys.holder.person")],
  ];
  const choice = person
    ? html`
      <div class="row between">
        <strong class="grow"><bdi>${person.name ? `${person.name} (${person.user})` : person.user}</bdi></strong>
        <button type="button" ref=${other} onClick=${() => setPerson(null)}>${t("keys.otherPerson")}</button>
      </div>`
    : html`<${UserFinder} key=${reach} activities=${[reach]} isFocused=${hasPicked.current} onPick=${setPerson} />`;
  return html`
    <${Select} label=${t("keys.holder")} hint=${t(`keys.holder.${holder}Hint`)} name="holder" value=${holder} options=${options}
      onChange=${(/** @type {Draft["holder"]} */ holder) => change({ holder })} />
    ${holder === "person" && html`<${FieldBox} field="user">${choice}<//>`}`;
}
