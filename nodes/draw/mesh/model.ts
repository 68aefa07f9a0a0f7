import { checkRange } from "../../../lib/algorithms/range_use.ts";
import { countLayers, extremesOf, sampleLayers } from "../../../lib/render/art/layers.ts";
import type { Triple } from "../../../lib/render/palette/colour.ts";
import type { Solids } from "../../../lib/render/solids/options.ts";
import { isVast } from "../../../lib/render/overview.ts";
import { usualSpan } from "../../../lib/render/span.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import { DrumlinError, UsageError } from "../../../lib/core/errors.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { type Field, holesIn, indexOf } from "../../../lib/core/field.ts";
import {
  covers,
  type Grid,
  grow,
  type Pair,
  type Region,
  wholeOf,
} from "../../../lib/core/grid.ts";
import { Resources } from "../../../lib/core/portable.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import { FaceBudget } from "./budget.ts";
import { boundsOf, Geometry } from "./geometry.ts";
import { MAX_SURFACE_CELLS, MAX_SURFACE_SIDE, MAX_TILED_SIDE } from "./limits.ts";
import { addOutline, OUTLINE_REACH } from "./outline.ts";
import {
  ERROR_SHARE,
  pointsOf,
  type Profile,
  profilesOf,
} from "../../../lib/render/solids/profiles.ts";
import { extrudeRows } from "./rows.ts";
import { setSeamNormals } from "./seams.ts";
import {
  flooded,
  levelsOver,
  lowestFlooded,
  release,
  Shores,
  SHORES_BYTES,
  type Water,
} from "./shores.ts";
import { closeRectangle, closeUnder, countVoids } from "./solid.ts";
import { addSurface, placeOf, type SurfaceLayout } from "./surface.ts";
import { triangulate } from "./triangulate.ts";
import { triangulateWater } from "./water.ts";

/** What to make of a terrain. These are the options of `mesh`, and its water. */
export interface Modelling {
  style: "surface" | "slabs" | "bars";
  maxError?: number;
  exaggeration: number;
  base?: number;
  width?: number;
  layers?: number;
  bars: number;
  gap: number;
  format?: string;
  region?: Region;
  flood?: Water;
}

const PRINT_WIDTH = 100;

/**
 * A point of a profile has two faces on top, two under it and four in walls, and its own memory.
 */
const FACES_PER_POINT = 10;

/** A finished model: in metres or, with a base, in millimetres. */
export interface Model {
  /** A region without ground has no faces. */
  geometry: Geometry;
  /** The water, if it is a mesh of its own. It has no faces where there is none. */
  water: Geometry;
  /** The model's units in a metre of the map. */
  scale: number;
  /** The y that a height of 0 has. */
  lift: number;
  /** How many voids go through a base. */
  tunnels: number;
}

/** Whether water is part of the ground's surface, as a print and a file of bare faces need. */
export function mergesWater({ base, format }: Pick<Modelling, "base" | "format">): boolean {
  return base !== undefined || format === "stl";
}

/** Calls `use` with the model of a terrain, or of a region of its surface. */
export async function withModel(
  input: Input,
  region: Region,
  options: Modelling,
  tools: Tools,
  use: (model: Model) => Promise<void>,
): Promise<void> {
  const held = new Resources(), geometry = held.use(new Geometry());
  const model = { geometry, water: held.use(new Geometry()), scale: 1, lift: 0, tunnels: 0 };
  const newBudget = () => held.use(new FaceBudget(tools));
  try {
    let holed = false;
    if (options.style !== "surface") await rows(geometry, newBudget(), input, options, tools);
    else holed = await surface(model, newBudget, input, region, options, tools);
    if (options.base !== undefined && geometry.triangles.length > 0) {
      if (holed) model.tunnels = await countVoids(geometry, tools.breathe);
      Object.assign(model, await sizeForPrinting(geometry, input, region, options, tools));
      await (holed ? closeUnder : closeRectangle)(geometry, 0, tools.breathe);
    }
    await use(model);
  } finally {
    held.dispose();
  }
}

