import type { Files, Host } from "../core/host.ts";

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
  isUnchanged(files: Files): boolean {
    return this.#stamps.entries().every(([path, stamp]) => stampOf(files, path) === stamp);
  }
}

/** Text that changes whenever a file does, or appears, or goes. */
export function stampOf(files: Files, path: string): string {
  return JSON.stringify(files.peek(path) ?? null);
}
