// A river's cross-section: a valley, a flood plain within that, and a channel within that.

import { ease } from "../../../lib/algorithms/ease.ts";
import { Flanks, type Texture } from "../../../lib/algorithms/ribs/flanks.ts";
import { BATCH } from "../../../lib/algorithms/ribs/points.ts";
import { eachBatch, Nearness, type Skeleton } from "../../../lib/algorithms/shapes/nearness.ts";
import { boxOf, segmentsIn } from "../../../lib/algorithms/shapes/segments.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import { type Grid, squaresOf } from "../../../lib/core/grid.ts";
import { smoothed, spread } from "./course.ts";
import type { Levels, Stations } from "./levels.ts";

/** The three parts, each as lines with its half width and the height of its floor, in metres. */
export interface Section {
  valley: Skeleton;
  plain: Skeleton;
  channel: Skeleton;
  /** The size of the spurs on the valley's sides. */
  flank: number;
  /** The shorter side of the map's own cells. */
  cell: number;
}

/** A valley's side is this many widths of the river, and this many times the depth of its cut. */
const SIDE = { widths: 4, cuts: 2.4 };

/** A flood plain's half width in widths of the river, and the slope and the cut that halve it. */
const PLAIN = { least: 0.9, most: 5, slope: 0.02, cut: 0.8 };

const SIDES: Texture = { spurs: 0.8, gullies: 0.45, detail: 0.36, blunt: 0.5, rim: 0, foot: 0 };

/** The half widths of the valley and the flood plain at each station. */
export function halfWidthsOf(
  { along, widths, ground }: Stations,
  { banks }: Levels,
  cell: number,
): { valley: Float64Array; plain: Float64Array } {
  const last = along.length - 1, spacing = along[last] / last || cell;
  const sizes = widths.map((width) => Math.max(width, cell));
  const perWidth = sizes.reduce((sum, size) => sum + size) / sizes.length / spacing;
  const cuts = ground.map((height, n) => height > banks[n] ? height - banks[n] : 0);
  const deep = smoothed(spread(cuts, Math.max, -0.12 * spacing), 3 * perWidth);
  const falls = banks.map((bank, n) => n < last ? (bank - banks[n + 1]) / spacing : 0);
  const slopes = smoothed(falls, 5 * perWidth);
  const plain = smoothed(
    sizes.map((size, n) => {
      const steep = slopes[n] / PLAIN.slope, sunk = deep[n] / size / PLAIN.cut;
      return size * (PLAIN.least + (PLAIN.most - PLAIN.least) / (1 + steep * steep + sunk * sunk));
    }),
    2 * perWidth,
  );
  const valley = plain.map((half, n) => half + SIDE.widths * sizes[n] + SIDE.cuts * deep[n]);
  return { valley, plain };
}

/**
 * Cuts each part in turn into `out`, a copy of `ground`. The plain also puts back what a lower
 * stretch's valley has taken from the banks. Nothing ends above the ground.
 */
export function carve(
  out: Field,
  ground: Field,
  section: Section,
  grid: Grid,
  metresPerUnit: number,
  seed: number,
): void {
  const column = () => new Float64Array(BATCH), { data } = out, [cellX, cellY] = grid.cell;
  const batch = { x: column(), y: column(), share: column() }, { x, y, share } = batch;
  const places = new Int32Array(BATCH), floors = column(), flanks = new Flanks(seed, section.cell);
  for (const part of ["valley", "plain", "channel"] as const) {
    const skeleton = section[part], nearness = new Nearness(skeleton), kept = KEPT[part];
    for (const block of squaresOf(out, 256)) {
      const segments = Array.from(segmentsIn(skeleton, boxOf(block, grid)));
      eachBatch(skeleton, segments, block, grid, {}, (square, near) => {
        const { width } = square, count = width * square.height;
        for (let i = 0; i < count; i++) {
          x[i] = (square.x + i % width + 0.5) * cellX;
          y[i] = (square.y + Math.floor(i / width) + 0.5) * cellY;
        }
        nearness.visit(near, x, y, count);
        for (let i = 0; i < count; i++) {
          const east = square.x + i % width, south = square.y + Math.floor(i / width);
          const own = data[places[i] = indexOf(out, east, south)];
          const most = part === "plain" ? ground.data[indexOf(ground, east, south)] : own;
          floors[i] = Math.min(most, nearness.height[i] / metresPerUnit);
          share[i] = floors[i] < own || floors[i] > own ? 1 - nearness.near[i] : 1;
        }
        if (part === "valley") flanks.roughen(batch, nearness, count, section.flank, SIDES, 1);
        for (let i = 0; i < count; i++) {
          if (share[i] === 1) continue;
          const at = places[i], floor = floors[i];
          data[at] = floor + kept(share[i]) * (data[at] - floor);
        }
      });
    }
  }
}

/** The share of its height above the floor that ground keeps, from the middle at 0 to the edge at 1. */
const KEPT = {
  valley: (u: number) => 0.7 * u * (2 - u) + 0.3 * ease(u),
  plain: (u: number) => ease(1.6 * u - 0.6),
  channel: (u: number) => ease(u * u),
};
