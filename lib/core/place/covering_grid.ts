// The grid that a map gets in another coordinate system.

import { UsageError } from "../errors.ts";
import { apply, type Crs, inverse } from "../georeference.ts";
import type { Grid, Pair } from "../grid.ts";
import { cellMeasureOf, groundCell } from "./ground.ts";
import { conversionOf, degreesOf, nameOf, periodOf, sameSystem } from "./system.ts";

/** The steps along each side of a map at which it is projected. */
const STEPS = 64;

/**
 * Ground is left out where the system stretches it this many times more than where it does least.
 * In Mercator that is past 85.05°, which makes the world square.
 */
const MOST_STRETCH = Math.cosh(Math.PI);

/** A point of the old map, in its cells and in the new system, and the new units in a cell there. */
interface Sample {
  readonly cell: Pair;
  readonly point: Pair;
  readonly scale: number;
  /** The new units in a metre of ground, along the direction that is stretched most. */
  readonly stretch: number;
}

/**
 * The north-up grid in a system that just covers a placed one. Its cells are square in the system's
 * units, and cover as much ground as the old ones do, or as a square of `metres`.
 */
export async function coveringGrid(from: Grid, crs: Crs, metres?: number): Promise<Grid> {
  const { transform, crs: old } = from.geo!, period = await periodOf(crs);
  const northUp = transform[1] > 0 && transform[2] === 0 && transform[4] === 0 && transform[5] < 0;
  const square = Math.abs(transform[1] / transform[5] + 1) < 1e-9;
  if (!metres && northUp && square && await sameSystem(old!, crs)) {
    return { ...from, geo: { transform, crs } };
  }
  const samples = await samplesOf(from, crs, period);
  if (samples.length === 0) throw new UsageError(`no part of the map lies in ${nameOf(crs)}`);
  const [south, north] = boundsOf(samples.map(({ point }) => point[1]));
  const [west, east] = spanOf(samples.map(({ point }) => point[0]), period);
  const scales = samples.map(({ scale }) => scale).filter((scale) => scale > 0);
  let step = scales.sort((a, b) => a - b)[scales.length >> 1];
  if (metres) step = await stepFor(metres, crs, [(west + east) / 2, (south + north) / 2], step);
  const global = east - west === period;
  // A map that goes round the globe has a whole number of cells, so that its ends meet.
  if (global) step = period / Math.max(1, Math.round(period / step));
  const [width, height] = [east - west, north - south]
    .map((side) => Math.max(1, Math.ceil(side / step - 0.01)));
  // Given cells lie on multiples of their size, so that maps which are made apart line up.
  const snaps = metres !== undefined && !global && !crs.geographic;
  const left = snaps ? Math.floor(west / step + 0.01) * step : west;
  let top = snaps ? Math.ceil(north / step - 0.01) * step : north;
  const size = snaps
    ? {
      width: Math.max(1, Math.ceil((east - left) / step - 0.01)),
      height: Math.max(1, Math.ceil((top - south) / step - 0.01)),
    }
    : { width, height };
  if (crs.geographic) {
    const pole = 90 / (crs.unit ?? 1);
    size.height = Math.max(1, Math.min(height, Math.floor(2 * pole / step + 0.01)));
    top = Math.max(top, size.height * step - pole);
  }
  const geo = { transform: [left, step, 0, top, 0, -step] as const, crs };
  return { ...size, geo, cell: await groundCell(geo, size.width, size.height) };
}

