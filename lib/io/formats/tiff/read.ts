import { UsageError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { rowOf } from "../../../core/field.ts";
import { lazy } from "../../../core/lazy.ts";
import type { Region } from "../../../core/grid.ts";
import { COLOUR_NOISE } from "../colour.ts";
import { readCompanions } from "../companions.ts";
import type { Channel, Raster } from "../format.ts";
import type { FileReadOptions } from "../reading.ts";
import { AS_STORED, BandReader, reserveBlocks } from "./band.ts";
import { damaged, type Directory, readDirectories } from "./directory.ts";
import { type BlockLayout, type Image, readImage, unread } from "./image.ts";
import { readMeaning } from "./meaning.ts";
import { allowForSwap } from "./swapped.ts";
import { TAG } from "./tags.ts";

/** Bits of the subfile type. */
const OVERVIEW = 1, MASK = 4;
const WHITE_IS_ZERO = 0, RGB = 2, PALETTE = 3;
const PREMULTIPLIED = 1, ALPHA = 2;

const inColour = () => lazy<typeof import("./colours.ts")>("lib/io/formats/tiff/colours.ts");

/** Opens a TIFF or GeoTIFF. */
export async function openTiff(
  bytes: Bytes,
  hints: FileReadOptions,
  tools: Tools,
): Promise<Raster> {
  const { note } = tools;
  const { tags, image, mask } = findImage(bytes, note);
  const { layout } = image;
  const { width, height } = layout;
  const { channel, code } = hints;
  const { band, others, alpha, premultiplied } = chooseBands(
    image,
    tags,
    code ? "red" : channel,
    note,
  );
  const beside = await readCompanions(tools.host.files, hints.file, band);
  const meaning = readMeaning(layout, tags, band, beside, hints.unit, note);

  const highest = /^uint(1|8|16)$/.test(layout.type) ? 2 ** layout.bits - 1 : undefined;
  const photometric = tags.number(TAG.photometric);
  const isPicture = meaning.plain || photometric === RGB || hints.range !== undefined;
  const top = isPicture ? highest : undefined;
  const inverted = top !== undefined && photometric === WHITE_IS_ZERO && hints.channel !== "alpha";
  const [scale, offset] = !top ? [meaning.scale, meaning.offset] : inverted ? [-1, top] : [1, 0];
  const declared = declaredNodata(layout, meaning.nodata);
  const nodata = [asStored(declared, layout), asStored(hints.nodata, layout)] as const;
  const viewing = { alpha, mask, nodata: declared, mirrored: meaning.mirrored };
  reserveBlocks(image, code ? 4 : 1 + others.length, tools);
  if (code) {
    const samples = await (await inColour()).openCoded(bytes, image, viewing, code, tools);
    return { ...samples, geo: meaning.geo, cell: meaning.cell, mirrored: meaning.mirrored };
  }
  const absent = declared === undefined ? 0 : nodata[0];
  const sound = await allowForSwap(bytes, image, { ...AS_STORED, band, nodata }, tools);
  const [heights, ...colours] = [band, ...others]
    .map((band) => new BandReader(bytes, sound, { band, nodata, absent, scale, offset }));
  const opacity = alpha === undefined
    ? alpha
    : new BandReader(bytes, sound, { ...AS_STORED, band: alpha });
  const covers = [opacity, mask && new BandReader(bytes, mask, AS_STORED)].filter((cover) =>
    !!cover
  );

  const noise = Math.round((top ?? 0) * COLOUR_NOISE);
  const readRow = async (out: Float32Array, row: Region, tools: Tools) => {
    out.set(await heights.row(row, tools));
    for (const cover of covers) {
      const shown = await cover.row(row, tools);
      for (let i = 0; i < out.length; i++) if (shown[i] === 0) out[i] = NaN;
    }
    for (const colour of colours) {
      const other = await colour.row(row, tools);
      for (let i = 0; i < out.length; i++) {
        if (!(Math.abs(other[i] - out[i]) > noise)) continue;
        throw await (await inColour()).colouredError(bytes, image, viewing, tools);
      }
    }
    if (top && opacity && premultiplied) {
      const shown = await opacity.row(row, tools);
      out.forEach((sample, i) => out[i] = Math.min(top, Math.round(sample * top / shown[i])));
    }
  };

  const { geo, cell, relative, mirrored: [backwards, upwards] } = meaning;
  // Other programs carry our metadata along, but seldom with our type and no-data value.
  const asWritten = meaning.ours && layout.type === "float32" && Number.isNaN(declared);
  const bands = [heights, ...colours, ...covers];
  return {
    width,
    height,
    geo,
    cell,
    relative,
    top,
    band,
    mirrored: meaning.mirrored,
    scaling: { scale, offset },
    literal: asWritten || (meaning.plain && layout.type === "uint32"),
    unitless: meaning.plain && !cell && layout.type.startsWith("float"),
    sequential: heights.streamed,
    marksNodata: top === undefined || inverted,
    solid: top !== undefined && bands.length === 1 && declared === undefined &&
      hints.nodata === undefined && !layout.lercPacking,
    async read(out, tools) {
      const x = backwards ? width - out.x - out.width : out.x;
      for (let y = out.y; y < out.y + out.height; y++) {
        const row = { x, y: upwards ? height - 1 - y : y, width: out.width, height: 1 };
        await readRow(rowOf(out, y), row, tools);
        if (backwards) rowOf(out, y).reverse();
      }
    },
    close: () => bands.forEach((band) => band.close()),
  };
}

/** The first image at full size, and its mask. */
function findImage(bytes: Bytes, note: Tools["note"]) {
  const all = readDirectories(bytes);
  const kindOf = (tags: Directory) => (tags.number(TAG.subfileType) ?? 0) & (OVERVIEW | MASK);
  const [tags, next] = all.filter((tags) => kindOf(tags) === 0);
  if (!tags) throw damaged(bytes.label, "it holds no image at full size");
  if (next) note("read the first of its pages");
  const image = readImage(bytes, tags);
  const maskTags = all.slice(all.indexOf(tags), next && all.indexOf(next))
    .find((tags) => kindOf(tags) === MASK);
  const mask = maskTags && readImage(bytes, maskTags);
  const { width, height } = image.layout;
  if (mask && (mask.layout.width !== width || mask.layout.height !== height)) {
    throw damaged(bytes.label, "its mask has another size than its image");
  }
  return { tags, image, mask };
}

/** The band with the heights, the `others` that must equal it, and the one that hides cells. */
function chooseBands(
  { layout: { label }, bands }: Image,
  tags: Directory,
  channel: Channel | undefined,
  note: Tools["note"],
): { band: number; others: number[]; alpha?: number; premultiplied?: boolean } {
  const photometric = tags.number(TAG.photometric) ?? 1;
  if (photometric === PALETTE) throw unread(label, "a palette", "-expand rgb");
  if (photometric > PALETTE) {
    const name = { 5: "CMYK", 6: "YCbCr", 8: "Lab" }[photometric] ?? `type ${photometric}`;
    throw unread(label, `${name} colours`, "-co PHOTOMETRIC=RGB");
  }
  const colours = photometric === RGB ? 3 : 1;
  const extras = tags.numbers(TAG.extraSamples) ?? new Float64Array();
  if (bands < colours + extras.length) throw damaged(label, "it has too few bands for its colours");
  const extra = extras.findIndex((kind) => kind === PREMULTIPLIED || kind === ALPHA);
  const alpha = extra < 0 ? undefined : bands - extras.length + extra;
  if (channel === "alpha") {
    if (alpha === undefined) throw new UsageError(`${label} has no alpha channel`);
    return { band: alpha, others: [] };
  }
  const shown = bands - (alpha === undefined ? 0 : 1);
  if (shown > colours && !channel) note(`read the first of its ${bands} bands`);
  const band = channel && shown > 1 ? ["red", "green", "blue"].indexOf(channel) : 0;
  if (band >= shown) throw new UsageError(`${label} has no ${channel} channel`);
  const others = colours === 3 && !channel ? [1, 2] : [];
  return { band, others, alpha, premultiplied: extras[extra] === PREMULTIPLIED };
}

function declaredNodata({ label }: BlockLayout, spelled?: string): number | undefined {
  const text = spelled?.split("\0")[0].trim();
  if (!text) return undefined;
  // Infinities are holes in any case.
  if (/nan|inf|#ind/i.test(text)) return NaN;
  const value = Number(text.replace(",", "."));
  if (Number.isNaN(value)) throw damaged(label, "its no-data value is no number");
  return value;
}

function asStored(value: number | undefined, { type }: BlockLayout): number {
  if (value === undefined) return NaN;
  return type === "float32" ? Math.fround(value) : type === "float16" ? nearestHalf(value) : value;
}

/** As `Math.f16round`, which Node 20 lacks: 11 significant bits, and ties go to the even one. */
function nearestHalf(value: number): number {
  if (Math.abs(value) >= 65520) return value * Infinity;
  const step = 2 ** (Math.max(-14, Math.floor(Math.log2(Math.abs(value)))) - 10);
  const steps = value / step;
  return step * (Math.abs(steps % 1) === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps));
}
