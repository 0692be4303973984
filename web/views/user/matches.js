// The members whom a search finds, to pick one from.

import { get } from "../../api.js";
import { useLoad } from "../../hooks.js";
import { t } from "../../language.js";
import { Failure } from "../../ui/cards.js";
import { html } from "../../vendor/htm-preact.js";

const MOST_MATCHES = 6;

/** It shows nothing unless somebody matches.
 * @param {{ base: string, text: string, except?: string, onPick: (user: string) => void }} props */
export function Matches({ base, text, except, onPick }) {
  /** @type {import("../../hooks.js").Load<MemberList | null>} */
  const load = useLoad(
    async (signal) => (text ? get(`${base}/members`, { q: text, limit: MOST_MATCHES }, signal) : null),
    [base, text],
  );
  const members = load.data?.members.filter(({ user }) => user !== except) ?? [];
  if (!text) return null;
  if (members.length === 0) return html`<${Failure} error=${load.error} retry=${load.reload} />`;
  /** @param {Member} member */
  const choice = ({ user, name }) => html`
    <button key=${user} type="button" onClick=${() => onPick(user)}><bdi>${name || user}</bdi> ${name && html`<small><bdi>${user}</bdi></small>`}</button>`;
  return html`
    <div class="row matches" role="group" aria-label=${t("finder.matches")} aria-busy=${String(load.isLoading)}>
      ${members.map(choice)}${load.data?.next && html`<small>${t("finder.more")}</small>`}
    </div>`;
}
