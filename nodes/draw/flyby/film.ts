import type { ArtSettings, ArtStyle } from "../../../lib/render/art/options.ts";
import { STACK_PALETTE } from "../../../lib/render/art/stack_options.ts";
import { paletteOf, type PaletteValue } from "../../../lib/render/palette/palette.ts";
import type { Content, Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import { waterLevelOf } from "../../../lib/algorithms/water_level.ts";
import { noteIdleSea } from "../../../lib/render/span.ts";
import { isPlaced } from "../../../lib/render/camera/options.ts";
import type { Scenery } from "../../../lib/render/perspective/scenery.ts";
import { settingOf } from "../../../lib/render/perspective/setting.ts";
import { SOLID_OPTIONS, type Solids, solidsOf } from "../../../lib/render/solids/options.ts";
import { flight } from "./flight.ts";
import type { JourneyOptions } from "./journey.ts";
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
export interface ViewOptions
  extends
    Omit<ArtSettings, "style">,
    Omit<JourneyOptions, "palette" | "haze">,
    Omit<Solids, "style"> {
  camera: "layers" | "flight" | "orbit";
  style?: ArtStyle | "surface" | "slabs";
  palette?: PaletteValue;
  exaggeration?: number;
}

/** Sets up a camera on a terrain. */
export async function frameSourceOf(
  scenery: Scenery,
  motion: Motion,
  options: ViewOptions,
  seed: number,
  tools: Tools,
): Promise<FrameSource> {
  const { camera, style, layers, from } = options, { input } = scenery;
  const level = waterLevelOf(input, scenery);
  if (camera === "layers") {
    if (level) await noteIdleSea(input, level.sea, tools.note);
    const palette = await paletteOf(
      options.palette ?? (style === "stack" ? STACK_PALETTE : "random"),
      seed,
    );
    // The settings go to other threads, and a terrain cannot.
    const settings = { ...options, water: undefined, style: style as ArtStyle ?? "fill" };
    return layerView(scenery, motion, { settings, palette, seed, layers, from }, tools);
  }
  const form = style === "surface" || style === "slabs" || style === "bars" ? style : undefined;
  const solids = solidsOf(form, options, input, Boolean(level || scenery.painting));
  if (!solids && (layers !== undefined || options.gap !== SOLID_OPTIONS.gap.default)) {
    throw new UsageError(
      `${layers === undefined ? "gap" : "layers"} needs the style slabs or bars`,
    );
  }
  const palette = await paletteOf(options.palette ?? (solids ? "random" : "terrain"), seed);
  const exaggeration = options.exaggeration ?? (isPlaced(options) ? 1 : undefined);
  const setting = await settingOf(scenery, { exaggeration, solids }, tools);
  return { flight, orbit }[camera](setting, motion, { ...options, palette }, tools);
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
