// Reads a set whose files lie on several grids.

import type { Opened, Tools } from "../../../core/definition.ts";
import { copyRegion, type Field, indexOf } from "../../../core/field.ts";
import { enclose, grow, intersection, type Pair, type Region } from "../../../core/grid.ts";
import { layInto } from "../../../core/place/lay.ts";
import { mappingOf } from "../../../core/place/mapping.ts";
import { nameOf } from "../../../core/place/system.ts";
import { groupBy } from "../../../core/portable.ts";
import { counted } from "../../../core/text.ts";
import { scratchBytes } from "../../../core/scratch.ts";
import type { Layer } from "./by_position.ts";
import { commonGrid } from "./common_grid.ts";
import type { FileCache } from "./file_cache.ts";
import { fill } from "./fill.ts";
import { mendSeams, seamReach, type Stack } from "./seams.ts";
import { TileIndex } from "./tile_index.ts";

/** A block is a 16th of the region that is read, within these bounds, to bound its scratch. */
const BLOCK_CELLS: Pair = [2 ** 14, 2 ** 19];

/** Blocks are wide and low, as files are decoded by rows. */
const BLOCK_ROWS = 256;

/** Opening a file for each block would leave its buffers behind as garbage. */
const OPEN_FILES = 8;

/** The cells of the common grid that layer `k` may cover, and those of its own that they need. */
interface Part {
  k: number;
  region: Region;
  source: Region;
}

/** The common grid of some layers, and their heights on it. Where they overlap the finer counts. */
export async function layered(
  all: Layer[],
  range: Pair | undefined,
  cache: FileCache,
  note: Tools["note"],
): Promise<Pick<Opened, "grid" | "read">> {
  const { grid, layers: ranked } = await commonGrid(all);
  const layers = await Promise.all(ranked.map(async (layer, k) => {
    const { laid, boxes, width, height, geo } = layer;
    const from = { width, height, geo, cell: grid.cell };
    return k === 0
      ? { ...layer, index: new TileIndex(boxes), mapping: undefined }
      : { ...layer, index: new TileIndex(laid), mapping: await mappingOf(grid, from) };
  }));
  const numberOf = new Map(layers.flatMap(({ laid }, k) => laid.map(({ tile }) => [tile, k])));
  // A side may bulge a little between the points that its box was found from.
  const boxes = new TileIndex(layers.flatMap(({ boxes }) =>
    boxes.map((box) => {
      const slack = 1 + (Math.max(box.width, box.height) >> 8);
      return { ...box, ...grow(box, [slack, slack], grid) };
    })
  ));
  cache.keepRecent = OPEN_FILES;
  const reach = seamReach(layers), memory = scratchBytes();
  const scratches = new WeakMap<Tools, Record<string, SharedArrayBuffer>>();

  const resampled = numberOf.size - layers[0].laid.length;
  note(
    `resampled ${counted(resampled, "file")} to the grid of ${layers[0].laid[0].tile.label}` +
      `${grid.geo!.crs?.epsg ? ` in ${nameOf(grid.geo!.crs)}` : ""}, whose cells are the finest`,
    { resampled },
  );

  /** Borrowed memory lasts as long as the tools do, so each use has one slot. */
  function scratch(slot: string, bytes: number, tools: Tools): SharedArrayBuffer {
    const slots = scratches.get(tools) ?? scratches.set(tools, {}).get(tools)!;
    if (!(slots[slot]?.byteLength >= bytes)) slots[slot] = tools.borrow(4 * Math.ceil(bytes / 3));
    return slots[slot];
  }
  function fieldIn(slot: string, { x, y, width, height }: Region, tools: Tools): Field {
    const data = new Float32Array(scratch(slot, 4 * width * height, tools), 0, width * height);
    return { x, y, width, height, data };
  }

  async function lay({ k, region, source }: Part, tools: Tools): Promise<Field> {
    const { index, mapping } = layers[k], own = fieldIn("own", source, tools);
    await fill(own, index.within(own), cache, memory, tools);
    if (!mapping) return own;
    const laid = fieldIn("laid", region, tools);
    await layInto(laid, own, mapping, tools, range);
    return laid;
  }

  async function join(parts: Part[], area: Region, block: Region, tools: Tools): Promise<Field> {
    const cells = area.width * area.height;
    const stack: Stack = {
      ...fieldIn("stack", area, tools),
      owners: new Uint16Array(scratch("owners", 2 * cells, tools), 0, cells).fill(0),
      doubled: new Uint8Array(scratch("doubled", cells, tools), 0, cells).fill(0),
    };
    stack.data.fill(NaN);
    for (const part of parts) underlay(stack, await lay(part, tools), part.k + 1);
    const done = fieldIn("laid", block, tools);
    copyRegion(done, stack);
    mendSeams(done, stack, layers);
    return done;
  }

  async function readBlock(out: Field, block: Region, most: number, tools: Tools): Promise<void> {
    const area = grow(block, [reach, reach], grid), cells = area.width * area.height;
    const parts = [...groupBy(boxes.within(area), ({ tile }) => numberOf.get(tile)!)]
      .map(([k, near]) => {
        const region = intersection(near.reduce<Region>(enclose, near[0]), area);
        return { k, region, source: layers[k].mapping?.sourceRegion(region) ?? region };
      }).filter(({ source }) => source.width * source.height > 0);
    if (parts.length === 0) return;
    const large = cells > most ||
      parts.some(({ source }) => source.width * source.height > 2 * most);
    if (large && Math.max(block.width, block.height) > 4 * reach) {
      for (const half of halvesOf(block, 4 * reach)) await readBlock(out, half, most, tools);
      return;
    }
    const done = parts.length === 1
      ? await lay(parts[0], tools)
      : await join(parts, area, block, tools);
    const part = intersection(done, block);
    if (part.width > 0) copyRegion(out, done, part);
    await tools.breathe();
  }

  return {
    grid,
    read(out, tools) {
      cache.keepOnly(new Set(boxes.within(out).map(({ tile }) => tile)));
      out.data.fill(NaN);
      const { x, y, width, height } = out;
      const most = Math.max(BLOCK_CELLS[0], Math.min(BLOCK_CELLS[1], width * height / 16));
      return readBlock(out, { x, y, width, height }, most, tools);
    },
  };
}

function halvesOf(block: Region, least: number): Region[] {
  const byRows = block.height > Math.max(least, BLOCK_ROWS) || block.height > block.width;
  const [from, side] = byRows ? ["y", "height"] as const : ["x", "width"] as const;
  const half = block[side] >> 1;
  return [
    { ...block, [side]: half },
    { ...block, [from]: block[from] + half, [side]: block[side] - half },
  ];
}

/** Puts a layer beneath those that a stack has. */
function underlay({ data, owners, doubled, ...area }: Stack, layer: Field, owner: number): void {
  const { x, y, width, height, data: heights } = layer;
  for (let j = 0, from = 0; j < height; j++) {
    for (let i = 0, to = indexOf(area, x, y + j); i < width; i++, from++, to++) {
      if (Number.isNaN(heights[from])) continue;
      if (owners[to] !== 0) doubled[to] = 1;
      else {
        data[to] = heights[from];
        owners[to] = owner;
      }
    }
  }
}
