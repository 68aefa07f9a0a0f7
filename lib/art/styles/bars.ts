import { chance } from "../../maths/hash.ts";
import { colourOfRidge, lit, misted } from "../paints.ts";
import { type Path, rectangle, type Shape } from "../shapes.ts";
import { sunSide } from "../sky.ts";
import { type Ridge, type Stage, yAt } from "../stage.ts";

/** Rectangles at equal spacing, each with a face toward the sun. */
export function bars(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width, height], unit, settings: { density }, ridges, crowding } = stage;
  const pitch = unit * (24 - 6 * crowding) / Math.max(density, 0.1);
  const side = sunSide(stage) < 0 ? 0 : 0.7;
  // Nearer bars may stand below their crest, so only a whole layer's lowest point hides for sure.
  const bottom = 1 + ridges.slice(ridges.indexOf(ridge) + 1).reduce((least, { crest, opacity }) => {
    const y = crest.reduce((a, b) => Math.max(a, b));
    return opacity === 1 && y < least ? y : least;
  }, height);

  const blocks: Path[] = [], faces: Path[] = [];
  let block: Path | undefined;
  for (let left = -pitch * chance(ridge.seed, 0); left < width; left += pitch) {
    const top = yAt(ridge.crest, left + pitch / 2, stage);
    if (!(top < bottom)) {
      block = undefined;
      continue;
    }
    // Neighbours share one outline, or the sky would show through their seam.
    if (block) block.length -= 2;
    else blocks.push(block = [left, bottom]);
    block.push(left, top, left + pitch, top, left + pitch, bottom);
    faces.push(rectangle(left + side * pitch, top, left + (side + 0.3) * pitch, bottom));
  }
  const colour = colourOfRidge(ridge, stage);
  return [
    { paths: blocks, paint: misted(lit(colour, -0.1, stage), ridge, stage) },
    { paths: faces, paint: misted(lit(colour, 0.45, stage), ridge, stage) },
  ];
}
