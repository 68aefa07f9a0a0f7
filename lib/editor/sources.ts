import { filesBehind } from "../engine/sources.ts";
import type { Catalogue, Definition, Opened, Tools } from "../core/definition.ts";
import { FileWatch } from "./file_watch.ts";

type OpenContext = Tools & { options: object; file: unknown };

interface CachedSource {
  metadata: Omit<Opened, "read" | "close">;
  notes: Parameters<Tools["note"]>[];
  watch: FileWatch;
}

const MOST_CACHED = 64;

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
    if (before && await before.watch.isUnchanged(context.host)) {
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
    const notes: CachedSource["notes"] = [], watch = new FileWatch();
    const opened = await node.open!({
      ...context,
      host: watch.over(context.host),
      note: (...note: CachedSource["notes"][0]) => notes.push(note),
    });
    for (const note of notes) context.note(...note);
    const { read: _read, close: _close, ...metadata } = opened;
    if (cache.size >= MOST_CACHED) cache.clear();
    // A user's own source may read its files without the host.
    const files = filesBehind(opened);
    for (const path of files) watch.add(context.host.files, path);
    if (files.length > 0) cache.set(key, { metadata, notes, watch });
    return opened;
  }
  return Object.freeze({ ...node, open });
}
