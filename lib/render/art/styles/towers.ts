import { chance, hash } from "../../../core/hash.ts";
import { mix } from "../../palette/colour.ts";
import { colourOfRidge, lit, misted } from "../paints.ts";
import { type Path, rectangle, type Shape } from "../shapes.ts";
import { sunColour, sunSide } from "../sky.ts";
import { lowest, type Ridge, type Stage, yAt } from "../stage.ts";

/** Bars `pitch` apart as towers, each with a level top, a shaded side and some lit windows. */
export function towers(ridge: Ridge, stage: Stage, pitch: number): Shape[] {
  const { size: [width], palette } = stage, side = sunSide(stage), storey = 0.3 * pitch;
  const fronts: Path[] = [], sides: Path[] = [], windows: Path[] = [];
  for (let k = 0; k * pitch < width; k++) {
    const x = (k + 0.5) * pitch, top = yAt(ridge.crest, x, stage), seed = hash(ridge.seed, k);
    const bottom = lowest(ridge.floor, x - pitch, x + pitch, stage) + 2;
    if (!(top < bottom)) continue;
    fronts.push(rectangle(x - 0.5 * pitch, top, x + 0.5 * pitch, bottom));
    sides.push(rectangle(x - side * 0.5 * pitch, top, x - side * 0.22 * pitch, bottom));
    for (let row = 1; top + row * storey < bottom; row++) {
      for (const column of [0, 1]) {
        if (chance(seed, 2 * row + column) > 0.7 * chance(seed, 0) - 0.015 * row) continue;
        const middle = x + side * pitch * 0.28 * column, y = top + row * storey;
        windows.push(rectangle(middle - 0.07 * pitch, y, middle + 0.07 * pitch, y + 0.5 * storey));
      }
    }
  }
  const colour = colourOfRidge(ridge, stage),
    lamp = mix(sunColour(stage), palette.sky.horizon, 0.25);
  return [
    { paths: fronts, paint: misted(colour, ridge, stage) },
    { paths: sides, paint: misted(lit(colour, -0.5, stage), ridge, stage) },
    { paths: windows, paint: mix(colour, lamp, 0.45 + 0.5 * ridge.depth) },
  ];
}
