import { resolve } from "node:path";
import type { Plan } from "../engine/plan.ts";
import type { Step } from "../engine/step.ts";
import { blame, UsageError } from "../errors.ts";
import { realPathOf } from "../graph/paths.ts";
import type { World } from "../model/world.ts";
import { quote } from "../text.ts";
import { hasTile, type Tile, tilesOf } from "./layout.ts";
import { nameOf, patternOf } from "./names.ts";

/** An output's tiles, and the pattern of their names. */
export interface TileSet {
  pattern: string;
  tiles: Tile[];
}

/** The tiles of those outputs that have any. No two may share a name, nor replace an input. */
export function tileSetsOf(world: World, plan: Plan, outputs: readonly Step[]): Map<Step, TileSet> {
  const sets = new Map<Step, TileSet>();
  const origins = plan.steps.flatMap(({ opened }) => opened?.origins ?? []);
  const read = new Set(origins.filter((origin) => typeof origin === "string").map(realPathOf));
  const written = new Set<string>();
  for (const step of outputs) {
    const { node, grid, terrain: { options: { file } } } = step;
    const refusal = (problem: string) => blame(node.name, new UsageError(problem));
    const claim = (path: string) => {
      if (written.has(resolve(path))) throw refusal(`${quote(path)} would be written twice`);
      written.add(resolve(path));
    };
    const pattern = patternOf(file, world, node.tiles);
    if (!pattern) {
      if (world.tile) throw refusal(`${quote(file)} is of the whole map, so no one tile makes it`);
      if (typeof file === "string") claim(file);
      continue;
    }
    if (!node.tiles) throw refusal("it cannot make tiles, so leave {x} and {y} out of its name");
    // Outputs on different grids have different counts of tiles, and one job serves them all.
    const elsewhere = !hasTile(grid, world) && outputs.some(({ grid }) => hasTile(grid, world));
    const tiles = elsewhere ? [] : tilesOf(grid, world);
    for (const path of tiles.map((tile) => nameOf(pattern, tile))) {
      claim(path);
      if (read.size === 0 || !read.has(realPathOf(path))) continue;
      throw refusal(`${quote(path)} is an input, which other tiles still need; pick another name`);
    }
    sets.set(step, { pattern, tiles });
  }
  if (sets.size > 0) return sets;
  const problem = "tile-size needs an output with {x} and {y} in its name, such as t_{x}_{y}.png";
  throw blame("world", new UsageError(problem));
}
