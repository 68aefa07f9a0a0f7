// Hollows spill along the minimum spanning tree of the passes between basins (Cordonnier et al.
// 2019), so the work on the whole map follows the number of pits, and not of cells.

import { sharedFloats, sharedInts } from "../../core/portable.ts";
import type { Tools } from "../../core/definition.ts";
import { indexOf } from "../../core/field.ts";
import { hash } from "../../core/hash.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { type Basins, labelTile } from "./basins.ts";
import { PIT, stepsAround, tieBreak } from "./descent.ts";
import type { Tiled } from "./tiles.ts";

/**
 * The fields of a pass: two basins, a cell of the first, the way from it into the second, and as
 * float32 its height and what orders it among those of that height.
 */
const FROM = 0, TO = 1, CELL = 2, WAY = 3, HEIGHT = 4, TIE = 5, FIELDS = 6;

/** A tile has fewer than 72,000 pairs of neighbouring basins. */
const SLOTS = 2 ** 17;

const AT_ONCE = 2 ** 17;

let slots: Int32Array | undefined, found: Int32Array | undefined;

/** Gives the lowest pass between each two basins that meet in a tile. */
export const findingPasses: Kernel<Tiled<Basins>, Int32Array> = kernel(
  import.meta.url,
  ({ y: n }, args) => {
    const labelled = labelTile(args, args.tiles[n]);
    if (!labelled) return new Int32Array();
    const { region, region: { width, height }, basins } = labelled, { field, flow } = args;
    const table = (slots ??= new Int32Array(SLOTS)).fill(-1), { data } = field;
    const passes = found ??= new Int32Array(FIELDS * SLOTS);
    const floats = new Float32Array(passes.buffer), steps = stepsAround(field.width);
    const downs = [0, 0, -1, 1, -1, 1, -1, 1], acrosses = [-1, 1, 0, 0, -1, 1, 1, -1];
    let length = 0;
    const meet = (from: number, to: number, i: number, j: number, way: number) => {
      const x = region.x + i, y = region.y + j, k = indexOf(field, x, y);
      const own = data[k], other = data[k + steps[way]], top = own > other ? own : other;
      let slot = hash(Math.min(from, to), Math.max(from, to)) & SLOTS - 1, at = table[slot];
      for (; at >= 0; at = table[slot = slot + 1 & SLOTS - 1]) {
        const a = passes[at + FROM], b = passes[at + TO];
        if (a === from && b === to || a === to && b === from) break;
      }
      if (at >= 0 && top > floats[at + HEIGHT]) return;
      const tie = Math.max(
        own === top ? tieBreak(x, y, flow.scale) : -Infinity,
        other === top ? tieBreak(x + acrosses[way], y + downs[way], flow.scale) : -Infinity,
      );
      if (at < 0) at = table[slot] = length, length += FIELDS;
      else if (top === floats[at + HEIGHT] && tie >= floats[at + TIE]) return;
      passes[at + FROM] = from, passes[at + TO] = to;
      passes[at + CELL] = y * flow.width + x, passes[at + WAY] = way;
      floats[at + HEIGHT] = top, floats[at + TIE] = tie;
    };
    for (let j = 0, k = 0; j < height; j++) {
      for (let i = 0; i < width; i++, k++) {
        const own = basins[k], hasEast = i + 1 < width, below = k + width;
        if (hasEast && basins[k + 1] !== own) meet(own, basins[k + 1], i, j, 1);
        if (j + 1 === height) continue;
        if (basins[below] !== own) meet(own, basins[below], i, j, 3);
        if (hasEast && basins[below + 1] !== own) meet(own, basins[below + 1], i, j, 5);
        if (i > 0 && basins[below - 1] !== own) meet(own, basins[below - 1], i, j, 7);
      }
    }
    return passes.slice(0, length);
  },
  "passes.findingPasses",
);

