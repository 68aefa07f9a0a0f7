import { chance, hash } from "../../../core/hash.ts";
import { mix } from "../../palette/colour.ts";
import { slopesOf, Tones } from "../marks.ts";
import { colourOfRidge, lit, mistOf } from "../paints.ts";
import { lowPass } from "../profile.ts";
import type { Path, Shape } from "../shapes.ts";
import { isNight } from "../sky.ts";
import { isSurface, lowest, type Ridge, type Stage, yAt } from "../stage.ts";
import { body } from "./fill.ts";

/** The share of its column that a bar fills. */
const FILLED = 0.74;

/** Bars with round tops, in columns that all layers share. Each fades into the mist at its foot. */
export function bars(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width], unit, settings: { density, haze }, step, crowding, spacing } = stage;
  const columns = Math.ceil(width * Math.max(density, 0.1) / ((24 - 6 * crowding) * unit));
  const pitch = width / columns, half = FILLED * pitch / 2, corner = Math.min(half, 9 * unit);
  const colour = colourOfRidge(ridge, stage), slopeAt = slopesOf(ridge, stage, 2 * pitch);
  const tones = new Tones(ridge, stage), fading: Shape[] = [], surface = isSurface(stage);
  const mist = surface
    ? lit(colour, -0.8, stage)
    : mix(colour, mistOf(ridge, stage), 0.15 + haze * (1.5 - 0.9 * Math.min(ridge.depth, 1)));
  for (let k = 0; k < columns; k++) {
    const x = (k + 0.5) * pitch, top = yAt(ridge.crest, x, stage);
    // The nearer bar in this column hides the rest, once it is past its corners.
    const bottom = lowest(ridge.floor, x - step, x + step, stage) + corner + 2;
    if (!(top + corner < bottom)) continue;
    const bar = barOf(x, half, top, bottom, corner), light = tones.facing(slopeAt(x));
    if (surface) tones.add(bar, light);
    else {
      const length = (1.2 * spacing + 0.75 * (ridge.base - top) + unit) *
        (0.7 + 0.6 * chance(hash(ridge.seed, k), 0));
      const tip = lit(
        colour,
        0.45 * light - (isNight(stage.palette) ? -0.3 : 0.45) * (1 - ridge.depth) - 0.1,
        stage,
      );
      fading.push({ paths: [bar], paint: { top, bottom: top + length, colours: [tip, mist] } });
    }
  }
  // The ground between the bars lies a little lower, so that their tops stand free.
  const crest = lowPass(ridge.crest, 0.3 * pitch / step).map((y) => y + 1.3 * pitch);
  const ground = { ...ridge, crest, floor: ridge.floor.map((y) => y + 8 * pitch) };
  return [body(ground, stage, mist), ...surface ? tones.shapes(0.9) : fading];
}

function barOf(x: number, half: number, top: number, bottom: number, corner: number): Path {
  const path = [x - half, bottom];
  for (const side of [-1, 1]) {
    for (let k = 0; k <= 4; k++) {
      const angle = (k / 4 + (side - 1) / 2) * Math.PI / 2;
      path.push(
        x + side * (half - corner) + corner * Math.sin(angle),
        top + corner * (1 - Math.cos(angle)),
      );
    }
  }
  path.push(x + half, bottom);
  return path;
}
