import { colourOfRidge, lit, misted } from "../paints.ts";
import { blend, colourOn } from "../gradient.ts";
import { ribbons, summitFaces } from "../faces.ts";
import type { Paint, Shape } from "../shapes.ts";
import { sunSide } from "../sky.ts";
import { isSurface, lowest, pathsOf, type Ridge, type Stage } from "../stage.ts";

/** A filled shape with mist at its foot, and light on the slopes that face the sun. */
export function fill(ridge: Ridge, stage: Stage): Shape[] {
  const colour = colourOfRidge(ridge, stage), side = sunSide(stage);
  const paint = (light: number) => misted(lit(colour, light, stage), ridge, stage);
  if (isSurface(stage)) {
    // An animation, which has no sun of its own, takes fewer tones for speed.
    const tones = ribbons(ridge, stage, side, stage.sun ? 4 : 2).filter(([, paths]) =>
      paths.length > 0
    );
    return [
      body(ridge, stage, paint(0)),
      ...tones.map(([light, paths]) => ({ paths, paint: paint(light) })),
    ];
  }
  const light = paint(0), shade = paint(-0.75);
  // A shadow fades away toward its foot, and is faint on a gentle slope.
  const shadows = summitFaces(ridge, stage, -side).map(({ path, top, foot, slope }) => {
    const colours = [1, 0.95, 0.8, 0.55, 0.25, 0].map((share, k) => {
      const y = top + (foot - top) * k / 5;
      const weight = Math.round(256 * share * Math.min(0.25 + 1.8 * slope, 1));
      return blend(colourOn(light, y), colourOn(shade, y), weight);
    });
    return { paths: [path], paint: { top, bottom: foot, colours } };
  });
  return [body(ridge, stage, light), ...shadows];
}

/** All that lies under a crest, as far down as can be seen. */
export function body(
  ridge: Ridge,
  stage: Stage,
  paint: Paint = misted(colourOfRidge(ridge, stage), ridge, stage),
): Shape {
  const paths = pathsOf(ridge.crest, stage).map((path) => {
    const left = path[0], right = path.at(-2)!;
    const bottom = lowest(ridge.floor, left, right, stage) + 2;
    for (let k = 1; k < path.length; k += 2) path[k] = Math.min(path[k], bottom);
    path.push(right, bottom, left, bottom);
    return path;
  });
  return { paths, paint };
}
