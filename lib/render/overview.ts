import { type Kernel, kernel } from "../core/kernel.ts";
import { resampleInto, sourceRegion } from "../core/resample.ts";
import type { Input, Tools } from "../core/definition.ts";
import { bandOf, copyRegion, type Field } from "../core/field.ts";
import { between, type Grid, resized, wholeOf } from "../core/grid.ts";
import { sharedField } from "./surface.ts";

/** The longest side of an overview. */
const OVERVIEW = 1024;

/** Past this many cells, building the terrain again in small costs less than a pass over it. */
const MOST_SCANNED = 2 ** 25;

/** Whether a map is judged by its overview. Only its size decides, so tiles and whole agree. */
export function isVast({ grid }: Input): boolean {
  return grid.width * grid.height > MOST_SCANNED;
}

/** Whether a picture of it needs transparency. A vast map is not scanned to find out. */
export async function mayShowHoles(input: Input): Promise<boolean> {
  return input.holes && (isVast(input) || (await input.statistics()).holes > 0);
}

/**
 * The terrain to scan for colours and scale: the map itself or, if it is vast, a low-resolution
 * build of it.
 */
export async function scanProxyOf(input: Input): Promise<Input> {
  return isVast(input) ? await input.on(overviewGrid(input.grid)) : input;
}

/** The whole map, at most 1024 cells on a side. */
export function overviewOf(input: Input, tools: Pick<Tools, "parallel">): Promise<Field> {
  return input.once("overview", async () => {
    const source = await scanProxyOf(input), grid = overviewGrid(input.grid);
    const out = sharedField(wholeOf(grid));
    if (source.grid.width > grid.width || source.grid.height > grid.height) {
      await fitWhole(out, source, grid, tools);
    } else for await (const { rows, field } of source.strips()) copyRegion(out, field, rows);
    return out;
  });
}

function overviewGrid(grid: Grid): Grid {
  const scale = OVERVIEW / Math.max(grid.width, grid.height);
  const side = (cells: number) => Math.ceil(cells * scale - 1e-6);
  return scale < 1 ? resized(grid, side(grid.width), side(grid.height)) : grid;
}

/** Fills `out`, in shared memory, with the whole map on another grid, strip by strip. */
export async function fitWhole(
  out: Field,
  input: Input,
  to: Grid,
  { parallel }: Pick<Tools, "parallel">,
): Promise<void> {
  const from = input.grid;
  const middle = { ...wholeOf(to), y: to.height >> 1, height: 1 };
  const reach = sourceRegion(middle, from, to).height + 1;
  const rowAt = (y: number) => Math.round(y * to.height / from.height);
  for await (const { rows, field } of input.strips({ reach })) {
    const band = between(0, rowAt(rows.y), to.width, rowAt(rows.y + rows.height));
    if (band.height > 0) await parallel(fitting, band, { out, field, from, to });
  }
}

/** Resamples a band of rows. */
export const fitting: Kernel<{ out: Field; field: Field; from: Grid; to: Grid }, void> = kernel(
  import.meta.url,
  (band, { out, field, from, to }) => resampleInto(bandOf(out, band), field, from, to),
);
