import { clampIndex } from "../../core/clamp.ts";
import type { Adapter } from "../../engine/plan.ts";
import type { Fitting, Tag } from "../../core/definition.ts";
import { blame, UsageError } from "../../core/errors.ts";
import { resampleInto, sourceRegion } from "../../core/resample.ts";
import { indexOf, rowOf } from "../../core/field.ts";
import { remapped } from "../../core/georeference.ts";
import {
  between,
  describeGrid,
  type Grid,
  type Pair,
  type Region,
  sameGrid,
  tilesAlong,
} from "../../core/grid.ts";
import { type Reshaper, reshaper, terrainOf } from "../../engine/node.ts";
import { type TargetName, type World, WORLD_OPTIONS } from "../../core/world.ts";
import { pastOutputs, type Terrain } from "../../core/terrain.ts";
import { figure } from "../../core/text.ts";
import type { Sizes, VertexGrid } from "./target.ts";
import { sideFor, SIZES } from "./targets.ts";

interface FitOptions {
  engine?: TargetName;
  tileSize?: number;
}

/** The world's tile size, on a step that fits a map to an engine. Its input is the map itself. */
export const FITTED: Tag<Pick<FitOptions, "tileSize">> = { name: "fitted" };

/** The vertices that lie on the map, and how many lie beyond each edge of it along x and y. */
interface Inset {
  inner: Grid;
  margins: Pair;
}

/** A world with the tiles that its game engine needs. */
export function fitTiles(world: World, engine: TargetName): World {
  const target = SIZES[engine], { tiles } = target;
  const { overlap = tiles.overlap, tileSize = tiles.side } = world;
  if (overlap !== tiles.overlap) {
    const problem = `overlap must be ${tiles.overlap} for ${target.title}, got ${overlap}`;
    throw blame("world", new UsageError(problem));
  }
  return { ...world, overlap, tileSize: sideFor(target, tileSize) };
}

/** Fits what leaves a job to the world's game engine, if it has one. */
export function fitterFor({ for: engine, tileSize }: World): Adapter | undefined {
  return engine && {
    substitute: withoutHoles,
    reshape(terrain, from) {
      const grid = fittedGrid(from, { engine, tileSize });
      const { corner, title, sides } = SIZES[engine], same = sameGrid(grid, from);
      checkFit(terrain, { from, to: grid, title, sides });
      // Where tiles move the terrain, outputs that make none learn of that from the step.
      if (same && `${corner(grid, tileSize)}` === `${corner(grid)}`) return undefined;
      return { terrain: fit(terrain, { engine, tileSize }), grid: same ? from : grid };
    },
  };
}

/** No engine takes holes, so a filter that can do without them does when it is written for one. */
function withoutHoles(output: Terrain, given: Terrain): Terrain {
  const { node, options, input } = pastOutputs(given);
  const writesHoles = output.node.name === "write" && output.options.holes === undefined;
  if (!writesHoles || !node.withoutHoles) return given;
  return terrainOf(node, { ...options, ...node.withoutHoles }, input);
}

/** Lets the last step that has a say refuse the fit, if no step has reshaped the map since. */
function checkFit(terrain: Terrain, fitting: Fitting): void {
  for (; ["filter", "output"].includes(terrain.node.role); terrain = terrain.input!) {
    if (terrain.node.checkFit) return terrain.node.checkFit(terrain.options as never, fitting);
  }
}

/** The grid that an engine accepts for a map, with the same centre. Refuses a map that has none. */
export function fittedGrid(from: Grid, { engine, tileSize }: FitOptions): Grid {
  const target = SIZES[engine!];
  try {
    const to = { ...from, ...target.lattice?.(from, tileSize) ?? squares(from, target, tileSize) };
    target.check?.(to, tileSize);
    const [x, y] = stepsBetween(from, to);
    const [left, top] = [(from.width - to.width * x) / 2, (from.height - to.height * y) / 2];
    return { ...to, geo: from.geo && remapped(from.geo, [left, x, 0, top, 0, y]) };
  } catch (error) {
    throw blame("world", error);
  }
}

/** Resamples what an output writes, for the world's `for`. */
export const fit: Reshaper<FitOptions> = reshaper({
  name: "fit",
  url: import.meta.url,
  summary: "Fits heights to a size that a game engine accepts.",
  options: { engine: WORLD_OPTIONS.for, tileSize: WORLD_OPTIONS.tileSize },
  grid: ({ from, options }) => fittedGrid(from, options),
  prepare({ input: { grid: from, range, holes }, grid, options, note }) {
    const { title } = SIZES[options.engine!], tags = { [FITTED.name]: options };
    if (!sameGrid(from, grid)) {
      note(`${describeGrid(from)} become ${describeGrid(grid)}, for ${title}`);
    }
    const inset = insetOf(from, grid);
    for (const [axis, edges] of ["west and east", "north and south"].entries()) {
      const metres = inset.margins[axis] * grid.cell[axis];
      if (metres) note(`the ${edges} edges are continued for ${figure(metres)} m, to fill it`);
    }
    return { range, holes, tags, from, steps: stepsBetween(from, grid), ...inset };
  },
  needs: (region, { prepared }) =>
    sourceRegion(nearestInner(region, prepared), prepared.from, prepared.inner, prepared.steps),
  kernel(out, { input, prepared }) {
    const { from, steps, inner, margins: [left, top] } = prepared;
    if (!left && !top) return resampleInto(out, input, from, inner, steps);
    const region = nearestInner(out, prepared);
    const field = { ...region, data: new Float32Array(region.width * region.height) };
    resampleInto(field, input, from, inner, steps);
    for (let y = out.y; y < out.y + out.height; y++) {
      const row = rowOf(out, y), start = indexOf(field, 0, clampIndex(y - top, inner.height));
      for (let i = 0; i < row.length; i++) {
        row[i] = field.data[start + clampIndex(out.x + i - left, inner.width)];
      }
    }
  },
});

/** New vertices run from one edge of the map to the other, so the engine has the map's extent. */
function squares({ width, height, cell }: Grid, target: Sizes, tileSize?: number): VertexGrid {
  const { overlap } = target.tiles;
  const [across, down] = [width, height].map((cells, axis) => {
    const count = tileSize
      ? tilesAlong(cells, tileSize, overlap) * (tileSize - overlap) + overlap
      : sideFor(target, Math.max(width, height));
    return { count, spacing: count === cells ? cell[axis] : cells * cell[axis] / (count - 1) };
  });
  return { width: across.count, height: down.count, cell: [across.spacing, down.spacing] };
}

function stepsBetween(from: Grid, to: Grid): Pair {
  return [to.cell[0] / from.cell[0], to.cell[1] / from.cell[1]];
}

function insetOf(from: Grid, to: Grid): Inset {
  const steps = stepsBetween(from, to);
  const [x, y] = (["width", "height"] as const).map((side, axis) => {
    const half = (to[side] - 1) / 2;
    const beyond = Math.ceil(half - from[side] / steps[axis] / 2 - 1e-6);
    return Math.max(0, Math.min(beyond, Math.floor(half)));
  });
  return { inner: { ...to, width: to.width - 2 * x, height: to.height - 2 * y }, margins: [x, y] };
}

/** The inner vertices that a region's vertices take their heights from. */
function nearestInner(region: Region, { inner, margins }: Inset): Region {
  const [x, y] = [region.x - margins[0], region.y - margins[1]];
  return between(
    clampIndex(x, inner.width),
    clampIndex(y, inner.height),
    clampIndex(x + region.width - 1, inner.width) + 1,
    clampIndex(y + region.height - 1, inner.height) + 1,
  );
}
