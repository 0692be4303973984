// Points from the Settings view to the roster.

import { t } from "../language.js";
import { link } from "../route.js";
import { html } from "../vendor/htm-preact.js";

export const Roster = () => html`<a class="button" href=${link("user")}>${t("roster")}</a>`;
