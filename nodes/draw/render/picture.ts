import { type Camera, distanceOf, focalOf } from "../../../lib/core/camera.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { checkFields } from "../../../lib/core/options/option.ts";
import { impliedSea } from "../../../lib/render/albedo/defaults.ts";
import { ALBEDO_OPTIONS, type Look } from "../../../lib/render/albedo/options.ts";
import { paintingOf } from "../../../lib/render/albedo/painting.ts";
import { wornPainting } from "../../../lib/render/albedo/wear.ts";
import { type CameraValues, isPlaced } from "../../../lib/render/camera/options.ts";
import { cameraFor } from "../../../lib/render/camera/place.ts";
import { mayShowHoles, overviewOf } from "../../../lib/render/overview.ts";
import { paletteOf, type PaletteValue } from "../../../lib/render/palette/palette.ts";
import { footprintOf } from "../../../lib/render/perspective/footprint.ts";
import { draftOf, groundOfModel, wetnessOf } from "../../../lib/render/perspective/model.ts";
import { sceneOf, sunFor } from "../../../lib/render/perspective/scene.ts";
import { settingOf } from "../../../lib/render/perspective/setting.ts";
import type { SunValues } from "../../../lib/render/perspective/sun_options.ts";
import { SOLID_OPTIONS, type Solids, solidsOf } from "../../../lib/render/solids/options.ts";
import type { WaterInputs } from "../../../lib/render/span.ts";
import { pngOf } from "./png.ts";

/** The checked options of `render`. */
interface Still extends CameraValues, SunValues, WaterInputs, Omit<Solids, "style"> {
  page: Pair;
  style?: Solids["style"] | "surface";
  palette?: PaletteValue;
  albedo: unknown;
  snowLine?: number;
  haze: number;
  exaggeration?: number;
}

/** The most cells along the longer side of the ground that is drawn. */
const MOST_CELLS = 4096;

/** A view is a close-up if a cell at its target spans more pixels than this. */
const CLOSE_UP = 3;

/** The pieces of a terrain's PNG. */
export async function pictureOf(
  input: Input,
  still: Still,
  tools: Tools & { seed: number },
): Promise<AsyncIterable<Uint8Array>> {
  const { page, water, seaLevel } = still;
  const covered = Boolean(still.albedo || water || seaLevel !== undefined);
  const solids = solidsOf(still.style, still, input, covered);
  const natural = !solids && !still.albedo && !still.palette;
  refuseIdle(still, solids, natural);
  const exaggeration = still.exaggeration ?? (isPlaced(still) ? 1 : undefined);
  // Natural colours find a sea that the map shows by itself, and it is drawn.
  const sea = natural && !covered ? impliedSea(input, await overviewOf(input, tools)) : seaLevel;
  const bare = await settingOf({ input, water, seaLevel: sea }, { exaggeration, solids }, tools);
  if (seaLevel !== undefined && !bare.island && await mayShowHoles(input)) {
    tools.note("the sea does not cover holes, whose height is unknown (see fill-holes)");
  }
  const look = { ...checkFields(ALBEDO_OPTIONS, {}), water, seaLevel, snowLine: still.snowLine };
  // Ground that is drawn flatter, as when its cell size is a guess, must not be all bare rock.
  const flattening = Math.min(bare.relief.metres / input.metresPerUnit() || 1, 1);
  const painting = natural
    ? await paintingOf(input, look as Look<Input>, tools, flattening)
    : await wornPainting(input, still, tools);
  const setting = { ...bare, painting };
  const cells = cellsFor(input, page);
  let draft = await draftOf(setting, cells, tools);
  const isWet = covered ? wetnessOf(draft.shape) : undefined;
  const ground = { ...groundOfModel(draft.shape, setting), isWet };
  const camera = cameraFor(still, ground, page[0] / page[1], tools.note);
  const nearer = solids
    ? undefined
    : closeUpCells(input, cells, pixelsAlong(draft.shape.side, camera, page));
  if (nearer) draft = await draftOf(setting, nearer, tools);
  const model = await draft.coloured(footprintOf(draft.shape, camera, page));
  const sun = sunFor(camera, model, still);
  // Depth shows where the foreground is clear, and the air thickens over as much as is in view.
  const distance = Math.min(distanceOf(camera.position, camera.target) / model.side, 2);
  const haze = still.haze / Math.max(distance / 2, 0.25), clear = 0.55 * distance * model.side;
  const palette = await paletteOf(still.palette ?? (solids ? "random" : "terrain"), tools.seed);
  return pngOf(
    await sceneOf(model, { palette, haze, clear, ...sun }, tools),
    camera,
    page,
    tools,
  );
}

/** Refuses an option that would do nothing. */
function refuseIdle(still: Still, solids: Solids | undefined, natural: boolean): void {
  if (still.bars !== SOLID_OPTIONS.bars.default && solids?.style !== "bars") {
    throw new UsageError("bars needs the style bars");
  }
  if (!solids && (still.layers !== undefined || still.gap !== SOLID_OPTIONS.gap.default)) {
    throw new UsageError(`${still.layers ? "layers" : "gap"} needs the style slabs or bars`);
  }
  if (!natural && still.snowLine !== undefined) {
    throw new UsageError(
      still.albedo
        ? "with albedo, give snow-line to an albedo step before this one"
        : "snow-line needs natural colours, but a palette or solids have none",
    );
  }
}

/** A cell for each pixel across or, as near ground shows more, two if the map has them. */
function cellsFor({ grid }: Input, page: Pair): number {
  const pixels = Math.max(...page), own = Math.max(grid.width, grid.height);
  return Math.min(Math.max(Math.min(own, 2 * pixels), Math.min(pixels, 16 * own)), MOST_CELLS);
}

/** The pixels that a length spans at the camera's target. */
function pixelsAlong(metres: number, camera: Camera, page: Pair): number {
  return metres * focalOf(camera, page[1]) / distanceOf(camera.position, camera.target);
}

/**
 * Other cells, if resampling would show because the map's side spans so many pixels: the map's own,
 * divided by an odd number so that each height keeps its place.
 */
function closeUpCells({ grid }: Input, cells: number, pixels: number): number | undefined {
  const own = Math.max(grid.width, grid.height), wanted = Math.min(pixels, MOST_CELLS);
  if (pixels <= CLOSE_UP * cells) return undefined;
  const most = Math.min(wanted / own, cells / own + 2, 15);
  const better = most < 1 ? Math.round(wanted) : own * (2 * Math.floor((most - 1) / 2) + 1);
  return better === cells ? undefined : better;
}
