// Starts the dashboard: finds out what the key may do, and shows the view that the URL names.

import { activityPath, get, Problem, storeKey } from "./api.js";
import { useListener, useLoad } from "./hooks.js";
import { language, t } from "./language.js";
import { currentRoute } from "./route.js";
import { Blank, Failure, Loaded } from "./ui/cards.js";
import { usePreferences } from "./ui/preferences.js";
import { Shell } from "./ui/shell.js";
import { html, render, useEffect, useState } from "./vendor/htm-preact.js";
import { ImportView } from "./views/import.js";
import { KeyPrompt } from "./views/key.js";
import { SettingsView } from "./views/settings.js";
import { SheetView } from "./views/sheet.js";
import { TodayView } from "./views/today.js";
import { TrendsView } from "./views/trends.js";
import { UserView } from "./views/user.js";

const LIVE_MS = 5_000;
const VIEWS = /** @type {const} */ ([
  { name: "today", View: TodayView, needsAdmin: false },
  { name: "trends", View: TrendsView, needsAdmin: false },
  { name: "user", View: UserView, needsAdmin: false },
  { name: "sheet", View: SheetView, needsAdmin: false },
  { name: "import", View: ImportView, needsAdmin: true },
  { name: "settings", View: SettingsView, needsAdmin: true },
]);

/** @param {AbortSignal} signal @returns {Promise<{ service: Service, activities: Activity[] }>} */
async function readService(signal) {
  /** @type {Service} */
  const service = await get("v1/service", {}, signal);
  /** @type {{ activities: Activity[] }} */
  const { activities } = await get("v1/activities", {}, signal);
  return { service, activities };
}

/** Keeps the stats, and so today's date, fresh. They cost the service the same however many users it has.
 * @param {{ View: (session: Session) => Children, session: Omit<Session, "stats" | "today"> }} props */
function Live({ View, session }) {
  const stats = useLoad((signal) => /** @type {Promise<Stats>} */ (get(`${session.base}/stats`, {}, signal)), []);
  useEffect(() => {
    const timer = stats.isLoading ? undefined : setInterval(() => document.hidden || stats.reload(), LIVE_MS);
    return () => clearInterval(timer);
  }, [stats.isLoading]);
  useEffect(() => {
    if (isUnauthorized(stats.error)) session.refresh();
  }, [stats.error]);
  if (!stats.data) return html`<${Loaded} load=${stats} />`;
  const refresh = () => {
    session.refresh();
    stats.reload();
  };
  return html`
    <${Failure} error=${stats.error} retry=${stats.reload} />
    <${View} ...${session} stats=${stats.data} today=${stats.data.day} refresh=${refresh} />`;
}

/** @param {Error} [error] */
const isUnauthorized = (error) => error instanceof Problem && error.code === "unauthorized";

function App() {
  const [{ view, query }, setRoute] = useState(currentRoute);
  useListener(window, "hashchange", () => setRoute(currentRoute()));
  const { isDark, switches } = usePreferences();
  const name = query.get("activity") ?? "sign";
  const start = useLoad(readService, [name]);
  const shown = VIEWS.find((entry) => entry.name === view) ?? VIEWS[0];
  useEffect(() => {
    document.documentElement.lang = language;
    document.title = `${t(`view.${shown.name}`)} · ${name} · daybit`;
  });

  if (isUnauthorized(start.error)) return html`<${KeyPrompt} onKey=${start.reload} switches=${switches} />`;
  if (!start.data) return html`<main class="gate"><${Loaded} load=${start} /></main>`;
  const { service, activities } = start.data;
  const isAdmin = service.scope === "admin";
  const views = VIEWS.filter((entry) => isAdmin || !entry.needsAdmin);
  const activity = activities.find((entry) => entry.name === name);
  const forgetKey = () => {
    storeKey(null);
    start.reload();
  };

  function content() {
    if (!activity && (start.isLoading || start.error)) return html`<${Loaded} load=${{ ...start, data: undefined }} />`;
    if (!activity) return html`<${Blank} icon="search" title=${t("error.unknown_activity")} text=${name} />`;
    if (!views.includes(shown)) return html`<${Blank} icon="key" title=${t("error.forbidden")} />`;
    const session = {
      service,
      activities,
      activity,
      base: activityPath(name),
      isAdmin,
      isDark,
      query,
      refresh: start.reload,
    };
    return html`<${Live} key=${name} View=${shown.View} session=${session} />`;
  }
  const names = views.map((entry) => entry.name);
  return html`<${Shell} ...${{ service, activities, name, switches, forgetKey }} views=${names} view=${shown.name}>${content()}<//>`;
}

render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
