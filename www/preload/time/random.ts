export interface Random {
  /** Starts the sequence again from another seed. */
  restart(seed: number): void;
  /** Draws from a sequence of this seed for now, or with none, goes on where the usual one left off. */
  divert(seed: number | undefined): void;
}

/** Replaces `Math.random` with Mulberry32. */
export function installRandom(seed: number): Random {
  // In a typed array, so that V8 need not box the state.
  const state = Int32Array.of(seed);
  let leftOff: number | undefined;
  Math.random = () => {
    state[0] += 0x6d2b79f5;
    let bits = Math.imul(state[0] ^ (state[0] >>> 15), state[0] | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  return {
    restart: (next) => void (state[0] = next),
    divert(next) {
      const usual = leftOff ?? state[0];
      leftOff = next === undefined ? undefined : usual;
      state[0] = next ?? usual;
    },
  };
}
