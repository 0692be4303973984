// Finds and saves the forms of the view Settings.

import { shows } from "./harness.js";

export const SIGN = "/v1/activities/sign";
export const SAVE = /PUT \/v1\/activities\/sign$/;
export const READ = /GET \/v1\/activities\/sign$/;

export const form = (page, name) => page.getByRole("form", { name, exact: true });
const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
export const field = (within, label) => within.getByLabel(label, { exact: true });

export async function save(card) {
  await press(card, "Save");
  await shows(card.getByRole("status"), "Saved");
}

/** The day is only typed, since that is meant too. */
export const typeHoliday = (page, day) => page.getByRole("group", { name: "Holidays" }).locator("input").fill(day);
