import type { Files } from "../../../core/host.ts";
import { extname } from "../../../core/path.ts";
import { DrumlinError, UsageError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { type Crs, remapped, type Transform } from "../../../core/georeference.ts";
import { counted } from "../../../core/text.ts";
import { withExtension } from "../beside.ts";
import { readCompanions } from "../companions.ts";
import type { Channel, Format, Raster } from "../format.ts";
import { placedByGuess } from "../placement.ts";
import { checkClaim, fromFile, type RasterLayout, withAlpha } from "../rasters.ts";
import { judgeOrder } from "../raw/byte_order.ts";
import { signOf } from "../raw/sign.ts";
import { readSidecar } from "../raw/sidecar.ts";
import type { FileReadOptions } from "../reading.ts";
import { SAMPLE_READERS } from "../sample_types.ts";
import { numberIn } from "../text/lines.ts";
import { metresPerHeight } from "../vertical.ts";
import { crsIn, verticalIn } from "../wkt.ts";
import { enviHeader } from "./envi_keys.ts";
import { esriHeader } from "./esri_keys.ts";
import { type EnviHeader, findHeader, type HeaderKeys } from "./header.ts";

/** The files that a header with their stem is most likely for. */
const OWNERS = [".bil", ".bip", ".bsq", ".flt", ".img", ".dat"];

/** A raw raster with an ENVI or ESRI header beside it. */
export const envi: Format = { holes: true, open };

/** Whether a header is for a file with a raw file's name, which may be described otherwise. */
export async function describesRaw(
  files: Files,
  keys: HeaderKeys,
  file: string,
  { size }: FileReadOptions,
): Promise<boolean> {
  if (await readSidecar(files, file, () => {})) return false;
  if (!keys.path.startsWith(`${file}.`)) {
    for (const other of OWNERS.map((extension) => withExtension(file, extension))) {
      if (files.peek(other)) return false;
    }
  }
  if (!size) return true;
  const { width, height } = headerOf(keys, file);
  return size[0] === width && size[1] === height;
}

function headerOf(keys: HeaderKeys, file: string): EnviHeader {
  return keys.envi ? enviHeader(keys) : esriHeader(keys, extname(file).toLowerCase());
}

async function open(
  bytes: Bytes,
  hints: FileReadOptions,
  tools: Tools,
): Promise<Raster> {
  const { note, host: { files } } = tools;
  const { file = "-" } = hints;
  const keys = await findHeader(files, file);
  if (!keys) {
    throw new DrumlinError(
      `${bytes.label} has no ENVI or ESRI .hdr file beside it to give its size and samples; ` +
        "without one, give --format r16 or r32, and --size WxH",
    );
  }
  const header = headerOf(keys, file), { width, height, start, strides } = header;
  checkLength(bytes, header, keys, hints);
  note(`header ${keys.label}`, { header: keys.path });
  const { band, alpha } = await chooseBands(bytes, header, file, hints.channel, tools);
  const beside = await readCompanions(files, file, band, { prjFirst: !keys.envi });
  const { type, little } = sampleType(bytes, header, hints, note);

  const transform = header.transform ?? beside.place?.().transform;
  const crs = crsIn(header.wkt ?? "") ?? beside.crs ?? header.crs;
  const { upwards, ...place } = placeOf(transform, crs, header, note);
  const said = [{ name: header.unit }, ...beside.vertical ?? [], verticalIn(header.wkt ?? "")];
  const unit = metresPerHeight(said, crs, hints.unit, note);
  const gain = header.scales?.[band] ?? beside.scale ?? 1;
  const base = header.offsets?.[band] ?? beside.offset ?? 0;
  if (!Number.isFinite(gain + base)) keys.refuse("its gain or offset is no number");
  const plain = !place.geo && !place.cell && gain === 1 && base === 0 && !hints.unit &&
    !said.some((one) => one?.name);
  // As in a TIFF, unsigned samples with nothing to make them metres are an image.
  const isImage = /^u[12]$/.test(type) && (plain || hints.range);
  const top = isImage ? 256 ** Number(type[1]) - 1 : undefined;
  const [scale, offset] = isImage ? [1, 0] : [gain * unit, base * unit + 0];
  const [declared, given] = [header.nodata ?? numberIn(beside.nodata ?? ""), hints.nodata]
    .map((value = NaN) => type === "f4" ? Math.fround(value) : value);

  const get = SAMPLE_READERS[type]!;
  const southFirst = hints.rowOrder ? hints.rowOrder === "south" : upwards;
  const reader = (band: number, sampleAt: RasterLayout["sampleAt"]) =>
    fromFile(bytes, {
      width,
      height,
      start: start + band * strides.band,
      sampleBytes: Number(type[1]),
      strides,
      southFirst,
      sampleAt,
    });
  const read = reader(band, (view, at) => {
    const stored = get(view, at, little);
    return stored === declared || stored === given ? NaN : stored * scale + offset;
  });
  return {
    width,
    height,
    ...place,
    top,
    band,
    mirrored: [false, southFirst],
    scaling: { scale, offset },
    unitless: plain && type[0] === "f",
    marksNodata: !isImage,
    solid: !!isImage && alpha === undefined && Number.isNaN(declared),
    read: alpha === undefined
      ? read
      : withAlpha(read, reader(alpha, (view, at) => get(view, at, little))),
  };
}

function checkLength(
  bytes: Bytes,
  header: EnviHeader,
  { label }: HeaderKeys,
  { size }: FileReadOptions,
): void {
  const { width, height, bands, start, strides, type } = header;
  checkClaim(bytes, header);
  if (size && (size[0] !== width || size[1] !== height)) {
    throw new UsageError(`${label} gives the size as ${width} × ${height}; leave --size out`);
  }
  const needed = start + (width - 1) * strides.sample + (height - 1) * strides.row +
    (bands - 1) * strides.band + Number(type[1]);
  // Some writers pad the end, but half as much again is another size or type of sample.
  if (bytes.length >= needed && bytes.length < 1.5 * needed + 512) return;
  throw new DrumlinError(
    `${bytes.label} has ${counted(bytes.length, "byte")}, but its header ${label} describes ` +
      `${counted(needed, "byte")}; either the file is cut off or the header is for another file`,
  );
}

/** The band with the heights, and the one that hides cells. */
async function chooseBands(
  { label }: Bytes,
  { bands, names }: EnviHeader,
  file: string,
  channel: Channel | undefined,
  { host: { files }, note }: Tools,
): Promise<{ band: number; alpha?: number }> {
  const last = bands - 1;
  const hides = last > 0 &&
    (/^alpha/i.test(names?.[last] ?? "") || (await readCompanions(files, file, last)).alpha);
  const shown = hides ? last : bands;
  const band = channel === "alpha" ? last : ["red", "green", "blue"].indexOf(channel ?? "red");
  if (channel === "alpha" ? !hides : band >= shown) {
    throw new UsageError(`${label} has no ${channel} channel`);
  }
  if (shown > 1 && !channel) note(`read the first of its ${bands} bands`);
  return { band, alpha: hides && band !== last ? last : undefined };
}

/** What the header leaves open is judged from the samples, as for a raw file. */
function sampleType(bytes: Bytes, header: EnviHeader, hints: FileReadOptions, note: Tools["note"]) {
  const { type, width } = header;
  let endian = hints.endian ?? header.endian;
  if (!endian && /2|f4/.test(type)) {
    const judged = judgeOrder(bytes, type === "f4" ? 4 : 2, width, type === "i2");
    if (judged.remark) note(judged.remark);
    endian = judged.endian;
  }
  const little = endian !== "big";
  const found = header.signUnknown && type === "u2" && hints.signed === undefined &&
    ["signed", "voids", "wraps"].includes(signOf(bytes, little));
  if (found) note("signed, going by its samples (set it with --signed)");
  const signed = found || hints.signed;
  const fixed = signed === undefined || type[0] === "f";
  return { type: fixed ? type : `${signed ? "i" : "u"}${type[1]}`, little };
}

/** A map that is stored south up is turned north up. */
function placeOf(
  stored: Transform | undefined,
  crs: Crs | undefined,
  size: EnviHeader,
  note: Tools["note"],
): Pick<Raster, "cell" | "geo"> & { upwards: boolean } {
  if (!stored) return { upwards: false };
  const upwards = stored[2] === 0 && stored[4] === 0 && stored[5] > 0;
  const geo = { transform: stored, crs };
  const upright = upwards ? remapped(geo, [0, 1, 0, size.height, 0, -1]) : geo;
  const [west, a, b, north, c, d] = upright.transform;
  if (crs || b !== 0 || c !== 0 || a < 0) {
    return { geo: upright, upwards };
  }
  const placement = { west, south: north + size.height * d, step: [a, -d] as const };
  return { ...placedByGuess(placement, size, note), upwards };
}
