// Brings a placed terrain onto another placed grid, as a step of a job.

import type { Definition, Input, Tools } from "../core/definition.ts";
import { UsageError } from "../core/errors.ts";
import type { Field } from "../core/field.ts";
import { apply } from "../core/georeference.ts";
import { type Grid, type Pair, type Region, resized, sameGrid } from "../core/grid.ts";
import { layInto } from "../core/place/lay.ts";
import { type Mapping, mappingOf } from "../core/place/mapping.ts";
import { nameOf, sameSystem } from "../core/place/system.ts";
import { Terrain } from "../core/terrain.ts";
import type { Anchor } from "./anchor.ts";

/** What a node that lays its input by its place has prepared. */
export interface Laid {
  range: Pair;
  mapping: Mapping;
  scratch: number;
  uneven: boolean;
}

/** From this many old cells to a new one, the input is first shrunk by `REDUCTION`. */
const REDUCED_FROM = 32, REDUCTION = 8;

/** The parts of a reshaper that lays its input on its own grid. */
export const BY_PLACE: {
  laysByPlace: true;
  prepare(context: { input: Input; grid: Grid }): Promise<Laid>;
  needs(region: Region, context: { prepared: Laid }): Region;
  beforeNeeds(
    region: Region,
    context: Pick<Tools, "breathe"> & { prepared: Laid },
  ): Promise<void> | undefined;
  compute(out: Field, context: Tools & { input: Field; prepared: Laid }): Promise<void>;
} = {
  laysByPlace: true,
  prepare: async ({ input, grid }) => (
    { range: input.range, mapping: await mappingOf(grid, input.grid), scratch: 0, uneven: true }
  ),
  needs: (region, { prepared }) => prepared.mapping.sourceRegion(region),
  beforeNeeds: (region, { prepared, breathe }) => prepared.mapping.survey?.(region, breathe),
  compute: (out, { input, prepared: { mapping, range }, ...tools }) =>
    layInto(out, input, mapping, tools, range),
};

type LayOptions = { options: { grid: Grid; note?: string } };

const LAY: Definition = {
  role: "reshaper",
  name: "lay",
  url: import.meta.url,
  summary: "Lays placed heights on another placed grid.",
  options: {},
  ...BY_PLACE,
  grid: ({ options }: LayOptions) => options.grid,
  prepare(context: LayOptions & Tools & { input: Input; grid: Grid }) {
    if (context.options.note) context.note(context.options.note);
    return BY_PLACE.prepare(context);
  },
};

/** A placed terrain on another placed grid, with holes beyond its edge. */
export function laidOn(input: Terrain, grid: Grid, note?: string): Terrain {
  return new Terrain(LAY, { grid, note }, input);
}

/**
 * A second input laid on `grid`, which is the map's at some resolution. Nothing if it has the map's
 * own cells. One that misses the map is refused.
 */
export async function layingOf(
  input: Terrain,
  own: Anchor,
  map: Anchor,
  grid: Grid,
): Promise<Terrain | undefined> {
  const [a, b] = [own, map].map(({ grid }) => grid.geo!.crs);
  if (sameGrid(own.grid, map.grid) && (!a || !b || await sameSystem(a, b))) return undefined;
  if (!(await mappingOf(map.grid, own.grid)).overlaps()) {
    throw new UsageError(
      `${own.label} misses ${map.label}: it lies ${placeOf(own.grid)}, and the map ` +
        placeOf(map.grid),
    );
  }
  const assumed = !a === !b
    ? ""
    : `, taking ${(a ? map : own).label} to be in ${nameOf(a ?? b)}, as it names no system`;
  return laidOn(input, grid, `laid ${own.label} by its place${assumed}`);
}

/**
 * An input shrunk in stages, if the cells of `to` are far larger. In one step, a single row could
 * need more of the input than fits in memory.
 */
export async function reducedFor(
  input: Terrain,
  from: Grid,
  to: Grid,
): Promise<{ terrain: Terrain; grid: Grid } | undefined> {
  let { leastSteps: steps } = await mappingOf(to, from), reduced = { terrain: input, grid: from };
  for (;;) {
    const sides = [reduced.grid.width, reduced.grid.height];
    const cut = sides.map((side, n) =>
      steps[n] >= REDUCED_FROM && side >= REDUCED_FROM ? Math.ceil(side / REDUCTION) : side
    );
    if (cut[0] === sides[0] && cut[1] === sides[1]) break;
    const grid = resized(reduced.grid, cut[0], cut[1]);
    const note = `shrank it to ${cut[0]} × ${cut[1]} cells first`;
    reduced = { terrain: laidOn(reduced.terrain, grid, note), grid };
    steps = [steps[0] * cut[0] / sides[0], steps[1] * cut[1] / sides[1]];
  }
  return reduced.grid === from ? undefined : reduced;
}

/** "from 500000,5100000 to 501000,5101000 in EPSG:32633". */
function placeOf({ width, height, geo }: Grid): string {
  const corners = [[0, 0], [width, 0], [0, height], [width, height]]
    .map(([i, j]) => apply(geo!.transform, i, j));
  const [low, high] = [Math.min, Math.max].map((end) =>
    [0, 1].map((n) => Number(end(...corners.map((corner) => corner[n])).toPrecision(8)))
  );
  return `from ${low} to ${high} in ${geo!.crs ? nameOf(geo!.crs) : "no named system"}`;
}
