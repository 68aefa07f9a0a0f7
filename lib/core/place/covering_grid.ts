// The grid that a map gets in another coordinate system.

import { UsageError } from "../errors.ts";
import { apply, type Crs, inverse } from "../georeference.ts";
import type { Grid, Pair } from "../grid.ts";
import { cellMeasureOf, groundCell } from "./ground.ts";
import { conversionOf, degreesOf, nameOf, periodOf, sameSystem } from "./system.ts";

/** The steps along each side of a map at which it is projected. */
const STEPS = 16;

/**
 * Ground is left out where the system stretches it this many times more than where it does least.
 * In Mercator that is past about 85°, which makes the world square.
 */
const MOST_STRETCH = Math.cosh(Math.PI);

/** The share of a cell by which the old map may stick out of the new one. */
const SLACK = 0.01;

/** A point of the old map, in its cells and in the new system. */
interface Sample {
  readonly cell: Pair;
  readonly point: Pair;
  /** The side, in the new units, of a square as large as a cell there. */
  readonly scale: number;
  /** How far x and y each change over a cell there, whichever way it is turned. */
  readonly steps: Pair;
  /** The new units in a metre of ground, down the old map. */
  readonly stretch: number;
}

/** Projects a point of the old map. Nothing if the new system does not show it. */
type Probe = (column: number, row: number) => Sample | undefined;

/**
 * The north-up grid in a system that just covers a placed one. Its cells are square in the system's
 * units, and cover as much ground as the old ones do, or as a square of `metres`. Degrees are not
 * square on the ground, so there each axis has a step of its own.
 */
export async function coveringGrid(from: Grid, crs: Crs, metres?: number): Promise<Grid> {
  const { transform, crs: old } = from.geo!, period = await periodOf(crs);
  const [, a, b, , c, d] = transform, upright = a > 0 && !b && !c && d < 0;
  if (
    !metres && upright && (crs.geographic || Math.abs(a / d + 1) < 1e-9) &&
    await sameSystem(old!, crs)
  ) {
    return { ...from, geo: { transform, crs } };
  }

  const { samples, probe } = await surveyOf(from, crs, period);
  const ranked = (valueOf: (sample: Sample) => number, share: number) => {
    const values = samples.map(valueOf).filter((value) => value > 0).sort((a, b) => a - b);
    // Rounded, so that the last bit of a runtime's sines cannot change the grid.
    return Number(values[Math.floor(values.length * share)]?.toPrecision(6));
  };
  const scale = ranked(({ scale }) => scale, 1 / 2);
  if (!scale) throw new UsageError(`no part of the map lies in ${nameOf(crs)}`);
  const [west, south, east, north] = await extentOf(from, crs, samples, probe);
  // Columns widen away from a pole, so they are set by the ground that is far from it.
  let [step, down]: Pair = crs.geographic
    ? [ranked(({ steps }) => steps[0], 1 / 8), ranked(({ steps }) => steps[1], 1 / 2)]
    : [scale, scale];
  if (metres) {
    [step, down] = await stepsFor(metres, crs, [(west + east) / 2, (south + north) / 2], scale);
  }
  const global = east - west === period;
  // A map that goes round the globe has a whole number of cells, so that its ends meet.
  if (global) step = period / Math.max(1, Math.round(period / step));
  if (!crs.geographic) down = step;
  // Given cells lie on multiples of their size, so that maps which are made apart line up.
  const snaps = metres !== undefined && !global && !crs.geographic;
  const left = snaps ? Math.floor(west / step + SLACK) * step : west;
  let top = snaps ? Math.ceil(north / step - SLACK) * step : north;
  const cells = (length: number, side: number) => Math.max(1, Math.ceil(length / side - SLACK));
  const width = cells(east - left, step);
  let height = cells(top - south, down);
  if (crs.geographic) {
    const pole = 90 / (crs.unit ?? 1);
    height = Math.max(1, Math.min(height, Math.floor(2 * pole / down + SLACK)));
    top = Math.max(top, height * down - pole);
  }
  const geo = { transform: [left, step, 0, top, 0, -down] as const, crs };
  return { width, height, geo, cell: await groundCell(geo, width, height) };
}

/** Points all over the map, as far as the new system shows them, and the means to try others. */
async function surveyOf(from: Grid, crs: Crs, period: number | undefined) {
  const { width, height } = from, { transform, crs: old } = from.geo!;
  const convert = await conversionOf(old!, crs), measure = await cellMeasureOf(from.geo!);
  const small = Math.min(width, height) / 4096;
  const sampleAt = (i: number, j: number): Sample => {
    const point = convert(...apply(transform, i, j));
    const [di, dj] = [i > width / 2 ? -small : small, j > height / 2 ? -small : small];
    const [[a, c], [b, d]] = [[i + di, j], [i, j + dj]].map(([column, row]) => {
      const [x, y] = convert(...apply(transform, column, row));
      return [(near(x, point[0], period) - point[0]) / small, (y - point[1]) / small];
    });
    const stretch = crs.geographic
      ? NaN
      : Math.hypot(b, d) / measure(inset(i, width), inset(j, height))[1];
    const steps: Pair = [Math.hypot(a, b), Math.hypot(c, d)];
    return { cell: [i, j], point, steps, scale: Math.sqrt(Math.abs(a * d - b * c)), stretch };
  };
  const along = Array.from({ length: STEPS + 1 }, (_, k) => k / STEPS);
  const all = along.flatMap((v) => along.map((u) => sampleAt(u * width, v * height)));
  // Not the very least, as some systems squeeze the poles flat.
  const stretches = all.map(({ stretch }) => stretch).filter((stretch) => stretch > 0);
  const least = stretches.sort((a, b) => a - b)[stretches.length >> 3];
  const shown = (sample: Sample) =>
    Number.isFinite(sample.point[0] + sample.point[1]) && !(sample.stretch > MOST_STRETCH * least)
      ? sample
      : undefined;
  const probe: Probe = (i, j) =>
    i >= 0 && j >= 0 && i <= width && j <= height ? shown(sampleAt(i, j)) : undefined;
  return { samples: all.filter(shown), probe };
}

