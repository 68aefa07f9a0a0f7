import { UsageError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";
import type { Tools } from "../../../core/definition.ts";
import { type Field, rowOf } from "../../../core/field.ts";
import type { Channel, Endian, Raster } from "../format.ts";
import { markAndMeasure, markSample, USUAL_NODATA } from "../guess_nodata.ts";
import { withAlpha } from "../rasters.ts";
import type { FileReadOptions } from "../reading.ts";
import { isSmootherSwapped, judgeOrder } from "./byte_order.ts";
import { type Channels, findChannels, firstChannel, stridesOf } from "./channels.ts";
import type { SampleSize } from "./raw.ts";
import { fittingSidecar, sampleSizeOf, shapeOf } from "./shape.ts";
import { type Sign, signOf, signOfWhole } from "./sign.ts";

/** Where one channel's samples are, and how they are stored. */
interface Plane {
  start: number;
  /** The bytes from one sample to the next. */
  step: number;
  size: SampleSize;
  little: boolean;
  signed: boolean;
}

type Note = Tools["note"];

/** Opens a raw file whose samples have one of these sizes, the likeliest first. */
export async function openRaw(
  bytes: Bytes,
  sizes: SampleSize[],
  hints: FileReadOptions,
  tools: Tools,
): Promise<Raster> {
  const { note } = tools, sidecar = await fittingSidecar(bytes, sizes, hints, tools);
  const channels = sidecar || hints.signed
    ? undefined
    : findChannels(bytes, sizes, hints.size, hints.channel);
  const size = sidecar
    ? sidecar.bbp / 8 as SampleSize
    : channels?.size ?? sampleSizeOf(bytes, sizes, hints.size, note);
  const count = bytes.length / size / (channels?.count ?? 1);
  const guessedWidth = hints.size?.[0] ?? sidecar?.width ?? Math.round(Math.sqrt(count));
  const unsigned = hints.range || sidecar?.range || channels || hints.nodata! > 32767;
  const known = { endian: hints.endian, signed: hints.signed ?? (unsigned ? false : undefined) };
  const grey = channels && size === 2 ? firstChannel(bytes, channels) : bytes;
  const coding = await codingOf(grey, size, guessedWidth, known, sidecar?.endian, tools);
  if (coding.signed && hints.range) {
    throw new UsageError("signed samples are metres; give --signed or --range, not both");
  }
  const [plane, alpha] = planesOf(bytes, { size, ...coding }, channels, hints.channel, note);

  const [width, height] = sidecar && !hints.size
    ? [sidecar.width, sidecar.height]
    : shapeOf(bytes, size, count, hints.size, (first, count) =>
      groundAt(bytes, plane, first, count));
  const resized = width !== sidecar?.width || height !== sidecar.height;
  const southFirst = (hints.rowOrder ?? sidecar?.rowOrder) === "south";
  if (southFirst) note("south row first", { rowOrder: "south" });
  const reader = (plane: Plane) => (out: Field) => {
    // In the file's own order, so that what was read ahead is used.
    for (let j = 0; j < out.height; j++) {
      const y = out.y + (southFirst ? out.height - 1 - j : j);
      getRow(rowOf(out, y), bytes, plane, (southFirst ? height - 1 - y : y) * width + out.x);
    }
  };

  // Signed samples are metres, as in a TIFF.
  const top = size === 4 || coding.signed ? undefined : 256 ** size - 1;
  const { range, relative = false, cell } = coding.signed ? { cell: sidecar?.cell } : sidecar ?? {};
  const heightOf = (sample: number) => range![0] * (1 - sample / top!) + range![1] * sample / top!;
  return {
    width,
    height,
    top,
    cell,
    geo: resized ? undefined : sidecar.georeference,
    relative,
    range,
    scale: top && range ? { relative, heightOf } : undefined,
    literal: range !== undefined,
    unitless: size === 4 && !range,
    solid: top !== undefined && !alpha,
    read: alpha ? withAlpha(reader(plane), reader(alpha)) : reader(plane),
  };
}

/** The byte order and the sign: as given, as the sidecar states, or as the samples look. */
async function codingOf(
  bytes: Bytes,
  size: SampleSize,
  width: number,
  given: { endian?: Endian; signed?: boolean },
  stated: Endian | undefined,
  tools: Tools,
): Promise<Pick<Plane, "little" | "signed">> {
  if (size === 1) return { little: true, signed: given.signed ?? false };
  const { note } = tools, expected = given.endian ?? stated;
  const orders: Endian[] = [], open = size === 2 && given.signed === undefined;
  const doubts: Sign[] = [];
  for (const order of expected ? [expected] : ["little", "big"] as const) {
    if (size !== 2 || given.signed === false) break;
    const little = order === "little", usual = little || expected !== undefined;
    const sign = open && usual ? await signOfWhole(bytes, little, tools) : signOf(bytes, little);
    if (sign === "unsigned" || sign === "low") continue;
    // Round unsigned samples, swapped, are small signed ones.
    if (!usual && !isSmootherSwapped(bytes, width)) continue;
    if (sign === "signed" || !open) orders.push(order);
    else doubts.push(sign);
  }
  if (orders.length === 0 && doubts.includes("wraps")) {
    throw new UsageError(
      `${bytes.label} seems to hold signed samples, as its ground runs on from 65535 to 0; ` +
        "give --signed, or --signed false",
    );
  }
  const found = orders.length > 0 && given.signed === undefined;
  const signed = found || given.signed === true;
  const settled = given.endian ?? (orders.length === 1 ? orders[0] : undefined);
  const judged = settled ? undefined : judgeOrder(bytes, size, width, signed);
  const endian = settled ?? stated ?? judged!.endian;
  const doubt = judged?.endian === "big" && endian === "little"
    ? "little-endian, as its sidecar says, though that gives noise (try --endian big)"
    : undefined;
  note((judged?.endian === endian ? judged.remark : doubt) ?? `${endian}-endian`, { endian });
  if (found) note("signed, going by its samples (set it with --signed)", { signed });
  else if (doubts.length > 0) {
    note(
      "unsigned, though its highest cells stand apart (if they are voids or below 0, give --signed)",
    );
  }
  return { little: endian === "little", signed };
}

/** The channel with the heights, and the one that hides cells. */
function planesOf(
  { label, length }: Bytes,
  coding: Omit<Plane, "start" | "step">,
  channels: Channels | undefined,
  channel: Channel | undefined,
  note: Note,
): [Plane, Plane?] {
  const { count = 1 } = channels ?? {};
  const hasAlpha = count % 2 === 0;
  if (channel && (count === 1 || (channel === "alpha" && !hasAlpha))) {
    throw new UsageError(`${label} has no ${channel} channel`);
  }
  if (!channels) return [{ ...coding, start: 0, step: coding.size }];
  const [step, apart] = stridesOf(channels, length);
  const planeOf = (index: number) => ({ ...coding, start: index * apart, step });
  note(
    `${8 * coding.size}-bit ${count > 2 ? "RGB" : "grey"}${hasAlpha ? " and alpha" : ""}, ` +
      `${channels.planar ? "planar" : "interleaved"}, going by its samples`,
    { channels: count },
  );
  if (channel === "alpha") return [planeOf(count - 1)];
  const index = count > 2 ? ["red", "green", "blue"].indexOf(channel ?? "red") : 0;
  return [planeOf(index), hasAlpha ? planeOf(count - 1) : undefined];
}

/** Samples without those that may be no data, whose cliffs would outweigh all other steps. */
function groundAt(bytes: Bytes, plane: Plane, first: number, count: number): Float32Array {
  const samples = new Float32Array(count);
  getRow(samples, bytes, plane, first);
  const [low, high] = markAndMeasure(samples);
  for (const value of USUAL_NODATA) {
    // Whole numbers run through most of these values.
    const end = plane.size === 4 || value === low || value === high;
    if (end && value >= low && value <= high) markSample(samples, value);
  }
  return samples;
}

function getRow(row: Float32Array, bytes: Bytes, plane: Plane, first: number): void {
  const { start, step, size, little, signed } = plane;
  const stored = bytes.at(start + first * step, row.length * step);
  // Floats in the processor's own order.
  if (size === 4 && little) {
    return new Uint8Array(row.buffer, row.byteOffset, row.byteLength).set(stored);
  }
  const view = viewOf(stored), count = row.length;
  if (size === 4) { for (let i = 0; i < count; i++) row[i] = view.getFloat32(4 * i, little); }
  else if (size === 2 && !signed) {
    for (let i = 0; i < count; i++) row[i] = view.getUint16(step * i, little);
  } else if (size === 2) {
    for (let i = 0; i < count; i++) {
      row[i] = view.getInt16(step * i, little);
    }
  } else if (signed) { for (let i = 0; i < count; i++) row[i] = view.getInt8(step * i); }
  else for (let i = 0; i < count; i++) row[i] = view.getUint8(step * i);
}
