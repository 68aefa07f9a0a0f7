import { checkAccess, type Files } from "../../core/host.ts";
import { DrumlinError, UsageError } from "../../core/errors.ts";
import { type Bytes, openBytes } from "../files/bytes.ts";
import { WILDCARD } from "../files/glob.ts";
import type { Opened, Tools } from "../../core/definition.ts";
import { bandOf, type Field } from "../../core/field.ts";
import { checkSize, describeGrid, type Grid, MAX_FILE_CELLS, type Pair } from "../../core/grid.ts";
import { lazy } from "../../core/lazy.ts";
import { dirname, join } from "../../core/path.ts";
import { figure, fileLabel } from "../../core/text.ts";
import { isArchive as isPmtiles, SPELLED_TILE } from "../tiles/names.ts";
import type { Unpacked } from "./archive/archive.ts";
import { besideOf, isRaw } from "./beside.ts";
import type { Hints, Raster } from "./format.ts";
import { markAndMeasure, markSample, NodataGuess, type Scan } from "./guess_nodata.ts";
import { looksRelative } from "./guess_relative.ts";
import { withMaskFile } from "./mask_file.ts";
import { codeOf } from "./rgb_codes.ts";
import {
  checkFit,
  formatByExtension,
  formatBySignature,
  type FormatName,
  FORMATS,
  PACKED,
  unknownFormat,
} from "./table.ts";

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
type Request = Omit<FileReadOptions, "nodata" | "literal"> & { nodata?: number | "none" };

/** An open heightmap, and the format that it turned out to have. */
export interface OpenFile extends Opened {
  format: FormatName;
  /** True if nothing says that its floats are metres. */
  unitless: boolean;
  /** Reads its samples, if they may hold a no-data value that it does not declare. */
  scan: Scan;
}

/** What a file's samples mean. */
interface Meaning {
  relative: boolean;
  range?: Pair;
  /** Turns samples into heights, in place. */
  convert(samples: Float32Array): void;
  /** For whole-number samples: the height of each. */
  table?(): Float32Array;
}

/** Samples become heights in bands of this many cells, while they are still in the cache. */
const BAND_CELLS = 2 ** 17;
/** Fewer cells than this are read sooner than a thread starts. */
const SHARED_CELLS = 2 ** 21;

/** Refuses what is wrong with a request whatever the file holds. */
export function checkReading(options: Omit<Request, "file"> & { file?: unknown }): void {
  const [width, height] = options.size ?? [1, 1];
  checkSize({ width, height }, UsageError, MAX_FILE_CELLS);
  const named = formatByExtension(options.file);
  // A name without a signature behind it may yet be overruled by the file's first bytes.
  const name = options.format ?? (named && FORMATS[named].signature ? named : undefined);
  fitFormat(name, options);
}

