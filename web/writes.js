// A write from its start until its outcome is known, which may be after the view that began it has been left.

import { Problem } from "./problems.js";

/** How long to wait between two looks at whether an unanswered write took effect. */
const CHECK_MS = 2_000;
/** The pause before the page is read again for such a write doubles up to this. */
const MOST_REREAD_MS = 60_000;
/** Failures that tell nothing of what an earlier try did. */
const OUTAGES = ["unreachable", "no_answer", "storage_unavailable", "overloaded"];

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Sends `change` whenever a write's state changes, or the list of those that were left. Sends `reread` when what the
 * page shows may lack a write that got no answer. */
export const writeEvents = new EventTarget();
const announce = () => writeEvents.dispatchEvent(new Event("change"));

/** The writes whose view was left before their outcome was known. @type {Set<Write>} */
export const leftWrites = new Set();

export class Write {
  /** @type {"underWay" | "unknown" | "saved" | "failed"} */
  state = "underWay";
  /** @type {Error | undefined} */
  error;
  #checks = new AbortController();
  #onChange;

  /** @param {string} name What the user knows it by. @param {() => void} onChange */
  constructor(name, onChange) {
    this.name = name;
    this.#onChange = onChange;
  }

  get isOpen() {
    return this.state === "underWay" || this.state === "unknown";
  }

  /** Gives whether it succeeded.
   * @param {() => Promise<unknown>} work @param {boolean} followsUnknown The try before this one may have taken effect. */
  async run(work, followsUnknown) {
    try {
      await work();
      this.#become("saved");
      return true;
    } catch (error) {
      if (followsUnknown && error instanceof Problem && OUTAGES.includes(error.code)) error.isUncertain = true;
      const isUncertain = error instanceof Problem && error.isUncertain;
      this.#become(isUncertain ? "unknown" : "failed", /** @type {Error} */ (error));
      if (isUncertain && error.hasLanded) this.#check(error.hasLanded);
      else if (isUncertain) this.#reread();
      return false;
    }
  }

  /** Its outcome is then told on whatever view is shown. */
  leave() {
    leftWrites.add(this);
    announce();
  }

  /** Stops looking for its outcome. */
  forget() {
    this.#checks.abort();
    if (leftWrites.delete(this)) announce();
  }

  /** A no is never final, since a stalled service may still come to the write.
   * @param {(signal: AbortSignal) => Promise<boolean>} hasLanded */
  async #check(hasLanded) {
    const { signal } = this.#checks;
    while (!signal.aborted) {
      if (await hasLanded(signal).catch(() => false)) return this.#become("saved");
      await pause(CHECK_MS);
    }
  }

  /** Nothing tells whether this write took effect, so the page is kept fresh for the user to see. */
  async #reread() {
    for (let ms = CHECK_MS; ; ms = Math.min(2 * ms, MOST_REREAD_MS)) {
      await pause(ms);
      if (this.#checks.signal.aborted) return;
      writeEvents.dispatchEvent(new Event("reread"));
    }
  }

  /** @param {Write["state"]} state @param {Error} [error] */
  #become(state, error) {
    Object.assign(this, { state, error });
    this.#onChange();
    announce();
  }
}
