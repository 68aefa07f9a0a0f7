import { messageOf } from "../core/errors.ts";
import type { Files, Host } from "../core/host.ts";

/** A set may have a great many tiles, and previews must not wait for them. */
export const PATHS_PER_TURN = 256;

/** The paths that some work has looked at, found or not, and what each was like at the first look. */
export class FileWatch {
  readonly #stamps = new Map<string, string>();

  add(files: Files, path: string): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(files, path));
  }

  /** A host that adds every path that it is asked about. */
  over(host: Host): Host {
    const inner = host.files;
    const seen = (path: string) => (this.add(inner, path), path);
    const files: Files = {
      ...inner,
      stat: (path) => inner.stat(seen(path)),
      peek: (path, options) => inner.peek(seen(path), options),
      list: (folder) => inner.list(seen(folder)),
      open: (path, access) => inner.open(seen(path), access),
    };
    return { ...host, files };
  }

  /** Whether the work would find the same again. A folder changes with the names in it. */
  async isUnchanged(host: Host): Promise<boolean> {
    let count = 0;
    for (const [path, stamp] of this.#stamps) {
      if (stampOf(host.files, path) !== stamp) return false;
      if (++count % PATHS_PER_TURN === 0) await host.yield();
    }
    return true;
  }
}

/** Text that changes whenever a file does, or appears, or goes. */
export function stampOf(files: Files, path: string): string {
  const info = files.peek(path);
  return JSON.stringify(info?.kind === "folder" ? namesIn(files, path) : info ?? null);
}

/** A folder's time would not do, as each draft of an edit moves it. */
function namesIn(files: Files, folder: string): string[] | string {
  try {
    return files.list(folder).filter((name) => !name.startsWith(".drumlin-")).sort();
  } catch (error) {
    return messageOf(error);
  }
}
