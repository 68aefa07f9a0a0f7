import { colourOfRidge, lit, misted } from "../paints.ts";
import { ribbons, summitFaces } from "../faces.ts";
import type { Paint, Shape } from "../shapes.ts";
import { sunSide } from "../sky.ts";
import { lowest, pathsOf, type Ridge, type Stage } from "../stage.ts";

/** A filled shape with mist at its foot, and light on the slopes that face the sun. */
export function fill(ridge: Ridge, stage: Stage): Shape[] {
  const colour = colourOfRidge(ridge, stage), side = sunSide(stage);
  const paint = (light: number) => misted(lit(colour, light, stage), ridge, stage);
  if (stage.crowding > 0.65) {
    return [body(ridge, stage, paint(-0.4)), {
      paths: ribbons(ridge, stage, side),
      paint: paint(0.75),
    }];
  }
  return [body(ridge, stage, paint(0.28)), {
    paths: summitFaces(ridge, stage, -side),
    paint: paint(-0.24),
  }];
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
