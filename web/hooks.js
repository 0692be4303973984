// The state of reads, writes and pages.

import { useEffect, useRef, useState } from "./vendor/htm-preact.js";

/** @template T @typedef {{ data?: T, error?: Error, isLoading: boolean, reload: () => void }} Load */

/**
 * Reads whenever `inputs` change, and cancels the read before. The old data stays until the new is there. If the new
 * fails, it stays only if it was read for the same inputs.
 * @template T @param {(signal: AbortSignal) => Promise<T>} read @param {unknown[]} inputs @returns {Load<T>}
 */
export function useLoad(read, inputs) {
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
  return {
    data: result.data,
    error: result.error,
    isLoading: result.about !== about || result.round !== round,
    reload: () => setRound((n) => n + 1),
  };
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

/** A write that a button starts. A form has `useForm`. */
export function useAction() {
  const [state, setState] = useState(/** @type {{ isBusy?: boolean, isDone?: boolean, error?: Error }} */ ({}));
  // Two clicks can come before the state shows the first.
  const isRunning = useRef(false);
  /** Gives whether it succeeded. @param {() => Promise<unknown>} work */
  async function run(work) {
    if (isRunning.current) return false;
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isDone: true });
      return true;
    } catch (error) {
      setState({ error: /** @type {Error} */ (error) });
      return false;
    } finally {
      isRunning.current = false;
    }
  }
  return { ...state, run, reset: () => isRunning.current || setState({}) };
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
