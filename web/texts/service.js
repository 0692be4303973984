// The texts of keys, terminals, backup and erasure.

export const en = {};

/** @type {Record<keyof typeof en, string>} */
export const zh = {};

/** @type {Causes} */
export const causes = [];
