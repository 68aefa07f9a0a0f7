// Draws the ground into a raster, near to far, each block as coarsely as it can be without showing.

import type { Model } from "./model.ts";
import { type Blocks, QUADS } from "./quadtree.ts";
import { EAST, GROUND, NORTH, type Raster, SOUTH, WEST } from "./raster.ts";

/** A block is split if it may be off by more pixels than `error`, and its quads span over `quad`. */
export interface Detail {
  error: number;
  quad: number;
}

const STRIDE = QUADS + 1, FOOT = STRIDE * STRIDE;

/** Draws the ground and its walls, as far as `sight`. */
export function drawGround(
  raster: Raster,
  model: Model,
  quadtree: Blocks[],
  detail: Detail,
  sight: number,
): void {
  const { heights, cell, floor } = model, { eye, focal } = raster;
  const eastOf = (x: number) => (heights.x + Math.min(x, heights.width - 1) + 0.5) * cell[0];
  const southOf = (y: number) => (heights.y + Math.min(y, heights.height - 1) + 0.5) * cell[1];
  function visit(level: number, i: number, j: number): void {
    const { width, height, figures } = quadtree[level], at = 3 * (j * width + i);
    if (i >= width || j >= height || figures[at + 1] === -Infinity) return;
    const cells = QUADS << level, x = i * cells, y = j * cells;
    const west = eastOf(x),
      east = eastOf(x + cells),
      north = southOf(y),
      south = southOf(y + cells);
    const low = figures[at], high = figures[at + 1], error = figures[at + 2];
    const dx = Math.max(west - eye[0], 0, eye[0] - east),
      dy = Math.max(low - eye[1], 0, eye[1] - high);
    const dz = Math.max(north - eye[2], 0, eye[2] - south);
    const distance = Math.sqrt(dx * dx + dy * dy + dz * dz), pixel = distance / focal;
    // A skirt closes the crack to a neighbour of another level.
    const quad = Math.max(cell[0], cell[1]) * (1 << level), skirt = 2 * quad + 4 * pixel;
    const walled = low === -Infinity, bottom = walled ? Math.min(floor, model.bounds[0][1]) : low;
    if (distance > sight || !raster.shows(west, bottom - skirt, north, east, high, south)) return;
    const least = error === Infinity ? 1 : detail.quad;
    if (level === 0 || error <= detail.error * pixel || quad <= least * pixel) {
      return drawBlock(raster, model, x, y, 1 << level, skirt, walled);
    }
    const nearest = (eye[0] > eastOf(x + cells / 2) ? 1 : 0) |
      (eye[2] > southOf(y + cells / 2) ? 2 : 0);
    for (let n = 0; n < 4; n++) {
      visit(level - 1, 2 * i + ((n ^ nearest) & 1), 2 * j + ((n ^ nearest) >> 1));
    }
  }
  visit(quadtree.length - 1, 0, 0);
}

/** Where a block's corners are. */
const easts = new Float64Array(STRIDE), souths = new Float64Array(STRIDE);
const tops = new Float64Array(FOOT);

/** 1 for each of a block's quads that is whole, with a ring of its neighbours' round them. */
const RING = QUADS + 2, whole = new Uint8Array(RING * RING);

function drawBlock(
  raster: Raster,
  model: Model,
  x: number,
  y: number,
  step: number,
  skirt: number,
  walled: boolean,
): void {
  const { heights, cell, floor } = model, { data, width, height } = heights;
  const columns = Math.min(QUADS, Math.ceil((width - 1 - x) / step)) | 0;
  const rows = Math.min(QUADS, Math.ceil((height - 1 - y) / step)) | 0;
  for (let j = 0; j <= rows; j++) {
    const row = Math.min(y + j * step, height - 1);
    souths[j] = (heights.y + row + 0.5) * cell[1];
    for (let i = 0, n = j * STRIDE; i <= columns; i++, n++) {
      const column = Math.min(x + i * step, width - 1);
      easts[i] = (heights.x + column + 0.5) * cell[0];
      raster.place(n, easts[i], tops[n] = data[row * width + column], souths[j]);
    }
  }
  if (walled) markWhole(model, x, y, step);
  /** Hangs a wall or a skirt from the edge that runs from `a` to `b`, left to right from outside. */
  const hang = (a: number, b: number, wall: number, joined: number) => {
    const lowA = joined ? Math.max(tops[a] - skirt, floor) : floor;
    const lowB = joined ? Math.max(tops[b] - skirt, floor) : floor;
    raster.place(FOOT, easts[a % STRIDE], Math.min(lowA, tops[a]), souths[a / STRIDE | 0]);
    raster.place(FOOT + 1, easts[b % STRIDE], Math.min(lowB, tops[b]), souths[b / STRIDE | 0]);
    raster.quad(a, FOOT, FOOT + 1, b, joined ? GROUND : wall);
  };
  const { eye } = raster;
  for (let j = 0; j < rows; j++) {
    for (let i = 0, n = j * STRIDE, k = (j + 1) * RING + 1; i < columns; i++, n++, k++) {
      if (walled && !whole[k]) continue;
      const below = n + STRIDE;
      raster.quad(n, below, below + 1, n + 1, GROUND);
      const west = walled ? whole[k - 1] : 1, east = walled ? whole[k + 1] : 1;
      const north = walled ? whole[k - RING] : 1, south = walled ? whole[k + RING] : 1;
      if ((i === 0 || !west) && eye[0] < easts[i]) hang(n, below, WEST, west);
      if ((i === columns - 1 || !east) && eye[0] > easts[i + 1]) hang(below + 1, n + 1, EAST, east);
      if ((j === 0 || !north) && eye[2] < souths[j]) hang(n + 1, n, NORTH, north);
      if ((j === rows - 1 || !south) && eye[2] > souths[j + 1]) {
        hang(below, below + 1, SOUTH, south);
      }
    }
  }
}

function markWhole(
  { heights: { data, width, height } }: Model,
  x: number,
  y: number,
  step: number,
) {
  for (let j = 0, k = 0, row = y - step; j < RING; j++, row += step) {
    const above = row * width, below = Math.min(row + step, height - 1) * width;
    for (let i = 0, left = x - step; i < RING; i++, k++, left += step) {
      const right = Math.min(left + step, width - 1);
      const inside = row >= 0 && left >= 0 && row < height - 1 && left < width - 1;
      whole[k] = inside &&
          !Number.isNaN(
            data[above + left] + data[above + right] + data[below + left] + data[below + right],
          )
        ? 1
        : 0;
    }
  }
}
