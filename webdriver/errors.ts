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
    EROFS: "the disk is read-only",
    ENOSPC: "the disk is full",
  };
  return words[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
}
