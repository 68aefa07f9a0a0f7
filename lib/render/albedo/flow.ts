import { ease } from "../../algorithms/ease.ts";
import type { Field } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { discardAll } from "../../engine/buffers.ts";

const EAST = Int8Array.of(1, 1, 0, -1, -1, -1, 0, 1),
  SOUTH = Int8Array.of(0, 1, 1, 1, 0, -1, -1, -1);

const CELLS_AT_ONCE = 2 ** 16;

/**
 * Lets water and fallen rock run downhill, each cell sharing among all its lower neighbours. Gives
 * the cells that drain through each cell, and the share of what passes it that fell from slopes
 * steeper than `cliff`, which fades over `runout` metres. Hollows keep what runs into them.
 */
export function flowOf(
  { width, height, data }: Field,
  cell: Pair,
  cliff: number,
  runout: number,
): { area: Float32Array; debris: Float32Array } {
  const area = new Float32Array(data.length).fill(1), debris = new Float32Array(data.length);
  const offsets = Int32Array.from(EAST, (east, way) => east + SOUTH[way] * width);
  const lengths = Float64Array.from(
    EAST,
    (east, way) => Math.sqrt((east * cell[0]) ** 2 + (SOUTH[way] * cell[1]) ** 2),
  );
  const perLength = lengths.map((length) => 1 / length);
  const kept = lengths.map((length) => runout / (runout + length));
  // A bit for each lower neighbour, and the number of higher ones that have yet to drain.
  const lower = new Uint8Array(data.length), waiting = new Uint8Array(data.length);
  function link(y: number): void {
    for (let way = 0; way < 4; way++) {
      if (y + SOUTH[way] >= height) continue;
      const offset = offsets[way], end = (y + 1) * width - Math.max(EAST[way], 0);
      for (let k = y * width - Math.min(EAST[way], 0); k < end; k++) {
        const down = +(data[k + offset] < data[k]), up = +(data[k + offset] > data[k]);
        lower[k] |= down << way;
        waiting[k + offset] += down;
        lower[k + offset] |= up << way + 4;
        waiting[k] += up;
      }
    }
  }
  for (let y = 0; y < height; y++) link(y);

  // A stack, and not a queue, keeps the work close together in memory.
  const ready = new Int32Array(data.length), shares = new Float64Array(8), DONE = 255;
  function drain(first: number, end: number): void {
    for (let start = first; start < end; start++) {
      if (waiting[start] !== 0) continue;
      ready[0] = start;
      for (let count = 1; count > 0;) {
        const k = ready[--count], own = data[k];
        let total = 0, steepest = 0;
        waiting[k] = DONE;
        for (let ways = lower[k]; ways !== 0; ways &= ways - 1) {
          const way = 31 - Math.clz32(ways & -ways);
          const slope = (own - data[k + offsets[way]]) * perLength[way];
          total += shares[way] = slope * slope;
          steepest = Math.max(steepest, slope);
        }
        const fallen = debris[k] /= area[k];
        const load = Math.max(fallen, ease(2.5 * steepest / cliff - 2)), perShare = area[k] / total;
        for (let ways = lower[k]; ways !== 0; ways &= ways - 1) {
          const way = 31 - Math.clz32(ways & -ways), to = k + offsets[way];
          const water = shares[way] * perShare;
          area[to] += water;
          debris[to] += water * load * kept[way];
          if (--waiting[to] === 0) ready[count++] = to;
        }
      }
    }
  }
  for (let first = 0; first < data.length; first += CELLS_AT_ONCE) {
    checkCancelled();
    drain(first, Math.min(first + CELLS_AT_ONCE, data.length));
  }
  discardAll(lower, waiting, ready);
  return { area, debris };
}
