// The unsaved changes of one card, and saving them without overwriting another admin's.

import { get, getVersioned, putVersioned, withQuery } from "../../api.js";
import { WEEKDAYS } from "../../days.js";
import { hasCode, Problem } from "../../problems.js";
import { useRef, useState } from "../../vendor/htm-preact.js";
import { isSame, merge } from "./merge.js";
import { rewardOf, rowsAfter, updateOf, withoutRemoved } from "./reward-rows.js";

/** How often a save starts anew because the activity changed between its read and its write. */
const MOST_TRIES = 3;

/** Somebody else has changed settings that the form has changed too. */
export class Conflict extends Error {
  /** @param {{ name: SettingName, before: unknown, after: unknown }[]} changes */
  constructor(changes) {
    super();
    this.changes = changes;
  }
}

/** @param {Settings} settings */
const namesIn = (settings) => /** @type {SettingName[]} */ (Object.keys(settings));

/** Puts lists in the order in which the service keeps them. @param {Settings} settings */
function inOrder(settings) {
  const sorted = { ...settings };
  if (sorted.holidays) sorted.holidays = sorted.holidays.toSorted();
  if (sorted.extra_workdays) sorted.extra_workdays = sorted.extra_workdays.toSorted();
  if (sorted.workdays) sorted.workdays = sorted.workdays.toSorted((a, b) => WEEKDAYS.indexOf(a) - WEEKDAYS.indexOf(b));
  return sorted;
}

/** What the service has once it has stored these. @param {Settings} settings @returns {Settings} */
const asStored = (settings) => (settings.rewards ? { ...settings, rewards: settings.rewards.map(rewardOf) } : settings);

/** A setting that the form has not changed follows `stored`, and is never sent.
 * @param {string} base @param {Activity} stored
 * @param {(activity: Activity) => void} onStored Shows this as what is stored, and has it read again. */
export function useDraft(base, stored, onStored) {
  /** `origins` has what each edited setting was when it was first edited. `unanswered` has the saves that got no
   * reply, so that what they stored is not taken for somebody else's work.
   * @type {{ edits: Settings, origins: Settings, unanswered: Settings[] }} */
  const state = useRef({ edits: {}, origins: {}, unanswered: [] }).current;
  const [, setRound] = useState(0);
  const redraw = () => setRound((round) => round + 1);

  /** @param {Settings} settings */
  function change(settings) {
    const origins = Object.fromEntries(namesIn(settings).map((name) => [name, stored[name]]));
    state.origins = { ...origins, ...state.origins };
    state.edits = { ...state.edits, ...settings };
    redraw();
  }

  /** @param {Settings} wanted @param {Activity} latest */
  function checkOrigins(wanted, latest) {
    const own = [state.origins, wanted, ...state.unanswered].map(asStored);
    const changes = namesIn(wanted)
      .filter((name) => !own.some((settings) => isSame(settings[name], latest[name])))
      .map((name) => ({ name, before: state.origins[name], after: latest[name] }));
    if (changes.length > 0) throw new Conflict(changes);
  }

  /** What was edited while the save was under way stays unsaved. @param {Settings} sent @param {Activity} saved */
  function settle(sent, saved) {
    const later = namesIn(state.edits).filter((name) => state.edits[name] !== sent[name]);
    const originOf = (/** @type {SettingName} */ name) => (name in sent ? saved : state.origins)[name];
    state.origins = Object.fromEntries(later.map((name) => [name, originOf(name)]));
    state.edits = Object.fromEntries(later.map((name) => [name, state.edits[name]]));
    if (state.edits.rewards && sent.rewards) state.edits.rewards = rowsAfter(state.edits.rewards, sent.rewards);
    state.unanswered = [];
    onStored(saved);
  }

  /** Only what differs is sent: with a day, the service would date anew a setting that is sent as it is.
   * @param {Settings} edits @param {Activity} latest @returns {Settings} */
  function requestFor(edits, latest) {
    const changed = namesIn(edits).filter((name) => !isSame(asStored(edits)[name], latest[name]));
    /** @type {Settings} */
    const request = Object.fromEntries(changed.map((name) => [name, edits[name]]));
    if (!request.rewards) return request;
    const landed = state.unanswered.findLast((sent) => isSame(asStored(sent).rewards, latest.rewards));
    const rows = rowsAfter(request.rewards, landed?.rewards ?? []);
    return { ...request, rewards: rows.map((row, index) => updateOf(row, index, latest.rewards)) };
  }

  /** @param {Settings} sent @param {AbortSignal} signal Aborted by the next save, which then does the settling. */
  async function hasLanded(sent, signal) {
    /** @type {Activity} */
    const latest = await get(base, {}, signal);
    const wanted = asStored(inOrder(sent));
    if (signal.aborted || !namesIn(wanted).every((name) => isSame(wanted[name], latest[name]))) return false;
    settle(sent, latest);
    return true;
  }

  /** A tag covers the whole activity. So this takes the latest, once it has seen that the edited settings are still
   * what the form started from. Changes to other settings, one's own too, are then no conflict.
   * @param {(before: Activity, edits: Settings) => Promise<Params>} confirm Asks, and gives the save's parameters. */
  async function save(confirm) {
    const sent = state.edits;
    for (let tries = 1; ; tries++) {
      /** @type {Versioned<Activity>} */
      const { value: latest, etag } = await getVersioned(base);
      const edits = inOrder(sent);
      if (!isSame(latest, stored)) onStored(latest);
      checkOrigins(edits, latest);
      const wanted = requestFor(edits, latest);
      const params = await confirm(latest, wanted);
      try {
        /** @type {Versioned<Activity>} */
        const saved = await putVersioned(withQuery(base, params), wanted, etag);
        return settle(sent, saved.value);
      } catch (error) {
        if (error instanceof Problem && error.isUncertain) {
          state.unanswered.push(edits);
          error.hasLanded = (signal) => hasLanded(sent, signal);
        }
        if (!hasCode(error, "precondition_failed") || tries === MOST_TRIES) throw error;
      }
    }
  }

  /** Brings the other admin's changes into the form. */
  function combine() {
    const { edits, origins } = state;
    const names = namesIn(edits);
    state.edits = inOrder(
      Object.fromEntries(names.map((name) => [name, merge(origins[name], edits[name], stored[name])])),
    );
    if (state.edits.rewards) state.edits.rewards = withoutRemoved(state.edits.rewards, stored.rewards);
    state.origins = Object.fromEntries(names.map((name) => [name, stored[name]]));
    redraw();
  }

  /** Days that this admin has imported join those in the form, and are no conflict. @param {Activity} latest */
  function onImported(latest) {
    for (const name of /** @type {const} */ (["holidays", "extra_workdays"])) {
      const { edits, origins } = state;
      if (!edits[name]) continue;
      const days = /** @type {string[]} */ (merge(origins[name], edits[name], latest[name]));
      state.edits = { ...edits, [name]: days.toSorted() };
      state.origins = { ...origins, [name]: latest[name] };
    }
    onStored(latest);
  }

  function drop() {
    Object.assign(state, { edits: {}, origins: {} });
    redraw();
  }
  return { draft: { ...stored, ...state.edits }, change, save, combine, drop, onImported };
}
