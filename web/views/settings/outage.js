// Forgiving an outage: its days become holidays, so that they break no streak and spend no freeze.

import { getVersioned, previewSettings, putVersioned, withQuery } from "../../api.js";
import { addDays, daysBetween, firstUnlockedDay, isDay } from "../../days.js";
import { useLoad, useSettled } from "../../hooks.js";
import { date, t } from "../../language.js";
import { Loaded } from "../../ui/cards.js";
import { Dialog } from "../../ui/dialogs.js";
import { html, useState } from "../../vendor/htm-preact.js";
import { Value } from "./fields.js";
import { Consequences } from "./question.js";

/** More is a mistyped date. */
const MOST_DAYS = 31;

/** @param {Activity} activity @param {string[]} days */
const forgiving = ({ holidays, extra_workdays }, days) => ({
  holidays: [...new Set([...holidays, ...days])].sort(),
  extra_workdays: extra_workdays.filter((day) => !days.includes(day)),
});

/** A workplace corrects its days one by one, so it is not offered this. @param {BelowProps} props */
export function Outage({ session, onImported }) {
  const [isOpen, setOpen] = useState(false);
  const [forgiven, setForgiven] = useState(/** @type {string[]} */ ([]));
  if (session.uses.attendance) return null;
  /** @param {Activity} latest @param {string[]} days */
  function onForgiven(latest, days) {
    setForgiven(days);
    onImported(latest);
  }
  const stands = forgiven.length > 0 && forgiven.every((day) => session.activity.holidays.includes(day));
  return html`
    <section class="card setting" aria-label=${t("outage")}>
      <div><h2>${t("outage")}</h2><p class="muted">${t("outage.text")}</p></div>
      <div class="stack">
        <div class="row"><button type="button" onClick=${() => setOpen(true)}>${t("outage.forgive")}</button></div>
        <p class="saved" role="status">${stands && t("outage.done", { n: forgiven.length, from: date(forgiven[0]) })}</p>
      </div>
    </section>
    ${isOpen && html`<${OutageDialog} session=${session} onForgiven=${onForgiven} onClose=${() => setOpen(false)} />`}`;
}

/** @param {{ session: Session, onForgiven: (latest: Activity, days: string[]) => void, onClose: () => void }} props */
function OutageDialog({ session: { activity, base, today, uses, refresh }, onForgiven, onClose }) {
  const [first, setFirst] = useState(/** @type {string | null} */ (addDays(today, -1)));
  const [last, setLast] = useState(/** @type {string | null} */ (null));
  const count = isDay(first) && isDay(last ?? first) ? daysBetween(first, last ?? first) + 1 : 0;
  const days = first && count <= MOST_DAYS ? Array.from({ length: count }, (_, index) => addDays(first, index)) : [];
  const settled = useSettled(days.join());
  const load = useLoad(
    async (signal) => {
      const chosen = settled.split(",");
      return settled ? previewSettings(base, forgiving(activity, chosen), signal, { effective: chosen[0] }) : null;
    },
    [settled],
  );
  async function forgive() {
    /** @type {Versioned<Activity>} */
    const { value, etag } = await getVersioned(base);
    /** @type {Versioned<Activity>} */
    const saved = await putVersioned(withQuery(base, { effective: first }), forgiving(value, days), etag);
    onForgiven(saved.value, days);
  }
  /** @param {SettingsPreview} preview */
  const sentences = ({ new_days_off }) => [
    t("outage.becomes", { n: days.length }),
    ...new_days_off.map(({ day, sign_ins }) => t("outage.signed", { day: date(day), n: sign_ins })),
    t(uses.freezes ? "outage.streaksAndFreezes" : "outage.streaks"),
  ];
  const preview = !load.isLoading && settled === days.join() && load.data;
  const latest = [today, ...(isDay(first) ? [addDays(first, MOST_DAYS - 1)] : [])].sort()[0];
  return html`
    <${Dialog} title=${t("outage.forgive")} text=${t("outage.undo")} verb=${t("outage.verb")} holdsWork=${false}
      onSubmit=${() => forgive().finally(refresh)} onClose=${onClose}>
      <div class="pair">
        <${Value} label=${t("outage.first")} type="date" min=${firstUnlockedDay(activity)} max=${today} value=${first} onValue=${setFirst} required />
        <${Value} label=${t("outage.last")} type="date" min=${first} max=${latest} value=${last} onValue=${setLast} />
      </div>
      ${preview ? html`<${Consequences} sentences=${sentences(preview)} />` : days.length > 0 && html`<${Loaded} load=${{ ...load, data: undefined }} />`}
    <//>`;
}
