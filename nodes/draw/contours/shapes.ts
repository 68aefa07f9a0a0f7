// Lays the user's shapes on a page of contour lines.

import { closed } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { type Feature, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { pathsOf } from "../../../lib/core/shapes/path.ts";
import { pageOf } from "../../../lib/io/vectors/svg.ts";
import { drawnWidth, overlayStyleOf, withoutCrowding } from "../../../lib/render/overlay.ts";
import { groupOf, type Spot } from "../../../lib/render/art/user_shapes.ts";
import type { Group } from "../../../lib/render/art/shapes.ts";
import { groupElement } from "../../../lib/render/art/svg.ts";

/** The SVG of some features, in pieces. */
export async function* overlayOf(
  features: readonly Feature[],
  colour: string | undefined,
  grid: Grid,
  tools: Tools,
): AsyncGenerator<string> {
  let count = 0;
  yield `\n<g class="shapes" stroke="none">\n`;
  for await (const group of groupsOf(features, colour, grid, tools)) {
    yield groupElement(group, `s${count++}`);
  }
  yield "</g>";
}

/** A group for each feature, with polygons behind lines, and points in front. */
export async function* groupsOf(
  features: readonly Feature[],
  colour: string | undefined,
  grid: Grid,
  { breathe }: Tools,
  plotted = false,
): AsyncGenerator<Group> {
  const { perMetre } = pageOf(grid);
  const size: Pair = [grid.width * grid.cell[0] * perMetre, grid.height * grid.cell[1] * perMetre];
  const style = await overlayStyleOf(colour, Math.max(...size));
  for (const kind of ["polygon", "line", "point"] as const) {
    for (const feature of features.filter((one) => one.kind === kind)) {
      const paths = pathsOf(feature).map((metres) => {
        const line = kind === "polygon" ? closed(metres) : metres;
        const path = withoutCrowding(line.map((value) => value * perMetre)), spots: Spot[] = [];
        for (let at = 0; at < path.length; at += STRIDE) {
          const x = path[at], y = path[at + 1], width = drawnWidth(style, kind, path[at + WIDTH]);
          const onMap = x >= 0 && y >= 0 && x <= size[0] && y <= size[1];
          spots.push({ x, y, width, floor: Infinity, onMap, seen: onMap || kind !== "point" });
        }
        return spots;
      });
      yield groupOf(feature, paths, style, size, plotted);
      await breathe();
    }
  }
}
