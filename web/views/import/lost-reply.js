// Finds out from the audit trail whether an import that got no answer was written.

import { get } from "../../api.js";

/** How many of the newest entries are looked through. */
const ENTRIES = 100;

/** @param {string} base @param {number} limit @param {AbortSignal} signal @returns {Promise<Api["AuditEntry"][]>} */
const newestEntries = async (base, limit, signal) =>
  /** @type {{ entries: Api["AuditEntry"][] }} */ (await get(`${base}/audit`, { limit }, signal)).entries;

/** Where the trail ends now. Every import adds an entry. @param {string} base @param {AbortSignal} signal */
export const trailEnd = async (base, signal) => (await newestEntries(base, 1, signal)).at(0)?.id;

/** @param {ImportOutcome} outcome */
const changesNothing = (outcome) => outcome.added + ("saved" in outcome ? outcome.changed : outcome.cleared) === 0;

/** Gives a look for the import, which answers null while there is no sign of it. An entry does not name its file, so a
 * dry run must also find nothing left to write. Among several entries, none is offered for undoing.
 * @param {{ base: string, isRoster: boolean, end?: string, dryRun: (signal: AbortSignal) => Promise<ImportOutcome> }} sent
 * @returns {(signal: AbortSignal) => Promise<{ audit_id: string | null } | null>} */
export function lookFor({ base, isRoster, end, dryRun }) {
  /** @type {string | undefined} */
  let ruledOut;
  return async (signal) => {
    const entries = await newestEntries(base, ENTRIES, signal);
    const endsAt = entries.findIndex(({ id }) => id === end);
    const imports = (endsAt < 0 ? entries : entries.slice(0, endsAt)).filter(
      ({ action, user }) => action === (isRoster ? "roster" : "import") && user === null,
    );
    // A dry run sends the whole file, so there is only one for each new entry.
    if (imports.length === 0 || imports[0].id === ruledOut) return null;
    if (changesNothing(await dryRun(signal))) return { audit_id: imports.length === 1 ? imports[0].id : null };
    ruledOut = imports[0].id;
    return null;
  };
}
