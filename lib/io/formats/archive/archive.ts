// Shows a packed file and its companions as if they had been unpacked.

import { DrumlinError } from "../../../core/errors.ts";
import { type Bytes, onDisk, openBytes } from "../../files/bytes.ts";
import type { Opened, Tools } from "../../../core/definition.ts";
import type { FileHandle, FileInfo, Files } from "../../../core/host.ts";
import { resolve } from "../../../core/path.ts";
import { fileLabel } from "../../../core/text.ts";
import { besideOf } from "../beside.ts";
import { textAt } from "../rasters.ts";
import { chooseEntry } from "./choose.ts";
import { checkGrowth, chunksOf, gunzipped, stored } from "./inflate.ts";
import { contentOf, entriesOf, type Entry } from "./zip.ts";

/** A file out of an archive. */
export interface Unpacked {
  bytes: Bytes;
  /** The path that it has among `files`. */
  file: string;
  /** Its companions. They can be opened for as long as the archive is. */
  files: Files;
  /** The path by which GDAL opens it. */
  gdalPath?: string;
  /** What has a say besides the archive. */
  companions: NonNullable<Opened["origins"]>;
  /** Throws if a companion was damaged. Their readers take such a file for an absent one. */
  check(): void;
}

/** A packed file that can be opened by a path. */
interface Member {
  size: number;
  content(): AsyncIterable<Uint8Array>;
}

/** Stands in for the path of an archive that has none. */
const NAMELESS = "archive";
/** Bits of a gzip header's flags. */
const HAS_EXTRA = 4, HAS_NAME = 8;

/** Unpacks the heightmap in a gzip or zip file. `path` is the archive's, and `entry` picks one. */
export function unpack(
  archive: Bytes,
  path: string | undefined,
  entry: string | undefined,
  tools: Tools,
): Promise<Unpacked> {
  return textAt(archive, 0, 2) === "PK"
    ? unzip(archive, path, entry, tools)
    : gunzip(archive, path, tools);
}

/** Files among which a zip can be read like a folder, so that a pattern finds what it holds. */
export async function withZipAsFolder(path: string, tools: Tools): Promise<Files> {
  const { files } = tools.host, zip = await openBytes(path, tools);
  const folders = new Map<string, Set<string>>(), members = new Map<string, Entry>();
  try {
    for (const entry of entriesOf(zip)) {
      let at = resolve(path);
      for (const part of entry.name.split("/").filter((part) => part !== "")) {
        folders.set(at, (folders.get(at) ?? new Set<string>()).add(part));
        at += files.paths.sep + part;
      }
      members.set(at, entry);
    }
  } finally {
    zip.close();
  }
  return {
    ...files,
    stat(other) {
      if (folders.has(resolve(other))) return { kind: "folder", size: 0 };
      const size = members.get(resolve(other))?.size;
      return size === undefined ? files.stat(other) : { kind: "file", size };
    },
    async open(other, access) {
      const entry = members.get(resolve(other)), label = fileLabel(other);
      if (!entry) return await files.open(other, access);
      const zip = await openBytes(path, tools);
      try {
        return await stored(label, contentOf(zip, entry, label), tools);
      } finally {
        zip.close();
      }
    },
    list: (folder) => [...folders.get(resolve(folder)) ?? files.list(folder)],
  };
}

async function unzip(
  zip: Bytes,
  path: string | undefined,
  picked: string | undefined,
  tools: Tools,
): Promise<Unpacked> {
  const entries = entriesOf(zip), root = `${path ?? NAMELESS}/`;
  const name = picked ?? chooseEntry(entries, zip.label, path);
  if (!picked) tools.note(`${JSON.stringify(name)} in the zip`);
  // Zips from Windows mix letter cases, as in DEM.BIL and dem.hdr.
  const byPath = new Map([
    ...entries.map((entry) => [(root + entry.name).toLowerCase(), entry] as const),
    ...entries.map((entry) => [root + entry.name, entry] as const),
  ]);
  const labelOf = (name: string) =>
    path === undefined ? `${fileLabel(name)} in ${zip.label}` : fileLabel(root + name);
  const find = (path: string): Member | undefined => {
    const entry = byPath.get(path) ?? byPath.get(path.toLowerCase());
    return entry && { size: entry.size, content: () => contentOf(zip, entry, labelOf(entry.name)) };
  };
  const file = root + name, label = labelOf(name), member = find(file);
  if (!member) throw new DrumlinError(`${zip.label} holds no ${fileLabel(name)}`);
  return {
    ...filesOf(find, undefined, tools),
    bytes: onDisk(label, await stored(label, member.content(), tools)),
    file,
    gdalPath: path && `/vsizip/{${path}}/${name}`,
    companions: [],
  };
}

async function gunzip(gzip: Bytes, path: string | undefined, tools: Tools): Promise<Unpacked> {
  const { files } = tools.host;
  const file = path?.replace(/\.gz$/i, "") ?? nameIn(gzip);
  const bytes = onDisk(gzip.label, await stored(gzip.label, inflated(gzip), tools));
  // `gzip *` packs the companions too.
  const find = (other: string): Member | undefined => {
    const info = path !== undefined && !files.stat(other) && files.stat(`${other}.gz`);
    if (!info || info.kind !== "file") return undefined;
    async function* content() {
      const packed = await openBytes(`${other}.gz`, tools, "look");
      try {
        yield* inflated(packed);
      } finally {
        packed.close();
      }
    }
    return { size: info.size, content };
  };
  const companions = path === undefined ? [] : besideOf(file, true)
    .flatMap((other) => [other, `${other}.gz`]).map((other) => ({ path: other, describes: path }));
  const view = filesOf(find, path === undefined ? undefined : files, tools);
  return { ...view, bytes, file, gdalPath: path && `/vsigzip/${path}`, companions };
}

async function* inflated(gzip: Bytes): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const piece of gunzipped(gzip.label, chunksOf(gzip))) {
    checkGrowth(gzip.label, size += piece.length, gzip.length);
    yield piece;
  }
}

/** The name that gzip noted, if it did. */
function nameIn(gzip: Bytes): string {
  const flags = gzip.at(3, 1)[0];
  const named = (flags & (HAS_EXTRA | HAS_NAME)) === HAS_NAME;
  return `${NAMELESS}/${named ? textAt(gzip, 10, 1024).split("\0")[0] : ""}`;
}

/** Files that are the members that `find` gives, and any others of `outside`. */
function filesOf(
  find: (path: string) => Member | undefined,
  outside: Files | undefined,
  tools: Tools,
): Pick<Unpacked, "files" | "check"> {
  const failures: unknown[] = [];
  const infoOf = (path: string): FileInfo | undefined => {
    const member = find(path);
    return member && { kind: "file", size: member.size };
  };
  const files: Files = {
    ...tools.host.files,
    refusal: (access, path) => outside?.refusal(access, path),
    stat: (path) => infoOf(path) ?? outside?.stat(path),
    peek: (path, options) => outside ? outside.peek(path, options) : infoOf(path),
    async open(path, access): Promise<FileHandle> {
      const member = find(path);
      if (!member && outside) return await outside.open(path, access);
      if (!member) throw new Error("it is not in the archive");
      return await stored(fileLabel(path), member.content(), tools).catch((error) => {
        failures.push(error);
        throw error;
      });
    },
  };
  return {
    files,
    check() {
      if (failures.length > 0) throw failures[0];
    },
  };
}
