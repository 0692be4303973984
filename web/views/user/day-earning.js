// Signing a player's day as they would have, since a correction earns no rewards.

import { send } from "../../api.js";
import { daysBetween } from "../../days.js";
import { t } from "../../language.js";
import { Check, Select } from "../../ui/forms.js";
import { html } from "../../vendor/htm-preact.js";

/** The request that would sign this day with its rewards, if there is one.
 * @param {Session} session @param {Subject} subject @param {DayRow} row @returns {Earning | null} */
export function earningOf({ activity, can, uses }, { summary }, { day, status }) {
  const age = daysBetween(day, summary.today);
  if (!can.sign || status === "signed" || age < 0) return null;
  // With times, a sign-in would be a punch at this moment.
  if (age === 0) return uses.rewards && !uses.times ? "sign-in" : null;
  return age <= activity.make_up.window_days ? "make-up" : null;
}

/** Gives what it earned, in words. @param {Earning} earning @param {Subject} subject @param {string} day @param {boolean} usesQuota */
export async function earn(earning, { path }, day, usesQuota) {
  /** @type {SignInResult} */
  const { rewards } = await send(
    "POST",
    `${path}/${earning}`,
    earning === "make-up" ? { day, use_quota: usesQuota } : { day },
  );
  const names = rewards.map(({ name }) => name).join(", ");
  return names ? t("earn.granted", { rewards: names }) : t("earn.nothing");
}

/** @param {{ session: Session, subject: Subject, row: DayRow, earns: boolean, onChange: (earns: boolean) => void }} props */
export function EarningChoice({ session, subject, row, earns, onChange }) {
  const earning = earningOf(session, subject, row);
  if (!earning) return session.uses.rewards ? html`<p class="muted">${t("earn.impossible")}</p>` : null;
  const options = [
    [earning, t(`earn.${earning}`)],
    ["correction", t("earn.correction")],
  ];
  return html`
    <${Select} label=${t("earn.how")} hint=${row.status === "frozen" && t("earn.frozenHint")} value=${earns ? earning : "correction"} options=${options}
      onChange=${(/** @type {string} */ how) => onChange(how === earning)} />
    ${earns && earning === "make-up" && html`<${Check} label=${t("earn.quota", { n: subject.summary.make_ups_left })} name="quota" />`}`;
}
