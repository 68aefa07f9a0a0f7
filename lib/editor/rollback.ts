import { dirname } from "node:path";
import { checkAccess, type Files, type Host, platformHost } from "../core/host.ts";
import { DrumlinError, messageOf } from "../core/errors.ts";
import { counted, fileLabel } from "../core/text.ts";
import { temporaryName } from "../io/files/temporary.ts";

/**
 * Runs a job whose files appear one by one, as tiles do, and puts the old ones back unless it
 * succeeds. Until then, each file that it replaces or removes is kept under a hidden name.
 */
export async function withRollback<T>(host: Host, job: (host: Host) => Promise<T>): Promise<T> {
  // The hidden names lie beside files that the sandbox allows, even where it allows no other.
  const inner = host.files, disk = platformHost().files;
  /** For each path that the job has changed, where its old file is, if it had one. */
  const kept = new Map<string, string | undefined>();
  const temporaries = new Set<string>(), folders: string[] = [];

  function setAside(path: string): void {
    checkAccess(inner, "write", path);
    if (kept.has(path)) return;
    const hidden = disk.peek(path, { link: true }) && temporaryName(path, `${path}.old`);
    if (hidden) disk.rename(path, hidden);
    kept.set(path, hidden);
  }
  const files: Files = {
    ...inner,
    create(path, options) {
      temporaries.add(path);
      return inner.create(path, options);
    },
    rename(from, to) {
      setAside(to);
      inner.rename(from, to);
      temporaries.delete(from);
    },
    remove(path) {
      if (temporaries.delete(path) || kept.has(path)) inner.remove(path);
      else setAside(path);
    },
    makeFolder(path) {
      for (let one = path; !disk.peek(one) && one !== dirname(one); one = dirname(one)) {
        folders.push(one);
      }
      inner.makeFolder(path);
    },
  };

  const result = await job({ ...host, files }).catch(async (error) => {
    restore(disk, kept, error);
    // The innermost go first, and one that holds anything stays.
    for (const folder of folders.sort().reverse()) await Deno.remove(folder).catch(() => {});
    throw error;
  });
  for (const hidden of kept.values()) if (hidden) await Deno.remove(hidden).catch(() => {});
  return result;
}

/** Puts back all that it can, and throws if that is not all. */
function restore(disk: Files, kept: Map<string, string | undefined>, cause: unknown): void {
  const failures = [];
  for (const [path, hidden] of kept) {
    try {
      if (hidden) disk.rename(hidden, path);
      else if (disk.peek(path, { link: true })) disk.remove(path);
    } catch (error) {
      failures.push(`${fileLabel(path)}: ${messageOf(error)}`);
    }
  }
  if (failures.length === 0) return;
  const message = `${messageOf(cause)}; ${counted(failures.length, "file")} could not be put ` +
    `back, so export again to finish the set (${failures[0]})`;
  // After a cancel, no page is listening.
  console.error(`warning: ${message}`);
  throw new DrumlinError(message, { cause });
}
