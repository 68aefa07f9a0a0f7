// What erosion has to know of a whole world before it starts: how wide and how steep its hills are.

import type { Input, Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { coarsened, type Grid, intersection, type Pair, wholeOf } from "../../core/grid.ts";
import { halved, ownGridOf, sampled } from "./sampling.ts";

/** A level of up to this many points can be eroded in one piece: 1025 × 1025 and a frame. */
const WHOLE_POINTS = 1027 ** 2;

/** The side of a sample of a world that is too large to see whole, in points. */
const PROBE = 64;

/** Hills are measured on the first level that has this many points across one. */
const RESOLVED = 5;

/** The coarsest level of an endless world. */
const COARSEST = 20;

/** A world's figures. Heights are in its own unit. */
export interface Survey {
  /** The distance in which the ground rises through its usual relief, in metres. */
  readonly hills: number;
  /** The root mean square of its slopes, in heights for each metre. */
  readonly slope: number;
  readonly mean: number;
  readonly lowest: number;
  readonly highest: number;
  /** The share of the ground that lies at exactly the lowest height. */
  readonly atLowest: number;
}

/** Level `n` has cells 2ⁿ times as wide as the map's own. */
export function levelOf(own: Grid, n: number): Grid {
  if (own.endless) return coarsened(own, n);
  const factor = 2 ** n, cell: Pair = [own.cell[0] * factor, own.cell[1] * factor];
  return { width: Math.ceil(own.width / factor), height: Math.ceil(own.height / factor), cell };
}

/** Whether a level is small enough to be eroded in one piece. */
export function isWhole({ width, height, endless }: Grid): boolean {
  return !endless && (width + 2) * (height + 2) <= WHOLE_POINTS;
}

/** The heights of the levels that can be held whole, by their numbers. */
export async function pyramidOf(input: Input, tools: Tools): Promise<Map<number, Field>> {
  const own = ownGridOf(input), pyramid = new Map<number, Field>();
  if (own.endless) return pyramid;
  let n = 0;
  while (!isWhole(levelOf(own, n))) n++;
  let field = await sampled(input, levelOf(own, n), wholeOf(levelOf(own, n)), tools);
  for (pyramid.set(n, field); field.data.length > 1; pyramid.set(++n, field)) field = halved(field);
  return pyramid;
}

/** Measures a world on ever finer levels, until its hills show as hills and not as noise. */
export async function surveyOf(
  input: Input,
  pyramid: ReadonlyMap<number, Field>,
  tools: Tools,
): Promise<Survey> {
  const own = ownGridOf(input), [finest] = pyramid.values(), seen = finest ? [finest] : [];
  const first = [...pyramid].find(([, { data }]) => data.length <= 160 ** 2)?.[0] ?? COARSEST;
  let found = { hills: NaN, slope: 0 }, leads: Pair[] = [];
  for (let n = first; n >= 0; n--) {
    const level = levelOf(own, n), whole = pyramid.get(n);
    const fields = whole ? [whole] : await probesOf(input, level, leads, seen, tools);
    const slope = slopeOf(fields, level.cell);
    // Small land may show only on a finer level.
    if (slope === 0) continue;
    found = { hills: 2 * deviationOf(fields) / slope, slope };
    const points = found.hills / Math.sqrt(level.cell[0] * level.cell[1]);
    if (points >= RESOLVED) break;
    if (pyramid.has(n - 1)) continue;
    leads = leadsOf(fields, level.cell);
    if (points < 1.3 && n > 1) n--;
  }
  return { ...found, ...extremesOf(seen) };
}

/**
 * Up to four windows that hold slopes. They lie well apart and off any axis of symmetry, or where
 * that is mostly sea, at the `leads` or in the world's middle. Adds all that it looks at to `seen`.
 */
async function probesOf(
  input: Input,
  level: Grid,
  leads: readonly Pair[],
  seen: Field[],
  tools: Tools,
): Promise<Field[]> {
  const { width, height } = level.endless ? { width: 8 * PROBE, height: 8 * PROBE } : level;
  const middles = [
    ...[[0.2, 0.4], [0.6, 0.2], [0.8, 0.6], [0.4, 0.8]].map(([u, v]) => [u * width, v * height]),
    ...leads.map(([x, y]) => [x / level.cell[0], y / level.cell[1]]),
    level.endless ? [0, 0] : [width / 2, height / 2],
  ];
  const probes = [];
  for (const middle of middles) {
    const [x, y] = middle.map((at) => Math.round(at - PROBE / 2));
    const region = intersection({ x, y, width: PROBE, height: PROBE }, wholeOf(level));
    const field = await sampled(input, level, region, tools);
    seen.push(field);
    probes.push({ field, share: slopingPoints(field).length / field.data.length });
    if (probes.filter(({ share }) => share > 0.5).length === 4) break;
  }
  return probes.filter(({ share }) => share > 0).sort((a, b) => b.share - a.share).slice(0, 4)
    .map(({ field }) => field);
}

/** Four places on sloping ground, in metres. */
function leadsOf(fields: readonly Field[], [cellX, cellY]: Pair): Pair[] {
  return [0, 1, 2, 3].map((n) => {
    const field = fields[n % fields.length], points = slopingPoints(field);
    const k = points[Math.floor((n + 1) / 5 * points.length)];
    return [(field.x + k % field.width) * cellX, (field.y + Math.floor(k / field.width)) * cellY];
  });
}

/** The points that differ from their neighbour to the east or the south. */
function slopingPoints({ width, data }: Field): number[] {
  const points = [];
  for (let k = 0; k < data.length; k++) {
    const east = (k + 1) % width ? data[k + 1] - data[k] : 0;
    if (east || data[k + width] - data[k]) points.push(k);
  }
  return points;
}

/** The sea is left out. A plateau's top counts, or the land would seem as steep as its cliffs. */
function slopeOf(fields: readonly Field[], [cellX, cellY]: Pair): number {
  const { lowest } = extremesOf(fields);
  let sum = 0, count = 0;
  for (const { width, data } of fields) {
    for (let k = 0; k < data.length; k++) {
      const east = (k + 1) % width ? (data[k + 1] - data[k]) / cellX || 0 : 0;
      const south = k + width < data.length ? (data[k + width] - data[k]) / cellY || 0 : 0;
      const square = east * east + south * south;
      if (square > 0 || data[k] > lowest) sum += square, count++;
    }
  }
  return count && Math.sqrt(sum / count);
}

/** The standard deviation of heights, each about the mean of its own field. */
function deviationOf(fields: readonly Field[]): number {
  let squares = 0, count = 0;
  for (const { data } of fields) {
    const heights = data.filter((height) => !Number.isNaN(height));
    const mean = heights.reduce((sum, height) => sum + height, 0) / heights.length;
    squares += heights.reduce((sum, height) => sum + (height - mean) ** 2, 0);
    count += heights.length;
  }
  return Math.sqrt(squares / count);
}

function extremesOf(fields: readonly Field[]): Omit<Survey, "hills" | "slope"> {
  let lowest = Infinity, highest = -Infinity, count = 0, cells = 0, sum = 0, solid = 0;
  for (const { data } of fields) {
    for (let k = 0; k < data.length; k++) {
      if (data[k] < lowest) lowest = data[k], count = 0;
      if (data[k] === lowest) count++;
      if (data[k] === data[k]) sum += data[k], solid++;
      if (data[k] > highest) highest = data[k];
    }
    cells += data.length;
  }
  return { mean: sum / solid, lowest, highest, atLowest: count / cells };
}
