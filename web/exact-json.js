// JSON whose integers past 2^53 keep their digits, as the ids in a reward's payload must.

/** Browsers from before 2025 may lack it, and then cannot see a number's source either.
 * @type {((text: string) => unknown) | undefined} */
const rawJSON = Reflect.get(JSON, "rawJSON");

/** The integers that the service stores exactly. */
const [LEAST, MOST] = [-(2n ** 63n), 2n ** 64n - 1n];

/** Such an integer becomes an object that `JSON.stringify` writes as it was read.
 * @param {string} text @param {() => void} [onRounded] Called for one that this browser or the service would round. */
export function parseExactly(text, onRounded) {
  /** @param {string} _ @param {unknown} value @param {{ source?: string }} [context] */
  function revive(_, value, context) {
    if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
    const digits = /^-?\d+$/.exec(context?.source ?? "")?.[0];
    if (rawJSON && digits && LEAST <= BigInt(digits) && BigInt(digits) <= MOST) return rawJSON(digits);
    if (!rawJSON || digits || !Number.isFinite(value)) onRounded?.();
    return value;
  }
  return JSON.parse(text, revive);
}
