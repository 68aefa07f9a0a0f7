import { type Bytes, viewOf } from "../../files/bytes.ts";
import type { Tools } from "../../model/definition.ts";
import { rowOf } from "../../model/field.ts";
import { shortestDecimal } from "../decimal.ts";
import { encoder } from "../encoder.ts";
import type { Endian, Format, Hints, Raster } from "../format.ts";
import { judgeOrder } from "./byte_order.ts";
import { describeRaw } from "./shape.ts";
import { saveSidecar } from "./sidecar.ts";

/** The bytes of a sample: an 8-bit or 16-bit unsigned integer, or a float32. */
export type SampleSize = 1 | 2 | 4;

interface Packing {
  size: SampleSize;
  little: boolean;
  southFirst: boolean;
}

const TOPS = { 1: 255, 2: 65535, 4: undefined };

/** Headerless 8-bit samples. */
export const r8: Format = rawFormat(1);

/** Headerless 16-bit unsigned samples. */
export const r16: Format = rawFormat(2);

/** The same, except that a file to read may turn out to be 8-bit. */
export const raw: Format = rawFormat(2, 1);

/** Headerless float32 heights. */
export const r32: Format = rawFormat(4);

/** Lays out a band's samples. */
export const encodingRaw = encoder(
  import.meta.url,
  ({ width, height }, samplesOf, { size, little, southFirst }: Packing) => {
    const view = new DataView(new ArrayBuffer(width * height * size));
    for (let j = 0; j < height; j++) {
      putRow(view, j * width * size, samplesOf(southFirst ? height - 1 - j : j), size, little);
    }
    return new Uint8Array(view.buffer);
  },
);

function rawFormat(size: SampleSize, ...alsoRead: SampleSize[]): Format {
  return {
    top: TOPS[size],
    holes: size === 4,
    open: (bytes, hints, tools) => openRaw(bytes, [size, ...alsoRead], hints, tools),
    write({ grid, encode }, { endian, rowOrder }) {
      const rows = Math.ceil(2 ** 19 / size / grid.width);
      const packing = { size, little: endian !== "big", southFirst: rowOrder === "south" };
      return encode(encodingRaw, packing, rows, rowOrder);
    },
    saveBeside: (file, { grid, range, relative }, { endian, rowOrder, engine }, tools) =>
      saveSidecar(
        file,
        {
          width: grid.width,
          height: grid.height,
          bbp: 8 * size,
          range: [shortestDecimal(range[0]), shortestDecimal(range[1])],
          relative,
          cell: grid.cellAssumed ? undefined : grid.cell,
          rowOrder: rowOrder ?? "north",
          endian: endian ?? "little",
          georeference: grid.geo,
        },
        tools,
        engine,
      ),
  };
}

async function openRaw(
  bytes: Bytes,
  sizes: SampleSize[],
  hints: Hints,
  { note }: Tools,
): Promise<Raster> {
  const stated = await describeRaw(bytes, sizes, hints, note);
  const { width, height, range, relative = false } = stated;
  const size = stated.bbp / 8 as SampleSize;
  const top = TOPS[size];
  const orderOf = (): Endian => {
    const judged = hints.endian ? undefined : judgeOrder(bytes, size, width);
    const endian = hints.endian ?? stated.endian ?? judged!.endian;
    const doubt = judged?.endian === "big" && endian === "little"
      ? "little-endian, as its sidecar says, though that gives noise (try --endian big)"
      : undefined;
    note((judged?.endian === endian ? judged.remark : doubt) ?? `${endian}-endian`, { endian });
    return endian;
  };
  const little = size === 1 || orderOf() === "little";
  const southFirst = (hints.rowOrder ?? stated.rowOrder) === "south";
  if (southFirst) note("south row first", { rowOrder: "south" });
  const heightOf = (sample: number) => range![0] * (1 - sample / top!) + range![1] * sample / top!;
  return {
    width,
    height,
    top,
    cell: stated.cell,
    geo: stated.georeference,
    relative,
    range,
    scale: top && range ? { relative, heightOf } : undefined,
    solid: size !== 4,
    read(out) {
      // In the file's own order, so that what was read ahead is used.
      for (let j = 0; j < out.height; j++) {
        const y = out.y + (southFirst ? out.height - 1 - j : j);
        const start = (southFirst ? height - 1 - y : y) * width + out.x;
        getRow(rowOf(out, y), viewOf(bytes.at(start * size, out.width * size)), size, little);
      }
    },
  };
}

function getRow(row: Float32Array, view: DataView, size: SampleSize, little: boolean): void {
  if (size === 1) { for (let i = 0; i < row.length; i++) row[i] = view.getUint8(i); }
  else if (size === 2) {
    for (let i = 0; i < row.length; i++) {
      row[i] = view.getUint16(2 * i, little);
    }
  } else for (let i = 0; i < row.length; i++) row[i] = view.getFloat32(4 * i, little);
}

function putRow(view: DataView, at: number, row: Float32Array, size: SampleSize, little: boolean) {
  if (size === 1) new Uint8Array(view.buffer).set(row, at);
  else if (size === 2) {
    for (let i = 0; i < row.length; i++) {
      view.setUint16(at + 2 * i, row[i], little);
    }
  } else {
    for (let i = 0; i < row.length; i++) {
      // A NaN has many bit patterns, and the file's bytes must not depend on which one it was.
      if (Number.isNaN(row[i])) view.setUint32(at + 4 * i, 0x7fc00000, little);
      else view.setFloat32(at + 4 * i, row[i], little);
    }
  }
}
