import { readFile } from "../files/bytes.ts";
import type { Files } from "../../core/host.ts";
import { extname } from "../../core/path.ts";
import { formatByExtension, type FormatName, FORMATS } from "./table.ts";

const MAX_BYTES = 2 ** 20;

/**
 * The extensions of the files that may use a companion with their stem.
 */
const SIBLINGS = [
  ...[".shp", ".asc", ".sdat", ".xyz", ".csv", ".tsv", ".txt", ".tif", ".tiff", ".png", ".jpg"],
  ...[".bil", ".bip", ".bsq", ".flt", ".dat", ".img", ".bin", ".dem", ".raw", ".r16", ".r32", ""],
];

/** A path with another extension, in capitals if its own is. */
export function withExtension(file: string, extension: string): string {
  const own = extname(file);
  return file.slice(0, file.length - own.length) +
    (/^\.[A-Z]+$/.test(own) ? extension.toUpperCase() : extension);
}

/** Whether a file has no header, so that a file beside it says what one would. */
export function isRaw(path: string, format: unknown = formatByExtension(path)): boolean {
  return FORMATS[format as FormatName]?.read?.includes("rowOrder") ?? false;
}

/** Every path that may have a say in how a file is read. A cache is stale if one changes. */
export function besideOf(file: string, raw: boolean): string[] {
  const byName = [".aux.xml", ".msk", ".MSK", ...raw ? [".json"] : []];
  const byStem = [".prj", ...raw ? [".json"] : []];
  return [
    ...byName.map((ending) => file + ending),
    ...byStem.map((ending) => withExtension(file, ending)),
    ...worldFilesOf(file),
    ...headerNamesOf(file),
  ];
}

/** Where a file's ENVI or ESRI header may be. */
export function headerNamesOf(file: string): string[] {
  const stems = new Set([file, withExtension(file, "")]);
  return [...stems].flatMap((stem) => [`${stem}.hdr`, `${stem}.HDR`]);
}

/** The names that a raster's world file may have, the usual one first. */
export function worldFilesOf(file: string): string[] {
  const ending = extname(file).toLowerCase();
  const own = ending.length > 2 ? [`.${ending[1]}${ending.at(-1)}w`, `${ending}w`] : [];
  const names = [...own, ".wld"].map((one) => withExtension(file, one));
  const stem = withExtension(file, "");
  // As in GDAL, an extension in the other case counts too.
  const cased = names.flatMap((name) =>
    [extname(name).toLowerCase(), extname(name).toUpperCase()].map((one) => stem + one)
  );
  return [...new Set([...names, ...cased])];
}

/** The other files with a file's stem that may share its `.prj` or its header. */
export function siblingsOf(files: Files, file: string): string[] {
  const stem = withExtension(file, "");
  return SIBLINGS.flatMap((ending) => [stem + ending, stem + ending.toUpperCase()])
    .filter((other) =>
      other.toLowerCase() !== file.toLowerCase() && files.peek(other)?.kind === "file"
    );
}

/** The text of a file that describes another. Nothing for a folder, a pipe, or a large file. */
export async function textOf(files: Files, path: string): Promise<string> {
  const info = files.stat(path);
  if (info?.kind !== "file" || info.size > MAX_BYTES) return "";
  return new TextDecoder().decode(await readFile(files, path, "look").catch(() => undefined));
}
