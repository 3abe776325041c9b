// The top page and its same-origin iframes each run a preload. The first to be granted a session runs the episode.

export interface Family {
  /** The page under test: the top one, or in the script-tag mode the frame that holds it. */
  root: Window;
  /** The window that has had a session. */
  owner?: Window;
  /** The `--enter` selector has matched in some frame. */
  matched?: boolean;
  /** How many presses are recent enough for a session to be granted. */
  activations?: number;
  /** Set by the driver, which sees bytes arrive for requests that a page cannot. */
  downloading?: boolean;
}

const KEY = Symbol.for("ghosthand.family");

/** There is none for a frame that cannot reach the top page. */
export function joinFamily(root = window.top): Family | undefined {
  try {
    const top = root as Window & { [KEY]?: Family };
    if (!top[KEY]) Object.defineProperty(top, KEY, { value: { root } });
    return top[KEY];
  } catch {
    return undefined;
  }
}
