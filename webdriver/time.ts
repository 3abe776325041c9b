/** What `work` gives, or undefined once it has taken too long. */
export async function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(() => resolve(undefined), milliseconds)));
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** What `work` gives, or undefined as soon as the signal is aborted. */
export async function unlessAborted<Result>(signal: AbortSignal, work: Promise<Result>): Promise<Result | undefined> {
  let abandon = (): void => undefined;
  const aborted = new Promise<undefined>((resolve) => (abandon = () => resolve(undefined)));
  if (signal.aborted) abandon();
  signal.addEventListener("abort", abandon);
  try {
    return await Promise.race([work, aborted]);
  } finally {
    signal.removeEventListener("abort", abandon);
  }
}
