import { checkAccess, type Files } from "../../core/host.ts";
import { DrumlinError, UsageError } from "../../core/errors.ts";
import { openBytes } from "../files/bytes.ts";
import { WILDCARD } from "../files/glob.ts";
import type { Opened, Tools } from "../../core/definition.ts";
import { checkSize, describeGrid, MAX_FILE_CELLS, type Pair } from "../../core/grid.ts";
import { lazy } from "../../core/lazy.ts";
import { figure, fileLabel } from "../../core/text.ts";
import { isArchive as isPmtiles, SPELLED_TILE } from "../tiles/names.ts";
import type { Unpacked } from "./archive/archive.ts";
import { besideOf, isRaw } from "./beside.ts";
import type { Hints, Raster } from "./format.ts";
import type { NodataGuess, Scan } from "./guess_nodata.ts";
import { looksRelative } from "./guess_relative.ts";
import { asHeights } from "./heights.ts";
import {
  containerOfCode,
  fitFormat,
  formatOf,
  isArchive,
  startOf,
  unidentified,
} from "./identify.ts";
import { withMaskFile } from "./mask_file.ts";
import { codeOf } from "./rgb_codes.ts";
import { formatByExtension, type FormatName, FORMATS } from "./table.ts";

/** What a user can say about a file to read. */
export interface FileReadOptions extends Hints {
  format?: FormatName;
  range?: Pair;
  nodata?: number;
  shared?: number;
  zoom?: number;
  /** The metres of black, and of one step, in a code of the user's own. */
  base?: number;
  step?: number;
  /** True if the usual no-data values are heights, unless the file declares them. */
  literal?: boolean;
  /** True if the file serves as a mask or a layer, so that its values are no heights. */
  weights?: boolean;
}

/** The options of `read`. */
export type Request = Omit<FileReadOptions, "nodata" | "literal"> & { nodata?: number | "none" };

/** An open heightmap, and the format that it turned out to have. */
export interface OpenFile extends Opened {
  format: FormatName;
  /** True if nothing says that its floats are metres. */
  unitless: boolean;
  /** Reads its samples, if they may hold a no-data value that it does not declare. */
  scan: Scan;
}

/** Refuses what is wrong with a request whatever the file holds. */
export function checkReading(options: Omit<Request, "file"> & { file?: unknown }): void {
  const [width, height] = options.size ?? [1, 1];
  checkSize({ width, height }, UsageError, MAX_FILE_CELLS);
  const named = formatByExtension(options.file);
  // A name without a signature behind it may yet be overruled by the file's first bytes.
  const name = options.format ?? (named && FORMATS[named].signature ? named : undefined);
  fitFormat(name, options);
}

/** Opens a heightmap in any format, or a set of them as one, and reports what it is. */
export async function openFile(
  file: string | Uint8Array,
  request: Request,
  tools: Tools,
): Promise<Opened> {
  const { nodata } = request, literal = nodata === "none";
  const options = { ...request, literal, nodata: literal ? undefined : nodata };
  const { unitless, scan, ...opened } = await openAny(file, options, tools);
  let { relative } = opened;
  try {
    if (unitless && await looksRelative(scan(tools), !literal)) {
      relative = true;
      tools.note("floats within 0..1 with no unit (if they are metres, give --range 0,1)");
    }
  } catch (error) {
    opened.close?.();
    throw error;
  }
  const { grid: { width, height }, range, format } = opened;
  const span = range && range.map((bound) => figure(bound)).join(" to ");
  const heights = relative
    ? `relative heights ${span ?? ""}`.trim()
    : span
    ? `${span} m`
    : "metres";
  const grid = opened.grid.cellAssumed ? `${width} × ${height} cells` : describeGrid(opened.grid);
  tools.note(`${grid}, ${heights}`, { format, width, height });
  return { ...opened, relative };
}

/** Opens a file, a set of files, or web tiles. */
async function openAny(
  file: string | Uint8Array,
  options: FileReadOptions,
  tools: Tools,
): Promise<OpenFile> {
  if (typeof file !== "string") return await openOne(file, options, tools);
  const isSet = namesSet(tools.host.files, file);
  const { outer, entry } = splitAtZip(tools.host.files, file);
  const numbered = isSet || SPELLED_TILE.test(file);
  if (numbered && entry) {
    const files = await (await archives()).withZipAsFolder(outer as string, tools);
    tools = { ...tools, host: { ...tools.host, files } };
  }
  if (numbered || (isPmtiles(file) && !entry)) {
    const web = await (await webTiles()).openWebTiles(file, options, tools);
    if (web && !entry) return web;
    // What lies in a zip counts by the zip.
    if (web) {
      return {
        ...web,
        origins: [
          ...web.origins!.filter(ArrayBuffer.isView),
          outer,
          new TextEncoder().encode(entry),
        ],
      };
    }
  }
  if (!isSet) return await openOne(file, options, tools);
  const { files } = tools.host;
  if (files.stat(file) && files.stat(`${file}/hdr.adf`)) {
    const grid = { label: fileLabel(file), start: "", file: `${file.replace(/[\\/]+$/, "")}.adf` };
    throw (await foreign()).foreignError({ ...grid, gdalPath: file, claimed: false }, files);
  }
  return await (await mosaics()).openMosaic(file, options, tools);
}

/** The error for a zoom that is given with something other than web tiles. */
export function idleZoom(name: string | Uint8Array): UsageError {
  return new UsageError(
    `zoom is for web tiles, but ${fileLabel(name)} does not name any; ` +
      "give a .pmtiles file, or a pattern such as 'tiles/{z}/{x}/{y}.png'",
  );
}

