import { surveyPath } from "../../../lib/algorithms/shapes/stations.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { STRIDE } from "../../../lib/core/shapes/feature.ts";

/** The ground under each of some paths, in metres. The map is read once for them all. */
export async function surveyAll(
  paths: readonly Float64Array[],
  input: Input,
  breathe: Tools["breathe"],
): Promise<Float64Array[]> {
  const all = new Float64Array(paths.reduce((sum, path) => sum + path.length, 0));
  let at = 0;
  for (const path of paths) all.set(path, at), at += path.length;
  const unit = input.metresPerUnit();
  const heights = (await surveyPath(all, input, breathe)).map((height) => height * unit);
  at = 0;
  return paths.map((path) => heights.subarray(at, at += path.length / STRIDE));
}
