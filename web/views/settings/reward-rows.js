// Follows each reward in the form through its renames. One that is saved as new would be paid again.

import { Problem } from "../../problems.js";
import { isSame } from "./merge.js";

/** No name has a control character, so an `origin` that starts with this is of a row that was added. */
const ADDED = "\t";
let rowsMade = 0;

/** @param {RewardRow} row */
const originOf = (row) => row.origin ?? row.name;

/** @param {Reward} reward @returns {RewardRow} */
export const newRow = (reward) => ({ ...reward, origin: ADDED + rowsMade++ });

/** @param {RewardRow} row @param {Partial<Reward>} changes @returns {RewardRow} */
export const editedRow = (row, changes) => ({ ...row, ...changes, origin: originOf(row) });

/** @param {RewardRow} row @returns {Reward} */
export const rewardOf = ({ origin: _, ...reward }) => reward;

/** The rows once the service has stored `saved`, which is an earlier state of them.
 * @param {RewardRow[]} rows @param {RewardRow[]} saved @returns {RewardRow[]} */
export const rowsAfter = (rows, saved) =>
  rows.map((row) => ({ ...row, origin: saved.find((old) => originOf(old) === originOf(row))?.name ?? originOf(row) }));

/** Drops the rows whose reward another admin has removed. They may have renamed it, and then it would be there twice.
 * @param {RewardRow[]} rows @param {Reward[]} stored */
export const withoutRemoved = (rows, stored) =>
  rows.filter((row) => originOf(row).startsWith(ADDED) || stored.some(({ name }) => name === originOf(row)));

/** Every field is sent, since one that is left out keeps its value. Only an unchanged payload is not: an older browser
 * has rounded its numbers above 2^53. @param {RewardRow} row @param {number} index @param {Reward[]} stored */
export function updateOf(row, index, stored) {
  const old = stored.find(({ name }) => name === originOf(row));
  const isRenamed = old && old.name !== row.name;
  // The service would take a swap of two names that undoes an earlier one for a repeat, and leave the grants behind.
  if (isRenamed && stored.some(({ name }) => name === row.name))
    throw new Problem("reward_name_in_use", "", `rewards[${index}].name`);
  return {
    ...rewardOf(row),
    payload: old && isSame(old.payload, row.payload) ? undefined : row.payload,
    renamed_from: isRenamed ? old.name : undefined,
  };
}
