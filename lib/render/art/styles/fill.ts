import { colourOfRidge, lit, misted } from "../paints.ts";
import { lowPass } from "../profile.ts";
import type { Paint, Path, Shape } from "../shapes.ts";
import { sunSide } from "../sky.ts";
import { lowest, pathsOf, type Ridge, type Stage } from "../stage.ts";

/** A filled shape with mist at its foot, and light on the slopes that face the sun. */
export function fill(ridge: Ridge, stage: Stage): Shape[] {
  const { crowding } = stage, colour = colourOfRidge(ridge, stage), side = sunSide(stage);
  const face = (side: number, light: number) => (
    { paths: faces(ridge, stage, side), paint: misted(lit(colour, light, stage), ridge, stage) }
  );
  const light = face(side, 0.35 + 0.35 * crowding);
  return [body(ridge, stage), ...crowding > 0 ? [face(-side, -0.55 * crowding)] : [], light];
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

/** What a copy of the layer, moved away from one side, leaves uncovered: the slopes on that side. */
function faces({ crest, floor }: Ridge, stage: Stage, side: number): Path[] {
  const { step, unit, crowding } = stage, last = crest.length - 1;
  const shift = Math.ceil(unit * (34 - 20 * crowding) / step) * side;
  const near = lowPass(crest, 1.5 * unit / step);
  const under = new Float32Array(near.length);
  for (let i = 0; i <= last; i++) under[i] = near[Math.min(Math.max(i + shift, 0), last)];
  const paths: Path[] = [];
  const isLit = (i: number) => under[i] > crest[i] && crest[i] < floor[i] + 2;
  for (let i = 0; i <= last; i++) {
    const start = i;
    while (i <= last && isLit(i)) i++;
    if (i === start) continue;
    const path = [];
    for (let k = Math.max(start - 1, 0); k <= Math.min(i, last); k++) {
      if (!Number.isNaN(crest[k])) path.push(k * step, crest[k]);
    }
    for (let k = i - 1; k >= start; k--) {
      path.push(k * step, crest[k] + 1.5 * (under[k] - crest[k]));
    }
    paths.push(path);
  }
  return paths;
}
