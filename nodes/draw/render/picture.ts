import { type Camera, distanceOf, focalOf } from "../../../lib/core/camera.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { checkFields } from "../../../lib/core/options/option.ts";
import { ALBEDO_OPTIONS, type Look } from "../../../lib/render/albedo/options.ts";
import { paintingOf } from "../../../lib/render/albedo/painting.ts";
import { wornPainting } from "../../../lib/render/albedo/wear.ts";
import { type CameraValues, isPlaced } from "../../../lib/render/camera/options.ts";
import { cameraFor } from "../../../lib/render/camera/place.ts";
import { paletteOf, type PaletteValue } from "../../../lib/render/palette/palette.ts";
import { footprintOf } from "../../../lib/render/perspective/footprint.ts";
import { draftOf, groundOfModel } from "../../../lib/render/perspective/model.ts";
import { sceneOf, sunFor } from "../../../lib/render/perspective/scene.ts";
import { settingOf } from "../../../lib/render/perspective/setting.ts";
import { SOLID_OPTIONS, type Solids, solidsOf } from "../../../lib/render/solids/options.ts";
import type { WaterInputs } from "../../../lib/render/span.ts";
import { pngOf } from "./png.ts";

/** The checked options of `render`. */
interface Still extends CameraValues, WaterInputs, Omit<Solids, "style"> {
  page: Pair;
  style?: Solids["style"] | "surface";
  palette?: PaletteValue;
  albedo: unknown;
  azimuth?: number;
  altitude?: number;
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
  const idle = !solids && (["layers", "bars", "gap"] as const)
    .find((name) => still[name] !== (name === "layers" ? undefined : SOLID_OPTIONS[name].default));
  if (idle) throw new UsageError(`${idle} needs the style slabs or bars`);
  if (solids?.style === "slabs" && still.bars !== SOLID_OPTIONS.bars.default) {
    throw new UsageError("bars needs the style bars");
  }
  const natural = !solids && !still.albedo && !still.palette;
  const painting = natural
    ? await paintingOf(
      input,
      { ...checkFields(ALBEDO_OPTIONS, {}), water, seaLevel } as Look<Input>,
      tools,
    )
    : await wornPainting(input, still, tools);
  const exaggeration = still.exaggeration ?? (isPlaced(still) ? 1 : undefined);
  // Natural colours find a sea that the map shows by itself, and it is drawn.
  const found = natural && !water ? painting?.painter.land?.water?.sea : undefined;
  const scenery = { input, water, seaLevel: seaLevel ?? found, painting };
  const setting = await settingOf(scenery, { exaggeration, solids }, tools);
  const cells = cellsFor(input, page);
  let draft = await draftOf(setting, cells, tools);
  const ground = groundOfModel(draft.shape, setting);
  const camera = cameraFor(still, ground, page[0] / page[1], tools.note);
  const nearer = solids
    ? undefined
    : closeUpCells(input, cells, pixelsAlong(draft.shape.side, camera, page));
  if (nearer) draft = await draftOf(setting, nearer, tools);
  const model = await draft.coloured(footprintOf(draft.shape, camera, page));
  const usual = sunFor(camera, model),
    { azimuth = usual.azimuth, altitude = usual.altitude } = still;
  // A camera that is near its subject sees less of the map, and needs thicker air to show depth.
  const range = 0.9 * distanceOf(camera.position, camera.target) / model.side;
  const haze = still.haze / Math.min(Math.max(range, 0.4), 1);
  const palette = await paletteOf(still.palette ?? (solids ? "random" : "terrain"), tools.seed);
  return pngOf(
    await sceneOf(model, { palette, haze, azimuth, altitude }, tools),
    camera,
    page,
    tools,
  );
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
