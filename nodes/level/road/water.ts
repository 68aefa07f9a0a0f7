// The water under and beside a road's stations.

import { distanceTo } from "../../../lib/algorithms/shapes/segments.ts";
import { waterRow } from "../../../lib/algorithms/water_level.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { between, grow, type Pair, type Region } from "../../../lib/core/grid.ts";
import { STRIDE } from "../../../lib/core/shapes/feature.ts";
import { CUT, SHOULDER } from "./banks.ts";
import { eachCellOn, norm, readSite, type Site, type Stations } from "./stations.ts";

/** The side of the squares in which water is read, and the farthest that a shore counts, in cells. */
const WINDOW = 128, FARTHEST = 128;

/** Heights in metres for each station. */
export interface Waters {
  /** The water's height on the way to the next station, or NaN if that is dry. */
  readonly water: Float64Array;
  /** The lowest that the road can lie without its cutting opening a shore, or −Infinity. */
  readonly shores: Float64Array;
}

/**
 * Looks at every cell beside the line, since a brook may run between two stations, and at the
 * shores that a cutting of some `depth` could reach.
 */
export async function surveyWater(
  { points, lengths, halves }: Pick<Stations, "points" | "lengths" | "halves">,
  depth: number,
  site: Site,
  breathe: Tools["breathe"],
): Promise<Waters> {
  const water = new Float64Array(lengths.length).fill(NaN), { level, input: { grid } } = site;
  const shores = new Float64Array(lengths.length).fill(-Infinity);
  if (!level) return { water, shores };
  const [cellX, cellY] = grid.cell, across = Math.floor(grid.width / WINDOW) + 1;
  const squares = new Map<number, number[]>();
  for (let n = 0; n < lengths.length; n++) {
    if (lengths[n] === 0) continue;
    const key = Math.floor(points[STRIDE * n + 1] / cellY / WINDOW) * across +
      Math.floor(points[STRIDE * n] / cellX / WINDOW);
    squares.get(key)?.push(n) ?? squares.set(key, [n]);
  }
  /** From the centre line to the foot of a cutting, and on to the wet cell behind a dry one. */
  const footOf = (n: number) =>
    (1 + SHOULDER) * Math.max(halves[n], halves[n + 1]) + norm(cellX, cellY);
  for (const key of Float64Array.from(squares.keys()).sort()) {
    const segments = squares.get(key)!, x = key % across * WINDOW;
    const y = Math.floor(key / across) * WINDOW;
    const longest = segments.reduce((most, n) => Math.max(most, lengths[n]), 0);
    const far = segments.reduce((most, n) => Math.max(most, footOf(n)), 0) + depth / CUT;
    const margin = grid.cell.map((size) =>
      Math.ceil(longest / size + (site.water ? Math.min(FARTHEST, far / size) : 0)) + 1
    ) as unknown as Pair;
    const region = grow(between(x, y, x + WINDOW, y + WINDOW), margin, grid);
    const { width, height } = region, levels = new Float32Array(width * height);
    await readSite(site, region, (ground, surface) => {
      for (let j = 0; j < height; j++) {
        waterRow(levels.subarray(j * width), ground, surface, level, region.y + j, region);
      }
    });
    // No cutting goes under the sea's level anywhere, so the sea alone needs no shores.
    const shore = site.water ? shoreOf(levels, region, site) : [];
    for (const [k, n] of segments.entries()) {
      if (k % 256 === 0) await breathe();
      eachCellOn(points, n, grid, (i, j) => {
        for (let corner = 0; corner < 4; corner++) {
          const column = Math.min(width - 1, Math.max(0, i + (corner & 1) - region.x));
          const row = Math.min(height - 1, Math.max(0, j + (corner >> 1) - region.y));
          const wet = levels[row * width + column] * site.unit;
          if (!Number.isNaN(wet) && !(water[n] >= wet)) water[n] = wet;
        }
      });
      const foot = footOf(n), reach = foot + depth / CUT;
      let floor = -Infinity;
      for (let at = 0; at < shore.length; at += 3) {
        if (Math.abs(shore[at + 1] - points[STRIDE * n + 1]) > reach + lengths[n]) continue;
        const distance = distanceTo(points, n, shore[at], shore[at + 1]);
        if (distance > reach) continue;
        floor = Math.max(floor, shore[at + 2] - CUT * Math.max(0, distance - foot));
      }
      shores[n] = Math.max(shores[n], floor), shores[n + 1] = Math.max(shores[n + 1], floor);
    }
  }
  return { water, shores };
}

/** The x, y and level of each wet cell that has a dry one at a side. */
function shoreOf(levels: Float32Array, region: Region, { input, unit }: Site): number[] {
  const { x, y, width, height } = region, [cellX, cellY] = input.grid.cell, shore: number[] = [];
  for (let j = 0, k = 0; j < height; j++) {
    for (let i = 0; i < width; i++, k++) {
      if (Number.isNaN(levels[k])) continue;
      const around = levels[i > 0 ? k - 1 : k] + levels[i + 1 < width ? k + 1 : k] +
        levels[j > 0 ? k - width : k] + levels[j + 1 < height ? k + width : k];
      if (!Number.isNaN(around)) continue;
      shore.push((x + i + 0.5) * cellX, (y + j + 0.5) * cellY, levels[k] * unit);
    }
  }
  return shore;
}
