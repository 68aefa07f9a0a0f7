import { slopesOf, Tones } from "../marks.ts";
import type { Path, Shape } from "../shapes.ts";
import { lowest, type Ridge, type Stage, yAt } from "../stage.ts";

/** The share of its column that a bar fills. */
const FILLED = 0.8;

/** Slender bars with round tops, in columns that all layers share, each lit by its slope. */
export function bars(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width], unit, settings: { density }, step } = stage;
  const columns = Math.ceil(width * Math.max(density, 0.1) / (27 * unit)), pitch = width / columns;
  const half = pitch * FILLED / 2, corner = Math.min(half, 11 * unit);
  const tones = new Tones(ridge, stage), slopeAt = slopesOf(ridge, stage, 2 * pitch);
  for (let k = 0; k < columns; k++) {
    const x = (k + 0.5) * pitch, top = yAt(ridge.crest, x, stage);
    // The nearer bar in this column hides the rest, once it is past its corners.
    const bottom = lowest(ridge.floor, x - step, x + step, stage) + corner + 2;
    if (top + corner < bottom) {
      tones.add(barOf(x, half, top, bottom, corner), tones.facing(slopeAt(x)));
    }
  }
  return tones.shapes(0.55);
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
