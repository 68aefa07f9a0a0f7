import { distanceOf } from "../../../lib/core/camera.ts";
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
import { groundOfModel, modelOf } from "../../../lib/render/perspective/model.ts";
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
  const model = await modelOf(setting, cellsFor(input, page), tools);
  const camera = cameraFor(still, groundOfModel(model, setting), page[0] / page[1], tools.note);
  const usual = sunFor(camera, model),
    { azimuth = usual.azimuth, altitude = usual.altitude } = still;
  // A camera that is near its subject sees less of the map, and needs thicker air to show depth.
  const range = 1.2 * distanceOf(camera.position, camera.target) / model.side;
  const haze = still.haze / Math.min(Math.max(range, 0.5), 1);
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
