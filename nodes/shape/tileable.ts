import type { Input } from "../../lib/core/definition.ts";
import { blame, UsageError } from "../../lib/core/errors.ts";
import { copyRegion, indexOf } from "../../lib/core/field.ts";
import { grow, squaresOf, wholeOf } from "../../lib/core/grid.ts";
import { flag } from "../../lib/core/options/kinds.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { figure } from "../../lib/core/text.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { joinAlong, reachOf } from "./tileable/join.ts";
import { copyHoles, type Fill, filled, fillOf } from "./tileable/holes.ts";
import { type Layout, layoutOf, type Seam, seamOf, type Sides } from "./tileable/seam.ts";

/** Options for {@linkcode tileable}. */
export interface TileableOptions {
  /** The share of each side, from each edge, in which ground is reshaped. */
  margin?: number;
  /** Leaves the ground inside the margins exactly as it is, and does not tilt the map. */
  keepMiddle?: boolean;
  /** Makes the last row and column repeat the first, for a mesh whose copies share vertices. */
  repeatEdge?: boolean;
}

/** The arrays of an overlap's size that are alive at once while its seam is worked out. */
const WORKING_COPIES = 8;

/**
 * Makes the map wrap in x and y, so that copies of it join with no seam.
 *
 * @example
 * ```ts
 * import { build, noise, tileable } from "../../mod.ts";
 * await build(noise({ wavelength: 20 }).pipe(tileable, { repeatEdge: true }), { size: 65 });
 * ```
 */
export const tileable: Filter<TileableOptions> = filter({
  name: "tileable",
  url: import.meta.url,
  summary: "Makes the map wrap in x and y, so that copies of it join with no seam.",
  details: "Opposite margins are stretched until they overlap, brought to one level, and joined " +
    "along the line where they are most alike. The middle is only tilted. Edges that already " +
    "meet are left alone. Put it after every step that looks at neighbouring cells.",
  options: {
    margin: number("The share of each side, from each edge, in which ground is reshaped.", {
      default: 0.3,
      min: 0.02,
      max: 0.5,
    }),
    keepMiddle: flag(
      "Leaves the ground inside the margins exactly as it is, and does not tilt the map.",
    ),
    repeatEdge: flag(
      "Makes the last row and column repeat the first, for a mesh whose copies share vertices.",
    ),
  },
  surveys: true,
  shiftsGround: true,
  endless: { instead: "build a map with a size and repeat that, or leave tileable out" },
  checkFit({ repeatEdge }, { from, to, title, sides }) {
    const advice = [];
    if (to.width !== from.width || to.height !== from.height) {
      advice.push(`put resample --size ${to.width}x${to.height} before it`);
    }
    // An odd side is a round number of squares, with a vertex at both ends.
    if (sides[0] % 2 === 1 && !repeatEdge) advice.push("give it --repeat-edge");
    if (advice.length === 0) return;
    const problem = `copies of the map would not join in ${title}; ${advice.join(", and ")}`;
    throw blame("tileable", new UsageError(problem));
  },
  async prepare({ input, grid, options, breathe, hold, reserve, note }) {
    const layouts = [grid.width, grid.height].map((n) =>
      layoutOf(n, options.margin, options.repeatEdge)
    );
    const fill = await fillOf(input, breathe);
    const seams: (Seam | undefined)[] = [];
    for (const [axis, layout] of layouts.entries()) {
      if (layout.cells === 1) continue;
      const count = axis ? layouts[0].period : grid.height, bytes = 8 * layout.overlap * count;
      const need = `it holds ${2 * layout.overlap} × ${count} cells along an edge`;
      reserve(bytes, need);
      const held = hold(WORKING_COPIES * bytes, need);
      try {
        const sides = await sidesOf(input, layout, count, axis, { fill, across: seams[0] });
        seams[axis] = await seamOf(layout, sides, { tilts: !options.keepMiddle, breathe });
      } finally {
        held.dispose();
      }
      const { met, tilt } = seams[axis], [from, to] = [["west", "east"], ["north", "south"]][axis];
      const rise = `${figure(Math.abs(tilt))}${input.relative ? "" : " m"}`;
      if (met) note(`the ${from} and ${to} edges already meet`);
      else if (tilt) note(`took out a rise of ${rise} to the ${tilt > 0 ? to : from}`);
    }
    const { range, holes } = input, [across, down] = seams;
    const moves = [reachOf(across), reachOf(down)] as const, beyond = fill?.reach ?? 0;
    const reach = [moves[0] + beyond, moves[1] + beyond] as const;
    return { range, holes, reach, slow: beyond > 100, moves, across, down, fill };
  },
  kernel(out, { input, grid, prepared: { across, down, moves, range, fill } }) {
    for (const square of squaresOf(out, 512)) {
      let field = filled(grow(square, moves, grid), input, grid, fill);
      if (across) field = joinAlong(0, grow(square, [0, moves[1]], grid), field, across, range);
      if (down) field = joinAlong(1, square, field, down, range);
      copyRegion(out, field, square);
    }
    if (fill) copyHoles(out, input);
  },
});

/** The overlapping cells at both ends of an axis. Rows are first joined by the seam `across`. */
async function sidesOf(
  input: Input,
  { cells, overlap }: Layout,
  count: number,
  axis: number,
  { fill, across }: { fill?: Fill; across?: Seam },
): Promise<Sides> {
  const { grid, range } = input, depth = 2 * overlap, sides = [], parted = new Uint8Array(count);
  for (const [start, outermost] of [[0, 0], [cells - depth, cells - 1]]) {
    const edge = axis ? { y: start, height: depth } : { x: start, width: depth };
    const area = { ...wholeOf(grid), ...edge }, data = new Float32Array(count * depth);
    for await (const { rows, field } of input.strips({ area, reach: fill?.reach })) {
      const solid = filled(rows, field, grid, fill);
      const heights = across ? joinAlong(0, rows, solid, across, range) : solid;
      for (let y = rows.y; y < rows.y + rows.height; y++) {
        for (let x = rows.x; x < rows.x + (axis ? count : depth); x++) {
          const line = axis ? x : y, cell = axis ? y : x;
          data[line * depth + cell - start] = heights.data[indexOf(heights, x, y)];
          if (cell === outermost && Number.isNaN(field.data[indexOf(field, x, y)])) {
            parted[line] = 1;
          }
        }
      }
    }
    sides.push({ data, count, depth, cyclic: axis === 1 });
  }
  return { near: sides[0], far: sides[1], touch: parted.includes(0) };
}
