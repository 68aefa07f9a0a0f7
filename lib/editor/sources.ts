import { dirname } from "node:path";
import type { Catalogue, Definition, Opened, Tools } from "../core/definition.ts";

type Opening = Tools & { options: object; file: unknown };

interface Known {
  facts: Omit<Opened, "read" | "close">;
  notes: Parameters<Tools["note"]>[];
  /** The files, and their folder, which may gain a tile. */
  paths: string[];
  stamps: string;
}

const MOST_KNOWN = 64;

/** A text that changes whenever one of some files does. */
export async function stampsOf(paths: readonly string[]): Promise<string> {
  const infos = await Promise.all(paths.map((path) => Deno.stat(path).catch(() => undefined)));
  return JSON.stringify(infos.map((info) => [info?.size, info?.ino, info?.mtime, info?.ctime]));
}

/** Nodes whose sources open an unchanged file again only to read it, as some parse it all first. */
export function withLazySources(catalogue: Catalogue): Catalogue {
  return new Map(
    catalogue.entries().map(([name, node]) => [name, node.open ? lazySource(node) : node]),
  );
}

function lazySource(node: Definition): Definition {
  const known = new Map<string, Known>();
  async function open(context: Opening): Promise<Opened> {
    const key = JSON.stringify(context.options), before = known.get(key);
    if (before && before.stamps === await stampsOf(before.paths)) {
      for (const note of before.notes) context.note(...note);
      let opened: Opened | undefined;
      return {
        ...before.facts,
        async read(out, tools) {
          opened ??= await node.open!({ ...context, ...tools, note() {} });
          await opened.read(out, tools);
        },
        close: () => opened?.close?.(),
      };
    }
    const notes: Known["notes"] = [];
    const opened = await node.open!({
      ...context,
      note: (...note: Known["notes"][0]) => notes.push(note),
    });
    for (const note of notes) context.note(...note);
    const { read: _read, close: _close, ...facts } = opened;
    const files = opened.origins?.flatMap((one) =>
      ArrayBuffer.isView(one) ? [] : typeof one === "string" ? one : one.path
    );
    if (known.size >= MOST_KNOWN) known.clear();
    if (!files?.length) return opened;
    const paths = [...files, dirname(files[0])];
    known.set(key, { facts, notes, paths, stamps: await stampsOf(paths) });
    return opened;
  }
  return Object.freeze({ ...node, open });
}