/** Scales a geometry and lifts it onto its base. */
async function sizeForPrinting(
  geometry: Geometry,
  input: Input,
  region: Region,
  options: Modelling,
  tools: Tools,
): Promise<Pick<Model, "scale" | "lift">> {
  const base = options.base!;
  const whole = covers(region, wholeOf(input.grid));
  const [low, high] = whole ? boundsOf(geometry) : await boundsOfMap(input, options, tools);
  const scale = (options.width ?? PRINT_WIDTH) / Math.max(high[0] - low[0], high[2] - low[2]);
  for (const positions of [geometry.positions.values, geometry.box]) {
    for (let k = 0; k < positions.length; k++) {
      positions[k] = k % 3 === 1 ? base + (positions[k] - low[1]) * scale : positions[k] * scale;
    }
  }
  const size = [0, 2, 1].map((k) => (high[k] - low[k]) * scale + (k === 1 ? base : 0));
  const sides = size.map((side) => figure(side, 4)).join(" × ");
  tools.note(`${sides} mm${whole ? "" : " when joined"}`, { millimetres: size });
  return { scale, lift: base - low[1] * scale };
}

/** The box that all tiles lie in. A vast map is not scanned for it. */
async function boundsOfMap(
  input: Input,
  { exaggeration, flood }: Modelling,
  tools: Tools,
): Promise<[Triple, Triple]> {
  const { width, height, cell } = input.grid, lift = input.metresPerUnit() * exaggeration;
  const [min, max] = isVast(input)
    ? input.range
    : await input.statistics().then(({ min, max }) => [min, max]);
  const east = (width - 1) / 2 * cell[0], south = (height - 1) / 2 * cell[1];
  const lowest = flood?.surface && !isVast(input)
    ? await lowestFlooded(input, flood, tools)
    : flood && flood.level.sea > min
    ? flood.level.sea
    : min;
  return [[-east, lowest * lift, -south], [east, Math.max(max, lowest) * lift, south]];
}

function checkSurface(grid: Grid, { width, height }: Region, options: Modelling): void {
  const map = `got ${grid.width} × ${grid.height}`;
  if (!grid.endless && (grid.width < 2 || grid.height < 2)) {
    throw new UsageError(`a surface needs at least 2 × 2 cells, ${map}; slabs and bars need less`);
  }
  if (width * height > MAX_SURFACE_CELLS || Math.max(width, height) > MAX_SURFACE_SIDE) {
    throw new UsageError(
      `a surface takes up to ${counted(MAX_SURFACE_CELLS, "cell")} (8192 × 8192) and ` +
        `${counted(MAX_SURFACE_SIDE, "cell")} on a side, got ${width} × ${height}; ` +
        (options.region
          ? "give a smaller region"
          : "lower resolution, or make smaller tiles with tile-size"),
    );
  }
  if (options.region) {
    if (options.format !== "glb") checkPrecision(grid, options.region);
  } else if (Math.max(grid.width, grid.height) > MAX_TILED_SIDE) {
    throw new UsageError(
      `tiles take a map of up to ${counted(MAX_TILED_SIDE, "cell")} on a side, ${map}`,
    );
  }
}

/** STL and OBJ have no transform, so their vertices must hold the whole way from the origin. */
function checkPrecision(grid: Grid, { x, y, width, height }: Region): void {
  const corners = [placeOf(grid, x, y), placeOf(grid, x + width - 1, y + height - 1)];
  const most = MAX_TILED_SIDE / 2;
  if (corners.flat().every((metres, k) => Math.abs(metres) <= most * grid.cell[k % 2])) return;
  throw new UsageError(
    `STL and OBJ are too coarse for a region over ${
      counted(most, "cell")
    } from the origin; use GLB`,
  );
}

