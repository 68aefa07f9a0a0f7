// Where the cells of one grid fall in another.

import { apply, type Georeference, inverse, type Transform } from "../georeference.ts";
import { between, type Grid, isEmpty, type Pair, type Region, wholeOf } from "../grid.ts";
import {
  affineLattice,
  middleOf,
  samplingOf,
  type Size,
  SLACK,
  stepsOf,
} from "./affine_lattice.ts";
import { type Lattice, latticeOf, sourceOf } from "./piece.ts";
import { nearest, Quadtree, quartersOf } from "./quadtree.ts";
import { conversionOf, periodOf, sameSystem } from "./system.ts";

/** A map from the columns and rows of a new grid to those of the grid that it is made from. */
export interface Mapping {
  /** The grid that the heights come from. */
  readonly from: Grid;
  /** The fewest columns and rows of `from` that a new cell spans. */
  readonly leastSteps: Pair;
  /** Where a point falls in `from`, or NaN. Whole numbers are the corners of cells. */
  pointAt(column: number, row: number): Pair;
  /** The cells of `from` that a region is made of. It is empty if the region misses that grid. */
  sourceRegion(region: Region): Region;
  /** The mapping of a region as plain data, for a kernel. */
  latticeOf(region: Region, breathe: () => Promise<void>): Promise<Lattice>;
  /** Makes `sourceRegion` quick within a region. It calls `breathe` as it goes. */
  survey?(region: Region, breathe: () => Promise<void>): Promise<void>;
  /** Whether the two grids share any ground. */
  overlaps(): boolean;
}

type PointMap = (column: number, row: number) => Pair;

/** The points along each side of a grid that show where it lies in another. */
const SAMPLES = 13;

/**
 * Maps one placed grid onto another, across the 180th meridian too. A grid that names no system is
 * taken to be in the other's.
 */
export async function mappingOf(to: Grid, from: Grid): Promise<Mapping> {
  const [a, b] = [to.geo!, from.geo!], lap = await lapOf({ ...b, crs: b.crs ?? a.crs });
  if (a.crs && b.crs && a.crs !== b.crs && !await sameSystem(a.crs, b.crs)) {
    return await projectedMapping(to, from, lap);
  }
  const [, p, q, , r, s] = inverse(b.transform), [x, c, d, y, e, f] = a.transform;
  const [east, north] = [x - b.transform[0], y - b.transform[3]];
  const toOld: Transform = [
    p * east + q * north,
    p * c + q * e,
    p * d + q * f,
    r * east + s * north,
    r * c + s * e,
    r * d + s * f,
  ];
  const lattice = affineLattice(to, from, toOld, lap);
  const pointAt = (i: number, j: number) => nearest(apply(toOld, i, j), middleOf(from), lap);
  const sourceRegion = (region: Region) => sourceOf(lattice, region);
  const back = nearest(middleOf(from), apply(toOld, ...middleOf(to)), lap);
  return {
    from,
    leastSteps: stepsOf(toOld),
    pointAt,
    sourceRegion,
    latticeOf: () => Promise.resolve(lattice),
    overlaps: () =>
      isWithin(apply(inverse(toOld), ...back), to) ||
      reaches(wholeOf(to), { from, pointAt, sourceRegion }),
  };
}

async function projectedMapping(to: Grid, from: Grid, lap: Pair | undefined): Promise<Mapping> {
  const [pointAt, backAt] = [await pointMapOf(to, from, lap), await pointMapOf(from, to)];
  const ownLap = await lapOf(to.geo!), centre = backAt(...middleOf(from));
  const landed = samplesOf(from).map((point) => nearest(backAt(...point), centre, ownLap));
  const shared = [
    ...landed.map((point) => nearest(point, middleOf(to), ownLap))
      .filter((point) => isWithin(point, to)),
    ...samplesOf(to).filter((point) => isWithin(pointAt(...point), from)),
  ];
  const steps = shared.map((point) => stepsAt(pointAt, point, lap))
    .filter(([x, y]) => x > 0 && y > 0);
  const ranked = [0, 1].map((n) => steps.map((step) => step[n]).sort((a, b) => a - b));
  const stepsAtRank = (rank: number): Pair => [ranked[0][rank] ?? 1, ranked[1][rank] ?? 1];
  const footprint = footprintOf(landed, to, ownLap);
  const sampling = samplingOf(from, lap, stepsAtRank(steps.length >> 1));
  // Runtimes' sines differ in the last bit, which a coordinate in the millions would pass to heights.
  const parts = 2 ** (14 - Math.floor(Math.log2(1.3 * Math.min(1, ...stepsAtRank(0)))));
  const rounded: PointMap = (i, j) => {
    const [x, y] = pointAt(i, j);
    return [Math.round(x * parts) / parts, Math.round(y * parts) / parts];
  };
  const tree = new Quadtree(wholeOf(to), { pointAt: rounded, lap, footprint }, sampling);
  const sourceRegion = (region: Region) => tree.sourceOf(region);
  return {
    from,
    leastSteps: stepsAtRank(0),
    pointAt,
    sourceRegion,
    latticeOf: async (region, breathe) => latticeOf(sampling, await tree.piecesIn(region, breathe)),
    survey: (region, breathe) => tree.survey(region, breathe),
    overlaps: () => shared.length > 0 || reaches(wholeOf(to), { from, pointAt, sourceRegion }),
  };
}

