// Starts the dashboard: finds out what the key may do, and shows the view that the URL names.

import { abilitiesOf } from "./abilities.js";
import { activityPath, get, setWorkspace, storeKey, workspace } from "./api.js";
import { useLoad } from "./hooks.js";
import { language, t } from "./language.js";
import { OpenActivity } from "./open-activity.js";
import { hasCode } from "./problems.js";
import { currentRoute, DEFAULT_WORKSPACE, link, useRoute, workspaceLink } from "./route.js";
import { Blank, Failure, Loaded } from "./ui/cards.js";
import { DiscardQuestion } from "./ui/dialogs.js";
import { LeftWrites } from "./ui/left-writes.js";
import { usePreferences } from "./ui/preferences.js";
import { Shell } from "./ui/shell.js";
import { hasUnsaved } from "./unsaved.js";
import { html, render, useEffect, useRef, useState } from "./vendor/htm-preact.js";
import { isOutOfReach, KeyPrompt, KeyWithoutViews, OutOfReach } from "./views/key.js";

const LAST_ACTIVITY = "daybit.activity";
/** How many activities are looked at to find one with sign-ins. */
const MOST_CANDIDATES = 8;

/** @param {AbortSignal} signal @returns {Promise<{ service: ServiceInfo, activities: Activity[] }>} */
async function readService(signal) {
  /** @type {ServiceInfo} */
  const service = await get("v1/service", {}, signal);
  /** @type {Api["ActivityList"]} */
  const { activities } = abilitiesOf(service).read ? await get("v1/activities", {}, signal) : { activities: [] };
  return { service, activities };
}

/** The one that was open last, or else the busiest. `sign` always exists, so it comes first only if it is in use.
 * @param {Activity[]} activities @param {AbortSignal} signal */
async function activityToOpen(activities, signal) {
  const names = activities.map(({ name }) => name).sort((a, b) => Number(b === "sign") - Number(a === "sign"));
  const last = names.find((name) => name === localStorage.getItem(LAST_ACTIVITY) && name !== "sign");
  if (last || names.length === 1) return last ?? names[0];
  const candidates = names.slice(0, MOST_CANDIDATES);
  /** @type {Stats[]} */
  const stats = await Promise.all(candidates.map((name) => get(`${activityPath(name)}/stats`, {}, signal)));
  const users = stats.map(({ any_30_days }) => any_30_days);
  const most = Math.max(...users);
  const isOwnChoice = users[0] > 0 && localStorage.getItem(LAST_ACTIVITY) === names[0];
  return isOwnChoice
    ? names[0]
    : most > 0
      ? candidates[users.indexOf(most)]
      : (names.find((name) => name !== "sign") ?? "sign");
}

/** @param {{ activities: Activity[], route: ReturnType<typeof useRoute> }} props */
function ChooseActivity({ activities, route: { view, query, show } }) {
  const load = useLoad((signal) => activityToOpen(activities, signal), []);
  useEffect(() => {
    if (load.data) show(link(view, { ...Object.fromEntries(query), activity: load.data }));
  }, [load.data]);
  return html`<main class="gate"><${Loaded} load=${{ ...load, data: undefined }} /></main>`;
}

/** Keeps the address and the requests in one workspace, and gives whether they are.
 * @param {ReturnType<typeof useRoute>} route @param {string | undefined} reached The one that the service answered from. */
function useWorkspace(route, reached = workspace()) {
  const isSettled = route.workspace === workspace() && reached === workspace();
  useEffect(() => {
    // Loading the page anew ends any work of several requests, whose rest would go to the other workspace.
    if (route.workspace !== workspace()) location.reload();
    else if (reached !== workspace()) {
      // A stored key selects its own. The address names it, so that it can be shared.
      setWorkspace(reached);
      route.show(link(route.view, { ...Object.fromEntries(route.query), workspace: reached }));
    }
  }, [route.workspace, reached]);
  return isSettled;
}

/** Everything that was read with one key. @param {{ forgetKey: () => void, onKey: () => void, wasForgotten: boolean }} props */
function Dashboard({ forgetKey, onKey, wasForgotten }) {
  const route = useRoute();
  const { isDark, switches } = usePreferences();
  const [isForgetting, setForgetting] = useState(false);
  const name = route.query.get("activity");
  const start = useLoad(readService, []);
  const isInWorkspace = useWorkspace(route, start.data?.service.workspace);
  // Another admin may have changed the settings, or the list of activities.
  const hasOpened = useRef(false);
  useEffect(() => {
    if (name === null) return;
    if (hasOpened.current) start.reload();
    hasOpened.current = true;
    localStorage.setItem(LAST_ACTIVITY, name);
  }, [name, route.view]);
  useEffect(() => {
    document.documentElement.lang = language;
  });

  if (!isInWorkspace) return html`<main class="gate"><${Loaded} load=${{ isLoading: true }} /></main>`;
  if (isOutOfReach(start.error)) return html`<${OutOfReach} error=${start.error} switches=${switches} />`;
  const needsKey = hasCode(start.error, "unauthorized") || (wasForgotten && !start.data);
  if (needsKey) return html`<${KeyPrompt} onKey=${onKey} switches=${switches} />`;
  if (!start.data) return html`<main class="gate"><${Loaded} load=${start} /></main>`;
  const { service, activities } = start.data;
  const can = abilitiesOf(service);
  if (activities.length === 0) return html`<${KeyWithoutViews} ...${{ service, can, switches, forgetKey }} />`;
  if (name === null) return html`<${ChooseActivity} activities=${activities} route=${route} />`;

  const activity = activities.find((entry) => entry.name === name);
  const askToForget = () => (hasUnsaved() ? setForgetting(true) : forgetKey());
  const shell = { service, activities, name, switches, forgetKey: askToForget };
  const missing = html`
    <${Shell} ...${shell} views=${["today"]} view=${route.view}>
      <${Failure} error=${start.error} retry=${start.reload} />
      ${start.isLoading ? html`<${Loaded} load=${{ ...start, data: undefined }} />` : start.error ? null : html`<${Blank} icon="search" title=${t("error.unknown_activity")} text=${name} />`}
    <//>`;
  const given = { service, activities, activity, base: activityPath(name), can, isDark, query: route.query };
  return html`
    ${activity ? html`<${OpenActivity} key=${name} view=${route.view} shell=${shell} given=${given} reloadService=${start.reload} />` : missing}
    ${route.isHeldBack && html`<${DiscardQuestion} onDiscard=${route.leave} onClose=${route.stay} />`}
    ${isForgetting && html`<${DiscardQuestion} onDiscard=${forgetKey} onClose=${() => setForgetting(false)} />`}
    <${LeftWrites} />`;
}

/** Each change of the key starts from nothing, so that no data stays on the screen, whether or not the service answers. */
function App() {
  const [{ round, wasForgotten }, setState] = useState({ round: 0, wasForgotten: false });
  function forgetKey() {
    storeKey(null);
    // The next key may be of another workspace.
    if (currentRoute().workspace !== DEFAULT_WORKSPACE)
      history.replaceState(null, "", workspaceLink(DEFAULT_WORKSPACE));
    setState({ round: round + 1, wasForgotten: true });
  }
  function onKey() {
    setWorkspace(currentRoute().workspace);
    setState({ round: round + 1, wasForgotten: false });
  }
  return html`<${Dashboard} key=${round} ...${{ forgetKey, onKey, wasForgotten }} />`;
}

setWorkspace(currentRoute().workspace);
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
