import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Field } from "../../../lib/core/field.ts";
import { NORMAL_FLOATS, type Normals, type Run, SMOOTHED } from "./facets.ts";

/** Heights that are being fitted to smoothed normals. */
export interface Fit {
  original: Field;
  heights: Float32Array;
  /**
   * For each cell's links to the east, south-west, south and south-east, a weight and the fall that
   * the two cells' planes expect.
   */
  links: Float32Array;
  /** For each cell, the weighted moves that earlier cells ask of it in this pass, and their weights. */
  asked: Float64Array;
  maxChange: number;
}

/** The memory that a fit's `links` and `asked` take for each cell. */
export const FIT_BYTES = 48;

/** A fit that starts at the original heights, and has no links yet. It uses the start of `memory`. */
export function fitOf(original: Field, maxChange: number, memory: ArrayBuffer): Fit {
  const cells = original.data.length, links = new Float32Array(memory, 0, 8 * cells);
  const asked = new Float64Array(memory, links.byteLength, 2 * cells).fill(0);
  return { original, heights: original.data.slice(), links, asked, maxChange };
}

/** The steps from a cell to the neighbours that come after it. */
const LINKS = [[1, 0], [-1, 1], [0, 1], [1, 1]];

/** Finds the links of some cells of a row, which serve every pass. Unlike cells get no weight. */
export function linkRow(fit: Fit, normals: Normals, start: number, end: number, run: Run): void {
  LINKS.forEach(([i, j], link) => {
    const first = NORMAL_FLOATS * start + SMOOTHED,
      by = NORMAL_FLOATS * (j * fit.original.width + i);
    const east = i * run.cellX + j * run.shear, south = j * run.depth;
    findLinks(fit.links, 8 * start + 2 * link, 8 * end, normals, first, by, east, south, run.alike);
  });
}

const findLinks = hotLoop((
  links: Float32Array,
  start: number,
  end: number,
  normals: Normals,
  first: number,
  by: number,
  east: number,
  south: number,
  alike: number,
) => {
  const stride = NORMAL_FLOATS | 0;
  for (let at = start | 0, k = first | 0; at < end; at = at + 8 | 0, k = k + stride | 0) {
    const x = normals[k], y = normals[k + 1 | 0], z = normals[k + 2 | 0], n = k + by | 0;
    const otherX = normals[n], otherY = normals[n + 1 | 0], otherZ = normals[n + 2 | 0];
    const excess = x * otherX + y * otherY + z * otherZ - alike;
    // The square of a positive excess, or else 0, without a branch to mispredict.
    links[at] = 0.5 * excess * (excess + Math.abs(excess));
    // The slope halfway between the two, so that a bend is not flattened.
    links[at + 1 | 0] = ((x + otherX) * east + (y + otherY) * south) / (z + otherZ);
  }
});

/**
 * Moves each cell to the mean of its neighbours' planes, among those that are alike and near. A link
 * is taken once for both its cells, so the neighbours before a cell must have been through here.
 */
export const refitRow = hotLoop((fit: Fit, start: number, end: number, { alike, jump }: Run) => {
  const { original: { data: original, width }, heights, links, asked, maxChange } = fit;
  const near = Math.max(jump[0], jump[1]), ownWeight = (1 - alike) * (1 - alike);
  for (let k = start | 0; k < end; k++) {
    const height = heights[k];
    let sum = asked[2 * k], weights = asked[2 * k + 1] + ownWeight;
    asked[2 * k] = asked[2 * k + 1] = 0;
    for (let link = 0; link < 4; link++) {
      const n = k + (link === 0 ? 1 : width + link - 2) | 0, at = k << 3 | link << 1;
      const weight = links[at], move = heights[n] + links[at | 1] - height;
      // A move to or from a hole is NaN, and fails this test too.
      if (Math.abs(move) <= near) {
        sum += weight * move, weights += weight;
        asked[n << 1] -= weight * move, asked[n << 1 | 1] += weight;
      }
    }
    const limit = Math.max(0, maxChange - (Math.abs(original[k]) + maxChange) * 2 ** -23);
    const change = height + sum / weights - original[k];
    heights[k] = original[k] + (change > limit ? limit : change < -limit ? -limit : change);
  }
});
