// A question about an entry that is allowed, but is more likely a slip.

import { html } from "../vendor/htm-preact.js";
import { Notice } from "./cards.js";
import { Check } from "./forms.js";

/** Its form cannot be sent until the box is ticked, and a new `title` asks anew.
 * @param {{ title: string, answer: string, children?: Children }} props */
export const Doubt = ({ title, answer, children }) => html`
  <${Notice} key=${title} title=${title}><div class="row doubt">${children}<${Check} label=${answer} required /></div><//>`;
