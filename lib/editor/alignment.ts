import { apply, inverse, type Transform } from "../core/georeference.ts";
import type { Grid, Pair } from "../core/grid.ts";
import { mappingOf } from "../core/place/mapping.ts";
import { pastOutputs, type Terrain } from "../core/terrain.ts";
import type { Plan } from "../engine/plan.ts";
import type { Alignment } from "./protocol.ts";

const IDENTITY: Transform = [0, 1, 0, 0, 0, 1];

/** Where a reshaper's map lies on its input's. Any other node has its input's cells. */
export async function alignmentOf(terrain: Terrain, plan: Plan): Promise<Alignment | undefined> {
  const { node, options, input } = terrain;
  if (node.role !== "reshaper") return undefined;
  const given = await plan.naturalGridOf(pastOutputs(input!));
  // A reshaper keeps a map's georeference true, so one that is made up shows what it does.
  const from = { ...given, geo: given.geo ?? { transform: IDENTITY } };
  const to = await node.grid!({ options, from });
  if (to.geo) return await alignmentByPlace(to, from);
  if (to.width !== from.width || to.height !== from.height) return { fit: "none" };
  return { fit: "exact", toResult: IDENTITY, heights: to.cell[0] / from.cell[0] };
}

async function alignmentByPlace(to: Grid, from: Grid): Promise<Alignment> {
  const mapping = await mappingOf(to, from);
  const at = (u: number, v: number): Pair => {
    const [column, row] = mapping.pointAt(u * to.width, v * to.height);
    return [column / from.width, row / from.height];
  };
  const [x, y] = at(0.5, 0.5);
  const [[a, c], [b, d]] = [[at(0.25, 0.5), at(0.75, 0.5)], [at(0.5, 0.25), at(0.5, 0.75)]]
    .map(([start, end]) => [2 * (end[0] - start[0]), 2 * (end[1] - start[1])]);
  const toResult = inverse([x - (a + b) / 2, a, b, y - (c + d) / 2, c, d]);
  if (!toResult.every(Number.isFinite)) return { fit: "none" };
  // A change of projection bends the map, which no one transform can follow.
  const fits = [0, 1].every((u) =>
    [0, 1].every((v) => {
      const [backU, backV] = apply(toResult, ...at(u, v));
      return Math.hypot(backU - u, backV - v) < 0.005;
    })
  );
  return { fit: fits ? "exact" : "middle", toResult, heights: 1 };
}
