/** A failure that the user can act on. It is shown as one line, without a stack trace. */
export class UserError extends Error {
  constructor(
    readonly reason: string,
    readonly nextStep: string,
    options?: ErrorOptions,
  ) {
    super(`${reason} ${nextStep}`, options);
    this.name = "UserError";
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

const NO_ACCESS = "Check who owns it, or choose another folder.";
const FILE_FAILURES: Record<string, [cause: string, nextStep: string]> = {
  ENOENT: ["There is no such file or folder", "Check the path."],
  EISDIR: ["This is a folder, not a file", "Name a file."],
  ENOTDIR: ["Part of this path is not a folder", "Check the path."],
  EACCES: ["Permission denied", NO_ACCESS],
  EPERM: ["Permission denied", NO_ACCESS],
  EROFS: ["The file system is read-only", "Choose another folder."],
  ENOSPC: ["The disk is full", "Free some space and run the command again; finished work is kept."],
  EDQUOT: ["The disk quota is used up", "Free some space and run the command again; finished work is kept."],
};

/** One line for any failure: the cause and, where known, the next step. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const failure = FILE_FAILURES[errorCode(error) ?? ""];
  if (failure) return `${failure[0]}${"path" in error ? `: ${error.path}` : ""}. ${failure[1]}`;
  return error.message.replace(/\s*\n\s*/g, " ");
}
