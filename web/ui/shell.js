// What surrounds every view: a side bar, which on a phone is a top bar and a row of tabs.

import { abilitiesOf } from "../abilities.js";
import { storedKey } from "../api.js";
import { useListener } from "../hooks.js";
import { t, textIfAny } from "../language.js";
import { DEFAULT_WORKSPACE, go, link } from "../route.js";
import { html, useEffect, useRef } from "../vendor/htm-preact.js";
import { IconButton } from "./controls.js";
import { Icon } from "./icon.js";

/** `/` goes to the search for a user. @param {Event} event */
function onKey(event) {
  const { key, target, ctrlKey, metaKey } = /** @type {KeyboardEvent} */ (event);
  if (
    key !== "/" ||
    ctrlKey ||
    metaKey ||
    (target instanceof Element && target.closest("input, select, textarea, dialog"))
  )
    return;
  event.preventDefault();
  const search = document.getElementById("search");
  if (search) search.focus();
  else go("user");
}

/** `default` goes unnamed, since most services have no other. @param {{ service: ServiceInfo }} props */
function CurrentWorkspace({ service }) {
  if (service.workspace === DEFAULT_WORKSPACE) return null;
  const text = t("workspaces.current", { name: service.workspace });
  return abilitiesOf(service).runWorkspaces
    ? html`<a class="workspace" href=${link("service", { section: "workspaces" })}>${text}</a>`
    : html`<p class="workspace">${text}</p>`;
}

/**
 * @param {{ service: ServiceInfo, activities: Activity[], name: string, views: string[], view: string,
 *   switches: Children, forgetKey: () => void, children: Children }} props
 */
export function Shell({ service, activities, name, views, view, switches, forgetKey, children }) {
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  const shown = useRef(view);
  useListener(document, "keydown", onKey);
  useEffect(() => {
    if (shown.current === view) return;
    shown.current = view;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [view]);

  return html`
    <div class="shell">
      <button type="button" class="skip" onClick=${() => main.current?.focus()}>${t("skip")}</button>
      <header class="side">
        <a class="brand" href=${link("today")} aria-label="daybit"><img src="web/logo.svg" alt="" /><span>daybit</span></a>
        <div class="activity">
          <${CurrentWorkspace} service=${service} />
          <label for="activity">${t("activity")}</label>
          <select id="activity" value=${name} onChange=${(/** @type {FieldEvent} */ event) => go(view, { activity: event.currentTarget.value })}>
            ${activities.map((activity) => html`<option key=${activity.name} value=${activity.name}>${activity.name}</option>`)}
          </select>
        </div>
        <nav aria-label=${t("views")}>
          ${views.map(
            (entry) => html`
            <a href=${link(entry)} aria-current=${entry === view ? "page" : undefined}>
              <${Icon} name=${entry} />${textIfAny(`view.${entry}`)}
            </a>`,
          )}
        </nav>
        <div class="switches">
          ${switches}
          ${storedKey() && html`<${IconButton} icon="leave" label=${t("key.forget")} onClick=${forgetKey} />`}
        </div>
        <p class="about">
          <a href="docs">${t("apiReference")}</a> · v${service.version}
          ${storedKey() && html`<br />${t(/** @type {TextKey} */ (`scope.${service.scope}`))}`}
        </p>
      </header>
      <main ref=${main} tabindex="-1">${children}</main>
    </div>`;
}
