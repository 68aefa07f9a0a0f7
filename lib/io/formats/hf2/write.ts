import type { Pair } from "../../../core/grid.ts";
import { concat } from "../../files/content.ts";
import { encoder } from "../encoder.ts";
import type { MapToWrite } from "../format.ts";
import { headerBytes } from "./header.ts";

const TILE = 256;

/** Rows as they stand in their tiles, one after the other, and where each piece of them starts. */
interface Packed {
  bytes: Uint8Array;
  starts: number[];
}

/** Packs a band's rows. All tiles share one scale, so a row needs nothing from its neighbours. */
export const encodingHf2 = encoder(
  import.meta.url,
  ({ width, height }, samplesOf, precision: number): Packed => {
    const view = new DataView(new ArrayBuffer(height * (4 * width + Math.ceil(width / TILE))));
    const levels = new Int32Array(width);
    const starts = [0];
    for (let j = 0; j < height; j++) {
      const samples = samplesOf(j);
      for (let i = 0; i < width; i++) levels[i] = Math.round(samples[i] / precision);
      for (let x = 0; x < width; x += TILE) {
        starts.push(putRow(view, starts.at(-1)!, levels.subarray(x, x + TILE)));
      }
    }
    return { bytes: new Uint8Array(view.buffer.slice(0, starts.at(-1))), starts };
  },
  // A row of tiles waits until its last row is packed.
  ({ width, height }) => 5 * width * Math.min(height, TILE),
);

/** Makes a heightfield, one row of tiles at a time. */
export async function* writeHf2(
  { grid, range, encode }: MapToWrite,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const precision = precisionFor(range);
  yield new Uint8Array(headerBytes(grid, TILE, precision));
  const scaleAndOffset = new Uint8Array(Float32Array.of(precision, 0).buffer);

  const across = Math.ceil(grid.width / TILE);
  const tiles: Uint8Array[][] = Array.from({ length: across }, () => []);
  const bands = encode(encodingHf2, precision, Math.ceil(2 ** 17 / grid.width), "south");
  let rows = 0;
  for await (const { bytes, starts } of bands) {
    for (let first = starts.length - 1 - across; first >= 0; first -= across) {
      tiles.forEach((tile, i) =>
        tile.push(bytes.subarray(starts[first + i], starts[first + i + 1]))
      );
      if (++rows % TILE && rows < grid.height) continue;
      for (const tile of tiles) yield concat([scaleAndOffset, ...tile.splice(0)]);
    }
  }
}

/** About a millionth of the range. It is a power of two, so that whole metres stay whole. */
function precisionFor([low, high]: Pair): number {
  const finest = Math.max((high - low) / 2 ** 20, Math.max(-low, high) / 2 ** 25, 2 ** -100);
  return 2 ** Math.ceil(Math.log2(finest));
}

function putRow(view: DataView, at: number, levels: Int32Array): number {
  let widest = 0;
  for (let i = 1; i < levels.length; i++) {
    widest = Math.max(widest, Math.abs(levels[i] - levels[i - 1]));
  }
  const depth = widest < 2 ** 7 ? 1 : widest < 2 ** 15 ? 2 : 4;
  view.setUint8(at, depth);
  view.setInt32(at + 1, levels[0], true);
  at += 5;
  for (let i = 1; i < levels.length; i++, at += depth) {
    const step = levels[i] - levels[i - 1];
    if (depth === 1) view.setInt8(at, step);
    else if (depth === 2) view.setInt16(at, step, true);
    else view.setInt32(at, step, true);
  }
  return at;
}
