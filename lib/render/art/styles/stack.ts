// Evenly spaced lines within a margin, each of which hides those behind it.

import type { Pair } from "../../../core/grid.ts";
import { mix } from "../../palette/colour.ts";
import { visibleParts } from "../hidden.ts";
import { extremesOf } from "../layers.ts";
import { paperOf } from "../paints.ts";
import type { Layer, LayerScene, StackLayout } from "../scene.ts";
import type { Picture, Shape } from "../shapes.ts";

/** The lines of a stack, unless more or fewer are asked for. */
export const STACK_LINES = 80;

/** The margin, as a share of the page's shorter side. */
const MARGIN = 0.08;

/** The map's depth on the page is between these shares of what its width would make it. */
const FORESHORTENING: Pair = [0.55, 1.1];

/** The usual relief as a share of the stack's width, and the most as a share of its height. */
const RELIEF = { ofWidth: 0.22, ofHeight: 0.42 };

/** Rough ground is lowered until neighbours differ by this many gaps, or they would be a tangle. */
const TANGLE = 1.1;

/** For lines with flanks: each flank and their relief as shares of the width, and their `aspect`. */
const FLANKED = { flank: 0.24, relief: 0.13, aspect: 1.9 };

/** The share of a flank that falls. The rest is level. */
const FALL = 0.5;

/** What a stack shows. */
export interface Stacked {
  /** The depth of the ground on the page, as a share of its width. */
  readonly aspect: number;
  /** True for separate lines, which are told apart by running out level on both sides. */
  readonly flanked?: boolean;
  /** True if any layer may come to stand at the back, or in front. */
  readonly moving?: boolean;
}

/** Fits a stack to a page. `layers` holds heights from 0 to 1, from far to near. */
export function stackLayoutOf(
  layers: readonly Float32Array[],
  { settings, size, count }: Pick<LayerScene, "settings" | "size" | "count">,
  { flanked, moving, ...ground }: Stacked,
): StackLayout {
  const aspect = flanked ? FLANKED.aspect : ground.aspect;
  const margin = MARGIN * Math.min(...size), [wide, tall] = size.map((side) => side - 2 * margin);
  const widest = (travel: number) => Math.min(wide, travel / aspect / FORESHORTENING[0]);
  const deepest = Math.min(tall, wide * aspect * FORESHORTENING[1]);
  const usual = flanked
    ? Math.max(
      FLANKED.relief * widest(tall),
      Math.min(1.6 * deepest / count, RELIEF.ofHeight * tall),
    )
    : Math.min(
      RELIEF.ofWidth * widest(tall),
      RELIEF.ofHeight * tall,
      TANGLE * deepest / count / roughnessOf(layers),
    );
  const relief = settings.relief === undefined ? usual : settings.relief * size[1];
  const depths = layers.map((_, n) => moving ? 0 : count > 1 ? n / (count - 1) : 0.6);
  const tops = layers.map((layer) =>
    relief * (flanked ? 1 : layer.reduce((a, b) => b > a ? b : a, -Infinity))
  );
  const travel = Math.max(
    tops.reduce(
      (most, top, n) => depths[n] < 1 ? Math.min(most, (tall - top) / (1 - depths[n])) : most,
      deepest,
    ),
    // A relief that fills the page must not crush the lines into one.
    0.2 * deepest,
  );
  const flank = flanked ? FLANKED.flank * widest(travel) : 0;
  const width = widest(travel) - 2 * flank, left = (size[0] - width) / 2;
  if (settings.horizon !== undefined) {
    const horizon = settings.horizon * size[1];
    return { left, width, flank, relief, horizon, travel: Math.max(size[1] - margin - horizon, 0) };
  }
  // What is drawn is centred, and not the plane of height 0, which high ground stands far above.
  let top = Infinity, bottom = moving || flanked ? travel : -Infinity;
  layers.forEach((layer, n) => {
    const least = layer.reduce((a, b) => b < a ? b : a, Infinity);
    top = Math.min(top, depths[n] * travel - tops[n] || top);
    bottom = Math.max(bottom, depths[n] * travel - relief * least || bottom);
  });
  if (!(top <= bottom && Number.isFinite(top + bottom))) [top, bottom] = [0, travel];
  return { left, width, flank, relief, horizon: (size[1] - top - bottom) / 2, travel };
}

/** A layer's y at equal steps across a stack. One that has not risen is level, and hides nothing. */
export function stackedCrest(
  { heights, depth, rise }: Layer,
  { horizon, travel, relief }: StackLayout,
): Float32Array {
  const crest = new Float32Array(Math.max(2, heights.length));
  return crest.map((_, i) =>
    horizon + travel * depth - relief * rise * heights[Math.min(i, heights.length - 1)]
  );
}

/** The picture of a scene in the style `stack`. It has only strokes, cut where they are hidden. */
export function stackPicture(scene: LayerScene, layout: StackLayout): Picture {
  const { size, palette, settings: { outline }, count, layers } = scene, paper = paperOf(palette);
  // A line much thinner than a pixel would be grey.
  const gap = layout.travel / count, usual = Math.max(Math.sqrt(size[0] * size[1]) / 750, 1);
  const stroke = outline
    ? outline * size[1] / 1000
    : scene.pen ?? Math.min(usual, Math.max(gap, 1) / 3);
  const shapes: Shape[] = [];
  const step = layout.width / Math.max(1, (layers[0]?.heights.length ?? 0) - 1);
  const extra = Math.floor(layout.flank / step), left = layout.left - extra * step;
  const crests = layers.map((layer) =>
    stackedCrest({ ...layer, heights: withFlanks(layer.heights, extra) }, layout)
  );
  const spans = crests.map((crest) => extremesOf([crest]));
  layers.forEach(({ rise }, n) => {
    const inFront = crests.filter((_, k) => k > n && spans[k][0] < spans[n][1]);
    const paths = visibleParts(crests[n], inFront, { size, step })
      .map((path) => path.map((value, k) => k % 2 ? value : value + left));
    const paint = rise < 1 ? mix(paper, palette.ink, rise) : palette.ink;
    if (paths.length > 0) shapes.push({ paths, paint, stroke });
  });
  return { size, background: paper, shapes };
}

/** A line with `extra` points more at each end, along which it curves down to 0 with no corner. */
function withFlanks(heights: Float32Array, extra: number): Float32Array {
  const last = heights.length - 1, span = FALL * extra, run = Math.min(Math.ceil(span / 8), last);
  const line = new Float32Array(heights.length + 2 * extra);
  line.set(heights, extra);
  for (const [end, way] of [[0, -1], [last, 1]]) {
    const top = heights[end], slope = (top - heights[end - way * run]) * span / run || 0;
    // Within these slopes, a cubic Hermite curve keeps from 0 to 1.
    const start = Math.min(Math.max(slope, -3 * top), 3 * (1 - top), 1);
    for (let past = 1; past <= extra; past++) {
      const t = Math.min(past / span, 1);
      line[extra + end + way * past] = (1 - t) * (1 - t) * (top * (1 + 2 * t) + start * t);
    }
  }
  return line;
}

/** The root mean square of the step in height from a layer to the next. */
function roughnessOf(layers: readonly Float32Array[]): number {
  let sum = 0, known = 0;
  for (let n = 1; n < layers.length; n++) {
    for (let i = 0; i < layers[n].length; i++) {
      const step = layers[n][i] - layers[n - 1][i];
      if (Number.isNaN(step)) continue;
      sum += step * step;
      known++;
    }
  }
  return Math.sqrt(sum / known) || 0;
}