/** How high each basin fills. */
export interface Spills {
  /** By basin: the height at which it spills toward an outlet. */
  readonly level: Float32Array;
  /** By basin: the one through which its hollow spills, which stands for that hollow. */
  readonly hollow: Int32Array;
}

/** The bytes that {@linkcode spill} takes for each basin. */
export const SPILL_BYTES = 40;

/** Fills every basin, and leads the high bits of the ways from each pit over its pass. */
export async function spill(
  { flow, pits }: Basins,
  passes: Int32Array,
  { breathe }: Tools,
): Promise<Spills> {
  const count = pits.length + 1, floats = new Float32Array(passes.buffer), { ways } = flow;
  const tree = await spanningTree(passes, count, breathe), steps = stepsAround(flow.width);
  // Each basin's list of the tree's passes. An odd entry is for a pass's second basin.
  const first = new Int32Array(count).fill(-1), next = new Int32Array(2 * tree.length);
  for (let entry = 0; entry < next.length; entry++) {
    const basin = passes[tree[entry >> 1] + (entry & 1)];
    next[entry] = first[basin], first[basin] = entry;
  }
  const level = sharedFloats(count).fill(-Infinity), hollow = sharedInts(count);
  const queue = new Int32Array(count);
  for (let n = 0, queued = 1; n < queued; n++) {
    const outer = queue[n];
    for (let entry = first[outer]; entry >= 0; entry = next[entry]) {
      const at = tree[entry >> 1], isFirst = entry & 1, inner = passes[at + (isFirst ? FROM : TO)];
      if (inner === 0 || hollow[inner] !== 0) continue;
      const isDrowned = floats[at + HEIGHT] < level[outer];
      level[inner] = isDrowned ? level[outer] : floats[at + HEIGHT];
      hollow[inner] = isDrowned ? hollow[outer] : inner;
      queue[queued++] = inner;
      // The stream from the pass down to the pit is turned round.
      let way = isFirst ? passes[at + WAY] : passes[at + WAY] ^ 1;
      for (let cell = passes[at + CELL] + (isFirst ? 0 : steps[way ^ 1]);;) {
        const down = ways[cell] & 15;
        ways[cell] = way << 4 | down;
        if (down === PIT) break;
        cell += steps[down], way = down ^ 1;
      }
    }
    if (n % AT_ONCE === 0) await breathe();
  }
  return { level, hollow };
}

/** Borůvka's algorithm, which needs no sort. Gives where the tree's passes start. */
async function spanningTree(
  passes: Int32Array,
  count: number,
  breathe: () => Promise<void>,
): Promise<Int32Array> {
  const floats = new Float32Array(passes.buffer), tree = new Int32Array(count - 1);
  const parent = new Int32Array(count).map((_, basin) => basin), best = new Int32Array(count);
  const rootOf = (basin: number) => {
    while (parent[basin] !== basin) basin = parent[basin] = parent[parent[basin]];
    return basin;
  };
  const offer = (root: number, at: number) => {
    const had = best[root];
    const lower = had < 0 ||
      (floats[at + HEIGHT] - floats[had + HEIGHT] || floats[at + TIE] - floats[had + TIE]) < 0;
    if (lower) best[root] = at;
  };
  const open = new Int32Array(passes.length / FIELDS).map((_, n) => FIELDS * n);
  for (let length = 0, left = open.length; left > 0;) {
    const end = left;
    best.fill(-1), left = 0;
    for (let n = 0; n < end; n++) {
      const at = open[n], from = rootOf(passes[at + FROM]), to = rootOf(passes[at + TO]);
      if (from !== to) offer(from, at), offer(to, at), open[left++] = at;
      if (n % AT_ONCE === 0) await breathe();
    }
    for (let basin = 0; basin < count; basin++) {
      const at = best[basin];
      if (at < 0) continue;
      const from = rootOf(passes[at + FROM]), to = rootOf(passes[at + TO]);
      if (from !== to) parent[Math.max(from, to)] = Math.min(from, to), tree[length++] = at;
    }
  }
  return tree;
}
