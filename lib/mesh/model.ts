import { countLayers, extremesOf, sampleLayers } from "../art/layers.ts";
import { usualSpan } from "../draw/span.ts";
import { DrumlinError, UsageError } from "../errors.ts";
import type { Input, Tools } from "../model/definition.ts";
import { type Grid, type Pair, wholeOf } from "../model/grid.ts";
import { counted, figure } from "../text.ts";
import { boundsOf, type Shape } from "./geometry.ts";
import { MAX_SURFACE_CELLS, MAX_SURFACE_SIDE } from "./limits.ts";
import { barProfiles, slabProfiles } from "./profiles.ts";
import { extrudeRows } from "./rows.ts";
import { closeRectangle, closeUnder, partPinches } from "./solid.ts";
import { surfaceOf } from "./surface.ts";
import { triangulate } from "./triangulate.ts";

/** What to make of a terrain. These are the options of `mesh`. */
export interface Modelling {
  style: "surface" | "slabs" | "bars";
  maxError?: number;
  exaggeration: number;
  base?: number;
  width?: number;
  layers?: number;
  bars: number;
  gap: number;
}

/** The error that is allowed by default, as a share of the relief. */
const ERROR_SHARE = 1 / 500;

/** How far apart patches that touch at a point are moved, as a share of a cell. */
const PINCH_GAP = 0.02;

const PRINT_WIDTH = 100;

/** A terrain's shape: in metres or, with a base, in millimetres. */
export async function modelOf(input: Input, options: Modelling, tools: Tools): Promise<Shape> {
  const { style, base } = options;
  if (style === "surface") checkSurface(input.grid);
  const shape = await (style === "surface" ? surface : rows)(input, options, tools);
  if (base === undefined) return shape;

  const holed = style === "surface" && input.holes && (await input.statistics()).holes > 0;
  if (holed) partPinches(shape, PINCH_GAP * Math.min(...input.grid.cell));
  const [low, high] = boundsOf(shape);
  const scale = (options.width ?? PRINT_WIDTH) / Math.max(high[0] - low[0], high[2] - low[2]);
  const { positions } = shape;
  for (let k = 0; k < positions.length; k++) {
    positions[k] = k % 3 === 1 ? base + (positions[k] - low[1]) * scale : positions[k] * scale;
  }
  (holed ? closeUnder : closeRectangle)(shape, 0);
  const size = [0, 2, 1].map((k) => (high[k] - low[k]) * scale + (k === 1 ? base : 0));
  tools.note(`${size.map((side) => figure(side, 4)).join(" × ")} mm`, { millimetres: size });
  return shape;
}

function checkSurface({ width, height }: Grid): void {
  const seen = `got ${width} × ${height}`;
  if (width < 2 || height < 2) {
    throw new UsageError(`a surface needs at least 2 × 2 cells, ${seen}; slabs and bars need less`);
  }
  if (width * height > MAX_SURFACE_CELLS || Math.max(width, height) > MAX_SURFACE_SIDE) {
    throw new UsageError(
      `a surface takes up to ${counted(MAX_SURFACE_CELLS, "cell")} (8192 × 8192) and ` +
        `${counted(MAX_SURFACE_SIDE, "cell")} on a side, ${seen}; lower resolution`,
    );
  }
}

async function surface(input: Input, options: Modelling, tools: Tools): Promise<Shape> {
  const { grid } = input, region = wholeOf(grid);
  const span = await usualSpan(input);
  const holes = (await input.statistics()).holes > 0;
  if (Number.isNaN(span[0])) throw new DrumlinError("the map is all holes");
  const metres = input.metresPerUnit();
  const maxError = allowedError(span, metres, options, tools);
  return await input.window(region, async (field) => {
    const faces = await triangulate(field, region, { maxError, holes, breathe: tools.breathe });
    if (faces.triangles.length === 0) {
      throw new DrumlinError("the map has so many holes that no three neighbouring cells are left");
    }
    return surfaceOf(faces, field, { grid, lift: metres * options.exaggeration, span });
  });
}

async function rows(input: Input, options: Modelling, tools: Tools): Promise<Shape> {
  const { style, bars, gap } = options;
  const { width, height, cell } = input.grid;
  const count = countLayers(input, options.layers);
  const layers = await sampleLayers(input, count, style === "bars" ? bars : undefined);
  if (layers.every((heights) => heights.every(Number.isNaN))) {
    throw new DrumlinError("every layer is all holes");
  }
  const metres = input.metresPerUnit();
  const maxError = style === "slabs" ? allowedError(extremesOf(layers), metres, options, tools) : 0;
  return extrudeRows(
    layers.map((row) => style === "slabs" ? slabProfiles(row, maxError) : barProfiles(row, gap)),
    {
      extent: [width * cell[0], height * cell[1]],
      lift: metres * options.exaggeration,
      gap,
      plate: options.base !== undefined,
    },
  );
}

/** The error to simplify to, in the unit of the heights. */
function allowedError([low, high]: Pair, metres: number, options: Modelling, { note }: Tools) {
  const maxError = options.maxError ?? (high - low) * metres * ERROR_SHARE;
  note(`within ${figure(maxError, 3)} m`, { maxError });
  // With none at all, rounding in the interpolation would split level ground.
  return Math.max(maxError / metres, 1e-12 * Math.max(Math.abs(low), Math.abs(high)));
}
