import { channelsOf, mix } from "../../../lib/render/palette/colour.ts";
import type { Palette } from "../../../lib/render/palette/palette.ts";
import { colourAt, colourTable, type Stops } from "../../../lib/render/palette/ramp.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { waterLevelOf } from "../../../lib/algorithms/water_level.ts";
import { waterColour } from "../../../lib/render/water.ts";
import { covering } from "./cover.ts";
import { lighting, SHADES, widening } from "./lighting.ts";
import type { Island } from "../../../lib/render/perspective/island.ts";
import type { Scenery } from "../../../lib/render/perspective/scenery.ts";
import { type OpenSea, skylightOf } from "./sea.ts";
import type { Landscape } from "./perspective.ts";
import type { VerticalScale } from "../../../lib/render/perspective/vertical_scale.ts";

/** The options of the perspective cameras. */
export interface PerspectiveOptions {
  palette: Palette;
  /** From 0 to 1. */
  haze: number;
  /** Degrees below the horizontal. */
  pitch?: number;
  /** Metres. */
  altitude?: number;
  exaggeration?: number;
}

/** What is drawn, and at what scale. */
export interface Setting extends Scenery {
  relief: VerticalScale;
  island?: Island;
}

/** The parts of a landscape that lighting makes. */
export type Lit = Pick<Landscape, "width" | "height" | "heights" | "colours" | "top" | "wet">;

/**
 * Makes a function that lights a map's planes, mirrored out to `width`. Each call reuses one
 * buffer.
 */
export function landscapeLighter(
  [width, height]: Pair,
  grid: Grid,
  setting: Setting,
  palette: Palette,
  tools: Tools,
): (planes: Field) => Promise<Lit> {
  const { input, relief: { span, metres }, island, painting } = setting;
  const words = (count: number) => new Int32Array(tools.borrow(4 * count), 0, count);
  const out = tools.borrowField({ x: 0, y: 0, width, height }), colours = words(width * height);
  const scale = metres / grid.cell[0];
  const table = colourTable(palette.ground, SHADES);
  const tint = { table, tall: (span[1] - span[0]) * scale };
  const level = waterLevelOf(input, setting), cells = grid.width * height;
  const wet = level && new Uint8Array(tools.borrow(width * height), 0, width * height);
  const cover = (level || painting) && {
    surface: tools.borrowField({ x: 0, y: 0, width: grid.width, height }),
    land: painting && words(cells),
    water: level && words(cells),
    hasWater: setting.water !== undefined,
    sea: level?.sea ?? NaN,
    metres: input.metresPerUnit(),
  };
  const waters = { skylight: skylightOf(palette), offing: island && seaColourOf(island, palette) };
  return async (rows) => {
    const planes = { ...rows, y: 0 }, ground = cover?.surface ?? planes;
    if (cover) await tools.parallel(covering, ground, { ...cover, planes });
    const tops = await tools.parallel(widening, out, { out, ground, low: span[0], scale });
    await tools.parallel(lighting, out, { field: out, colours, tint, cover, wet, ...waters });
    return { width, height, heights: out.data, colours, wet, top: Math.max(...tops) };
  };
}

/** The sea round an island, on a grid of square cells. `haze` is from 0 to 1. */
export function openSeaOf(
  { relief: { span, metres } }: Setting,
  island: Island,
  grid: Grid,
  { palette, haze }: PerspectiveOptions,
): OpenSea {
  return {
    level: (island.level - span[0]) * metres / grid.cell[0],
    colour: seaColourOf(island, palette),
    haze: channelsOf(palette.haze),
    thickness: 0.55 * haze / Math.max(grid.width, grid.height),
  };
}

function seaColourOf({ depth }: Island, palette: Palette): Float32Array {
  const rgb = new Float32Array(3), skylight = skylightOf(palette);
  waterColour(rgb, depth);
  return rgb.map((value, c) => Math.min(value * skylight[c], 255));
}

/** The colour of the walls under the ground. */
export function wallOf({ ground }: Palette): number[] {
  return channelsOf(mix(colourAt(ground, 0.3), 0x2e2622, 0.65));
}

/** The sky for each row of a frame, which meets the haze at the row `horizon`. */
export function backdropOf({ sky, haze }: Palette, rows: number, horizon: number): Float32Array {
  const level = horizon / rows;
  const stops: Stops = [[-0.05, sky.top], [level + 0.08, sky.horizon], [level + 0.4, haze]];
  return colourTable(stops, rows);
}

/** A table of how much ground shows through the haze, from a function of the share of `far`. */
export function clarityOf(at: (share: number) => number): Float32Array {
  return Float32Array.from({ length: 2048 }, (_, k) => at(k / 2047));
}
