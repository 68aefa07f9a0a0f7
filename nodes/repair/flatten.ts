import { type Stroke, strokes } from "../../lib/maths/strokes.ts";
import { copyRegion, holdWithin, MAX_HEIGHT } from "../../lib/model/field.ts";
import type { Grid, Pair } from "../../lib/model/grid.ts";
import { type Filter, filter } from "../../lib/model/node.ts";
import { metres } from "../../lib/options/numbers.ts";
import { buildInto, type Earthwork } from "../../lib/repair/earthworks.ts";
import { gradeOf, type Station, stationsOf, stationsOver, survey } from "../../lib/repair/grade.ts";
import { counted } from "../../lib/text.ts";

/** Options for {@linkcode flatten}. */
export interface FlattenOptions {
  /** The roads and pads, with their points and radius in metres from the map's top left. */
  strokes: readonly Stroke[];
  /** One height for all of them. Without it, each follows the ground. */
  height?: number;
  /** Width of the bank beyond a stroke's radius. Without it, twice the radius. */
  bank?: number;
  /** Length of road over which bumps are evened out. Without it, 20 times the radius. */
  smoothing?: number;
}

/**
 * Levels a road or a building pad under strokes, with soft banks.
 *
 * @example
 * ```ts
 * import { build, flatten, noise } from "../../mod.ts";
 * const road = flatten(noise(), { strokes: [{ points: [[4, 8], [30, 30], [60, 34]], radius: 2 }] });
 * await build(road, { size: 64 });
 * ```
 */
export const flatten: Filter<FlattenOptions> = filter({
  name: "flatten",
  url: import.meta.url,
  summary: "Levels a road or a building pad under strokes, with soft banks.",
  details: "A stroke of one point is a round pad at the mean height of its ground. A longer one " +
    "is a road, level across to its radius, whose grade is the ground's along its line, " +
    "smoothed. Later strokes are built over earlier ones. Holes stay, and cells beyond the " +
    'banks come out bit for bit. A stroke is `{"points": [[10, 20], [80, 45]], "radius": 4}`.',
  options: {
    strokes: strokes(
      "The roads and pads, with their points and radius in metres from the map's top left.",
    ),
    height: metres("One height for all of them. Without it, each follows the ground.", {
      min: -MAX_HEIGHT,
      max: MAX_HEIGHT,
    }),
    bank: metres("Width of the bank beyond a stroke's radius. Without it, twice the radius.", {
      min: 0,
    }),
    smoothing: metres(
      "Length of road over which bumps are evened out. Without it, 20 times the radius.",
      { above: 0 },
    ),
  },
  reportsChange: true,
  surveys: true,
  async prepare({ input, grid, options: { strokes, height, bank, smoothing }, note, breathe }) {
    const plans = strokes.map((stroke) => planOf(stroke, grid, bank, smoothing));
    const level = height === undefined ? undefined : height / input.metresPerUnit();
    if (level === undefined) await survey(plans.flatMap(({ ground }) => ground), input, breathe);
    const works = plans.flatMap((plan) => earthworkOf(plan, level) ?? []);
    if (works.length < plans.length) {
      note(`left out ${counted(plans.length - works.length, "stroke")} with no ground under it`);
    }
    const [low, high] = input.range;
    const range: Pair = [Math.min(low, level ?? low), Math.max(high, level ?? high)];
    return { range, holes: input.holes, finite: true, works };
  },
  kernel(out, { input, grid, prepared: { works, range } }) {
    copyRegion(out, input);
    buildInto(out, works, grid.cell);
    holdWithin(out.data, range);
  },
});

interface Plan {
  line: Station[];
  /** Where the ground is measured: on a road's line, or all over a pad. */
  ground: Station[];
  radius: number;
  bank: number;
  smoothing: number;
}

function planOf(
  stroke: Stroke,
  { width, height, cell }: Grid,
  bank = 2 * stroke.radius,
  smoothing = 20 * stroke.radius,
): Plan {
  const { points, radius } = stroke;
  const spacing = Math.max(Math.min(...cell), radius / 2);
  const line = stationsOf(stroke, spacing, [[0, 0], [width * cell[0], height * cell[1]]]);
  const ground = line.length > 1 ? line : stationsOver(points[0], radius);
  return { line, ground, radius, bank, smoothing };
}

function earthworkOf(plan: Plan, level?: number): Earthwork | undefined {
  const { line, ground, radius, bank, smoothing } = plan;
  const isPad = line.length === 1;
  if (isPad) level ??= meanOf(ground);
  const levels = level === undefined ? gradeOf(line, smoothing / 2) : line.map(() => level);
  if (Number.isNaN(levels[0])) return undefined;
  const points = line.flatMap(({ x, y }, k) => [x, y, levels[k]]);
  return { line: Float64Array.from(isPad ? [...points, ...points] : points), radius, bank };
}

function meanOf(stations: readonly Station[]): number {
  const known = stations.filter(({ level }) => !Number.isNaN(level));
  return known.reduce((sum, { level }) => sum + level, 0) / known.length;
}
