// The activity that is open: its live count, what it uses, and which of its views are shown.

import { featuresOf } from "./abilities.js";
import { get } from "./api.js";
import { useLoad, usePolling } from "./hooks.js";
import { t, time } from "./language.js";
import { hasCode } from "./problems.js";
import { DEFAULT_WORKSPACE } from "./route.js";
import { Blank, Failure, Loaded } from "./ui/cards.js";
import { Shell } from "./ui/shell.js";
import { html, useEffect } from "./vendor/htm-preact.js";
import { AuditView } from "./views/audit/index.js";
import { ImportView } from "./views/import/index.js";
import { ServiceView } from "./views/service/index.js";
import { SettingsView } from "./views/settings/index.js";
import { SheetView } from "./views/sheet/index.js";
import { TodayView } from "./views/today/index.js";
import { TrendsView } from "./views/trends/index.js";
import { UserView } from "./views/user/index.js";

/** The stats cost the service the same however many users it has. */
const LIVE_MS = 5_000;
/** A count that takes longer than this to come is not live. */
const LIVE_LIMIT_MS = 4_000;

/** A view is open to a key that `needs`, and is listed unless the activity lacks what it is `about`.
 * @type {{ name: string, View: (session: Session) => Children, needs: keyof Session["can"], about?: keyof Session["uses"] }[]} */
const VIEWS = [
  { name: "today", View: TodayView, needs: "read" },
  { name: "trends", View: TrendsView, needs: "read" },
  { name: "user", View: UserView, needs: "read" },
  { name: "sheet", View: SheetView, needs: "read", about: "attendance" },
  { name: "audit", View: AuditView, needs: "manage" },
  { name: "import", View: ImportView, needs: "configure" },
  { name: "settings", View: SettingsView, needs: "configure" },
  { name: "service", View: ServiceView, needs: "runService" },
];

/** @param {string} base @param {AbortSignal} signal */
async function readRoster(base, signal) {
  /** @type {MemberList} */
  const { count } = await get(`${base}/members`, { limit: 0 }, signal);
  /** @type {Api["GroupList"]} */
  const { groups } = count > 0 ? await get(`${base}/groups`, {}, signal) : { groups: [] };
  return { count, groups };
}

/** @param {{ view: string, shell: object, reloadService: () => void,
 *   given: Pick<Session, "service" | "activities" | "activity" | "base" | "can" | "isDark" | "query"> }} props */
export function OpenActivity({ view, shell, given, reloadService }) {
  const { activity, base, can } = given;
  /** @type {import("./hooks.js").Load<{ stats: Stats, readAt: number }>} */
  const live = useLoad(async (signal) => {
    /** @type {Stats} */
    const stats = await get(`${base}/stats`, {}, signal, live.data && LIVE_LIMIT_MS);
    return { stats, readAt: Date.now() };
  }, []);
  const roster = useLoad((signal) => readRoster(base, signal), []);
  usePolling(live, LIVE_MS);
  useEffect(() => {
    if (["unauthorized", "unknown_activity", "unknown_workspace"].some((code) => hasCode(live.error, code)))
      reloadService();
  }, [live.error]);

  const uses = featuresOf(activity, roster.data?.count ?? 0);
  const shown = VIEWS.find(({ name }) => name === view) ?? VIEWS[0];
  const listed = VIEWS.filter((entry) => can[entry.needs] && (!entry.about || uses[entry.about] || entry === shown));
  useEffect(() => {
    const { workspace } = given.service;
    const place = workspace === DEFAULT_WORKSPACE ? activity.name : `${activity.name} · ${workspace}`;
    document.title = `${t(/** @type {TextKey} */ (`view.${shown.name}`))} · ${place} · daybit`;
  });

  function content() {
    if (!can[shown.needs]) return html`<${Blank} icon="key" title=${t("error.forbidden")} />`;
    if (!live.data) return html`<${Loaded} load=${live} />`;
    if (!roster.data) return html`<${Loaded} load=${roster} />`;
    const { stats, readAt } = live.data;
    // A tab that was hidden or asleep has an old count, though no read has failed.
    const isLive = !live.error && Date.now() - readAt < 2 * (LIVE_MS + LIVE_LIMIT_MS);
    function refresh() {
      for (const reload of [reloadService, live.reload, roster.reload]) reload();
    }
    /** @type {Session} */
    const session = { ...given, uses, groups: roster.data.groups, stats, today: stats.day, isLive, refresh };
    return html`
      <${Failure} error=${live.error} retry=${live.reload} />
      ${!isLive && html`<p class="muted" role="status">${t("stale", { time: time(readAt) })}</p>`}
      <${shown.View} key=${shown.name} ...${session} />`;
  }
  return html`<${Shell} ...${shell} views=${listed.map(({ name }) => name)} view=${shown.name}>${content()}<//>`;
}
