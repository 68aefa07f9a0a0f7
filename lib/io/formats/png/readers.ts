import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { copyRegion, type Field, rowOf } from "../../../core/field.ts";
import type { Region } from "../../../core/grid.ts";
import type { Raster } from "../format.ts";
import type { PngHeader } from "./chunks.ts";
import type { Picker } from "./pixels.ts";
import { Scanlines } from "./scanlines.ts";
import { shareRows } from "./shared_rows.ts";

/** The part of a raster that gives its samples. */
export type Reader = Pick<Raster, "read" | "readHeights" | "close">;

/** The passes of an interlaced image: the first column and row of each, and its steps. */
const ADAM_7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** Reads any region of an image's samples. */
export function readerFor(bytes: Bytes, header: PngHeader, picker: Picker): Reader {
  return (header.interlaced ? interlacedReader : rowReader)(bytes, header, picker);
}

/** Holds two rows. It goes on from where it was, and starts again only for a row that is past. */
function rowReader(bytes: Bytes, header: PngHeader, { pick, plain }: Picker): Reader {
  let lines: Scanlines | undefined;
  let next = 0;
  async function take(
    { y, height }: Region,
    { breathe }: Tools,
    use: (lines: Scanlines) => Promise<void>,
  ): Promise<void> {
    if (!lines || y < next) {
      lines?.close();
      [lines, next] = [new Scanlines(bytes, header), 0];
    }
    await lines.take(y - next, breathe, () => {});
    await use(lines);
    next = y + height;
    if (next === header.height) await lines.finish();
  }
  return {
    read(out, tools) {
      const use = (row: Uint8Array, j: number) => pick(rowOf(out, out.y + j), row, out.x);
      return take(out, tools, (lines) => lines.take(out.height, tools.breathe, use));
    },
    readHeights: plain && ((out, table, tools) => {
      const heights = plain.hole === undefined ? table : table.with(plain.hole, NaN);
      return take(out, tools, (lines) => shareRows(lines, out, heights, tools));
    }),
    close: () => lines?.close(),
  };
}

/** Holds the whole image, since every part of the file has some of every region. */
function interlacedReader(bytes: Bytes, header: PngHeader, picker: Picker): Reader {
  let whole: Field | undefined;
  return {
    async read(out, { breathe }) {
      copyRegion(out, whole ??= await deinterlace(bytes, header, picker, breathe));
    },
  };
}

async function deinterlace(
  bytes: Bytes,
  header: PngHeader,
  { pick }: Picker,
  breathe: Tools["breathe"],
): Promise<Field> {
  const { width, height } = header;
  const data = new Float32Array(width * height);
  const lines = new Scanlines(bytes, header);
  try {
    for (const [left, top, stepX, stepY] of ADAM_7) {
      if (left >= width || top >= height) continue;
      const samples = new Float32Array(Math.ceil((width - left) / stepX));
      lines.startPass(samples.length);
      await lines.take(Math.ceil((height - top) / stepY), breathe, (row, j) => {
        pick(samples, row, 0);
        const start = (top + j * stepY) * width + left;
        for (let i = 0; i < samples.length; i++) data[start + i * stepX] = samples[i];
      });
    }
    await lines.finish();
  } finally {
    lines.close();
  }
  return { x: 0, y: 0, width, height, data };
}
