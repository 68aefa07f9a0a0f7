import { dirname } from "node:path";
import type { Catalogue, Definition, Opened, Tools } from "../core/definition.ts";

type OpenContext = Tools & { options: object; file: unknown };

interface CachedSource {
  metadata: Omit<Opened, "read" | "close">;
  notes: Parameters<Tools["note"]>[];
  /** The files, and their folder, which may gain a tile. */
  paths: string[];
  stamps: string;
}

const MOST_CACHED = 64;

/** A cache key from the sizes, inodes and times of some files. */
export async function stampsOf(paths: readonly string[]): Promise<string> {
  const infos = await Promise.all(paths.map((path) => Deno.stat(path).catch(() => undefined)));
  return JSON.stringify(infos.map((info) => [info?.size, info?.ino, info?.mtime, info?.ctime]));
}

/** Caches each source's metadata, so an unchanged file is reopened only for its heights. */
export function withLazySources(catalogue: Catalogue): Catalogue {
  return new Map(
    catalogue.entries().map(([name, node]) => [name, node.open ? lazySource(node) : node]),
  );
}

function lazySource(node: Definition): Definition {
  const cache = new Map<string, CachedSource>();
  async function open(context: OpenContext): Promise<Opened> {
    const key = JSON.stringify(context.options), before = cache.get(key);
    if (before && before.stamps === await stampsOf(before.paths)) {
      for (const note of before.notes) context.note(...note);
      let opened: Opened | undefined;
      return {
        ...before.metadata,
        async read(out, tools) {
          opened ??= await node.open!({ ...context, ...tools, note() {} });
          await opened.read(out, tools);
        },
        close: () => opened?.close?.(),
      };
    }
    const notes: CachedSource["notes"] = [];
    const opened = await node.open!({
      ...context,
      note: (...note: CachedSource["notes"][0]) => notes.push(note),
    });
    for (const note of notes) context.note(...note);
    const { read: _read, close: _close, ...metadata } = opened;
    const files = opened.origins?.flatMap((one) =>
      ArrayBuffer.isView(one) ? [] : typeof one === "string" ? one : one.path
    );
    if (cache.size >= MOST_CACHED) cache.clear();
    if (!files?.length) return opened;
    const paths = [...files, dirname(files[0])];
    cache.set(key, { metadata, notes, paths, stamps: await stampsOf(paths) });
    return opened;
  }
  return Object.freeze({ ...node, open });
}