/** Takes the points of one grid to another, on the lap of the globe that is nearest to it. */
async function pointMapOf(a: Grid, b: Grid, lap?: Pair): Promise<PointMap> {
  const convert = await conversionOf(a.geo!.crs!, b.geo!.crs!);
  const [there, back, middle] = [a.geo!.transform, inverse(b.geo!.transform), middleOf(b)];
  return (i, j) => {
    const point = apply(back, ...convert(...apply(there, i, j)));
    return Number.isFinite(point[0] + point[1]) ? nearest(point, middle, lap) : [NaN, NaN];
  };
}

/** The columns and rows that go once round the globe, if x repeats. */
async function lapOf({ transform, crs }: Georeference): Promise<Pair | undefined> {
  const period = crs && await periodOf(crs), [, across, , , down] = inverse(transform);
  if (!period) return undefined;
  const [x, y] = [across * period, down * period].map((cells) =>
    Math.abs(cells - Math.round(cells)) < 10 * SLACK ? Math.round(cells) : cells
  );
  return [x, y];
}

function stepsAt(pointAt: PointMap, [i, j]: Pair, lap: Pair | undefined): Pair {
  const small = 1 / 64, here = pointAt(i, j);
  const [across, down] = [pointAt(i + small, j), pointAt(i, j + small)]
    .map((point) => nearest(point, here, lap).map((value, n) => (value - here[n]) / small));
  return stepsOf([0, across[0], down[0], 0, across[1], down[1]]);
}

/**
 * Boxes around the source's samples in the new grid. Far from its own ground a projection is slow
 * to follow, and may fold back onto the map.
 */
function footprintOf(landed: Pair[], to: Grid, lap: Pair | undefined): Region[] {
  if (landed.some(([x]) => Number.isNaN(x))) return [wholeOf(to)];
  const [[left, right], [top, bottom]] = [0, 1].map((n) => {
    const values = landed.map((point) => point[n]);
    const gaps = values.flatMap((value, k) =>
      [k % SAMPLES ? k - 1 : k, k < SAMPLES ? k : k - SAMPLES]
        .map((other) => Math.abs(value - values[other]))
    );
    const margin = 2 * Math.max(...gaps) + 1;
    return [Math.min(...values) - margin, Math.max(...values) + margin];
  });
  const middle: Pair = [(left + right) / 2, (top + bottom) / 2];
  const [x, y] = nearest(middle, middleOf(to), lap).map((value, n) => value - middle[n]);
  return (lap ? [-1, 0, 1] : [0]).map((laps) => {
    const [i, j] = [x + laps * (lap?.[0] ?? 0), y + laps * (lap?.[1] ?? 0)];
    return between(left + i, top + j, right + i, bottom + j);
  });
}

/** Whether the centre of any cell of a region lies on the source. */
function reaches(
  region: Region,
  mapping: Pick<Mapping, "from" | "pointAt" | "sourceRegion">,
): boolean {
  const { x, y, width, height } = region;
  if (isWithin(mapping.pointAt(x + width / 2, y + height / 2), mapping.from)) return true;
  return width * height > 1 && !isEmpty(mapping.sourceRegion(region)) &&
    quartersOf(region).some((quarter) => reaches(quarter, mapping));
}

function samplesOf({ width, height }: Size): Pair[] {
  const along = Array.from({ length: SAMPLES }, (_, k) => (k + 0.5) / SAMPLES);
  return along.flatMap((v) => along.map((u): Pair => [u * width, v * height]));
}

function isWithin([x, y]: Pair, { width, height }: Size): boolean {
  return x >= 0 && y >= 0 && x < width && y < height;
}