/** Refuses the options that a format cannot use, and gives its name, or that of the code asked for. */
function fitFormat(container: FormatName | undefined, options: Omit<Request, "file">) {
  const code = codeOf(options);
  const coded = code && (!options.format || FORMATS[options.format].holdsCodes);
  const name = coded ? code.name as FormatName ?? "terrain-rgb" : options.format ?? container;
  if (name) {
    checkFit(name, "read", code && !code.name ? { ...options, signed: undefined } : options);
  }
  return name;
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
  return await (await import("./mosaic/mosaic.ts")).openMosaic(file, options, tools);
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

/** Samples with no header may spell an archive's signature, and an `hfz` unpacks itself. */
function isArchive(bytes: Bytes, path: string | undefined, { format }: FileReadOptions): boolean {
  const start = startOf(bytes);
  if (!["\x1f\x8b\x08", "PK\x03\x04", "PK\x05\x06"].some((mark) => start.startsWith(mark))) {
    return false;
  }
  const name = format ?? formatByExtension(path);
  return PACKED.test(path ?? "") || !name || !(isRaw("", name) || /^h(gt|f2|fz)$/.test(name));
}

function startOf(bytes: Bytes): string {
  return String.fromCharCode(...bytes.at(0, 32));
}

const archives = () =>
  lazy<typeof import("./archive/archive.ts")>("lib/io/formats/archive/archive.ts");
const webTiles = () => import("./web/open.ts");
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
    if (!container && /\.hdr$/i.test(file ?? "")) {
      throw new UsageError(`${label} is a header; read the file with the samples beside it`);
    }
    if (!container && file?.endsWith("tiles.json")) {
      const pattern = fileLabel(join(dirname(file), "{z}/{x}/{y}.png"));
      throw new UsageError(`${label} only describes tiles; give their pattern, as in ${pattern}`);
    }
    if (!container) throw unknownFormat(label);
    const format = fitFormat(container, options)!;
    raster = await (await FORMATS[container].load()).open(bytes, hints, tools);
    const beside = hasCompanions ? file : undefined;
    if (beside && files.stat(`${beside}.aux.xml`)) {
      raster = await (await import("./aux_scale.ts")).withAuxScale(raster, hints, tools);
    }
    if (beside && FORMATS[container].image) {
      raster = await (await import("./image_place.ts")).withPlaceBeside(raster, beside, tools);
    }
    if (raster.geo || options.crs !== undefined) {
      const { withGroundCell, withSystem } = await import("./with_cell.ts");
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

/** The kind of image that holds a code. Where nothing says, the PNG reader has the best errors. */
function containerOfCode(label: string, found: FormatName | undefined): FormatName {
  if (found !== "jpeg") return found && FORMATS[found].holdsCodes ? found : "png";
  throw new UsageError(
    `${label} is a JPEG, which has changed its colours, so heights coded in them would be noise; ` +
      "get a PNG or a lossless WebP",
  );
}

/** The paths or bytes that decide a map's heights, for the cache. A pipe has none. */
function originsOf(files: Files, file: string | Uint8Array, format: FormatName): Opened["origins"] {
  if (typeof file !== "string") return [file];
  if (file === "-" || files.stat(file)?.kind !== "file") return undefined;
  return [file, ...besideOf(file, isRaw(file, format)).map((path) => ({ path, describes: file }))];
}

/**
 * A file's format. Its signature overrules its name, but raw samples may spell a short one by
 * chance.
 */
async function formatOf(files: Files, bytes: Bytes, file: unknown, options: FileReadOptions) {
  const [signed, named] = [formatBySignature(bytes), formatByExtension(file)];
  const raw = named !== undefined && FORMATS[named].read.includes("rowOrder");
  const format = raw && signed !== "png" ? named : signed ?? named;
  // An ENVI file may have any name. Samples spell a JPEG's three bytes more often than a longer
  // mark.
  const open = format === named ? raw || !named : !named && signed === "jpeg";
  if (!open || format === "envi" || typeof file !== "string") return format;
  const keys = await (await import("./envi/header.ts")).findHeader(files, file);
  if (!keys) return format;
  return !raw || await (await import("./envi/envi.ts")).describesRaw(files, keys, file, options)
    ? "envi"
    : format;
}

function asHeights(
  raster: Raster,
  bytes: Bytes,
  options: FileReadOptions,
  shared?: NodataGuess,
): Omit<OpenFile, "format"> {
  checkSize(raster, DrumlinError, MAX_FILE_CELLS);
  const given = options.nodata;
  if (raster.marksNodata) options = { ...options, nodata: undefined };
  const { width, height, top } = raster;
  const cell = options.cell ?? raster.cell;
  const grid: Grid = { width, height, cell: cell ?? [1, 1], cellAssumed: !cell, geo: raster.geo };
  const { relative, range, convert, table } = top === undefined
    ? floatMeaning(raster, options, bytes.label)
    : integerMeaning(raster, top, options);
  const { scaling = { scale: 1, offset: 0 } } = raster;
  const doubtful = top === undefined && !raster.literal && scaling.scale !== 0;
  const source = { ...scaling, file: bytes.label };
  /** Fills a band with samples, and gives their bounds. */
  async function readSamples(band: Field, tools: Tools): Promise<Pair> {
    await raster.read(band, tools);
    await tools.breathe();
    if (top !== undefined) return [0, top];
    if (options.nodata !== undefined) markSample(band.data, Math.fround(options.nodata));
    return markAndMeasure(band.data);
  }
  async function* scan(tools: Tools) {
    if (!doubtful) return;
    const rows = Math.min(height, Math.ceil(BAND_CELLS / width));
    const whole = { x: 0, width, data: new Float32Array(rows * width) };
    // The first band is one row, which is mostly enough to show that a file holds metres.
    for (let y = 0, count = 1; y < height; y += count, count = Math.min(rows, height - y)) {
      const band = { ...whole, y, height: count, data: whole.data.subarray(0, count * width) };
      await readSamples(band, tools);
      yield { ...band, ...source };
    }
  }
  const guess = doubtful && !options.literal ? shared ?? new NodataGuess(scan) : undefined;
  return {
    unitless: doubtful && raster.unitless === true && !options.range && !relative,
    scan,
    grid,
    relative,
    range,
    holes: raster.solid && options.nodata === undefined ? false : undefined,
    label: bytes.label,
    sequential: raster.sequential,
    async read(out, tools) {
      const shared = !(out.data.buffer instanceof ArrayBuffer) && out.data.length > SHARED_CELLS;
      if (shared && table && raster.readHeights) return raster.readHeights(out, table(), tools);
      const rows = Math.ceil(BAND_CELLS / out.width);
      for (let y = out.y, end = out.y + out.height; y < end; y += rows) {
        const band = bandOf(out, { ...out, y, height: Math.min(rows, end - y) });
        const bounds = await readSamples(band, tools);
        if (given !== undefined) await guess?.markRim(band, source.file, given, tools);
        await guess?.apply({ ...band, ...source }, bounds, tools);
        convert(band.data);
      }
    },
    close() {
      raster.close?.();
      bytes.close();
    },
  };
}

function integerMeaning(
  { scale }: Raster,
  top: number,
  { range, nodata }: FileReadOptions,
): Meaning {
  const stated = range ? undefined : scale;
  if (nodata !== undefined && !(Number.isInteger(nodata) && nodata >= 0 && nodata <= top)) {
    const allowed = `a sample as this file stores it, a whole number from 0 to ${top}`;
    throw new UsageError(`nodata must be ${allowed}, got ${nodata}`);
  }
  const heightOf = (sample: number) =>
    Math.fround(stated ? stated.heightOf(sample) : within(range ?? [0, 1], sample / top));
  // A scale only rises or only falls, so its ends bound the rest.
  const ends = [0, 1, top].map(heightOf);
  // Made when first needed, as most tiles of a set may be opened for their headers alone.
  let heights: Float32Array | undefined;
  function table(): Float32Array {
    if (heights) return heights;
    heights = new Float32Array(top + 1);
    for (let sample = 0; sample <= top; sample++) heights[sample] = heightOf(sample);
    if (nodata !== undefined) heights[nodata] = NaN;
    return heights;
  }
  return {
    relative: stated?.relative ?? !range,
    range: [Math.min(...ends), Math.max(...ends)],
    convert: (samples) => lookUp(samples, table()),
    table,
  };
}

function lookUp(samples: Float32Array, heights: Float32Array): void {
  for (let i = 0; i < samples.length; i++) {
    const sample = samples[i];
    if (sample >= 0) samples[i] = heights[sample | 0];
  }
}

function floatMeaning(raster: Raster, { range, nodata }: FileReadOptions, label: string): Meaning {
  const { metresPerSample = 1, metresAtZero = 0 } = raster;
  return {
    relative: raster.relative === true && !range,
    // A stated range would hold the height that `nodata` takes away.
    range: range ?? (nodata === undefined ? raster.range : undefined),
    convert(samples) {
      if (!range && metresPerSample === 1 && metresAtZero === 0) return;
      for (let i = 0; i < samples.length; i++) {
        const sample = samples[i];
        if (!range || Number.isNaN(sample)) samples[i] = sample * metresPerSample + metresAtZero;
        // Other tools' results overshoot 0..1 a little, but not by this much.
        else if (sample >= -1 && sample <= 2) samples[i] = within(range, sample);
        else {
          throw new UsageError(
            `range is for floats from 0 to 1, but ${label} holds ${figure(sample)}; ` +
              "leave range out to read metres, and use levels to change them",
          );
        }
      }
    },
  };
}

/** Linear interpolation across a range. It is exact at both ends. */
function within([low, high]: Pair, share: number): number {
  return low * (1 - share) + high * share;
}
