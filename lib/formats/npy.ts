import { Buffer } from "node:buffer";
import { DrumlinError } from "../errors.ts";
import type { Bytes } from "../files/bytes.ts";
import type { Field } from "../model/field.ts";
import { quote } from "../text.ts";
import type { Format } from "./format.ts";
import { damaged, fromBands, fromFile, type Layout, textAt, viewAt } from "./rasters.ts";
import { encodingRaw } from "./raw/raw.ts";

const MAGIC = "\x93NUMPY";

/** An array that is stored by columns is turned this many cells at a time. */
const TURNED_CELLS = 2 ** 24;

const TYPES: Record<string, (view: DataView, at: number, little: boolean) => number> = {
  b1: (view, at) => view.getUint8(at),
  u1: (view, at) => view.getUint8(at),
  i1: (view, at) => view.getInt8(at),
  u2: (view, at, little) => view.getUint16(at, little),
  i2: (view, at, little) => view.getInt16(at, little),
  u4: (view, at, little) => view.getUint32(at, little),
  i4: (view, at, little) => view.getInt32(at, little),
  u8: (view, at, little) => Number(view.getBigUint64(at, little)),
  i8: (view, at, little) => Number(view.getBigInt64(at, little)),
  f2: (view, at, little) => view.getFloat16(at, little),
  f4: (view, at, little) => view.getFloat32(at, little),
  f8: (view, at, little) => view.getFloat64(at, little),
};

/** A NumPy array of rows and columns, in metres. */
export const npy: Format = {
  holes: true,
  forgets: ["cell", "relative"],
  open(bytes) {
    const { byColumns, ...layout } = layoutOf(bytes);
    const { width, height } = layout;
    const read = byColumns ? fromColumns(bytes, layout) : fromFile(bytes, layout);
    return { width, height, solid: false, read };
  },
  async *write({ grid: { width, height }, encode }) {
    const fields = `{'descr': '<f4', 'fortran_order': False, 'shape': (${height}, ${width}), }`;
    // The samples start at byte 128, as they must start at a multiple of 64.
    yield Buffer.from(
      `${MAGIC}\x01\0${String.fromCharCode(118)}\0${fields.padEnd(117)}\n`,
      "latin1",
    );
    const packing = { size: 4, little: true, southFirst: false } as const;
    yield* encode(encodingRaw, packing, Math.ceil(2 ** 17 / width));
  },
};

function layoutOf(bytes: Bytes): Layout & { byColumns: boolean } {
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
  const get = /^[<>|=][a-z]\d$/.test(type) ? TYPES[type.slice(1)] : undefined;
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
    byColumns: field("fortran_order", "(True|False)") === "True",
  };
}

function fromColumns(bytes: Bytes, layout: Layout): (out: Field) => void {
  const readColumns = fromFile(bytes, { ...layout, width: layout.height, height: layout.width });
  return fromBands(layout, Math.ceil(TURNED_CELLS / layout.width), ({ y, width, height, data }) => {
    const column = new Float32Array(height);
    for (let x = 0; x < width; x++) {
      readColumns({ x: y, y: x, width: height, height: 1, data: column });
      for (let j = 0; j < height; j++) data[j * width + x] = column[j];
    }
  });
}
