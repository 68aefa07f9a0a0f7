import { combine, combinedRange, MODES } from "../../lib/algorithms/blend_modes.ts";
import type { Input } from "../../lib/core/definition.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { copyRegion, type Field, MAX_HEIGHT, rowOf } from "../../lib/core/field.ts";
import { intersection, isEmpty, type Pair, type Region } from "../../lib/core/grid.ts";
import { hotLoop } from "../../lib/core/hot_loop.ts";
import { choice, terrain } from "../../lib/core/options/kinds.ts";
import { fraction, metres, number, pair } from "../../lib/core/options/numbers.ts";
import { type Lattice, NOWHERE } from "../../lib/core/place/piece.ts";
import type { Terrain } from "../../lib/core/terrain.ts";
import { figure } from "../../lib/core/text.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import {
  cellsUnder,
  laid,
  latticeFor,
  meets,
  type Placement,
  placementOf,
  rimWeight,
  stampGrid,
} from "./stamp/placement.ts";
import { groundAlong, type Survey, surveyStamp } from "./stamp/survey.ts";

/** Options for {@linkcode stamp}. */
export interface StampOptions {
  /** The terrain to place. */
  with: Terrain;
  /** Where its centre goes, in metres east and south of the map's top left. */
  at: Pair;
  /** Its width on the map, before it is turned. It keeps its proportions. */
  width: number;
  /** How far to turn it clockwise, or anticlockwise if it is negative. */
  angle?: number;
  /** How far it reaches from its base, up or down. Default: it keeps its slopes or, if it is relative, spans a fifth of its width. */
  height?: number;
  /** The height in it that stands on the ground, in its own unit. Default: the lower quartile of its edge. */
  base?: number;
  /** For mix, max and min: the height at which its base lies. Default: the ground's mean around it. */
  level?: number;
  /** The width over which it fades in, from its rim and its holes. Default: a fifth of its shorter side. */
  feather?: number;
  /** How the two heights are combined. */
  mode?: "mix" | "add" | "subtract" | "multiply" | "max" | "min" | "difference";
  /** How far the input moves toward the combination. */
  opacity?: number;
}

/** The modes that compare heights, and so need the stamp at the ground's level. */
const LEVELLED: readonly string[] = ["mix", "max", "min"];

/** The defaults of a relative stamp's span, and of the feather, as shares of its size. */
const SPAN = 0.2, FEATHER = 0.2;

const HEIGHTS = { min: -MAX_HEIGHT, max: MAX_HEIGHT };

/** All that the kernel needs. A height h of the stamp counts as `level + scale · (h − base)`. */
interface Stamping extends Pick<Placement, "box" | "toStamp"> {
  lattice: Lattice;
  fades?: { field: Field; lattice: Lattice };
  rim: number;
  bounds: Pair;
  base: number;
  scale: number;
  level: number;
  mode: number;
  opacity: number;
}

interface Stamped {
  range: Pair;
  holes: boolean;
  uneven?: boolean;
  stamping?: Stamping;
}

/**
 * Places another terrain on the ground, at any size and angle, with a soft rim.
 *
 * @example
 * ```ts
 * import { build, noise, radial, stamp } from "../../mod.ts";
 * const volcano = radial({ shape: "volcano" });
 * await build(stamp(noise(), { with: volcano, at: [20, 30], width: 40, height: 9 }), { size: 64 });
 * ```
 */
