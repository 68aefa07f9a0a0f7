import { colourOfRidge, misted } from "../paints.ts";
import type { Paint, Shape } from "../shapes.ts";
import { lowest, pathsOf, type Ridge, type Stage } from "../stage.ts";

/** A filled shape with mist at its foot. */
export function fill(ridge: Ridge, stage: Stage): Shape[] {
  return [body(ridge, stage, misted(colourOfRidge(ridge, stage), ridge, stage))];
}

/** All that lies under a crest, as far down as can be seen. */
export function body(ridge: Ridge, stage: Stage, paint: Paint): Shape {
  const paths = pathsOf(ridge.crest, stage).map((path) => {
    const left = path[0], right = path.at(-2)!;
    const bottom = lowest(ridge.floor, left, right, stage) + 2;
    const seen = path.map((value, k) => k % 2 ? Math.min(value, bottom) : value);
    seen.push(right, bottom, left, bottom);
    return seen;
  });
  return { paths, paint };
}