/** Points all over the map and at its poles, as far as the new system can show them. */
async function samplesOf(from: Grid, crs: Crs, period: number | undefined): Promise<Sample[]> {
  const { width, height } = from, { transform, crs: old } = from.geo!;
  const convert = await conversionOf(old!, crs), measure = await cellMeasureOf(from.geo!);
  const small = Math.min(width, height) / 4096;
  const sampleAt = (i: number, j: number): Sample => {
    const point = convert(...apply(transform, i, j));
    const [di, dj] = [i > width / 2 ? -small : small, j > height / 2 ? -small : small];
    const [[a, c], [b, d]] = [[i + di, j], [i, j + dj]].map(([column, row]) => {
      const [x, y] = convert(...apply(transform, column, row));
      const east = x - point[0] - (period ? period * Math.round((x - point[0]) / period) : 0);
      return [east / small, (y - point[1]) / small];
    });
    const down = measure(inset(i, width), inset(j, height))[1];
    const scale = Math.sqrt(Math.abs(a * d - b * c));
    return { cell: [i, j], point, scale, stretch: Math.hypot(b, d) / down };
  };
  const all = Array.from(
    { length: (STEPS + 1) ** 2 },
    (_, k) =>
      sampleAt(k % (STEPS + 1) / STEPS * width, Math.floor(k / (STEPS + 1)) / STEPS * height),
  );
  const least = Math.min(...all.map(({ stretch }) => stretch).filter((stretch) => stretch > 0));
  const shows = ({ point, stretch }: Sample) =>
    Number.isFinite(point[0] + point[1]) && (crs.geographic || !(stretch > MOST_STRETCH * least));
  const samples = all.filter(shows);
  // Between a point that shows and one that does not, the last that does is found by halving.
  all.forEach((sample, k) => {
    for (const other of [k % (STEPS + 1) ? all[k - 1] : sample, all[k - STEPS - 1] ?? sample]) {
      if (shows(sample) === shows(other)) continue;
      let [good, bad] = shows(sample) ? [sample, other] : [other, sample];
      for (let n = 0; n < 14; n++) {
        const half = sampleAt((good.cell[0] + bad.cell[0]) / 2, (good.cell[1] + bad.cell[1]) / 2);
        if (shows(half)) good = half;
        else bad = half;
      }
      samples.push({ ...good, scale: NaN });
    }
  });
  return [...samples, ...await polesOf(from, crs)];
}

/** For a map in degrees, the rows of the poles that lie within the old map. */
async function polesOf({ width, height, geo }: Grid, crs: Crs): Promise<Sample[]> {
  if (!crs.geographic || geo!.crs!.geographic) return [];
  const convert = await conversionOf(await degreesOf(geo!.crs!), geo!.crs!), unit = crs.unit ?? 1;
  return [90, -90].flatMap((latitude) => {
    const cell = apply(inverse(geo!.transform), ...convert(0, latitude));
    if (!(cell[0] > 0 && cell[0] < width && cell[1] > 0 && cell[1] < height)) return [];
    return Array.from({ length: 360 }, (_, n): Sample => (
      { cell, point: [(n - 180) / unit, latitude / unit], scale: NaN, stretch: NaN }
    ));
  });
}

/** The nearest position around which a whole cell lies on the map. */
function inset(position: number, cells: number): number {
  return Math.min(Math.max(position, 0.5), cells - 0.5);
}

function boundsOf(values: number[]): Pair {
  return [Math.min(...values), Math.max(...values)];
}

/** The shortest span that holds some values of x, which runs on past 180° if x repeats. */
function spanOf(values: number[], period: number | undefined): Pair {
  if (!period) return boundsOf(values);
  const sorted = values.map((x) => x - period * Math.floor(x / period + 0.5)).sort((a, b) => a - b);
  let span: Pair = [sorted[0], sorted.at(-1)!];
  for (let k = 1; k < sorted.length; k++) {
    if (sorted[k - 1] + period - sorted[k] < span[1] - span[0]) {
      span = [sorted[k], sorted[k - 1] + period];
    }
  }
  return span[1] - span[0] > period * (1 - 1.01 / STEPS) ? [-period / 2, period / 2] : span;
}

/** The side, in a system's units, of a cell that measures so many metres at a point. */
async function stepFor(metres: number, crs: Crs, [x, y]: Pair, guess: number): Promise<number> {
  const geo = { transform: [x - guess / 2, guess, 0, y + guess / 2, 0, -guess] as const, crs };
  const [across, down] = await groundCell(geo, 1, 1);
  // Rounded, so that a system which is true to scale gets the very number.
  return Number((guess * metres / Math.sqrt(across * down)).toPrecision(12));
}
