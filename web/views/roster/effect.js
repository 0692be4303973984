// "From which day?" for a change of a member, with what that would alter.

import { get, userPath } from "../../api.js";
import { addDays, firstUnlockedDay, isDay } from "../../days.js";
import { useLoad, useSettled } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Failure } from "../../ui/cards.js";
import { Field, Select } from "../../ui/forms.js";
import { html } from "../../vendor/htm-preact.js";
import { isSame } from "../settings/merge.js";

/** The past days are counted this far back at most. */
const MOST_DAYS = 365;

/** The first day of a schedule that only one of the lists has so. @param {Schedule[]} before @param {Schedule[]} after */
export function firstDifference(before, after) {
  /** @param {Schedule[]} list @param {Schedule[]} others */
  const only = (list, others) => list.filter((one) => !others.some((other) => isSame(one, other)));
  return [...only(before, after), ...only(after, before)].map(({ from }) => from).sort()[0];
}

/** Each change in words, with the day from which it alters the member's days.
 * @param {Session} session @param {Omit<Member, "user">} member @param {Partial<Member>} changes @param {string} chosen */
function effectsOf({ activity, today }, member, { group, badges, holiday_list, schedules }, chosen) {
  const from = chosen || today;
  const day = date(from);
  /** @type {{ text: string, from: string }[]} */
  const effects = [];
  if (group && !member.group && !chosen)
    effects.push({ text: t("effect.firstGroup", { group }), from: firstUnlockedDay(activity) });
  else if (group !== undefined)
    effects.push({ text: group ? t("effect.group", { day, group }) : t("effect.noGroup", { day }), from });
  const startsEarlier = isSame(badges, member.badges);
  const given = badges?.filter((badge) => startsEarlier || !member.badges.includes(badge)).join(", ");
  const taken = badges && member.badges.filter((badge) => !badges.includes(badge)).join(", ");
  if (given) effects.push({ text: t(chosen ? "effect.badge" : "effect.anyBadge", { day, badges: given }), from });
  if (taken) effects.push({ text: t("effect.noBadge", { day, badges: taken }), from });
  if (holiday_list !== undefined) effects.push({ text: t("effect.holidays", { day }), from });
  const differs = schedules && firstDifference(member.schedules, schedules);
  if (differs && isDay(differs)) {
    const start = [chosen, differs].sort()[1];
    effects.push({ text: t("effect.schedule", { day: date(start) }), from: start });
  }
  return effects;
}

/** What a member has now can be made to hold from an earlier day, by sending it again with that day.
 * @param {{ member: Omit<Member, "user">, value: string, onChange: (field: string) => void }} props */
export function StartEarlier({ member: { group, badges, holiday_list }, value, onChange }) {
  const options = [
    group && ["group", `${t("group")}: ${group}`],
    badges.length > 0 && ["badges", `${t("member.badges")}: ${badges.join(", ")}`],
    holiday_list && ["holiday_list", `${t("member.holidayList")}: ${holiday_list}`],
  ].filter(Boolean);
  if (options.length === 0) return null;
  return html`
    <${Select} label=${t("member.earlier")} hint=${t("member.earlierHint")} value=${value} options=${[["", t("correct.noSwap")], ...options]} onChange=${onChange} />`;
}

/** @param {{ session: Session, user: string, member: Omit<Member, "user">, changes: Partial<Member>, value: string,
 *   required: boolean, onChange: (day: string) => void }} props `changes` has only the fields that are to be sent. */
export function EffectiveDay({ session, user, member, changes, value, required, onChange }) {
  const { base, activity, today } = session;
  const effects = effectsOf(session, member, changes, isDay(value) ? value : "");
  const earliest = [today, ...effects.map(({ from }) => from)].sort()[0];
  const from = useSettled([earliest, addDays(today, -MOST_DAYS), member.joined ?? ""].sort()[2]);
  const load = useLoad(
    async (signal) => {
      if (from >= today) return null;
      /** @type {{ days: DayRow[] }} */
      const { days } = await get(`${userPath(base, user)}/days`, { from, to: addDays(today, -1) }, signal);
      const count = (/** @type {Status} */ wanted) => days.filter(({ status }) => status === wanted).length;
      return t("effect.past", { n: days.length, day: date(from), signed: count("signed"), absent: count("absent") });
    },
    [from],
  );
  return html`
    <${Field} label=${t("effective.title")} hint=${!required && t("member.effectiveHint")} field="effective">
      <input type="date" min=${firstUnlockedDay(activity)} value=${value} required=${required} onInput=${(/** @type {FieldEvent} */ event) => onChange(event.currentTarget.value)} />
    <//>
    <ul class="effects" aria-live="polite">
      ${effects.map(({ text }) => html`<li>${text}</li>`)}
      ${earliest < today && !load.isLoading && load.data && html`<li><strong>${load.data}</strong></li>`}
    </ul>
    <${Failure} error=${load.error} retry=${load.reload} />`;
}
