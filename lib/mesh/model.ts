import { countLayers, extremesOf, sampleLayers } from "../art/layers.ts";
import type { Triple } from "../draw/colour.ts";
import { isVast } from "../draw/overview.ts";
import { usualSpan } from "../draw/span.ts";
import { DrumlinError, UsageError } from "../errors.ts";
import type { Input, Tools } from "../model/definition.ts";
import { holesIn } from "../model/field.ts";
import { covers, type Grid, grow, type Pair, type Region, wholeOf } from "../model/grid.ts";
import { counted, figure } from "../text.ts";
import { boundsOf, type Shape } from "./geometry.ts";
import { MAX_SURFACE_CELLS, MAX_SURFACE_SIDE, MAX_TILED_SIDE } from "./limits.ts";
import { barProfiles, slabProfiles } from "./profiles.ts";
import { extrudeRows } from "./rows.ts";
import { seamNormals } from "./seams.ts";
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

/** A shape, and whether holes have been left in it. */
interface Modelled {
  shape: Shape;
  holed?: boolean;
}

/**
 * The shape of a terrain, or of a region of its surface: in metres or, with a base, in millimetres.
 * A region without ground has no faces.
 */
export async function modelOf(
  input: Input,
  region: Region,
  options: Modelling,
  tools: Tools,
): Promise<Shape> {
  const { style, base } = options;
  const { shape, holed }: Modelled = style === "surface"
    ? await surface(input, region, options, tools)
    : { shape: await rows(input, options, tools) };
  if (base === undefined || shape.triangles.length === 0) return shape;

  if (holed) partPinches(shape, PINCH_GAP * Math.min(...input.grid.cell));
  const whole = covers(region, wholeOf(input.grid));
  const [low, high] = whole ? boundsOf(shape) : await boundsOfMap(input, options);
  const scale = (options.width ?? PRINT_WIDTH) / Math.max(high[0] - low[0], high[2] - low[2]);
  const { positions } = shape;
  for (let k = 0; k < positions.length; k++) {
    positions[k] = k % 3 === 1 ? base + (positions[k] - low[1]) * scale : positions[k] * scale;
  }
  (holed ? closeUnder : closeRectangle)(shape, 0);
  const size = [0, 2, 1].map((k) => (high[k] - low[k]) * scale + (k === 1 ? base : 0));
  const sides = size.map((side) => figure(side, 4)).join(" × ");
  tools.note(`${sides} mm${whole ? "" : " when joined"}`, { millimetres: size });
  return shape;
}

/** The box that all tiles lie in. A vast map is not scanned for it. */
async function boundsOfMap(input: Input, { exaggeration }: Modelling): Promise<[Triple, Triple]> {
  const { width, height, cell } = input.grid, lift = input.metresPerUnit() * exaggeration;
  const [min, max] = isVast(input)
    ? input.range
    : await input.statistics().then(({ min, max }) => [min, max]);
  const east = (width - 1) / 2 * cell[0], south = (height - 1) / 2 * cell[1];
  return [[-east, min * lift, -south], [east, max * lift, south]];
}

function checkSurface(grid: Grid, { width, height }: Region): void {
  const map = `got ${grid.width} × ${grid.height}`;
  if (grid.width < 2 || grid.height < 2) {
    throw new UsageError(`a surface needs at least 2 × 2 cells, ${map}; slabs and bars need less`);
  }
  if (width * height > MAX_SURFACE_CELLS || Math.max(width, height) > MAX_SURFACE_SIDE) {
    throw new UsageError(
      `a surface takes up to ${counted(MAX_SURFACE_CELLS, "cell")} (8192 × 8192) and ` +
        `${counted(MAX_SURFACE_SIDE, "cell")} on a side, got ${width} × ${height}; ` +
        "lower resolution, or make smaller tiles with tile-size",
    );
  }
  if (Math.max(grid.width, grid.height) > MAX_TILED_SIDE) {
    throw new UsageError(
      `tiles take a map of up to ${counted(MAX_TILED_SIDE, "cell")} on a side, ${map}`,
    );
  }
}

async function surface(
  input: Input,
  region: Region,
  options: Modelling,
  tools: Tools,
): Promise<Modelled> {
  const { grid } = input, keepBorder = !covers(region, wholeOf(grid));
  checkSurface(grid, region);
  const span = await usualSpan(input);
  if (Number.isNaN(span[0])) throw new DrumlinError("the map is all holes");
  const metres = input.metresPerUnit();
  const maxError = allowedError(span, metres, options, tools);
  const placing = { grid, lift: metres * options.exaggeration, span };
  return await input.window(grow(region, [1, 1], grid), async (field) => {
    const holes = input.holes && holesIn(field, region) > 0;
    // The last tile may have only the row that its neighbour ends on.
    const faces = region.width > 1 && region.height > 1
      ? await triangulate(field, region, { maxError, holes, keepBorder, breathe: tools.breathe })
      : { cells: [], triangles: [] };
    if (faces.triangles.length === 0 && !keepBorder) {
      throw new DrumlinError("the map has so many holes that no three neighbouring cells are left");
    }
    const seams = keepBorder ? seamNormals(faces.cells, field, region, placing) : undefined;
    return { shape: { ...surfaceOf(faces, field, placing), seamNormals: seams }, holed: holes };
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
