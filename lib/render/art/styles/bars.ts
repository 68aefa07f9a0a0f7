import { chance, hash } from "../../../core/hash.ts";
import { slopesOf, Tones } from "../marks.ts";
import { colourOfRidge, lit, misted } from "../paints.ts";
import { type Path, rectangle, type Shape } from "../shapes.ts";
import { type Ridge, type Stage, yAt } from "../stage.ts";

/** Rectangles at equal spacing, each lit by the slope that it stands on. */
export function bars(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width, height], unit, settings: { density }, ridges, crowding } = stage;
  const pitch = unit * (24 - 6 * crowding) / Math.max(density, 0.1);
  // Nearer bars may stand below their crest, so only a whole layer's lowest point hides for sure.
  const bottom = 1 + ridges.slice(ridges.indexOf(ridge) + 1).reduce((least, { crest, opacity }) => {
    const y = crest.reduce((a, b) => Math.max(a, b));
    return opacity === 1 && y < least ? y : least;
  }, height);

  const blocks: Path[] = [], tones = new Tones(ridge, stage);
  const slopeAt = slopesOf(ridge, stage, pitch);
  let block: Path | undefined;
  // A few layers look better out of step, and many look better in columns.
  const offset = (1 - crowding) * chance(ridge.seed, 0);
  for (let k = 0; (k - offset) * pitch < width; k++) {
    const left = (k - offset) * pitch, x = left + pitch / 2, top = yAt(ridge.crest, x, stage);
    if (!(top < bottom)) {
      block = undefined;
      continue;
    }
    // Neighbours share one outline, or the sky would show through their seam.
    if (block) block.length -= 2;
    else blocks.push(block = [left, bottom]);
    block.push(left, top, left + pitch, top, left + pitch, bottom);
    const face = rectangle(left + 0.07 * pitch, top, left + 0.93 * pitch, bottom);
    tones.add(face, { x, y: top, seed: hash(ridge.seed, k) }, slopeAt(x), 0.35);
  }
  const colour = colourOfRidge(ridge, stage);
  return [
    { paths: blocks, paint: misted(lit(colour, -0.5, stage), ridge, stage) },
    ...tones.shapes(0.6 + 0.4 * crowding),
  ];
}
