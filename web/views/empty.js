// An activity with no sign-ins: how to add people and make the first, and the offers of templates and of demo data.

import { send, storedKey, userPath } from "../api.js";
import { createDemo } from "../demo/index.js";
import { useAction } from "../hooks.js";
import { t } from "../language.js";
import { DEFAULT_WORKSPACE, go, link } from "../route.js";
import { Card, Failure, Heading, Notice } from "../ui/cards.js";
import { Progress } from "../ui/controls.js";
import { Form, FormFailure, Input, useForm } from "../ui/forms.js";
import { html, useRef, useState } from "../vendor/htm-preact.js";
import { NewActivityDialog } from "./new-activity.js";
import { MemberDialog } from "./roster/member-dialog.js";
import { TEMPLATE_NAMES } from "./templates.js";

/** @param {Session} session */
export function EmptyView(session) {
  const { activity, can, uses } = session;
  const history = html`
    <${Card} title=${t("empty.history")} text=${t("empty.historyText")}>
      <div class="row"><a class="button" href=${link("import")}>${t("empty.import")}</a></div>
    <//>`;
  const hasRules = uses.attendance || uses.checkIn;
  return html`
    <${Heading} title=${t("empty.title")} text=${t("empty.text", { name: activity.name })} />
    ${can.runService && !hasRules && html`<${TemplateOffer} ...${session} />`}
    ${can.configure && uses.attendance && html`<${FirstMembers} ...${session} />`}
    <${FirstSignIn} ...${session} />
    ${can.configure && html`<div class="columns">${can.runService && html`<${DemoOffer} ...${session} />`}${history}</div>`}`;
}

/** @param {Session} session */
function FirstMembers(session) {
  const [isAdding, setAdding] = useState(false);
  return html`
    <${Card} title=${t("empty.people")} text=${t("empty.peopleText")}>
      <div class="row">
        <button type="button" class="primary" onClick=${() => setAdding(true)}>${t("roster.add")}</button>
        <a class="button" href=${link("import", { kind: "roster" })}>${t("empty.importRoster")}</a>
      </div>
    <//>
    ${isAdding && html`<${MemberDialog} isNew session=${session} onChanged=${session.refresh} onClose=${() => setAdding(false)} />`}`;
}

/** @param {Session} session */
function FirstSignIn({ base, can, service, refresh }) {
  const header = service.workspace === DEFAULT_WORKSPACE ? "" : ` -H "Daybit-Workspace: ${service.workspace}"`;
  const key = storedKey() ? ' -H "Authorization: Bearer $DAYBIT_KEY"' : "";
  const form = useForm(({ user }) => send("POST", `${userPath(base, user.trim())}/sign-in`).then(refresh), {
    holdsWork: false,
  });
  return html`
    <${Card} title=${t("empty.first")} text=${t("empty.firstText")}>
      <pre tabindex="0">curl -X POST${key}${header} ${new URL(`${base}/users/42/sign-in`, location.href).href}</pre>
      ${
        can.sign &&
        html`
        <${Form} form=${form} class="row bottom">
          <${Input} label=${t("empty.tryIt")} name="user" initial="42" required />
          <button aria-busy=${String(form.isBusy)}>${t("empty.signIn")}</button>
        <//>`
      }
      <${FormFailure} form=${form} />
    <//>`;
}

/** @param {Session} session */
function TemplateOffer(session) {
  const [template, setTemplate] = useState("");
  return html`
    <${Card} title=${t("template.offer")} text=${t("template.offerText")}>
      <div class="templates">
        ${TEMPLATE_NAMES.map(
          (name) => html`
          <button type="button" onClick=${() => setTemplate(name)}>
            <span><strong>${t(`template.${name}`)}</strong><small>${t(`template.${name}.text`)}</small></span>
          </button>`,
        )}
      </div>
    <//>
    ${template && html`<${NewActivityDialog} ...${session} template=${template} onClose=${() => setTemplate("")} />`}`;
}

/** @param {Session} session */
export function DemoOffer(session) {
  const action = useAction();
  const [share, setShare] = useState(0);
  const [made, setMade] = useState(/** @type {string[]} */ ([]));
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  async function create() {
    setShare(0);
    setMade([]);
    const onActivity = (/** @type {string} */ name) => setMade((names) => [...names, name]);
    const name = await createDemo(session, { onActivity, onProgress: setShare }).finally(session.refresh);
    // Whoever has gone on to another view stays there.
    if (box.current) go("today", { activity: name });
  }
  const button = html`
    <div class="row"><button type="button" class="primary" onClick=${() => action.run(create)}>${t("demo.create")}</button></div>`;
  const leftOver = html`
    <${Notice} title=${t("demo.partial")}>
      <p>${t("demo.partialText")}</p>
      <p class="row">${made.map((name) => html`<a class="button" href=${link("settings", { activity: name })}>${name}</a>`)}</p>
    <//>`;
  return html`
    <${Card} title=${t("demo.title")} text=${t("demo.text")}>
      <div ref=${box}>${action.isBusy ? html`<${Progress} share=${share} label=${t("demo.busy")} />` : button}</div>
      ${action.error && made.length > 0 && leftOver}
      <${Failure} error=${action.error} />
    <//>`;
}
