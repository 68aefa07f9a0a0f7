import { mix } from "../../palette/colour.ts";
import { colourAt } from "../../palette/ramp.ts";
import { slopesOf, Tones } from "../marks.ts";
import { colourOfRidge, lit } from "../paints.ts";
import type { Path, Shape } from "../shapes.ts";
import { lowest, type Ridge, type Stage, yAt } from "../stage.ts";

/** Bars with round tops and dark rims, in columns that all layers share, each lit by its slope. */
export function bars(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width], unit, settings: { density }, step, crowding, palette } = stage;
  const columns = Math.ceil(width * Math.max(density, 0.1) / ((30 - 10 * crowding) * unit));
  const pitch = width / columns, corner = Math.min(pitch / 2, 15 * unit), rim = 0.22 * corner;
  // The nearest bars are lighter than their layer, or they would be lost in their rims.
  const colour = colourAt(palette.layers, 1 - 0.8 * ridge.depth);
  const rims: Path[] = [], tones = new Tones(ridge, stage, colour);
  const slopeAt = slopesOf(ridge, stage, 2 * pitch);
  for (let k = 0; k < columns; k++) {
    const x = (k + 0.5) * pitch, top = yAt(ridge.crest, x, stage);
    // The nearer bar in this column hides the rest, once it is past its corners.
    const bottom = lowest(ridge.floor, x - step, x + step, stage) + corner + 2;
    if (!(top + corner < bottom)) continue;
    rims.push(barOf(x, pitch / 2, top, bottom, corner));
    const face = barOf(x, pitch / 2 - rim, top + rim * (1 - 0.7 * crowding), bottom, corner - rim);
    tones.add(face, tones.facing(slopeAt(x)));
  }
  const dark = lit(mix(colourOfRidge(ridge, stage), palette.layers[0][1], 0.6), -0.2, stage);
  return [{ paths: rims, paint: dark }, ...tones.shapes(0.6 + 0.4 * crowding)];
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
