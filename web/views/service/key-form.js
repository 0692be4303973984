// Making a key, with just the fields that its role takes.

import { activityPath, get, send } from "../../api.js";
import { useLoad } from "../../hooks.js";
import { t } from "../../language.js";
import { Problem } from "../../problems.js";
import { Failure } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { Check, FieldBox, Input, Select } from "../../ui/forms.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { addressesIn, DEVICE_ZONE } from "./shared.js";
import { UserFinder } from "./user-finder.js";

/** @type {Role[]} */
const ROLES = ["punch", "manage", "read", "write", "admin", "backup", "metrics"];
/** Choices of what a key reaches, beside one activity. No activity has such a name. */
const [EVERYTHING, SEVERAL] = ["", "*"];
/** The name of an activity's check box starts with this. */
const ACTIVITY_BOX = "activity:";

/** The form shows only the fields of the chosen role, so one that is missing is no restriction.
 * @param {Record<string, string>} fields */
function requestOf(fields) {
  const { name, role, reach, bitmap_prefix, group, holder, user, allow_from, expires_at } = fields;
  if (holder === "person" && !user) throw new Problem("nobody_chosen", "", "user");
  const ticked = Object.keys(fields).filter((field) => field.startsWith(ACTIVITY_BOX));
  const activities = reach === SEVERAL ? ticked.map((field) => fields[field]) : reach ? [reach] : undefined;
  return {
    name: name.trim(),
    role,
    activities,
    bitmap_prefix: bitmap_prefix || undefined,
    group: group || undefined,
    user,
    allow_from: allow_from.trim() ? addressesIn(allow_from) : undefined,
    expires_at: expires_at ? new Date(`${expires_at}T23:59:59`).toISOString() : undefined,
  };
}

/** @param {{ session: Session, onMade: (key: NewKey) => void, onSent: () => void, onClose: () => void }} props */
export function KeyForm({ session, onMade, onSent, onClose }) {
  const [role, setRole] = useState(/** @type {Role} */ (session.uses.attendance ? "punch" : "write"));
  /** @param {Record<string, string>} fields */
  async function make(fields) {
    try {
      onMade(await send("POST", "v1/keys", requestOf(fields)));
    } catch (error) {
      // Unlike other writes, this one cannot simply be repeated: it would make a second key.
      throw error instanceof Problem && error.isUncertain ? new Problem("key_uncertain") : error;
    } finally {
      onSent();
    }
  }
  return html`
    <${Dialog} title=${t("keys.make")} verb=${t("create")} onSubmit=${make} onClose=${onClose}>
      <${Input} label=${t("name")} hint=${t("keys.nameHint")} name="name" required />
      <${Select} label=${t("keys.role")} hint=${t(`keys.may.${role}`)} name="role" value=${role} onChange=${setRole}
        options=${ROLES.map((name) => [name, t(`scope.${name}`)])} />
      ${role !== "backup" && role !== "metrics" && html`<${Reach} session=${session} role=${role} />`}
      <${Input} label=${t("keys.addresses")} hint=${t("keys.addressesHint")} name="allow_from" />
      <${Input} label=${t("keys.lastDay")} hint=${t("keys.lastDayHint", { zone: DEVICE_ZONE })} name="expires_at" type="date"
        max="2199-12-30" />
    <//>`;
}

/** @param {{ session: Session, role: Role }} props */
function Reach({ session: { activities, activity }, role }) {
  const [chosen, setChosen] = useState(activity.name);
  const isPunch = role === "punch";
  const isOne = chosen !== EVERYTHING && chosen !== SEVERAL;
  const reach = isPunch && !isOne ? activity.name : chosen;
  const options = activities.map(({ name }) => [name, name]);
  if (!isPunch) options.push([SEVERAL, t("keys.several")], [EVERYTHING, t("keys.everything")]);
  return html`
    <${Select} label=${t(isPunch ? "activity" : "keys.reach")} name="reach" value=${reach} options=${options} onChange=${setChosen} />
    ${reach === SEVERAL && html`<${Several} activities=${activities} />`}
    ${isOne && (role === "read" || role === "manage") && html`<${GroupChoice} key=${reach} activity=${reach} />`}
    ${isPunch && html`<${Holder} activity=${reach} />`}`;
}

/** @param {{ activities: Activity[] }} props */
const Several = ({ activities }) => html`
  <${FieldBox} field="activities">
    <div class="service-boxes" role="group" aria-label=${t("keys.activities")}>
      ${activities.map(({ name }) => html`<${Check} key=${name} label=${name} name=${ACTIVITY_BOX + name} value=${name} />`)}
    </div>
  <//>
  <${Input} label=${t("keys.prefix")} hint=${t("keys.prefixHint")} name="bitmap_prefix" />`;

/** @param {{ activity: string }} props */
function GroupChoice({ activity }) {
  const [group, setGroup] = useState("");
  /** @type {import("../../hooks.js").Load<Api["GroupList"]>} */
  const { data, error, reload } = useLoad((signal) => get(`${activityPath(activity)}/groups`, {}, signal), []);
  if (!data?.groups.length) return html`<${Failure} error=${error} retry=${reload} />`;
  const options = [["", t("group.all")], ...data.groups.map(({ name }) => [name, name])];
  return html`<${Select} label=${t("group")} name="group" value=${group} options=${options} onChange=${setGroup} />`;
}

/** Whether a punch key is for a kiosk, or for one person. @param {{ activity: string }} props */
function Holder({ activity }) {
  const [holder, setHolder] = useState(/** @type {"kiosk" | "person"} */ ("kiosk"));
  const [person, setPerson] = useState(/** @type {FoundUser | null} */ (null));
  const options = [
    ["kiosk", t("keys.holder.kiosk")],
    ["person", t("keys.holder.person")],
  ];
  const choice = person
    ? html`
      <div class="row between">
        <input type="hidden" name="user" value=${person.user} />
        <strong class="grow"><bdi>${person.name ? `${person.name} (${person.user})` : person.user}</bdi></strong>
        <button type="button" ref=${focusOnce} onClick=${() => setPerson(null)}>${t("keys.otherPerson")}</button>
      </div>`
    : html`<${UserFinder} activity=${activity} onPick=${setPerson} />`;
  return html`
    <${Select} label=${t("keys.holder")} hint=${t(`keys.holder.${holder}Hint`)} name="holder" value=${holder} options=${options}
      onChange=${setHolder} />
    ${holder === "person" && html`<${FieldBox} field="user">${choice}<//>`}`;
}

/** The button that picked a person is gone, and the keyboard goes on from this one. @param {HTMLElement | null} element */
function focusOnce(element) {
  element?.focus();
}
