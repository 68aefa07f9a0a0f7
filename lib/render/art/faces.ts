// The parts of a layer that are lit or shaded apart from the rest.

import { clamp } from "../../core/clamp.ts";
import { chance, hash } from "../../core/hash.ts";
import { slopesOf } from "./marks.ts";
import { lowPass, runsOf } from "./profile.ts";
import type { Path } from "./shapes.ts";
import { type Ridge, type Stage, yAt } from "./stage.ts";

/** The outline of a face, the y of its summit and of its foot, and its rise over its run. */
export interface Face {
  readonly path: Path;
  readonly top: number;
  readonly foot: number;
  readonly slope: number;
}

/**
 * The face of each summit toward a side, −1 or 1. It lies under the crest as far as the saddle,
 * between a spur that runs down from the summit and a gully that runs down from the saddle. Small
 * faces come first.
 */
export function summitFaces(ridge: Ridge, stage: Stage, side: number): Face[] {
  const { step, unit } = stage, { crest } = ridge, form = lowPass(ridge.form, 2 * unit / step);
  const round = lowPass(form, 8 * unit / step), faces = [];
  // A smooth crest gets smooth spurs.
  const bends = form.reduce((sum, y, i) => sum + (Math.abs(y - round[i]) || 0), 0) / form.length;
  const craggy = clamp(bends / unit / 0.35 - 0.6);
  for (const [start, end] of runsOf(form)) {
    const at = (i: number) => i >= start && i < end ? form[i] : NaN;
    for (let top = start; top < end; top++) {
      if (at(top - side) < form[top] || !(at(top + side) > form[top])) continue;
      let saddle = top;
      for (let i = top + side; at(i) > form[top]; i += side) if (form[i] > form[saddle]) saddle = i;
      const drop = form[saddle] - form[top], run = (saddle - top) * step;
      if (drop < 5 * unit) continue;
      const path: Path = [],
        seed = hash(ridge.seed, top),
        atEnd = (i: number) => Number.isNaN(at(i));
      for (let i = top; i !== saddle + side; i += side) path.push(i * step, crest[i]);
      const foot = crest[top] + 1.7 * drop + 0.3 * Math.abs(run);
      const tip = atEnd(top - side) ? top * step : top * step + run * (0.5 * chance(seed, 0) - 0.1);
      /** Follows a line that wanders from the crest to the foot, down it or back up. */
      const follow = (from: number, to: number, own: number, down: boolean) => {
        const fall = foot - crest[from], x0 = from * step;
        const sway = atEnd(from - 1) || atEnd(from + 1) ? 0 : 0.075 * fall;
        for (let k = 1; k <= 32; k++) {
          const t = (down ? k : 33 - k) / 32, wander = sway * swayOf(hash(seed, own), t, craggy);
          const x = clamp(
            x0 + (to - x0) * t + wander * Math.sqrt(4 * t * (1 - t)),
            start * step,
            (end - 1) * step,
          );
          path.push(x, Math.max(crest[from] + fall * t, yAt(crest, x, stage) || 0));
        }
      };
      follow(saddle, atEnd(saddle + side) ? saddle * step : tip, 1, true);
      follow(top, tip, 2, false);
      faces.push({ path, top: crest[top], foot, slope: drop / Math.abs(run) });
    }
  }
  return faces.sort((a, b) => a.foot - a.top - (b.foot - b.top));
}

/** An S, with zigzags on it, from about −1 to 1. */
function swayOf(seed: number, t: number, craggy: number): number {
  const zigzag = (turns: number) => {
    const k = Math.floor(t * turns), share = t * turns - k;
    const knot = (k: number) => (k % 2 ? 1 : -1) * (0.25 + 0.75 * chance(seed, 64 * turns + k));
    return knot(k) * (1 - share) + knot(k + 1) * share;
  };
  const curve = Math.sin(2 * Math.PI * t) * (chance(seed, 0) < 0.5 ? -1 : 1);
  return curve * (1 - 0.6 * craggy) + craggy * (0.55 * zigzag(6) + 0.16 * zigzag(16));
}

/**
 * Ribbons under the crest, for `steps` tones of light and as many of shade, each from the faintest.
 * One swells from nothing to all that shows of the layer as the slope turns toward its side, so
 * that many layers shade a surface with no edge between two tones.
 */
export function ribbons(
  ridge: Ridge,
  stage: Stage,
  side: number,
  steps: number,
): [light: number, paths: Path[]][] {
  const { step, unit, spacing } = stage, { crest, floor } = ridge;
  // Fine detail would streak down a deep layer.
  const slopeAt = slopesOf(ridge, stage, Math.max(7 * unit, 4 * spacing - 13 * unit));
  const lights = crest.map((y, i) =>
    y < floor[i] + 2 ? steps * Math.tanh(1.3 * side * slopeAt(i * step)) : NaN
  );
  return Array.from({ length: 2 * steps }, (_, k) => {
    const way = k < steps ? 1 : -1, tone = k % steps;
    const paths: Path[] = [];
    for (let end = 0; end < lights.length; end++) {
      const start = end;
      while (end < lights.length && way * lights[end] > tone) end++;
      if (end === start) continue;
      const path = [];
      for (let i = Math.max(start - 1, 0); i <= Math.min(end, crest.length - 1); i++) {
        if (!Number.isNaN(crest[i])) path.push(i * step, crest[i]);
      }
      for (let i = end - 1; i >= start; i--) {
        const swell = Math.min(way * lights[i] - tone, 1);
        path.push(i * step, crest[i] + swell * Math.min(floor[i] + 2 - crest[i], 8 * spacing));
      }
      paths.push(path);
    }
    return [way * (tone + 1) / steps, paths];
  });
}
