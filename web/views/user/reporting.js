// How a user's dialogs tell their page of a write.

/** Has the page read anew however the write ends, and say how if it went well.
 * @param {UserDialogProps["onChanged"]} onChanged
 * @param {(fields: Record<string, string>) => Promise<string | undefined>} write */
export const reporting = (onChanged, write) => async (/** @type {Record<string, string>} */ fields) => {
  let outcome;
  try {
    outcome = await write(fields);
  } finally {
    onChanged(outcome);
  }
};
