// A road has culverts, so water is found on the ground as it was before, and hidden by the road.

import { type Hollows, runAt, type Runs } from "../../../lib/algorithms/water/hollows.ts";
import type { Count } from "../../../lib/algorithms/water/tiles.ts";
import { sharedInts } from "../../../lib/core/portable.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { rowOf } from "../../../lib/core/field.ts";
import { LINES } from "../../../lib/core/shapes/feature.ts";
import { List } from "../../../lib/engine/list.ts";

/** A terrain without the `road` steps that it ends in. */
export function beforeRoads(input: Input): Input {
  const isRoad = input.tag(LINES)?.every(({ kind }) => kind === "road");
  return isRoad ? beforeRoads(input.upstream("input")!) : input;
}

/** The cells that roads have changed. A hollow whose rim they cut is lowered to that cut. */
export async function earthworksOf(
  after: Input,
  before: Input,
  { runs, owners, level }: Hollows,
  count: Count,
  { breathe }: Tools,
): Promise<Runs> {
  const { width } = after.grid, edges = new List(Int32Array, count);
  const breach = (cell: number, height: number) => {
    if (runAt(runs, cell) >= 0) return;
    for (let j = -width; j <= width; j += width) {
      for (let i = -1; i <= 1; i++) {
        const run = runAt(runs, cell + j + i);
        if (run >= 0 && height < level[owners[run]]) level[owners[run]] = height;
      }
    }
  };
  const strips = after === before ? [] : after.strips({ beside: [before] });
  for await (const { rows, field, others } of strips) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      const now = rowOf(field, y, rows), was = rowOf(others[0], y, rows);
      for (let i = 0; i <= width; i++) {
        const isChanged = i < width && (now[i] < was[i] || now[i] > was[i]);
        if (+isChanged !== edges.length % 2) edges.push(y * width + i);
        if (isChanged && now[i] < was[i]) breach(y * width + i, now[i]);
      }
      if (y % Math.ceil(2 ** 16 / width) === 0) await breathe();
    }
  }
  const [starts, ends] = [0, 1].map(() => sharedInts(edges.length / 2));
  edges.values.forEach((cell, n) => (n % 2 ? ends : starts)[n >> 1] = cell);
  return { starts, ends };
}
