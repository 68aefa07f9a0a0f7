import { DrumlinError, UsageError } from "../../errors.ts";
import { type Bytes, viewOf } from "../../files/bytes.ts";
import { rowOf } from "../../model/field.ts";
import { checkSize, type Pair } from "../../model/grid.ts";
import { counted } from "../../text.ts";
import { encoder } from "../encoder.ts";
import type { Format } from "../format.ts";
import { judgeOrder } from "./byte_order.ts";

/** The bytes of a sample: a 16-bit unsigned integer, or a float32. */
export type SampleSize = 2 | 4;

/** Headerless 16-bit unsigned samples, row by row from the top. */
export const r16: Format = rawFormat(2);

/** Headerless float32 metres, row by row from the top. */
export const r32: Format = rawFormat(4);

/** Lays out a band's samples. */
export const encodingRaw = encoder(
  import.meta.url,
  ({ width, height }, samplesOf, { size, little }: { size: SampleSize; little: boolean }) => {
    const view = new DataView(new ArrayBuffer(width * height * size));
    for (let j = 0; j < height; j++) putRow(view, j * width * size, samplesOf(j), size, little);
    return new Uint8Array(view.buffer);
  },
);

function rawFormat(size: SampleSize): Format {
  const top = size === 2 ? 65535 : undefined;
  return {
    top,
    holes: size === 4,
    open(bytes, hints, { note }) {
      const [width, height] = shapeOf(bytes, size, hints.size);
      const { endian, remark } = hints.endian
        ? { endian: hints.endian, remark: undefined }
        : judgeOrder(bytes, size, width);
      note(remark ?? `${endian}-endian`, { endian });
      return {
        width,
        height,
        top,
        solid: size === 2,
        read(out) {
          for (let y = out.y; y < out.y + out.height; y++) {
            const stored = viewOf(bytes.at((y * width + out.x) * size, out.width * size));
            getRow(rowOf(out, y), stored, size, endian === "little");
          }
        },
      };
    },
    write({ grid, encode }, { endian }) {
      const rows = Math.ceil(2 ** 19 / size / grid.width);
      return encode(encodingRaw, { size, little: endian !== "big" }, rows);
    },
  };
}

function shapeOf({ length, label }: Bytes, size: SampleSize, given?: Pair): Pair {
  const held = `${label} has ${counted(length, "byte")}`;
  const samples = `${size * 8}-bit samples`;
  if (given) {
    const needed = given[0] * given[1] * size;
    if (needed === length) return given;
    throw new DrumlinError(
      `${held}, but ${given.join(" × ")} ${samples} take ${counted(needed, "byte")}; ` +
        `either the size is wrong or the file ${length < needed ? "is cut off" : "holds more"}`,
    );
  }
  const side = Math.sqrt(length / size);
  if (Number.isInteger(side)) {
    checkSize({ width: side, height: side });
    return [side, side];
  }
  if (length % size) {
    throw new DrumlinError(`${held}, so it is cut off or does not hold ${samples}`);
  }
  throw new UsageError(
    `${held}, which is no square of ${samples}; unless it is cut off or holds other samples, ` +
      "give its width and height with --size WxH",
  );
}

function getRow(row: Float32Array, view: DataView, size: SampleSize, little: boolean): void {
  if (size === 2) { for (let i = 0; i < row.length; i++) row[i] = view.getUint16(2 * i, little); }
  else for (let i = 0; i < row.length; i++) row[i] = view.getFloat32(4 * i, little);
}

function putRow(view: DataView, at: number, row: Float32Array, size: SampleSize, little: boolean) {
  if (size === 2) {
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
