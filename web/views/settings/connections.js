// The cards for other programs: Redis views, and the feed.

import { t } from "../../language.js";
import { Select } from "../../ui/forms.js";
import { html } from "../../vendor/htm-preact.js";
import { WebhooksSection } from "../service/webhooks.js";
import { binder, Rows, Switch, Value } from "./fields.js";

const MOST_FEED_DAYS = 366;
/** In a text, braces mark a place to fill, so the examples get theirs from here. */
const PARTS = { user: "{user}", day: "{yyyyMMdd}", month: "{yyyyMM}" };

/** @typedef {Omit<RedisView, "first_offset"> & { first_offset: number | null }} ViewDraft Null until it is chosen. */

/** @type {ViewDraft} */
const NEW_VIEW = { pattern: "", first_offset: null, epoch: null, backfill: false, user_dates: false };

/** A restricted key can add only the views that start with its prefix. @param {Session} session */
const canAddViews = ({ can, service }) => can.runService || service.restrictions.bitmap_prefix !== null;

/** @param {string} pattern */
const hasUser = (pattern) => /(?<!\\)\{user\}/.test(pattern);

/** @param {string} pattern */
const needsEpoch = (pattern) => hasUser(pattern) && !/(?<!\\)\{[^{}]*yyyy/.test(pattern);

/** @param {ViewDraft} view @param {(view: ViewDraft) => void} replace @param {string} path */
function viewFields(view, replace, path) {
  /** @param {Partial<ViewDraft>} changes */
  function change(changes) {
    const next = { ...view, ...changes };
    // The 0 of a pattern with no user was nobody's choice.
    const gainsUser = hasUser(next.pattern) && !hasUser(view.pattern);
    replace(gainsUser && view.first_offset === 0 ? { ...next, first_offset: null } : next);
  }
  const bind = binder(view, change, `${path}.`, "setting.view");
  const { label, hint, field } = bind("first_offset");
  const offsets = [
    ...(view.first_offset === null ? [["", t("settings.chooseOffset")]] : []),
    ["0", t("settings.offsetZero")],
    ["1", t("settings.offsetOne")],
  ];
  // A field that the pattern has no use for stays in sight while it has a value, which the service would refuse.
  return html`
    <${Value} ...${bind("pattern")} hint=${t("settings.patternHint", PARTS)} spellcheck=${false} required />
    <div class="fields">
      ${
        (hasUser(view.pattern) || view.first_offset === 1) &&
        html`<${Select} label=${label} hint=${hint} field=${field} value=${String(view.first_offset ?? "")} options=${offsets}
          onChange=${(/** @type {string} */ bit) => change({ first_offset: bit === "" ? null : Number(bit) })} />`
      }
      ${(needsEpoch(view.pattern) || view.epoch) && html`<${Value} ...${bind("epoch")} type="date" />`}
    </div>
    <${Switch} ...${bind("backfill")} />
    <${Switch} ...${bind("user_dates")} />`;
}

/** @type {SettingsPart} */
export const redis = {
  name: "redis",
  isOffered: canAddViews,
  isUsed: (activity) => activity.redis_views.length > 0,
  start: { redis_views: [/** @type {RedisView} */ (NEW_VIEW)] },
  Fields({ draft, change, session }) {
    const prefix = session.service.restrictions.bitmap_prefix;
    return html`
      ${prefix !== null && html`<p class="muted">${t("settings.viewPrefix", { prefix })}</p>`}
      <${Rows} field="redis_views" entries=${draft.redis_views} onValue=${binder(draft, change)("redis_views").onValue}
        blank=${canAddViews(session) ? NEW_VIEW : undefined} addLabel=${t("settings.addView")}
        nameOf=${(/** @type {ViewDraft} */ view) => view.pattern}>${viewFields}<//>`;
  },
};

/** @type {SettingsPart} */
export const feed = {
  name: "feed",
  isUsed: (activity) => activity.feed_days > 0,
  start: { feed_days: 7 },
  // A restricted admin has no view Service, where the webhooks otherwise are.
  Below: ({ session }) => !session.can.runService && session.uses.feed && html`<${WebhooksSection} ...${session} />`,
  Fields: ({ draft, change }) => html`
    <div class="fields"><${Value} ...${binder(draft, change)("feed_days")} type="number" max=${MOST_FEED_DAYS} required /></div>`,
};
