import { type Attractor, attractorHeight } from "../../algorithms/attractors.ts";
import { chance, hash } from "../../core/hash.ts";
import type { Pair } from "../../core/grid.ts";
import {
  arrange,
  arranged,
  type Arrangement,
  type Character,
  type CompositionName,
  EVEN,
} from "./compositions.ts";
import { lowPass, valueAt } from "./profile.ts";

/** All that decides an endless stack of ridge lines. */
export interface RidgeRecipe extends Character {
  readonly layers: number;
  /** True if nobody asked for that number. */
  readonly layersPicked?: boolean;
  readonly resemblance: number;
  /** Without one, each line is set at a random height. */
  readonly arrangement?: Arrangement;
  readonly seed: number;
}

/** A peak or a valley on a line. */
export type RidgeFeature = Omit<Attractor, "y">;

/** A line is worked out at these many points, so that it is the same at any resolution. */
const POINTS = 2048;
const OCTAVES = 7;
/** Valleys are this much shallower than peaks are tall, or they would read as cracks. */
const VALLEY_DEPTH = 0.5;

/** The options that are given, and for the rest, those that the composition picks. */
export function recipeOf(
  options: Partial<RidgeRecipe> & { composition?: CompositionName | "random" | "even" },
  seed: number,
): RidgeRecipe {
  const { composition = "random", ...rest } = options;
  const picked = composition === "even"
    ? { ...EVEN, layers: 8, resemblance: 0 }
    : arrange(composition, seed, rest.layers);
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  return { ...picked, ...Object.fromEntries(given), layersPicked: rest.layers === undefined, seed };
}

/** The peaks and valleys of layer `n`. */
export function featuresOf(recipe: RidgeRecipe, n: number): RidgeFeature[] {
  const drop = (kind: number, counts: Pair, scale: number) => {
    const seed = hash(recipe.seed, kind);
    // The last one is only partly grown, so that a change of count does not spoil a resemblance.
    const count = drift(recipe, n, seed, counts);
    return Array.from({ length: Math.ceil(count) }, (_, k) => {
      const draw = (which: number, range: Pair) =>
        drift(recipe, n, hash(hash(seed, k), which), range);
      return {
        x: draw(0, [-0.1, 1.1]),
        gain: draw(1, recipe.gain),
        shape: draw(2, recipe.shape),
        magnitude: draw(3, recipe.magnitude) * scale * Math.min(count - k, 1),
      };
    });
  };
  return [...drop(1, recipe.peaks, 1), ...drop(2, recipe.valleys, -VALLEY_DEPTH)];
}

/** What a part adds at the centres of `count` equal steps across the map. */
export function curveOf(part: RidgeFeature, count: number): Float32Array {
  const curve = new Float32Array(count);
  const reach = part.gain ** (-1 / part.shape);
  const end = Math.min(count, (part.x + reach) * count);
  for (let i = Math.max(0, Math.floor((part.x - reach) * count)); i < end; i++) {
    curve[i] = attractorHeight(part, Math.abs((i + 0.5) / count - part.x));
  }
  return curve;
}

/** Layer `n`, as its height from 0 to 1 at a fraction of the map's width. */
export function ridgeLine(recipe: RidgeRecipe, n: number): (x: number) => number {
  let line: Float32Array = new Float32Array(POINTS);
  for (const part of featuresOf(recipe, n)) {
    const curve = curveOf(part, POINTS);
    for (let i = 0; i < POINTS; i++) line[i] += curve[i];
  }
  rescale(line);
  line = lowPass(line, recipe.smoothing * 0.08 * POINTS);
  if (recipe.roughness > 0) roughen(line, recipe, n);
  rescale(line);
  if (recipe.arrangement) return arranged((x) => valueAt(line, x), recipe.arrangement, recipe, n);
  const span = drift(recipe, n, hash(recipe.seed, 3), [0.6, 0.85]);
  const foot = drift(recipe, n, hash(recipe.seed, 4), [0, 1 - span]);
  return (x) => foot + span * valueAt(line, x);
}

/** A random number for layer `n`, which changes the more slowly the greater the resemblance. */
function drift({ resemblance }: RidgeRecipe, n: number, seed: number, [low, high]: Pair): number {
  const place = n * (1 - resemblance) ** 2 + resemblance * chance(seed, -1);
  return low + (high - low) * zigzag(seed, place);
}

/** Straight lines between random values, from 0 to 1, at the whole numbers. */
function zigzag(seed: number, place: number): number {
  const before = Math.floor(place), t = place - before;
  return chance(seed, before) * (1 - t) + chance(seed, before + 1) * t;
}

/** Adds crags, which are strongest on the summits. */
function roughen(line: Float32Array, recipe: RidgeRecipe, n: number): void {
  const crags = new Float32Array(POINTS);
  for (let octave = 0; octave < OCTAVES; octave++) {
    const seed = hash(recipe.seed, 16 + octave);
    const steps = 9 * 1.93 ** octave, size = 0.5 * recipe.roughness * 0.54 ** octave;
    const knots = Float32Array.from(
      { length: Math.ceil(steps) },
      (_, k) => drift(recipe, n, hash(seed, k), [-size, size]),
    );
    for (let i = 0; i < POINTS; i++) crags[i] += valueAt(knots, i / POINTS);
  }
  for (let i = 0; i < POINTS; i++) line[i] += crags[i] * (0.45 + 0.55 * line[i]);
}

function rescale(line: Float32Array): void {
  let low = Infinity, high = -Infinity;
  for (let i = 0; i < line.length; i++) {
    low = Math.min(low, line[i]);
    high = Math.max(high, line[i]);
  }
  for (let i = 0; i < line.length; i++) line[i] = (line[i] - low) / (high - low || 1);
}
