// Random fields over a patch. A smooth one is worked out on a lattice of every few points, which is
// fixed to the ground, and is interpolated in between.

import { between, type Grid, type Region } from "../../core/grid.ts";
import { type Fractal, fractalRows } from "../noise.ts";

/** The fewest points of the lattice in a wave of the finest octave. */
const POINTS_PER_WAVE = 4;

/** The lattice has at least one point in 2 to this power. */
const MOST_HALVINGS = 4;

/** Fills a region with noise from −1 to 1, with a deviation of about 0.45. */
export function fillNoise(
  out: Float32Array,
  fractal: Fractal,
  seed: number,
  region: Region,
  grid: Grid,
): void {
  const { x, y, width, height } = region, [cellX, cellY] = grid.cell;
  const widest = fractal.wavelength / (1 << fractal.octaves - 1) / POINTS_PER_WAVE;
  let halvings = 0;
  while (halvings < MOST_HALVINGS && (2 << halvings) * Math.max(cellX, cellY) <= widest) halvings++;
  if (halvings === 0) {
    const rowAt = fractalRows(fractal, seed, region, grid);
    for (let j = 0; j < height; j++) out.set(rowAt(y + j), j * width);
    return;
  }
  const stride = 1 << halvings, down = (at: number) => Math.floor(at / stride);
  const lattice = between(down(x), down(y), down(x + width - 1) + 2, down(y + height - 1) + 2);
  const rowAt = fractalRows(fractal, seed, lattice, {
    ...grid,
    cell: [stride * cellX, stride * cellY],
    lod: (grid.lod ?? 0) + halvings,
  });
  const skipped = x - lattice.x * stride | 0;
  const above = new Float64Array(lattice.width), below = rowAt(lattice.y).slice();
  for (let j = 0, row = lattice.y; j < height; j++) {
    if (y + j >= row * stride) above.set(below), below.set(rowAt(++row));
    const t = (y + j) / stride - (row - 1);
    fillRow(out, j * width - skipped, skipped, skipped + width, stride, above, below, t);
  }
}

/**
 * Interpolates a row that lies at `t` between two of the lattice, for its points `from` one `to`
 * another. They are counted from the lattice's first, whose index in `out` would be `origin`.
 */
function fillRow(
  out: Float32Array,
  origin: number,
  from: number,
  to: number,
  stride: number,
  above: Float64Array,
  below: Float64Array,
  t: number,
): void {
  const perPoint = 1 / stride;
  let left = above[0] + t * (below[0] - above[0]);
  for (let n = 1, i = from; i < to; n++) {
    const right = above[n] + t * (below[n] - above[n]), rise = (right - left) * perPoint;
    const next = n * stride, end = origin + Math.min(to, next);
    for (let k = origin + i, value = right - (next - i) * rise; k < end; k++, value += rise) {
      out[k] = value;
    }
    i = next, left = right;
  }
}
