import { clamp } from "../../core/clamp.ts";
import { PointNoise } from "../../algorithms/noise.ts";
import { chance, hash } from "../../core/hash.ts";
import { colourOfRidge, lit, misted } from "./paints.ts";
import { lowPass } from "./profile.ts";
import type { Path, Shape } from "./shapes.ts";
import { sunSide } from "./sky.ts";
import { lowest, type Ridge, type Stage, yAt } from "./stage.ts";

/** A random point that moves with its layer. */
export interface Site {
  readonly x: number;
  readonly y: number;
  readonly seed: number;
}

const TONES = 13;

/**
 * One point in each square of a lattice, over the part of a layer that shows and `margin` squares
 * around it. A point stays the same however much of the layer shows.
 */
export function scatter(ridge: Ridge, stage: Stage, pitch: number, margin: number): Site[] {
  const sites = [], { step } = stage, reach = margin * pitch;
  for (let column = -Math.ceil(margin); (column - margin) * pitch < stage.size[0]; column++) {
    const left = column * pitch - reach, right = (column + 1) * pitch + reach;
    const first = clamp(Math.floor(left / step), 0, ridge.crest.length - 1);
    const top = ridge.crest.subarray(first, Math.max(Math.ceil(right / step), 0) + 1)
      .reduce((least, y) => y < least ? y : least, Infinity);
    const bottom = lowest(ridge.floor, left, right, stage);
    if (top > bottom) continue;
    const end = (bottom + reach - ridge.base) / pitch;
    for (let row = Math.floor((top - reach - ridge.base) / pitch); row < end; row++) {
      const seed = hash(hash(ridge.seed, column), row);
      const x = (column + chance(seed, 0)) * pitch, y = (row + chance(seed, 1)) * pitch;
      sites.push({ x, y: ridge.base + y, seed });
    }
  }
  return sites;
}

/** The slope of a layer's smoothed crest at any x. It is 0 beside a hole. */
export function slopesOf(ridge: Ridge, stage: Stage, span: number): (x: number) => number {
  const smooth = lowPass(ridge.form, span / 2 / stage.step);
  return (x) => (yAt(smooth, x + span / 2, stage) - yAt(smooth, x - span / 2, stage)) / span || 0;
}

/**
 * The light on a layer, from −1 to 1, at an x and a distance below the crest. It follows the crest's
 * slope, in broader strokes further down, and wanders so that summits send down spurs.
 */
export function lightOf(ridge: Ridge, stage: Stage): (x: number, below: number) => number {
  const { unit } = stage, side = sunSide(stage), noise = new PointNoise(ridge.seed, 110 * unit);
  const [fine, broad] = [14, 70].map((span) => slopesOf(ridge, stage, span * unit));
  return (x, below) => {
    const sway = Math.min(below, 150 * unit) * 0.55 * noise.at(0.7 * x, 1.2 * below);
    const at = x + sway - 0.15 * side * below, share = clamp(below / (160 * unit));
    return Math.tanh(4 * side * (fine(at) * (1 - share) + broad(at) * share));
  };
}

/** How far below a layer's crest its ink gives way to mist, at any x. Summits hold it longest. */
export function reachOf(ridge: Ridge, stage: Stage): (x: number) => number {
  const { spacing, unit, step, settings: { haze } } = stage;
  const form = lowPass(ridge.form, 12 * unit / step), mean = ridge.middle - ridge.base;
  const usual = 0.8 * spacing + 70 * unit;
  return (x) =>
    Math.max(usual + 0.8 * (mean - yAt(form, x, stage)) || 0, 0.7 * usual) / (0.5 + haze);
}

/** Sorts marks into a few tones of a layer's colour, by how their slope faces the sun. */
export class Tones {
  readonly #paths: Path[][] = Array.from({ length: TONES }, () => []);
  readonly #side: number;

  constructor(readonly ridge: Ridge, readonly stage: Stage) {
    this.#side = sunSide(stage);
  }

  /** How much light a slope gets, from −0.65 to 0.65. */
  facing(slope: number): number {
    return Math.tanh(1.8 * slope * this.#side) * 0.65;
  }

  /** `light` is from −1 to 1. */
  add(path: Path, light: number): void {
    this.#paths[Math.round((TONES - 1) * clamp((light + 1) / 2))].push(path);
  }

  /** From dark to light. */
  shapes(contrast: number, stroke?: number): Shape[] {
    const { ridge, stage } = this, colour = colourOfRidge(ridge, stage);
    return this.#paths.flatMap((paths, tone) => {
      if (paths.length === 0) return [];
      const light = contrast * (2 * tone / (TONES - 1) - 0.85);
      const { colours, ...span } = misted(colour, ridge, stage);
      // Lit after the mist is added, so that the marks still show in it.
      const paint = {
        ...span,
        colours: colours.map((own, k) => lit(own, light * (1 - 0.25 * k), stage)),
      };
      return { paths, paint, stroke };
    });
  }
}
