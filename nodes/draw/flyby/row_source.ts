import { ease } from "../../../lib/algorithms/ease.ts";
import { fitting } from "../../../lib/render/overview.ts";
import { mirrored } from "../../../lib/algorithms/mirror.ts";
import { sourceRegion } from "../../../lib/core/resample.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { bandOf, type Field, rowOf } from "../../../lib/core/field.ts";
import { type Grid, resized } from "../../../lib/core/grid.ts";
import { planesOf, type Scenery, wholeMap } from "../../../lib/render/perspective/scenery.ts";

/** A map cut into the cells that a camera wants, whose rows go on past its south edge. */
export interface RowSource {
  /** The map itself, as wide as all of its planes. */
  readonly grid: Grid;
  /** Fills a field, in shared memory and as wide as the map, with the rows that it names. */
  read(out: Field): Promise<void>;
}

/** Endless terrain is computed this many cells at a time. */
const WINDOW_CELLS = 2 ** 20;

/** An endless terrain on a grid that runs on past the map's south edge. */
export function withoutEnd(input: Input): Promise<Input> {
  return input.on({ ...input.grid, endless: "south" });
}

/** Whether new ground follows the map. A water's surface and an albedo are fitted to one map. */
export function goesOn(scenery: Scenery): boolean {
  return scenery.input.extendsSouth && planesOf(scenery) === 1;
}

/** Past its edges, the ground is new if the terrain is endless, and else the map's mirror image. */
export async function rowSourceOf(scenery: Scenery, grid: Grid, tools: Tools): Promise<RowSource> {
  const { input } = scenery;
  if (!goesOn(scenery)) {
    const map = await wholeMap(scenery, grid, tools);
    const read = (out: Field) => {
      for (let y = out.y; y < out.y + out.height; y++) {
        rowOf(out, y).set(rowOf(map, mirrored(y, grid.height)));
      }
      return Promise.resolve();
    };
    return { grid: { ...grid, width: map.width }, read };
  }
  const { height } = input.grid;
  const long = await withoutEnd(input);
  const to: Grid = { ...grid, endless: "south" };
  const atOnce = Math.ceil(WINDOW_CELLS / input.grid.width * grid.height / height);
  return {
    grid,
    async read(out) {
      for (let y = out.y; y < out.y + out.height; y += atOnce) {
        const part = bandOf(out, { ...out, y, height: Math.min(atOnce, out.y + out.height - y) });
        const needed = sourceRegion(part, long.grid, to);
        await long.window(
          needed,
          (field) => tools.parallel(fitting, part, { out: part, field, from: long.grid, to }),
        );
      }
    },
  };
}

/** The map on square cells, `across` of them along its longer side. */
export function squared(grid: Grid, across: number): Grid {
  const sides = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
  const [width, height] = sides.map((side) => Math.round(across * side / Math.max(...sides)));
  return resized(grid, Math.max(2, width), Math.max(2, height));
}

/** Repeats `period` rows from `origin` on. If it `fades`, their end runs into their start. */
export function looped(
  ground: RowSource,
  { origin, period, fades }: { origin: number; period: number; fades: boolean },
  tools: Tools,
): RowSource {
  const { grid } = ground;
  const fade = fades ? Math.ceil(Math.min(period, grid.height) / 3) : 0;
  const spare = tools.borrowField({ x: 0, y: 0, width: grid.width, height: fade });
  return {
    grid,
    async read(out) {
      for (let y = out.y, end = out.y + out.height; y < end;) {
        const phase = ((y - origin) % period + period) % period;
        const height = Math.min(end - y, (phase < fade ? fade : period) - phase);
        const part = { ...bandOf(out, { ...out, y, height }), y: origin + phase };
        await ground.read(part);
        if (phase < fade) {
          const before = { ...bandOf(spare, { ...spare, height }), y: part.y + period };
          await ground.read(before);
          for (let j = 0; j < height; j++) {
            fadeIn(rowOf(part, part.y + j), rowOf(before, before.y + j), (phase + j + 0.5) / fade);
          }
        }
        y += height;
      }
    },
  };
}

function fadeIn(row: Float32Array, before: Float32Array, progress: number): void {
  const weight = ease(progress);
  for (let i = 0; i < row.length; i++) {
    const mixed = before[i] + weight * (row[i] - before[i]);
    row[i] = !Number.isNaN(mixed) ? mixed : weight < 0.5 ? before[i] : row[i];
  }
}
