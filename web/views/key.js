// Asks for a key, when the service has some.

import { checkKey, storeKey } from "../api.js";
import { useAction } from "../hooks.js";
import { t } from "../language.js";
import { Failure } from "../ui/cards.js";
import { Check, Input } from "../ui/controls.js";
import { html, useEffect } from "../vendor/htm-preact.js";

/** @param {{ onKey: () => void, switches: Children }} props */
export function KeyPrompt({ onKey, switches }) {
  const action = useAction();
  useEffect(() => document.getElementById("key")?.focus(), []);
  const onSubmit = action.submit(async ({ key, remember }) => {
    await checkKey(key.trim());
    storeKey(key.trim(), !!remember);
    onKey();
  });
  return html`
    <main class="gate">
      <div class="brand"><img src="web/logo.svg" alt="" />daybit</div>
      <form class="card stack" onSubmit=${onSubmit}>
        <div><h1>${t("key.title")}</h1><p class="muted">${t("key.text")}</p></div>
        <${Input} label=${t("key.label")} id="key" name="key" type="password" autocomplete="current-password" required />
        <${Check} label=${t("key.remember")} name="remember" />
        <${Failure} error=${action.error} />
        <button class="primary" aria-busy=${String(!!action.isBusy)}>${t("key.submit")}</button>
      </form>
      <div class="row">${switches}</div>
    </main>`;
}
