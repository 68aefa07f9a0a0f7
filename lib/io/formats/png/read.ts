import { UsageError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { channelChooser, type Pixels } from "../colour.ts";
import type { Channel, Hints, Raster } from "../format.ts";
import { checkCode, codedSamples } from "../picture_samples.ts";
import { holdWhole } from "../rasters.ts";
import { RGB_CODES } from "../rgb_codes.ts";
import { checkAlpha, colourError } from "../survey.ts";
import { loadZlib } from "../zlib.ts";
import { parseCell, parseScale } from "./calibration.ts";
import { type PngHeader, readHeader } from "./chunks.ts";
import { ColouredPixel, hasAlpha, holdsRgbCode, pickerFor, topOf } from "./pixels.ts";
import { readerFor } from "./readers.ts";
import { listedHoles } from "./tile_mark.ts";

type Samples = Omit<Raster, "width" | "height">;

/** Opens a PNG of any kind. Gamma and colour profiles are ignored: samples are not colours. */
export async function openPng(
  bytes: Bytes,
  { channel, code: asked }: Hints,
  tools: Tools,
): Promise<Raster> {
  await loadZlib();
  const header = await readHeader(bytes, tools.breathe);
  if (header.interlaced) holdWhole(bytes, header, tools);
  const marked = RGB_CODES.find(({ name }) => name === header.mark && holdsRgbCode(header));
  if (asked) await checkCode(pixelsOf(bytes, header), asked, marked, tools);
  const code = asked ?? (channel ? undefined : marked);
  if (code && !asked) tools.note(`${code.title}, as the file says`, { encoding: code.name });
  const cell = stated(header, "sCAL", parseCell, tools);
  const samples = code
    ? { ...codedSamples(pixelsOf(bytes, header), code), literal: code === marked }
    : await greySamples(bytes, header, channel, tools);
  const makeHoles = code && listedHoles(bytes, header);
  return {
    width: header.width,
    height: header.height,
    cell,
    sequential: !header.interlaced,
    ...samples,
    async read(out, tools) {
      await samples.read(out, tools);
      makeHoles?.(out);
    },
  };
}

async function greySamples(
  bytes: Bytes,
  header: PngHeader,
  channel: Channel | undefined,
  tools: Tools,
): Promise<Samples> {
  const opaque = !hasAlpha(header);
  if (channel === "alpha" && opaque) throw new UsageError(`${bytes.label} has no alpha channel`);
  if (!channel && !opaque) await checkAlpha(pixelsOf(bytes, header), tools);
  const top = topOf(header);
  const picker = pickerFor(bytes, header, channelChooser(channel, top));
  const reader = readerFor(bytes, header, picker);
  const parse = (data: Uint8Array) => parseScale(data, top);
  return {
    top,
    solid: picker.solid ?? (channel === "alpha" || (opaque && channel !== undefined)),
    scale: channel === "alpha" ? undefined : stated(header, "pCAL", parse, tools),
    async read(out, tools) {
      try {
        await reader.read(out, tools);
      } catch (error) {
        throw error instanceof ColouredPixel
          ? await colourError(pixelsOf(bytes, header), tools)
          : error;
      }
    },
    readHeights: reader.readHeights,
    close: reader.close,
  };
}

function pixelsOf(bytes: Bytes, header: PngHeader): Pixels {
  const { width, height, depth, channels } = header;
  return {
    label: bytes.label,
    width,
    height,
    top: topOf(header),
    alpha: hasAlpha(header),
    unfitForCode: holdsRgbCode(header)
      ? undefined
      : `${depth}-bit ${channels > 2 ? "colour" : "grey"}`,
    reader: (sampleOf) => readerFor(bytes, header, pickerFor(bytes, header, sampleOf)),
  };
}

function stated<T>(
  { chunks }: PngHeader,
  type: string,
  parse: (data: Uint8Array) => T | string,
  { note }: Tools,
): T | undefined {
  const data = chunks.get(type);
  const value = data && parse(data);
  if (typeof value !== "string") return value;
  note(`ignored the ${type} chunk, since ${value}`);
}
