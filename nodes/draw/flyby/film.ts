import type { ArtSettings } from "../../../lib/render/art/options.ts";
import { paletteOf, type PaletteValue } from "../../../lib/render/palette/palette.ts";
import type { Content, Tools } from "../../../lib/core/definition.ts";
import { waterLevelOf } from "../../../lib/algorithms/water_level.ts";
import { noteIdleSea } from "../../../lib/render/span.ts";
import { islandOf } from "../../../lib/render/perspective/island.ts";
import type { Scenery } from "../../../lib/render/perspective/scenery.ts";
import { verticalScaleOf } from "../../../lib/render/perspective/vertical_scale.ts";
import { flight } from "./flight.ts";
import type { PerspectiveOptions } from "./landscape.ts";
import { layerView } from "./layer_view.ts";
import { numbered } from "./names.ts";
import { orbit } from "./orbit.ts";
import type { FrameSource, Motion } from "./frame_source.ts";

/** How a fly-by is stored. */
export type FilmFormat = "gif" | "png" | "y4m";

/** Where an output's bytes go. */
interface FilmOutput extends Tools {
  file: string | undefined;
  save(content: Content, path?: string): Promise<void>;
}

/** The checked options that decide what is seen. */
export interface ViewOptions extends ArtSettings, Omit<PerspectiveOptions, "palette" | "haze"> {
  camera: "layers" | "flight" | "orbit";
  palette: PaletteValue;
  layers?: number;
}

/** Sets up a camera on a terrain. */
export async function frameSourceOf(
  scenery: Scenery,
  motion: Motion,
  direction: ViewOptions,
  seed: number,
  tools: Tools,
): Promise<FrameSource> {
  const { camera, layers } = direction, palette = await paletteOf(direction.palette, seed);
  const level = waterLevelOf(scenery.input, scenery);
  if (level) await noteIdleSea(scenery.input, level.sea, tools.note);
  if (camera === "layers") {
    return layerView(scenery, motion, { settings: direction, palette, seed, layers }, tools);
  }
  const relief = await verticalScaleOf(scenery, direction.exaggeration, tools);
  const setting = { ...scenery, relief, island: await islandOf(scenery, relief.span, tools) };
  return { flight, orbit }[camera](setting, motion, { ...direction, palette }, tools);
}

/** Draws the frames and saves them. Only the format's own code is loaded. */
export async function saveFilm(
  source: FrameSource,
  motion: Motion,
  format: FilmFormat,
  to: FilmOutput,
) {
  if (format === "gif") return to.save((await import("./gif.ts")).gif(source, motion, to));
  if (format === "y4m") return to.save((await import("./y4m.ts")).y4m(source, motion, to));
  const { pngFrames } = await import("./png_frames.ts");
  const { file } = to, frames = pngFrames(source, motion, to);
  if (file === undefined || file === "-") return to.save(joined(frames));
  let number = 0;
  for await (const png of frames) await to.save(png, numbered(file, ++number, motion.frames));
  const [first, last] = [1, number].map((n) => numbered(file, n, motion.frames));
  to.note(first === last ? `wrote ${first}` : `wrote ${first} to ${last}`);
}

async function* joined(files: AsyncIterable<AsyncIterable<Uint8Array>>) {
  for await (const file of files) yield* file;
}
