// deno-lint-ignore-file no-process-global
// It is no part of the host itself, so that a bundle that saves no tiles does without it.

import type { Files } from "../core/host.ts";
import { attempt } from "./system.ts";

/** What a cache of results needs. */
export interface CacheTools {
  /** Starts a SHA-256. */
  hash(): { update(data: Uint8Array | string): unknown; digest(encoding: "hex"): string };
  /** Turns plain data and typed arrays into bytes. */
  serialize(value: unknown): Uint8Array;
  /** Turns those back. */
  deserialize(bytes: Uint8Array): unknown;
  /** The source files in some folders, if they are on a disk and may be read. */
  sources(folders: readonly URL[]): Uint8Array[] | undefined;
}

/** The tools of a runtime that has a file system. */
export function cacheToolsOf({ code }: Files): CacheTools {
  function sourcesIn(folder: string): Uint8Array[] {
    return code.list(folder).filter((name) => /^\w+(\.[tj]s)?$/.test(name)).sort().flatMap((
      name,
    ) =>
      name.includes(".") ? [code.readFile(`${folder}/${name}`)] : sourcesIn(`${folder}/${name}`)
    );
  }
  return {
    hash: () => process.getBuiltinModule("node:crypto").createHash("sha256"),
    serialize: (value) => process.getBuiltinModule("node:v8").serialize(value),
    deserialize: (bytes) => process.getBuiltinModule("node:v8").deserialize(bytes),
    sources(folders) {
      if (!folders.every((url) => url.protocol === "file:" && code.mayRead(url))) return;
      const { fileURLToPath } = process.getBuiltinModule("node:url");
      // A bundle has no such folders.
      return attempt(() => folders.flatMap((url) => sourcesIn(fileURLToPath(url))));
    },
  };
}