/** Adds the surface and its water to a model, and tells whether it has holes. */
async function surface(
  { geometry, water }: Model,
  newBudget: () => FaceBudget,
  input: Input,
  region: Region,
  options: Modelling,
  tools: Tools,
): Promise<boolean> {
  const { grid } = input, { flood } = options, { breathe, parallel } = tools;
  const keepBorder = !covers(region, wholeOf(grid));
  checkSurface(grid, region, options);
  // All regions must get the same colours and error, and an endless world cannot be scanned.
  checkRange(input);
  const span = grid.endless ? input.range : await usualSpan(input);
  if (Number.isNaN(span[0])) throw new DrumlinError("the map is all holes");
  const metres = input.metresPerUnit();
  const maxError = allowedError(span, metres, options, tools);
  // The palette runs up from the shore.
  const low = flood && flood.level.sea > span[0] ? flood.level.sea : span[0];
  const layout: SurfaceLayout = { grid, lift: metres * options.exaggeration, span: [low, span[1]] };
  const reach = options.base !== undefined && input.holes ? OUTLINE_REACH : 1;
  const area = grow(region, [reach, reach], grid);
  return await input.window(area, async (ground) => {
    const holes = input.holes && holesIn(ground, region) > 0;
    // The last tile may have only the row that its neighbour ends on.
    if (region.width < 2 || region.height < 2) return holes;
    // A tile's cells are copied, and with holes each gets a mark and a vertex number.
    const { width, height } = region, held = new Resources();
    const perCell = (keepBorder ? 4 : 0) + (holes ? 5 : 0) + (flood ? SHORES_BYTES : 0);
    const need = `it needs all ${width} × ${height} cells at once`;
    held.use(tools.hold(perCell * width * height, need));
    try {
      let field: Field = ground, shores: Shores | undefined;
      if (flood && mergesWater(options)) {
        const top = field = await flooded(area, ground, flood, breathe), { wet } = top;
        held.use({ dispose: () => (release(top.data), discard(wet)) });
        layout.isWet = (x, y) => wet[indexOf(area, x, y)] === 1;
      } else if (flood) {
        const levels = await levelsOver(area, ground, flood, breathe);
        shores = await Shores.of(ground, levels, grid.cell, maxError, breathe);
        if (shores) field = held.use(shores).vertices;
      }
      const how = {
        maxError,
        shores: shores?.ruleFor("ground"),
        holes,
        keepBorder,
        breathe,
        parallel,
      };
      const outlined = holes && options.base !== undefined;
      const budget = await newBudget().forSurface(field, region, how, outlined);
      const faces = await triangulate(field, region, { ...how, budget });
      if (faces.triangles.length === 0 && !keepBorder) {
        throw new DrumlinError(
          "the map has so many holes that no three neighbouring cells are left",
        );
      }
      await addSurface(geometry, faces, field, layout, breathe);
      if (options.base !== undefined) geometry.makeRoom();
      if (outlined) await addOutline(geometry, faces.cells, field, [region, area], layout, breathe);
      if (keepBorder) {
        setSeamNormals(geometry.normals, faces.cells, shores ? ground : field, region, layout);
      }
      discard(faces.cells);
      if (!shores) return holes;

      const sheet = await triangulateWater(shores, region, {
        ...how,
        budget: newBudget().forWater(),
      });
      await addSurface(water, sheet, shores.vertices, { ...layout, isWet: () => true }, breathe);
      discard(sheet.cells);
      return holes;
    } finally {
      held.dispose();
    }
  });
}

async function rows(
  geometry: Geometry,
  budget: FaceBudget,
  input: Input,
  options: Modelling,
  tools: Tools,
): Promise<void> {
  const { style, gap } = options, solids = options as Solids;
  const { width, height, cell } = input.grid;
  const count = countLayers(input, options.layers);
  const layers = await sampleLayers(input, count, pointsOf(solids));
  if (layers.every((heights) => heights.every(Number.isNaN))) {
    throw new DrumlinError("every layer is all holes");
  }
  const metres = input.metresPerUnit();
  const maxError = style === "slabs" ? allowedError(extremesOf(layers), metres, options, tools) : 0;
  const profiles: Profile[][] = [];
  let points = 0;
  for (const row of layers) {
    profiles.push(profilesOf(row, solids, maxError));
    for (const { length } of profiles.at(-1)!) points += length;
    await tools.breathe();
  }
  budget.take(FACES_PER_POINT * points);
  await extrudeRows(
    geometry,
    profiles,
    {
      extent: [width * cell[0], height * cell[1]],
      lift: metres * options.exaggeration,
      gap,
      plate: options.base !== undefined,
    },
    tools.breathe,
  );
}

/** The error to simplify to, in the unit of the heights. */
function allowedError([low, high]: Pair, metres: number, options: Modelling, { note }: Tools) {
  const maxError = options.maxError ?? (high - low) * metres * ERROR_SHARE;
  note(`within ${figure(maxError, 3)} m`, { maxError });
  // With none at all, rounding in the interpolation would split level ground.
  return Math.max(maxError / metres, 1e-12 * Math.max(Math.abs(low), Math.abs(high)));
}
