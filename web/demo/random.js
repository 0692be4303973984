// Random numbers that are the same each time.

/** The Park-Miller generator, since `Math.random` takes no seed. @param {number} seed */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
