// The state of reads, writes and pages.

import { useEffect, useState } from "./vendor/htm-preact.js";

/** @template T @typedef {{ data?: T, error?: Error, isLoading: boolean, reload: () => void }} Load */

/**
 * Reads whenever `inputs` change, and cancels the read before. The old data stays until the new is there.
 * @template T @param {(signal: AbortSignal) => Promise<T>} read @param {unknown[]} inputs @returns {Load<T>}
 */
export function useLoad(read, inputs) {
  const [round, setRound] = useState(0);
  const [result, setResult] = useState(/** @type {{ data?: T, error?: Error, key?: string }} */ ({}));
  const key = JSON.stringify([inputs, round]);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    read(signal).then(
      (data) => signal.aborted || setResult({ data, key }),
      (error) => signal.aborted || setResult(({ data }) => ({ data, error, key })),
    );
    return () => controller.abort();
  }, [key]);
  return {
    data: result.data,
    error: result.error,
    isLoading: result.key !== key,
    reload: () => setRound((n) => n + 1),
  };
}

/** A write that a button or a form starts. */
export function useAction() {
  const [state, setState] = useState(/** @type {{ isBusy?: boolean, isDone?: boolean, error?: Error }} */ ({}));
  /** @param {() => Promise<unknown>} work */
  async function run(work) {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isDone: true });
    } catch (error) {
      setState({ error: /** @type {Error} */ (error) });
    }
  }
  /** A form's handler. @param {(fields: Record<string, string>) => Promise<unknown>} work */
  const submit = (work) => (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const entries = [...new FormData(/** @type {HTMLFormElement} */ (event.currentTarget))];
    run(() => work(Object.fromEntries(entries.map(([name, value]) => [name, String(value)]))));
  };
  return { ...state, run, submit, reset: () => state.isBusy || setState({}) };
}

/** The way through a list's pages. Cursors only lead forward, so those that were passed are kept. */
export function usePages() {
  const [cursors, setCursors] = useState(/** @type {string[]} */ ([]));
  return {
    after: cursors.at(-1),
    index: cursors.length,
    forward: (/** @type {string} */ next) => setCursors([...cursors.filter((cursor) => cursor !== next), next]),
    back: () => setCursors(cursors.slice(0, -1)),
  };
}

/** @param {EventTarget} target @param {string} type @param {(event: Event) => void} listener */
export function useListener(target, type, listener) {
  useEffect(() => {
    target.addEventListener(type, listener);
    return () => target.removeEventListener(type, listener);
  }, []);
}
