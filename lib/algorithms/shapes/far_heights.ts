import type { Input, Tools } from "../../core/definition.ts";
import { type Feature, HEIGHT, STRIDE } from "../../core/shapes/feature.ts";
import { figure } from "../../core/text.ts";
import { surveyPath } from "./stations.ts";

/** A shape's own height that is further from the ground, in metres, may mean something else. */
const FAR = 20;

/** The most points that are measured. Of more, an even sample is. */
const MEASURED = 2 ** 16;

/** Tells of the shape whose own height, taken as an elevation, is furthest from the ground. */
export async function tellOfFarHeights(
  features: readonly Feature[],
  input: Input,
  { breathe, note }: Pick<Tools, "breathe" | "note">,
): Promise<void> {
  const paths = features.flatMap(({ paths }) => paths);
  const every = Math.ceil(paths.reduce((sum, path) => sum + path.length / STRIDE, 0) / MEASURED);
  const points: number[] = [], labels: string[] = [];
  let count = 0;
  for (const { paths, height = NaN, label } of features) {
    for (const path of paths) {
      for (let at = 0; at < path.length; at += STRIDE) {
        const own = Number.isNaN(path[at + HEIGHT]) ? height : path[at + HEIGHT];
        if (Number.isNaN(own) || count++ % every > 0) continue;
        points.push(path[at], path[at + 1], 0, own), labels.push(label);
      }
    }
  }
  if (labels.length === 0) return;
  const ground = await surveyPath(Float64Array.from(points), input, breathe);
  const unit = input.metresPerUnit();
  let widest = FAR, found = -1;
  for (let n = 0; n < labels.length; n++) {
    const gap = Math.abs(points[STRIDE * n + HEIGHT] - ground[n] * unit);
    if (gap > widest) widest = gap, found = n;
  }
  if (found < 0) return;
  note(
    `${labels[found]} has a height of ${figure(points[STRIDE * found + HEIGHT], 4)} m, which is ` +
      `${figure(widest, 3)} m from the ground there; a height is an elevation, and a shape with ` +
      "none follows the ground",
  );
}
