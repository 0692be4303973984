// The pieces that views are laid out with, and the look of loading, failure and nothing to show.

import { number, t } from "../language.js";
import { explain, Problem } from "../problems.js";
import { link } from "../route.js";
import { html } from "../vendor/htm-preact.js";
import { Icon } from "./icon.js";

/** @param {{ title: string, text?: Children, children?: Children }} props */
export const Heading = ({ title, text, children }) => html`
  <div class="heading">
    <div><h1>${title}</h1>${text && html`<p>${text}</p>`}</div>
    ${children && html`<div class="row">${children}</div>`}
  </div>`;

/** @param {{ title: string, text?: string, tools?: Children, children: Children }} props */
export const Card = ({ title, text, tools, children }) => html`
  <section class="card" aria-label=${title}>
    <header><div><h2>${title}</h2>${text && html`<p>${text}</p>`}</div>${tools}</header>
    ${children}
  </section>`;

/** @param {{ label: string, value: number | string, note?: string }} props */
export const Figure = ({ label, value, note }) => html`
  <div class="figure" role="group" aria-label=${label}>
    <span>${label}</span><strong>${typeof value === "number" ? number(value) : value}</strong>
    ${note && html`<small>${note}</small>`}
  </div>`;

/** @param {{ icon: import("./icon.js").IconName, title: string, text?: string }} props */
export const Blank = ({ icon, title, text }) => html`
  <div class="blank"><${Icon} name=${icon} /><strong>${title}</strong>${text && html`<p>${text}</p>`}</div>`;

/** Why a request failed, in the reader's language. Where there is no text for it, the service's own English is folded away.
 * @param {{ error: Error, isAlone?: boolean }} props Alone, with no title above it, it always says something. */
export function Cause({ error, isAlone }) {
  const { title, text = isAlone ? title : "", original } = explain(error);
  const parts = original?.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
  return html`
    ${text && html`<p>${text}</p>`}
    ${original && html`<details><summary>${t("error.details")}</summary><p lang="en">${parts}</p></details>`}`;
}

/** @param {{ kind?: "failure" | "question", title: string, tools?: Children, children?: Children }} props */
export const Notice = ({ kind = "question", title, tools, children }) => html`
  <div class="notice ${kind}" role="alert"><${Icon} name="alert" /><div><strong>${title}</strong>${children}</div>${tools}</div>`;

/** @param {{ error?: Error, retry?: () => void }} props */
export function Failure({ error, retry }) {
  if (!error) return null;
  const kind = error instanceof Problem && error.isUncertain ? "question" : "failure";
  const tools = retry && html`<button type="button" onClick=${retry}>${t("retry")}</button>`;
  return html`<${Notice} kind=${kind} title=${explain(error).title} tools=${tools}><${Cause} error=${error} /><//>`;
}

/** When reading the same again fails, the old data stays below the error, and so does any form in it.
 * @template T @param {{ load: import("../hooks.js").Load<T>, children?: (data: T) => Children }} props */
export function Loaded({ load: { data, error, isLoading, reload }, children }) {
  const failure = html`<${Failure} error=${isLoading ? undefined : error} retry=${reload} />`;
  if (data !== undefined)
    return html`<div class="loaded" aria-busy=${String(isLoading)}>${failure}${children?.(data)}</div>`;
  return error && !isLoading
    ? failure
    : html`<div class="skeleton" role="status" aria-busy="true" aria-label=${t("loading")} />`;
}

/** A link to a user, by name if they have one. @param {{ user: string, name?: string | null, month?: string }} props */
export const Person = ({ user, name, month }) => html`
  <a class="person" href=${link("user", { id: user, month })} title=${name ? `${name} (${user})` : user}>
    <bdi>${name || user}</bdi>${name && html`<small><bdi>${user}</bdi></small>`}
  </a>`;

/** Colour alone does not tell a day's state. @type {Record<Mark, string>} */
export const GLYPHS = {
  signed: "✓",
  late: "!",
  made_up: "+",
  excused: "–",
  frozen: "*",
  absent: "×",
  off: "",
  pending: "·",
  dropped: "/",
};

/** Few activities have freezes or drop days, so those marks are explained only where they are among the statuses that are drawn.
 * @param {{ marks: Mark[], drawn: Status[], children?: Children }} props `children` are further entries. */
export const MarkLegend = ({ marks, drawn, children }) => html`
  <ul class="legend">
    ${marks.filter((mark) => (mark !== "frozen" && mark !== "dropped") || drawn.includes(mark)).map((mark) => html`<li><i class="mark ${mark}" aria-hidden="true">${GLYPHS[mark]}</i>${t(`mark.${mark}`)}</li>`)}
    ${children}
  </ul>`;
