// The pieces that views are laid out with, and the look of loading, failure and nothing to show.

import { Problem } from "../api.js";
import { number, t, textIfAny } from "../language.js";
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

/** The service writes in English, and quotes cells and names in backticks. @param {{ error: Error }} props */
export function Cause({ error }) {
  const parts = error.message.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
  return error.message ? html`<p lang="en">${parts}</p>` : null;
}

/** What went wrong, in the reader's language, above the service's own account of the cause.
 * @param {{ error?: Error, retry?: () => void }} props */
export function Failure({ error, retry }) {
  if (!error) return null;
  const title = (error instanceof Problem && textIfAny(`error.${error.code}`)) || t("error.other");
  return html`
    <div class="notice failure" role="alert">
      <${Icon} name="alert" />
      <div><strong>${title}</strong><${Cause} error=${error} /></div>
      ${retry && html`<button type="button" onClick=${retry}>${t("retry")}</button>`}
    </div>`;
}

/** @template T @param {{ load: import("../hooks.js").Load<T>, children?: (data: T) => Children }} props */
export function Loaded({ load: { data, error, isLoading, reload }, children }) {
  if (error && !isLoading) return html`<${Failure} error=${error} retry=${reload} />`;
  if (data === undefined)
    return html`<div class="skeleton" role="status" aria-busy="true" aria-label=${t("loading")} />`;
  return html`<div class="loaded" aria-busy=${String(isLoading)}>${children?.(data)}</div>`;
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
};

/** Few activities have freezes, so `frozen` is explained only where it is among the statuses that are drawn.
 * @param {{ marks: Mark[], drawn: Status[] }} props */
export const MarkLegend = ({ marks, drawn }) => html`
  <ul class="legend">
    ${marks.filter((mark) => mark !== "frozen" || drawn.includes(mark)).map((mark) => html`<li><i class="mark ${mark}" aria-hidden="true">${GLYPHS[mark]}</i>${t(`mark.${mark}`)}</li>`)}
  </ul>`;
