import { lazy } from "../../../core/lazy.ts";
import { shortestDecimal } from "../decimal.ts";
import { encoder } from "../encoder.ts";
import type { Format } from "../format.ts";
import { saveSidecar } from "./sidecar.ts";

/** The bytes of a sample: an 8-bit or 16-bit unsigned integer, or a float32. */
export type SampleSize = 1 | 2 | 4;

interface Packing {
  size: SampleSize;
  little: boolean;
  southFirst: boolean;
}

const reading = () => lazy<typeof import("./read.ts")>("lib/io/formats/raw/read.ts");

const TOPS = { 1: 255, 2: 65535, 4: undefined };

/** Headerless 8-bit samples. */
export const r8: Format = rawFormat(1);

/** Headerless 16-bit samples, which are written unsigned. */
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
    open: async (bytes, hints, tools) =>
      (await reading()).openRaw(bytes, [size, ...alsoRead], hints, tools),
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