export const stamp: Filter<StampOptions> = filter({
  name: "stamp",
  url: import.meta.url,
  summary: "Places another terrain on the ground, at any size and angle, with a soft rim.",
  details: "The stamp is built on its own grid: a file's, or else a square as wide as `width`. " +
    "It fades out toward the ellipse that fits in it, and toward its holes. Its heights count " +
    "from its base, so it stands on no pedestal; `multiply` takes them as a plain factor. " +
    "The result keeps the input's unit and holes, and cells beyond the rim come out bit for bit.",
  options: {
    with: terrain("The terrain to place.", { required: true }),
    at: pair("Where its centre goes, in metres east and south of the map's top left.", {
      min: -1e12,
      max: 1e12,
      unit: "m",
      required: true,
      handle: "place",
    }),
    width: metres("Its width on the map, before it is turned. It keeps its proportions.", {
      min: 0.001,
      required: true,
      handle: "width",
    }),
    angle: number("How far to turn it clockwise, or anticlockwise if it is negative.", {
      default: 0,
      min: -360,
      max: 360,
      unit: "°",
      handle: "angle",
    }),
    height: metres(
      "How far it reaches from its base, up or down. " +
        "Default: it keeps its slopes or, if it is relative, spans a fifth of its width.",
      { min: 0.001 },
    ),
    base: number(
      "The height in it that stands on the ground, in its own unit. " +
        "Default: the lower quartile of its edge.",
      HEIGHTS,
    ),
    level: metres(
      "For mix, max and min: the height at which its base lies. " +
        "Default: the ground's mean around it.",
      HEIGHTS,
    ),
    feather: metres(
      "The width over which it fades in, from its rim and its holes. " +
        "Default: a fifth of its shorter side.",
    ),
    mode: choice("How the two heights are combined.", MODES, { default: "add" }),
    opacity: fraction("How far the input moves toward the combination.", { default: 1 }),
  },
  settle({ mode, height, base, level }) {
    if (mode === "multiply" && (height ?? base) !== undefined) {
      throw new UsageError("multiply takes the stamp as a plain factor, with no height or base");
    }
    if (level !== undefined && !LEVELLED.includes(mode)) {
      throw new UsageError(`level is for the modes mix, max and min, but the mode is ${mode}`);
    }
  },
  inset: {
    name: "with",
    grid({ options: { width, height = SPAN * width }, cell, brought }) {
      const grid = stampGrid(width, cell, brought);
      // Steps such as `erode` then see about the slopes that the stamp is going to have.
      return brought ? grid : { ...grid, relativeHeight: height };
    },
    needs: (region, { stamping }: Stamped): Region =>
      stamping ? cellsUnder(region, stamping.box, stamping.lattice) : NOWHERE,
  },
  reportsChange: true,
  surveys: true,
  endless: true,
  async prepare({ input, grid, options, note, breathe }): Promise<Stamped> {
    const { with: other, at, width, mode, opacity } = options, own = other.grid;
    const unchanged = (why: string) => (note(why), { range: input.range, holes: input.holes });
    const sides: Pair = [width, width * (own.height * own.cell[1]) / (own.width * own.cell[0])];
    const placement = placementOf(grid, at, sides, options.angle);
    if (!meets(placement, grid)) {
      const [wide, tall] = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
      return unchanged(
        `it misses the map, which is ${figure(wide)} × ${figure(tall)} m; ` +
          "at is in metres from the map's top left",
      );
    }
    if (grid.geo && at[0] !== 0 && Math.abs(at[0]) <= 180 && Math.abs(at[1]) <= 90) {
      note(`took ${at} as metres from the map's top left, not as a longitude and a latitude`);
    }
    const shorter = Math.min(...sides), { feather = FEATHER * shorter } = options;
    const rim = 2 * feather / shorter;
    const survey = await surveyStamp(other, { rim, feather, sides }, options.base, { breathe });
    if (!survey) return unchanged("the stamp has only holes");
    if (shorter < 2 * Math.max(...grid.cell)) note("it is under two cells wide, and may not show");
    if (survey.fades) note("it fades out toward its holes; fill-holes closes them");

    let heights = { base: 0, scale: 1, level: 0 };
    if (mode !== "multiply") {
      const { base, depth, rise } = survey, unit = input.metresPerUnit();
      const scale = metresPerUnitOf(other, survey, options);
      const level = !LEVELLED.includes(mode)
        ? 0
        : options.level === undefined
        ? await groundAlong(placement.outline, input)
        : options.level / unit;
      if (Number.isNaN(level)) throw new UsageError("there is no ground around it; give a level");
      heights = { base, scale: scale / unit, level };
      // What is a tiny share of the stamp's span is told as 0.
      const told = (own: number) => Math.abs(own) < (depth + rise) / 1000 ? 0 : own;
      note(
        depth + rise === 0
          ? "the stamp is as high as its base all over; give a lower base to raise it"
          : `it reaches ${figure(told(rise) * scale, 3)} m above its base of ${
            figure(told(base))
          }` +
            `${other.relative ? "" : " m"}, and ${figure(told(depth) * scale, 3)} m below`,
        { base, rise: rise * scale, depth: depth * scale },
      );
    }
    const stamping: Stamping = {
      box: placement.box,
      toStamp: placement.toStamp,
      lattice: latticeFor(placement, own),
      fades: survey.fades && { field: survey.fades, lattice: latticeFor(placement, survey.fades) },
      rim,
      bounds: survey.range,
      ...heights,
      mode: MODES.indexOf(mode),
      opacity,
    };
    const reached = survey.range.map((h) => heights.level + heights.scale * (h - heights.base));
    const range = combinedRange(input.range, reached, stamping.mode, opacity, input.range);
    if (!(Math.max(-range[0], range[1]) < 1e30)) {
      throw new UsageError("its heights would be far past those of any terrain; give a height");
    }
    return { range, holes: input.holes, uneven: true, stamping };
  },
  kernel(out, { input, options: { with: source }, prepared: { stamping, range } }) {
    copyRegion(out, input);
    if (!stamping || !source) return;
    const { box, lattice, fades } = stamping, part = intersection(box, out);
    if (isEmpty(part)) return;
    const heights = laid(part, box, source, lattice);
    const weights = fades && laid(part, box, fades.field, fades.lattice);
    for (let y = part.y; y < part.y + part.height; y++) {
      const row = rowOf(out, y, part), fade = weights && rowOf(weights, y);
      stampRow(row, rowOf(heights, y), fade, [part.x - box.x, y - box.y], stamping, range);
    }
  },
});

/** The metres on the map that 1 in the stamp's unit comes to. */
function metresPerUnitOf(
  { relative, grid }: Input,
  { depth, rise }: Survey,
  { width, height }: Pick<StampOptions, "width" | "height">,
): number {
  if (depth + rise === 0) return 0;
  if (height !== undefined) return height / Math.max(depth, rise);
  if (relative) return SPAN * width / (depth + rise);
  return grid.cellAssumed ? 1 : width / (grid.width * grid.cell[0]);
}

const stampRow = hotLoop((
  row: Float32Array,
  heights: Float32Array,
  fades: Float32Array | undefined,
  [first, line]: Pair,
  stamping: Stamping,
  [low, high]: Pair,
) => {
  const { toStamp, rim, bounds: [least, most], base, scale, level, mode, opacity } = stamping;
  const [u0, ux, uy, v0, vx, vy] = toStamp, u = u0 + uy * (line + 0.5), v = v0 + vy * (line + 0.5);
  for (let i = 0; i < row.length; i++) {
    const x = first + i + 0.5;
    const weight = opacity * rimWeight(u + ux * x, v + vx * x, rim) *
      (fades ? Math.min(fades[i], 1) : 1);
    if (!(weight > 0) || Number.isNaN(heights[i] + row[i])) continue;
    const height = level + scale * (Math.min(Math.max(heights[i], least), most) - base);
    row[i] = Math.min(Math.max(combine(row[i], height, mode, weight), low), high);
  }
});
