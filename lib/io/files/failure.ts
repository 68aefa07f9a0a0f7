import { DrumlinError, messageOf } from "../../core/errors.ts";
import { fileLabel } from "../../core/text.ts";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "the system denies access to it",
  ENOSPC: "the disk is full",
  EDQUOT: "your quota on the disk is used up",
  EFBIG: "it would be larger than the disk, or your limit on a file's size, allows",
  EROFS: "the disk is read-only",
  EPIPE: "the program that was reading it has stopped",
};

/** Does something with a file, and turns the system's failure into a sentence that names it. */
export async function onFile<T>(
  verb: "read" | "write",
  path: string,
  action: () => T | Promise<T>,
): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw failureOn(verb, path, error);
  }
}

/** The sentence for a failure of the system on a file. */
export function failureOn(verb: "read" | "write", path: string, error: unknown): DrumlinError {
  // A sandbox's refusal is such a sentence already.
  if (error instanceof DrumlinError && /^cannot (read|write) /.test(error.message)) return error;
  const reason = (error as Error).name === "NotCapable"
    ? `Deno lacks the permission; ${
      /^\/(dev|proc)\//.test(path) ? "use - for a standard stream" : "run it with -RW"
    }`
    : REASONS[codeOf(error)] ?? messageOf(error);
  return new DrumlinError(`cannot ${verb} ${fileLabel(path, verb)}: ${reason}`, { cause: error });
}

/** An error's system code. Deno gives some errors only as text. */
function codeOf(error: unknown): string {
  const text = messageOf(error);
  if (/^Dis[ck] quota exceeded/.test(text)) return "EDQUOT";
  return text.startsWith("File too large") ? "EFBIG" : (error as { code?: string }).code ?? "";
}
