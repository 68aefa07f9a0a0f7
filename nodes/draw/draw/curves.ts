import { mix } from "../../../lib/render/palette/colour.ts";
import type { Palette } from "../../../lib/render/palette/palette.ts";
import { colourAt } from "../../../lib/render/palette/ramp.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { extremesOf } from "../../../lib/render/art/layers.ts";
import { paperOf } from "../../../lib/render/art/paints.ts";
import { curveOf, featuresOf, type RidgeRecipe } from "../../../lib/render/art/ridge_line.ts";
import type { Picture, Shape } from "../../../lib/render/art/shapes.ts";

const POINTS = 400;

/** A panel for each of the first `count` lines: its single peaks and valleys, and their sum. */
export function plotCurves(
  recipe: RidgeRecipe,
  count: number,
  size: Pair,
  palette: Palette,
): Picture {
  const [width, height] = size, margin = 0.05 * Math.min(width, height);
  const columns = Math.min(Math.ceil(Math.sqrt(count * width / height / 3.4)), count);
  const rows = Math.ceil(count / columns);
  const pitchX = (width - margin) / columns, pitchY = (height - margin) / rows;
  const gap = Math.min(margin, 0.2 * pitchX, 0.2 * pitchY), edge = (margin + gap) / 2;
  const pen = Math.sqrt(pitchX * pitchY) / 400, paper = paperOf(palette);
  const peak = mix(colourAt(palette.layers, 0.55), palette.ink, 0.1);
  const valley = mix(palette.sky.top, palette.ink, 0.45);

  const shapes = Array.from({ length: count }, (_, n): Shape[] => {
    const parts = featuresOf(recipe, n), curves = parts.map((part) => curveOf(part, POINTS));
    const sum = new Float32Array(POINTS).map((_, i) => curves.reduce((all, c) => all + c[i], 0));
    const [low, high] = extremesOf([sum, ...curves, Float32Array.of(0)]);
    const left = edge + n % columns * pitchX, top = edge + Math.floor(n / columns) * pitchY;
    const right = left + pitchX - gap;
    const yOf = (value: number) => top + (pitchY - gap) * (high - value) / (high - low || 1);
    const pathOf = (curve: Float32Array) =>
      [...curve].flatMap((value, i) => [left + (right - left) * i / (POINTS - 1), yOf(value)]);
    return [
      ...curves.flatMap((curve, k) => {
        const path = pathOf(curve), paint = parts[k].magnitude > 0 ? peak : valley;
        return [
          { paths: [[...path, right, yOf(0), left, yOf(0)]], paint, opacity: 0.25 },
          { paths: [path], paint, stroke: pen },
        ];
      }),
      { paths: [pathOf(sum)], paint: palette.ink, stroke: 2.6 * pen },
    ];
  });
  return { size, background: paper, shapes: shapes.flat() };
}
