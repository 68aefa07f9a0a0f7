// Lays the user's shapes on the ground of a still.

import { closed } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { type Feature, MAX_POINTS } from "../../../lib/core/shapes/feature.ts";
import { pathsOf } from "../../../lib/core/shapes/path.ts";
import { counted } from "../../../lib/core/text.ts";
import type { Group } from "../../../lib/render/art/shapes.ts";
import type { LayerScene } from "../../../lib/render/art/scene.ts";
import type { View } from "../../../lib/render/art/view.ts";
import { drawnWidth, type OverlayStyle } from "../../../lib/render/overlay.ts";
import { groupOf, type Spot } from "../../../lib/render/art/user_shapes.ts";
import { drape } from "./drape.ts";
import { projectionOf } from "./projection.ts";

/** What is kept of each point on the page, and what waits to be collected. */
const POINT_BYTES = 160;

/** A group for each feature, with polygons behind lines, and points in front. */
export async function groupsOf(
  features: readonly Feature[],
  style: OverlayStyle,
  scene: LayerScene,
  view: View,
  grid: Grid,
  { breathe, note, reserve }: Tools,
): Promise<Group[]> {
  const projection = projectionOf(scene, view), groups: Group[] = [], unseen: Feature[] = [];
  // A pen plotter would trace a casing, and fills nothing.
  const plotted = scene.settings.style === "lines" || scene.stack !== undefined || !!scene.pen;
  let count = 0;
  for (const kind of ["polygon", "line", "point"] as const) {
    for (const feature of features.filter((one) => one.kind === kind)) {
      const paths: Spot[][] = [];
      for (const path of pathsOf(feature)) {
        const spots: Spot[] = [];
        const line = kind === "polygon" ? closed(path) : path;
        for (const spot of drape(line, projection, grid, (own) => drawnWidth(style, kind, own))) {
          spots.push(spot);
          if (++count % 2 ** 14 > 0) continue;
          if (count > MAX_POINTS) {
            const limit = counted(MAX_POINTS, "point");
            throw new UsageError(`the shapes take more than ${limit} to follow the ground`);
          }
          reserve(POINT_BYTES * 2 ** 14, "it lays shapes on the ground");
          await breathe();
        }
        paths.push(spots);
      }
      const spots = paths.flat();
      if (spots.some(({ onMap }) => onMap) && !spots.some(({ seen }) => seen)) unseen.push(feature);
      groups.push(groupOf(feature, paths, style, scene.size, plotted));
    }
  }
  if (unseen.length > 0) {
    const more = unseen.length > 1 ? `and ${counted(unseen.length - 1, "other shape")} are` : "is";
    note(`${unseen[0].label} ${more} out of sight`, { hiddenShapes: unseen.length });
  }
  return groups;
}
