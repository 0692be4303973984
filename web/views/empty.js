// An activity with no sign-ins: how to make the first, and the offer of demo data.

import { send, storedKey } from "../api.js";
import { createDemo } from "../demo.js";
import { useAction } from "../hooks.js";
import { t } from "../language.js";
import { go, link } from "../route.js";
import { Card, Failure, Heading } from "../ui/cards.js";
import { Input, Progress } from "../ui/controls.js";
import { html, useState } from "../vendor/htm-preact.js";

/** @param {Session} session */
export function EmptyView(session) {
  const { activity, base, service, isAdmin, refresh } = session;
  const action = useAction();
  const key = storedKey() ? ' -H "Authorization: Bearer $DAYBIT_KEY"' : "";
  const onSubmit = action.submit(({ user }) =>
    send("POST", `${base}/users/${encodeURIComponent(user.trim())}/sign-in`).then(refresh),
  );
  return html`
    <${Heading} title=${t("empty.title")} text=${t("empty.text", { name: activity.name })} />
    <${Card} title=${t("empty.first")} text=${t("empty.firstText")}>
      <pre tabindex="0">curl -X POST${key} ${new URL(`${base}/users/42/sign-in`, location.href).href}</pre>
      ${
        service.scope !== "read" &&
        html`
        <form class="row bottom" onSubmit=${onSubmit}>
          <${Input} label=${t("empty.tryIt")} name="user" initial="42" required />
          <button aria-busy=${String(!!action.isBusy)}>${t("empty.signIn")}</button>
        </form>`
      }
      <${Failure} error=${action.error} />
    <//>
    ${
      isAdmin &&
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
