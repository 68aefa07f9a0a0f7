// The shade on the floor round a model.

import type { Tools } from "../../core/definition.ts";
import { rowOf } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { soften } from "../blur.ts";
import type { Model } from "./model.ts";
import { borrowWords } from "./recycle.ts";
import { lightAt, type Shadows } from "./shadows.ts";
import type { Texture } from "./texture.ts";

/** A texture whose alpha is the shade, its top left corner, and the metres of a texel. */
export interface FloorShade {
  texture: Texture;
  corner: Pair;
  texel: number;
}

/** Texels along the map's side. */
const ACROSS = 200;

/** The weight of the shadow after each blur, of which each reaches twice as far as the last. */
const WEIGHTS = [0.12, 0.2, 0.26, 0.24, 0.18];

/**
 * The sun's shadow, blurred at several scales as under a broad lamp. The floor under the model is
 * in shadow too, so the blur also darkens it along the foot of every wall.
 */
export function floorShadeOf(model: Model, shadows: Shadows, tools: Tools): FloorShade {
  const { umbra, cell } = shadows, texel = model.side / ACROSS, margin = 2 ** WEIGHTS.length + 1;
  const corner: Pair = [umbra.x * cell[0] - margin * texel, umbra.y * cell[1] - margin * texel];
  const [width, height] = [umbra.width * cell[0], umbra.height * cell[1]]
    .map((metres) => Math.ceil(metres / texel) + 2 * margin);
  const [shade, sum, spare] = [0, 1, 2].map(() => tools.borrowField({ x: 0, y: 0, width, height }));
  const point = Float64Array.of(0, model.floor, 0), light = new Float64Array(2);
  for (let j = 0; j < height; j++) {
    const row = rowOf(shade, j);
    point[2] = corner[1] + (j + 0.5) * texel;
    for (let i = 0; i < width; i++) {
      point[0] = corner[0] + (i + 0.5) * texel;
      lightAt(light, shadows, point);
      row[i] = 1 - light[0];
    }
  }
  sum.data.fill(0);
  WEIGHTS.forEach((weight, n) => {
    soften(shade, 2 ** n, spare.data);
    for (let k = 0; k < sum.data.length; k++) sum.data[k] += weight * shade.data[k];
  });
  const texels = borrowWords(width * height, tools);
  for (let k = 0; k < texels.length; k++) texels[k] = 255 * sum.data[k] + 0.5 << 24;
  return { texture: [{ width, height, texels }], corner, texel };
}
