// The cards for other programs: Redis views, and the feed.

import { t } from "../../language.js";
import { Select } from "../../ui/forms.js";
import { html } from "../../vendor/htm-preact.js";
import { binder, Rows, Switch, Value } from "./fields.js";

const MOST_FEED_DAYS = 366;
/** In a text, braces mark a place to fill, so the examples get theirs from here. */
const PARTS = { user: "{user}", day: "{yyyyMMdd}", month: "{yyyyMM}" };

/** @type {RedisView} */
const NEW_VIEW = { pattern: "", first_offset: 0, epoch: null, backfill: false };

/** A restricted key can add only the views that start with its prefix. @param {Session} session */
export const canAddViews = ({ can, service }) => can.runService || service.restrictions.bitmap_prefix !== null;

/** @param {string} pattern */
const hasUser = (pattern) => /(?<!\\)\{user\}/.test(pattern);

/** @param {string} pattern */
const needsEpoch = (pattern) => hasUser(pattern) && !/(?<!\\)\{[^{}]*yyyy/.test(pattern);

/** @param {RedisView} view @param {(view: RedisView) => void} replace @param {string} path */
function viewFields(view, replace, path) {
  const bind = binder(view, (changes) => replace({ ...view, ...changes }), `${path}.`, "setting.view");
  // A field that the pattern has no use for stays in sight while it has a value, which the service would refuse.
  return html`
    <${Value} ...${bind("pattern")} hint=${t("settings.patternHint", PARTS)} spellcheck=${false} required />
    <div class="fields">
      ${
        (hasUser(view.pattern) || view.first_offset > 0) &&
        html`<${Select} label=${t("setting.view.first_offset")} value=${String(view.first_offset)} options=${["0", "1"].map((bit) => [bit, bit])}
          onChange=${(/** @type {string} */ bit) => replace({ ...view, first_offset: Number(bit) })} />`
      }
      ${(needsEpoch(view.pattern) || view.epoch) && html`<${Value} ...${bind("epoch")} type="date" />`}
    </div>
    <${Switch} ...${bind("backfill")} />`;
}

/** @type {SettingsPart} */
export const redis = {
  name: "redis",
  isUsed: (activity) => activity.redis_views.length > 0,
  start: { redis_views: [NEW_VIEW] },
  Fields({ draft, change, session }) {
    const prefix = session.service.restrictions.bitmap_prefix;
    return html`
      ${prefix !== null && html`<p class="muted">${t("settings.viewPrefix", { prefix })}</p>`}
      <${Rows} field="redis_views" entries=${draft.redis_views} onValue=${binder(draft, change)("redis_views").onValue}
        blank=${canAddViews(session) ? NEW_VIEW : undefined} addLabel=${t("settings.addView")}
        nameOf=${(/** @type {RedisView} */ view) => view.pattern}>${viewFields}<//>`;
  },
};

/** @type {SettingsPart} */
export const feed = {
  name: "feed",
  isUsed: (activity) => activity.feed_days > 0,
  start: { feed_days: 7 },
  Fields: ({ draft, change }) => html`
    <div class="fields"><${Value} ...${binder(draft, change)("feed_days")} type="number" max=${MOST_FEED_DAYS} required /></div>`,
};
