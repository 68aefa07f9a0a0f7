// A node's kernel may take a hundred bytes for each column, so the bands of a very wide region are
// cut into blocks. Any region of a node's result equals that part of the whole, so nothing changes.
import type { Kernel } from "../core/kernel.ts";
import { copyRegion } from "../core/field.ts";
import { between, type Region } from "../core/grid.ts";
import type { NodeWork } from "./finish.ts";

/** Regions up to this wide are cut into whole rows. */
const WIDEST = 2 ** 16;

const BLOCK_COLUMNS = 2 ** 14;

let blockData = new Float32Array();

/** The width of the bands in which a kernel with these arguments is run. */
export function columnsFor({ width }: Region, args: unknown, reach = 0): number {
  if (width <= WIDEST || !isNodeWork(args)) return width;
  return Math.min(width, Math.max(BLOCK_COLUMNS, 16 * reach));
}

/** Runs a kernel on a band. For a block, a node gets a field of its own to fill. */
export function runBand<A, R>(kernel: Kernel<A, R>, band: Region, args: A): R {
  if (!isNodeWork(args) || band.width === args.out.width) return kernel.run(band, args);
  const cells = band.width * band.height;
  if (blockData.length < cells) blockData = new Float32Array(cells);
  const out = { ...band, data: blockData.subarray(0, cells) };
  const within = (parts: readonly Region[] = []) =>
    parts.map(({ x, y, width, height }) =>
      between(Math.max(x, band.x), y, Math.min(x + width, band.x + band.width), y + height)
    ).filter(({ width }) => width > 0);
  const context = { ...args.context, counted: within(args.context.counted) };
  copyRegion(out, args.out);
  const result = kernel.run(band, { ...args, out, context, counted: within(args.counted) });
  copyRegion(args.out, out, band);
  return result;
}

function isNodeWork(args: unknown): args is NodeWork & { context: { counted?: Region[] } } {
  const { out, context, counted } = Object(args) as Partial<NodeWork>;
  return out !== undefined && context !== undefined && Array.isArray(counted);
}
