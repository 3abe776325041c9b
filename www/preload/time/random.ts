/** Replaces `Math.random` with Mulberry32, and returns a function that starts it again from another seed. */
export function installRandom(seed: number): (seed: number) => void {
  // In a typed array, so that V8 need not box the state.
  const state = Int32Array.of(seed);
  Math.random = () => {
    state[0] += 0x6d2b79f5;
    let bits = Math.imul(state[0] ^ (state[0] >>> 15), state[0] | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  return (next) => (state[0] = next);
}