/** The west, south, east and north of a map in the new system. */
async function extentOf(from: Grid, crs: Crs, samples: Sample[], probe: Probe): Promise<number[]> {
  const period = await periodOf(crs), poles = period ? await polesIn(from) : [];
  const start = period && poles.length === 0 ? middleOf(samples, period) : 0;
  const global = period !== undefined && (poles.length > 0 || start === undefined);
  const farthest = (axis: number, sign: number) =>
    sign *
    climb(from, samples, probe, ({ point }) =>
      sign * (axis ? point[1] : near(point[0], start!, period)));
  const [west, east] = global ? [-period / 2, period / 2] : [farthest(0, -1), farthest(0, 1)];
  const [south, north] = [-1, 1].map((sign) => {
    if (crs.geographic && poles.includes(sign * 90)) return sign * 90 / (crs.unit ?? 1);
    const y = farthest(1, sign);
    // A world in Mercator ends where web maps do.
    return period && Math.abs(sign * y / period - 0.5) < 0.02 ? sign * period / 2 : y;
  });
  return [west, south, east, north];
}

/** The greatest value on the map, found by walking uphill from the best sample in halving steps. */
function climb(
  { width, height }: Grid,
  samples: Sample[],
  probe: Probe,
  valueOf: (sample: Sample) => number,
): number {
  let best = samples.reduce((a, b) => valueOf(b) > valueOf(a) ? b : a);
  const least = 1e-3 / Math.max(width, height);
  for (let share = 1 / STEPS, moves = 0; share > least && moves < 200; moves++) {
    const [i, j] = best.cell, before = best;
    for (const [u, v] of AROUND) {
      const other = probe(i + u * share * width, j + v * share * height);
      if (other && valueOf(other) > valueOf(best)) best = other;
    }
    if (best === before) share /= 2;
  }
  return valueOf(best);
}

const AROUND = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];

/** The latitudes of the poles that lie within a projected map. */
async function polesIn({ width, height, geo }: Grid): Promise<number[]> {
  if (geo!.crs!.geographic) return [];
  const convert = await conversionOf(await degreesOf(geo!.crs!), geo!.crs!);
  return [90, -90].filter((latitude) => {
    const [a, b] = [0, 90].map((longitude) =>
      apply(inverse(geo!.transform), ...convert(longitude, latitude))
    );
    const isPoint = Math.hypot(a[0] - b[0], a[1] - b[1]) < 0.5;
    return isPoint && a[0] > 0 && a[0] < width && a[1] > 0 && a[1] < height;
  });
}

/**
 * The middle of the shortest span of x that holds the samples, which may run on past 180°. Nothing
 * if they go all round the globe.
 */
function middleOf(samples: Sample[], period: number): number | undefined {
  const sorted = samples.map(({ point }) => near(point[0], 0, period)).sort((a, b) => a - b);
  let [low, high] = [sorted[0], sorted.at(-1)!];
  for (let k = 1; k < sorted.length; k++) {
    if (sorted[k - 1] + period - sorted[k] < high - low) {
      [low, high] = [sorted[k], sorted[k - 1] + period];
    }
  }
  return high - low > period * (1 - 1.1 / STEPS) ? undefined : (low + high) / 2;
}

/** A value of x, on the lap of the globe that is nearest to another. */
function near(x: number, to: number, period: number | undefined): number {
  return period ? x - period * Math.round((x - to) / period) : x;
}

/** The nearest position around which a whole cell lies on the map. */
function inset(position: number, cells: number): number {
  return Math.min(Math.max(position, 0.5), cells - 0.5);
}

/** The sides, in a system's units, of a cell that measures so many metres at a point. */
async function stepsFor(metres: number, crs: Crs, [x, y]: Pair, guess: number): Promise<Pair> {
  const geo = { transform: [x - guess / 2, guess, 0, y + guess / 2, 0, -guess] as const, crs };
  const [across, down] = await groundCell(geo, 1, 1);
  // Rounded, so that a system which is true to scale gets the very number.
  const stepOver = (side: number) => Number((guess * metres / side).toPrecision(12));
  const square = stepOver(Math.sqrt(across * down));
  return crs.geographic ? [stepOver(across), stepOver(down)] : [square, square];
}
