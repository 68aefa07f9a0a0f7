import { DrumlinError } from "../../core/errors.ts";
import type { Bytes } from "../files/bytes.ts";
import type { Field } from "../../core/field.ts";
import { quote } from "../../core/text.ts";
import type { Format } from "./format.ts";
import { wouldMisread } from "./guess_relative.ts";
import { damaged, fromBands, fromFile, type RasterLayout, textAt, viewAt } from "./rasters.ts";
import { encodingRaw } from "./raw/raw.ts";
import { SAMPLE_READERS } from "./sample_types.ts";

const MAGIC = "\x93NUMPY";

/** An array that is stored by columns is turned this many cells at a time. */
const TURNED_CELLS = 2 ** 24;

/** A NumPy array of rows and columns, in metres unless it holds floats within 0..1. */
export const npy: Format = {
  holes: true,
  forgets: ["cell", "place"],
  open(bytes) {
    const { byColumns, floats, unit, ...layout } = layoutOf(bytes);
    const { width, height } = layout;
    const read = byColumns ? fromColumns(bytes, layout) : fromFile(bytes, layout);
    const meaning = { relative: unit === "relative", literal: !!unit, unitless: floats };
    return { width, height, ...meaning, solid: false, read };
  },
  async *write({ grid: { width, height }, range, relative, encode }) {
    // The format has no key for a unit. NumPy skips a comment, but other readers may not.
    const unit = wouldMisread(range, relative) ? ` # ${relative ? "relative" : "metres"}` : "";
    const fields =
      `{'descr': '<f4', 'fortran_order': False, 'shape': (${height}, ${width}), }${unit}`;
    // The samples start at byte 128, as they must start at a multiple of 64.
    const header = `${MAGIC}\x01\0${String.fromCharCode(118)}\0${fields.padEnd(117)}\n`;
    yield Uint8Array.from(header, (character) => character.charCodeAt(0));
    const packing = { size: 4, little: true, southFirst: false } as const;
    yield* encode(encodingRaw, packing, Math.ceil(2 ** 17 / width));
  },
};

function layoutOf(
  bytes: Bytes,
): RasterLayout & { byColumns: boolean; floats: boolean; unit?: string } {
  const { label } = bytes;
  if (String.fromCharCode(...bytes.at(0, 6)) !== MAGIC) {
    throw new DrumlinError(`${label} is not a NumPy array; if it is an .npz, unzip it first`);
  }
  const start = viewAt(bytes, 6, 6);
  const [at, length] = start.getUint8(0) === 1
    ? [10, start.getUint16(2, true)]
    : [12, start.getUint32(2, true)];
  const header = textAt(bytes, at, Math.min(length, 4096));
  const field = (name: string, value: string) => {
    const match = new RegExp(`['"]${name}['"] *: *${value}`).exec(header);
    if (!match) throw damaged(bytes, `its header gives no ${name}`);
    return match[1];
  };

  const type = field("descr", `['"]?([^'"]*)`);
  const get = /^[<>|=][a-z]\d$/.test(type) ? SAMPLE_READERS[type.slice(1)] : undefined;
  if (!get) {
    throw new DrumlinError(
      `${label} holds values of type ${quote(type)}; save it with astype("float32")`,
    );
  }
  const shape = field("shape", String.raw`\(([\dL, ]*)\)`).match(/\d+/g)?.map(Number) ?? [];
  // A single band or channel may come as a third axis.
  const sides = [...shape];
  while (sides.length > 2 && sides.includes(1)) sides.splice(sides.lastIndexOf(1), 1);
  if (sides.length !== 2) {
    throw new DrumlinError(
      `${label} has the shape (${shape.join(", ")}), but a heightmap has rows and columns`,
    );
  }
  const little = type[0] !== ">";
  return {
    width: sides[1],
    height: sides[0],
    start: at + length,
    sampleBytes: Number(type[2]),
    sampleAt: (view, at) => get(view, at, little),
    floats: type[1] === "f",
    unit: /# (metres|relative)/.exec(header)?.[1],
    byColumns: field("fortran_order", "(True|False)") === "True",
  };
}

function fromColumns(bytes: Bytes, layout: RasterLayout): (out: Field) => void {
  const readColumns = fromFile(bytes, { ...layout, width: layout.height, height: layout.width });
  return fromBands(layout, Math.ceil(TURNED_CELLS / layout.width), ({ y, width, height, data }) => {
    const column = new Float32Array(height);
    for (let x = 0; x < width; x++) {
      readColumns({ x: y, y: x, width: height, height: 1, data: column });
      for (let j = 0; j < height; j++) data[j * width + x] = column[j];
    }
  });
}
