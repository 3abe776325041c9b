export const EXIT = { passed: 0, failed: 1, cannotTest: 2, interrupted: 130 } as const;

/** Something that keeps ghosthand from doing its job, and that the user can mend. */
export class UserError extends Error {
  constructor(
    cause: string,
    readonly remedy = "",
    readonly details: string[] = [],
  ) {
    super(cause);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Why a file operation failed, without Node's repetition of the path. */
export function fileProblem(error: unknown): string {
  const words: Record<string, string> = {
    ENOENT: "it does not exist",
    EISDIR: "it is a folder",
    ENOTDIR: "a file is in the way",
    EEXIST: "a file is in the way",
    EACCES: "permission is denied",
    EPERM: "permission is denied",
    EROFS: "the disk is read-only",
    ENOSPC: "the disk is full",
    EDQUOT: "the disk quota is used up",
    EFBIG: "it is larger than a file may be here",
  };
  return words[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
}

export const LACK_OF_MEMORY = /out of memory|allocation failed|(cannot|could not) allocate|\bENOMEM\b/i;
export const MORE_MEMORY =
  "Close other programs or use fewer --workers, and raise any limit on memory, such as `ulimit -v`.";

/** The error in the user's terms, if the machine is its cause and ghosthand is not. */
export function machineProblem(error: unknown): UserError | undefined {
  if (!(error instanceof Error) || error instanceof UserError) return undefined;
  const { code = "", syscall, path } = error as NodeJS.ErrnoException;
  if (LACK_OF_MEMORY.test(error.message))
    return new UserError("There is too little memory.", MORE_MEMORY, [error.message]);
  if (["EMFILE", "ENFILE", "EAGAIN"].includes(code))
    return new UserError(
      "The system allows no more open files or processes.",
      "Use fewer --workers, or raise its limits.",
      [error.message],
    );
  if (!syscall || !path) return undefined;
  return new UserError(
    `Cannot use ${path}: ${fileProblem(error)}.`,
    "Check the path, its permissions and the free space on its disk.",
  );
}