/** Whether a path stands for several files. A file that exists is never a pattern. */
function namesSet(files: Files, file: string): boolean {
  checkAccess(files, "read", file);
  if (file === "-") return false;
  const info = files.stat(file);
  return info ? info.kind === "folder" : WILDCARD.test(file);
}

/** Opens one file. The tiles of a set share a `guess`. */
export async function openOne(
  file: string | Uint8Array,
  options: FileReadOptions,
  tools: Tools,
  guess?: NodataGuess,
): Promise<OpenFile> {
  const { files } = tools.host, { outer, entry } = splitAtZip(files, file);
  const bytes = await openBytes(outer, tools);
  const path = typeof outer === "string" ? outer : undefined;
  const onDisk = path !== undefined && path !== "-" &&
    (entry !== undefined || files.stat(path)?.kind === "file");
  const source = { bytes, file: path, files, gdalPath: onDisk ? path : undefined };
  if (entry === undefined && !isArchive(bytes, path, options)) {
    const opened = await openSource(source, onDisk, options, tools, guess);
    return { ...opened, origins: originsOf(files, file, opened.format) };
  }
  try {
    const inner = await (await archives()).unpack(bytes, source.gdalPath, entry, tools);
    const opened = isPmtiles(inner.file)
      ? (await (await webTiles()).openWebTiles(path ?? inner.file, options, tools, inner.bytes))!
      : await openSource(inner, true, options, tools, guess);
    return { ...opened, origins: onDisk || !path ? [outer, ...inner.companions] : undefined };
  } finally {
    bytes.close();
  }
}

/** A path may go on into a zip, as in `tiles.zip/north.tif`. */
function splitAtZip(files: Files, file: string | Uint8Array) {
  const [, zip, entry] = typeof file === "string" && /^(.*\.zip)[\\/](.+)$/is.exec(file) || [];
  if (!zip || files.peek(zip)?.kind !== "file") return { outer: file };
  return { outer: zip, entry: entry.replaceAll("\\", "/") };
}

const archives = () =>
  lazy<typeof import("./archive/archive.ts")>("lib/io/formats/archive/archive.ts");
const webTiles = () => lazy<typeof import("./web/open.ts")>("lib/io/formats/web/open.ts");
const mosaics = () => lazy<typeof import("./mosaic/mosaic.ts")>("lib/io/formats/mosaic/mosaic.ts");
const auxScale = () => lazy<typeof import("./aux_scale.ts")>("lib/io/formats/aux_scale.ts");
const imagePlace = () => lazy<typeof import("./image_place.ts")>("lib/io/formats/image_place.ts");
const groundCells = () => lazy<typeof import("./with_cell.ts")>("lib/io/formats/with_cell.ts");
const foreign = () => lazy<typeof import("./foreign.ts")>("lib/io/formats/foreign.ts");

/** A file's bytes, and the files among which it has its path. */
type Source = Pick<Unpacked, "bytes" | "files" | "gdalPath"> & Partial<Unpacked>;

/** Opens some bytes, and closes them if that fails. */
async function openSource(
  source: Source,
  hasCompanions: boolean,
  options: FileReadOptions,
  outer: Tools,
  guess?: NodataGuess,
): Promise<OpenFile> {
  const { bytes, file, files, gdalPath } = source, { label } = bytes;
  const tools = files === outer.host.files ? outer : { ...outer, host: { ...outer.host, files } };
  let raster: Raster | undefined, container: FormatName | undefined;
  try {
    if (options.shared !== undefined) throw new UsageError("shared is of no use with one file");
    if (options.zoom !== undefined) throw idleZoom(file ?? bytes.at(0, 0));
    if (bytes.length === 0) throw new DrumlinError(`${label} is empty`);
    const code = codeOf(options), hints = { ...options, file, code };
    if (options.weights) hints.unit = "none";
    // A format that names a code leaves the container to the file.
    const stated = options.format && FORMATS[options.format].read.includes("step")
      ? undefined
      : options.format;
    container = stated ?? await formatOf(files, bytes, file, options);
    if (code && !stated) container = containerOfCode(label, container);
    if (!container) throw unidentified(label, file);
    const format = fitFormat(container, options)!;
    raster = await (await FORMATS[container].load()).open(bytes, hints, tools);
    const beside = hasCompanions ? file : undefined;
    if (beside && files.stat(`${beside}.aux.xml`)) {
      raster = await (await auxScale()).withAuxScale(raster, hints, tools);
    }
    if (beside && FORMATS[container].image) {
      raster = await (await imagePlace()).withPlaceBeside(raster, beside, tools);
    }
    if (raster.geo || options.crs !== undefined) {
      const { withGroundCell, withSystem } = await groundCells();
      raster = await withSystem(raster, label, options, tools);
      raster = await withGroundCell(raster, options, tools);
    }
    if (beside) raster = await withMaskFile(raster, beside, tools);
    source.check?.();
    return { ...asHeights(raster, bytes, options, guess), format };
  } catch (error) {
    try {
      source.check?.();
      if (!(error instanceof DrumlinError) || bytes.length === 0) throw error;
      const unread = { label, start: startOf(bytes), file, gdalPath, claimed: !!container };
      throw (await foreign()).foreignError(unread, outer.host.files) ?? error;
    } finally {
      raster?.close?.();
      bytes.close();
    }
  }
}

/** The paths or bytes that decide a map's heights, for the cache. A pipe has none. */
function originsOf(files: Files, file: string | Uint8Array, format: FormatName): Opened["origins"] {
  if (typeof file !== "string") return [file];
  if (file === "-" || files.stat(file)?.kind !== "file") return undefined;
  return [file, ...besideOf(file, isRaw(file, format)).map((path) => ({ path, describes: file }))];
}
