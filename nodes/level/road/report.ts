// What is told of the roads: their lines, and their figures.

import type { Tools } from "../../../lib/core/definition.ts";
import { between, intersection, wholeOf } from "../../../lib/core/grid.ts";
import { sharedBuffer } from "../../../lib/core/portable.ts";
import { HEIGHT, type MadeLine, STRIDE } from "../../../lib/core/shapes/feature.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import { buildRoads, type Moved } from "./earthworks.ts";
import type { Plan } from "./plan.ts";
import { readSite, type Site } from "./stations.ts";

/** The side of the squares in which earth is measured, in cells. */
const WINDOW = 256;

/** The centre lines, with the heights of the surface. */
export function linesOf({ stations: { roads, points }, design: { heights } }: Plan): MadeLine[] {
  // Every worker is sent the tags, and shared memory is not copied.
  const all = new Float64Array(sharedBuffer(points.byteLength));
  all.set(points);
  heights.forEach((height, n) => all[STRIDE * n + HEIGHT] = height);
  return roads.map(({ course: { name }, first, last }) => ({
    kind: "road",
    ...name !== undefined && { name },
    path: all.subarray(STRIDE * first, STRIDE * (last + 1)),
  }));
}

/** Notes the length, the steepest grade, the cut and fill, and the bridges of all roads. */
export async function reportRoads(plan: Plan, site: Site, tools: Tools): Promise<void> {
  const { stations: { roads, lengths, water }, design: { grades } } = plan;
  if (roads.length === 0) return;
  let length = 0, steepestGrade = 0, bridges = 0;
  for (let n = 0; n < lengths.length; n++) {
    length += lengths[n], steepestGrade = Math.max(steepestGrade, 100 * grades[n]);
    if (!Number.isNaN(water[n]) && Number.isNaN(water[n - 1] ?? NaN)) bridges++;
  }
  // A level road's grade is only rounding.
  if (steepestGrade < 1e-6) steepestGrade = 0;
  const { cut, fill } = await volumesOf(plan, site, tools);
  const whole = (amount: number, unit: string) =>
    counted(Math.round(amount), "").replace(/s?$/, unit);
  tools.note(
    `${whole(length, "m")} of road, at most ${figure(steepestGrade, 3)}% steep, with ` +
      `${whole(cut, "m³")} of cut and ${whole(fill, "m³")} of fill` +
      (bridges > 0 ? `, and ${counted(bridges, "bridge")}` : ""),
    { length, steepestGrade, cut, fill, bridges },
  );
}

/** Builds the roads once without keeping them, so that every tile reports the same cubic metres. */
async function volumesOf({ earthworks }: Plan, site: Site, { breathe }: Tools): Promise<Moved> {
  const { grid } = site.input, { points, reaches } = earthworks.segments;
  const across = Math.ceil(grid.width / WINDOW), counts = [across, Math.ceil(grid.height / WINDOW)];
  const squares = new Set<number>();
  const spanOf = (n: number, axis: number) => {
    const from = points[STRIDE * n + axis], to = points[STRIDE * n + STRIDE + axis];
    const side = WINDOW * grid.cell[axis];
    return [
      Math.max(0, Math.floor((Math.min(from, to) - reaches[n]) / side)),
      Math.min(counts[axis] - 1, Math.floor((Math.max(from, to) + reaches[n]) / side)),
    ];
  };
  for (let n = 0; n < reaches.length; n++) {
    if (reaches[n] < 0) continue;
    const [left, right] = spanOf(n, 0), [top, bottom] = spanOf(n, 1);
    for (let j = top; j <= bottom; j++) {
      for (let i = left; i <= right; i++) squares.add(j * across + i);
    }
  }
  const total = { cut: 0, fill: 0 }, area = grid.cell[0] * grid.cell[1];
  for (const square of Float64Array.from(squares).sort()) {
    const x = square % across * WINDOW, y = Math.floor(square / across) * WINDOW;
    const region = intersection(between(x, y, x + WINDOW, y + WINDOW), wholeOf(grid));
    const { cut, fill } = await readSite(
      site,
      region,
      (ground, water) => buildRoads(undefined, region, ground, water, earthworks, grid),
    );
    total.cut += cut * area, total.fill += fill * area;
    await breathe();
  }
  return total;
}
