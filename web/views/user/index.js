// The Users view: everybody, or the page of the one whom the URL names.

import { html } from "../../vendor/htm-preact.js";
import { Directory } from "./directory.js";
import { Profile } from "./profile.js";

/** @param {Session} session */
export function UserView(session) {
  const user = session.query.get("id");
  return user
    ? html`<${Profile} key=${user} session=${session} user=${user} />`
    : html`<${Directory} session=${session} />`;
}
