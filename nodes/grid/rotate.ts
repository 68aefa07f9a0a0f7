import { regionBefore, type Turn, turned, turnInto, turnOf } from "../../lib/algorithms/turn.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { remapped, type Transform } from "../../lib/core/georeference.ts";
import { checkSize, type Grid, MAX_SIDE } from "../../lib/core/grid.ts";
import { type Reshaper, reshaper } from "../../lib/engine/node.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { layRows } from "../../lib/core/place/lay.ts";
import { affineLattice } from "../../lib/core/place/affine_lattice.ts";
import { sourceOf } from "../../lib/core/place/piece.ts";

/** Options for {@linkcode rotate}. */
export interface RotateOptions {
  /** How far to turn clockwise, or anticlockwise if it is negative. */
  angle?: number;
}

/**
 * Turns the map by any angle.
 *
 * @example
 * ```ts
 * import { build, noise, rotate } from "../../mod.ts";
 * await build(noise().pipe(rotate, { angle: -30 }), { size: [64, 32] });
 * ```
 */
export const rotate: Reshaper<RotateOptions> = reshaper({
  name: "rotate",
  url: import.meta.url,
  summary: "Turns the map by any angle.",
  details: "Quarter turns change no height. At other angles the map grows to hold the turned " +
    "ground, its cells are square, and its corners are holes. The ground keeps its place on " +
    "the earth, so a GIS shows a georeferenced map as before.",
  options: {
    angle: number("How far to turn clockwise, or anticlockwise if it is negative.", {
      default: 90,
      min: -360,
      max: 360,
      unit: "°",
    }),
  },
  grid: ({ options, from }) => rotation(options.angle, from).grid,
  prepare({ input: { range, holes, grid: from }, options: { angle } }) {
    const { grid, toOld } = rotation(angle, from);
    const lattice = angle % 90 === 0 ? undefined : affineLattice(grid, from, toOld);
    return { range, holes: holes || !!lattice, toOld, lattice, uneven: !!lattice };
  },
  needs: (region, { prepared: { toOld, lattice } }) =>
    lattice ? sourceOf(lattice, region) : regionBefore(region, toOld),
  kernel: (out, { input, prepared: { toOld, lattice, range } }) =>
    lattice ? layRows(out, input, lattice, range) : turnInto(out, input, toOld),
});

/** The grid after a turn about the map's centre, and the map from its cells to the old ones. */
function rotation(angle: number, from: Grid): { grid: Grid; toOld: Transform } {
  if (angle % 90 === 0) {
    const toOld = turnOf((angle + 360) % 360 as Turn, from);
    return { grid: turned(from, toOld), toOld };
  }
  const [cos, sin] = [Math.cos(angle * Math.PI / 180), Math.sin(angle * Math.PI / 180)];
  // The shorter side keeps the detail, whichever way the ground comes to lie.
  const [x, y] = from.cell, side = Math.min(x, y);
  const [wide, tall] = [from.width * x / side, from.height * y / side];
  const [width, height] = [[wide, tall], [tall, wide]]
    .map(([a, b]) => Math.max(1, Math.ceil(a * Math.abs(cos) + b * Math.abs(sin) - 0.01)));
  checkSize({ width, height }, UsageError, MAX_SIDE ** 2);
  const [a, b, c, d] = [cos * side / x, sin * side / x, -sin * side / y, cos * side / y];
  const [left, top] = [from.width - a * width - b * height, from.height - c * width - d * height];
  const toOld: Transform = [left / 2, a, b, top / 2, c, d];
  const geo = from.geo && remapped(from.geo, toOld);
  return { grid: { ...from, width, height, cell: [side, side], geo }, toOld };
}
