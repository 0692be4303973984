// The state of reads, writes and pages.

import { useEffect, useLayoutEffect, useRef, useState } from "./vendor/htm-preact.js";
import { leftWrites, Write, writeEvents } from "./writes.js";

/** @template T @typedef {{ data?: T, error?: Error, isLoading: boolean, reload: () => void }} Load */

/**
 * Reads whenever `inputs` change, and cancels the read before. The old data stays until the new is there. If the new
 * fails, it stays only if it was read for the same inputs.
 * @template T @param {(signal: AbortSignal) => Promise<T>} read @param {unknown[]} inputs
 * @param {{ isSnapshot?: boolean }} [options] A snapshot, such as what a form started from, is not read again for a
 *   write that got no answer.
 * @returns {Load<T>}
 */
export function useLoad(read, inputs, { isSnapshot = false } = {}) {
  const [round, setRound] = useState(0);
  const [result, setResult] = useState(/** @type {{ data?: T, error?: Error, about?: string, round?: number }} */ ({}));
  const about = JSON.stringify(inputs);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    read(signal).then(
      (data) => signal.aborted || setResult({ data, about, round }),
      (error) =>
        signal.aborted ||
        setResult((old) => ({ data: old.about === about ? old.data : undefined, error, about, round })),
    );
    return () => controller.abort();
  }, [about, round]);
  const isLoading = result.about !== about || result.round !== round;
  const reload = () => setRound((n) => n + 1);
  useListener(writeEvents, "reread", () => isSnapshot || isLoading || reload());
  return { data: result.data, error: result.error, isLoading, reload };
}

/** Reads again a while after each read has ended, well or not, and at once when the tab is shown again.
 * @param {Load<unknown>} load @param {number} everyMs */
export function usePolling({ isLoading, reload }, everyMs) {
  useEffect(() => {
    const timer = isLoading ? undefined : setInterval(() => document.hidden || reload(), everyMs);
    return () => clearInterval(timer);
  }, [isLoading]);
  useListener(document, "visibilitychange", () => document.hidden || reload());
}

/** A write that a button starts. A form has `useForm`. One that got no answer becomes done once it is seen to be. */
export function useAction() {
  // Two clicks can come before the page shows the first, so this is no state.
  const latest = useRef(/** @type {Write | undefined} */ (undefined));
  const [, setRound] = useState(0);
  const redraw = () => setRound((n) => n + 1);
  useEffect(() => () => latest.current && !leftWrites.has(latest.current) && latest.current.forget(), []);
  /** Gives false, and does nothing, while a write is under way. @param {Write} [next] */
  function replace(next) {
    if (latest.current?.state === "underWay") return false;
    latest.current?.forget();
    latest.current = next;
    redraw();
    return true;
  }
  /** Gives whether it succeeded. @param {() => Promise<unknown>} work @param {string} [name] What the user knows it by. */
  async function run(work, name = "") {
    const write = new Write(name, redraw);
    const followsUnknown = latest.current?.state === "unknown";
    return replace(write) && write.run(work, followsUnknown);
  }
  const { state, error } = latest.current ?? {};
  return { isBusy: state === "underWay", isDone: state === "saved", error, latest, run, reset: () => replace() };
}

/** Draws the component again whenever the state of a write changes. */
export function useWriteStates() {
  const [, setRound] = useState(0);
  const redraw = () => setRound((n) => n + 1);
  useLayoutEffect(() => {
    writeEvents.addEventListener("change", redraw);
    return () => writeEvents.removeEventListener("change", redraw);
  }, []);
}

/** The way through a list's pages, which starts anew when `inputs` change. Cursors only lead forward, so those that
 * were passed are kept. @param {unknown[]} [inputs] */
export function usePages(inputs = []) {
  const about = JSON.stringify(inputs);
  const [state, setState] = useState({ about, cursors: /** @type {string[]} */ ([]) });
  const cursors = state.about === about ? state.cursors : [];
  return {
    after: cursors.at(-1),
    index: cursors.length,
    forward: (/** @type {string} */ next) =>
      setState({ about, cursors: [...cursors.filter((cursor) => cursor !== next), next] }),
    back: () => setState({ about, cursors: cursors.slice(0, -1) }),
  };
}

/** The value once it has stopped changing, as for a search while it is typed. @template T @param {T} value */
export function useSettled(value) {
  const SETTLE_MS = 250;
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

/** @param {EventTarget} target @param {string} type @param {(event: Event) => unknown} listener */
export function useListener(target, type, listener) {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const call = (/** @type {Event} */ event) => latest.current(event);
    target.addEventListener(type, call);
    return () => target.removeEventListener(type, call);
  }, []);
}
