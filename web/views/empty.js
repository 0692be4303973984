// An activity with no sign-ins: how to make the first, and the offer of demo data.

import { send, storedKey } from "../api.js";
import { createDemo } from "../demo.js";
import { useAction } from "../hooks.js";
import { t } from "../language.js";
import { go, link } from "../route.js";
import { Card, Failure, Heading } from "../ui/cards.js";
import { Progress } from "../ui/controls.js";
import { Form, FormFailure, Input, useForm } from "../ui/forms.js";
import { html, useState } from "../vendor/htm-preact.js";

/** @param {Session} session */
export function EmptyView(session) {
  const { activity, base, can, refresh } = session;
  const key = storedKey() ? ' -H "Authorization: Bearer $DAYBIT_KEY"' : "";
  const form = useForm(
    ({ user }) => send("POST", `${base}/users/${encodeURIComponent(user.trim())}/sign-in`).then(refresh),
    { holdsWork: false },
  );
  return html`
    <${Heading} title=${t("empty.title")} text=${t("empty.text", { name: activity.name })} />
    <${Card} title=${t("empty.first")} text=${t("empty.firstText")}>
      <pre tabindex="0">curl -X POST${key} ${new URL(`${base}/users/42/sign-in`, location.href).href}</pre>
      ${
        can.sign &&
        html`
        <${Form} form=${form} class="row bottom">
          <${Input} label=${t("empty.tryIt")} name="user" initial="42" required />
          <button aria-busy=${String(form.isBusy)}>${t("empty.signIn")}</button>
        <//>`
      }
      <${FormFailure} form=${form} />
    <//>
    ${
      can.runService &&
      html`
      <div class="columns">
        <${DemoOffer} ...${session} />
        <${Card} title=${t("empty.history")} text=${t("import.text")}>
          <div class="row"><a class="button" href=${link("import")}>${t("empty.import")}</a></div>
        <//>
      </div>`
    }`;
}

/** @param {Session} session */
export function DemoOffer({ activity, today }) {
  const action = useAction();
  const [share, setShare] = useState(0);
  const create = async () => go("today", { activity: await createDemo(activity, today, setShare) });
  return html`
    <${Card} title=${t("demo.title")} text=${t("demo.text")}>
      ${
        action.isBusy
          ? html`<${Progress} share=${share} label=${t("demo.busy")} />`
          : html`<div class="row"><button type="button" class="primary" onClick=${() => action.run(create)}>${t("demo.create")}</button></div>`
      }
      <${Failure} error=${action.error} />
    <//>`;
}
