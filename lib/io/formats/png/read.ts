import { UsageError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { channelChooser } from "../colour.ts";
import type { Channel, Hints, Raster } from "../format.ts";
import { holdWhole } from "../rasters.ts";
import { loadZlib } from "../zlib.ts";
import { parseCell, parseScale } from "./calibration.ts";
import { type PngHeader, readHeader } from "./chunks.ts";
import { ColouredPixel, hasAlpha, holdsRgbCode, pickerFor, topOf } from "./pixels.ts";
import { readerFor } from "./readers.ts";
import { metresOf, packColour, RGB_CODES, type RgbCode } from "./rgb_codes.ts";
import { checkAlpha, colourError, likelyTile } from "./survey.ts";

type Samples = Omit<Raster, "width" | "height">;

/** Opens a PNG of any kind. Gamma and colour profiles are ignored: samples are not colours. */
export async function openPng(
  bytes: Bytes,
  { channel }: Hints,
  tools: Tools,
  asked?: RgbCode,
): Promise<Raster> {
  await loadZlib();
  const header = await readHeader(bytes, tools.breathe);
  if (header.interlaced) holdWhole(bytes, header, tools);
  const marked = RGB_CODES.find(({ name }) => name === header.mark && holdsRgbCode(header));
  if (asked) await checkCode(bytes, header, asked, marked, tools);
  const code = asked ?? (channel ? undefined : marked);
  if (code && !asked) tools.note(`${code.title}, as the file says`, { encoding: code.name });
  const cell = stated(header, "sCAL", parseCell, tools);
  const samples = code
    ? { ...codedSamples(bytes, header, code), literal: code === marked }
    : await greySamples(bytes, header, channel, tools);
  return {
    width: header.width,
    height: header.height,
    cell,
    sequential: !header.interlaced,
    ...samples,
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
  if (!channel && !opaque) await checkAlpha(bytes, header, tools);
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
        throw error instanceof ColouredPixel ? await colourError(bytes, header, tools) : error;
      }
    },
    readHeights: reader.readHeights,
    close: reader.close,
  };
}

function codedSamples(bytes: Bytes, header: PngHeader, code: RgbCode): Samples {
  const reader = readerFor(bytes, header, pickerFor(bytes, header, packColour));
  return {
    solid: false,
    async read(out, tools) {
      await reader.read(out, tools);
      const { data } = out;
      for (let i = 0; i < data.length; i++) data[i] = metresOf(code, data[i]);
    },
    close: reader.close,
  };
}

/** Obeys a code that the user names, but says so if the file speaks against it. */
async function checkCode(
  bytes: Bytes,
  header: PngHeader,
  asked: RgbCode,
  marked: RgbCode | undefined,
  tools: Tools,
): Promise<void> {
  if (!holdsRgbCode(header)) {
    const kind = `${header.depth}-bit ${header.channels > 2 ? "colour" : "grey"}`;
    throw new UsageError(
      `${bytes.label} is ${kind}, but ${asked.title} is 8-bit colour; leave --format out`,
    );
  }
  const likely = marked ?? (await likelyTile(bytes, header, tools))?.code;
  if (likely === asked) return;
  tools.note(
    likely
      ? `read as ${asked.title}, though it seems to be ${likely.title} (--format ${likely.name})`
      : `read as ${asked.title}, though that does not look like ground on earth`,
  );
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
