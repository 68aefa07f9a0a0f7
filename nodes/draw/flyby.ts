import { extname } from "../../lib/core/path.ts";
import { MAX_LAYERS } from "../../lib/render/art/layers.ts";
import {
  ART_OPTIONS,
  type ArtOptions,
  type ArtStyle,
  STYLES,
} from "../../lib/render/art/options.ts";
import type { PaletteChoice, PaletteValue } from "../../lib/render/palette/palette.ts";
import { checkStack } from "../../lib/render/art/stack_options.ts";
import { UsageError } from "../../lib/core/errors.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { numbered } from "./flyby/names.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { choice, flag } from "../../lib/core/options/kinds.ts";
import { fraction, integer, metres, number, pair } from "../../lib/core/options/numbers.ts";
import type { Option } from "../../lib/core/options/option.ts";
import { WATER_OPTIONS, type WaterOptions } from "../../lib/algorithms/water_level.ts";
import {
  albedoOption,
  type AlbedoOptions,
  wornAlbedo,
  wornPainting,
} from "../../lib/render/albedo/wear.ts";
import { quote } from "../../lib/core/text.ts";
import type { Compass } from "../../lib/core/options/compass.ts";
import type { Shapes } from "../../lib/io/shapes/option.ts";
import { CAMERA_OPTIONS, type CameraOptions } from "../../lib/render/camera/options.ts";
import { PATH_OPTION } from "../../lib/render/camera/path_option.ts";
import { SUN_OPTIONS, type SunOptions } from "../../lib/render/perspective/sun_options.ts";
import { SOLID_OPTIONS } from "../../lib/render/solids/options.ts";
import { cameraOf } from "./flyby/checks.ts";

/** Options for {@linkcode flyby}. */
export interface FlybyOptions
  extends ArtOptions<ArtStyle | "surface" | "slabs">, CameraOptions, SunOptions, WaterOptions {
  /** Draw's layers, or a flight or an orbit in perspective. Default: flight with a path, position or target, else layers. */
  camera?: "layers" | "flight" | "orbit";
  /** A line for the camera to follow. A polygon or a closed line is a circuit. */
  path?: Shapes;
  /** The side that the journey starts from. Default: to suit the camera and the ground. */
  from?: Compass;
  /** The field of view from the frame's top to its bottom. Default: 40, or less in an orbit or with a position. */
  fov?: number;
  /** How the layers are drawn or, in perspective, surface, slabs or bars. Default: fill, or in perspective slabs for ridges. */
  style?: ArtStyle | "surface" | "slabs";
  /** Boxes in each row of bars. */
  bars?: number;
  /** The share of the room that is left empty between slabs or bars. */
  gap?: number;
  /** A frame's width and height. */
  page?: number | Pair;
  /** How many frames there are. */
  frames?: number;
  /** Frames a second; at most 50 in a GIF. */
  fps?: number;
  /** Multiplies the camera's pace. */
  speed?: number;
  /** Makes the last frame lead into the first, at the nearest speed that allows it. */
  loop?: boolean;
  /** The camera's height above the ground near a flight's path, or above an orbit's summit. */
  altitude?: number;
  /** How far the camera looks down. Default: 12 in a flight, and 21 in an orbit or 15 round an island. */
  pitch?: number;
  /** Multiplies heights in perspective. Default: 1, unless the map is very flat or steep. */
  exaggeration?: number;
  /** How many layers are on the page, or rows of solids on the map. Default: those of ridges, or 48 for other terrain. */
  layers?: number;
  /** A named palette, random, or your own colours. Default: random, or terrain for a surface. */
  palette?: PaletteChoice;
  /** In perspective, colours the ground as the albedo step does. The palette gives the sky. */
  albedo?: boolean | AlbedoOptions;
  /** How much mist lies between the layers, or haze over distant ground. */
  haze?: number;
  /** The kind of file. Default: the one that the extension names, or y4m for standard output. */
  format?: "gif" | "png" | "y4m";
  /** Picks other random colours and marks for the same terrain. */
  variant?: number;
}

const FORMATS = ["gif", "png", "y4m"] as const;
/** Browsers slow a GIF down if its frames last under 0.02 s. */
const MOST_GIF_FPS = 50;
/** Marks are sized by the page's area, so a sliver of a page would take any number of them. */
const MOST_ASPECT = 32;

const palette: Option<PaletteValue | undefined> = {
  ...ART_OPTIONS.palette,
  summary:
    "A named palette, random, or your own colours. Default: random, or terrain for a surface.",
  default: undefined,
};

/**
 * Animates a journey over the terrain, as a GIF, PNG frames or a video stream.
 *
 * @example
 * ```ts
 * import { flyby, ridges } from "../../mod.ts";
 * const gif = await flyby(ridges(), { loop: true, frames: 20, page: [160, 90] });
 * ```
 */
export const flyby: Output<FlybyOptions> = output({
  name: "flyby",
  url: import.meta.url,
  summary: "Animates a journey over the terrain, as a GIF, PNG frames or a video stream.",
  details: "`a.png` gives `a-0001.png` and so on. For video: `flyby - | ffmpeg -i - a.mp4`. " +
    "Terrain made by generators alone goes on without end; a journey over any other stays on its map. " +
    "In perspective, an island stands in a sea that runs to the horizon.",
  options: {
    camera: choice(
      "Draw's layers, or a flight or an orbit in perspective. Default: flight with a path, position or target, else layers.",
      ["layers", "flight", "orbit"],
    ),
    path: PATH_OPTION,
    ...CAMERA_OPTIONS,
    from: {
      ...CAMERA_OPTIONS.from,
      summary: "The side that the journey starts from. Default: to suit the camera and the ground.",
    },
    pitch: {
      ...CAMERA_OPTIONS.pitch,
      summary:
        "How far the camera looks down. Default: 12 in a flight, and 21 in an orbit or 15 round an island.",
    },
    fov: {
      ...CAMERA_OPTIONS.fov,
      summary:
        "The field of view from the frame's top to its bottom. Default: 40, or less in an orbit or with a position.",
    },
    page: pair("A frame's width and height.", {
      default: [640, 360],
      single: true,
      whole: true,
      min: 16,
      max: 4096,
      unit: "pixels",
    }),
    frames: integer("How many frames there are.", { default: 125, min: 1, max: 100_000 }),
    fps: number("Frames a second; at most 50 in a GIF.", { default: 25, min: 1, max: 240 }),
    speed: number("Multiplies the camera's pace.", { default: 1, above: 0, max: 20 }),
    loop: flag("Makes the last frame lead into the first, at the nearest speed that allows it."),
    altitude: metres(
      "The camera's height above the ground near a flight's path, or above an orbit's summit.",
      { above: 0 },
    ),
    exaggeration: number(
      "Multiplies heights in perspective. Default: 1, unless the map is very flat or steep.",
      { min: 0, max: 1e6 },
    ),
    layers: integer(
      "How many layers are on the page, or rows of solids on the map. Default: those of ridges, or 48 for other terrain.",
      { min: 1, max: MAX_LAYERS },
    ),
    ...ART_OPTIONS,
    sun: {
      ...ART_OPTIONS.sun,
      allowed: `${ART_OPTIONS.sun.allowed}; in perspective, give sun-azimuth and sun-altitude`,
    },
    ...SUN_OPTIONS,
    style: choice(
      "How the layers are drawn or, in perspective, surface, slabs or bars. Default: fill, or in perspective slabs for ridges.",
      [...STYLES, "surface", "slabs"],
    ),
    ...SOLID_OPTIONS,
    palette,
    albedo: albedoOption(
      "In perspective, colours the ground as the albedo step does. The palette gives the sky.",
    ),
    ...WATER_OPTIONS,
    haze: fraction("How much mist lies between the layers, or haze over distant ground.", {
      default: 0.5,
    }),
    format: choice(
      "The kind of file. Default: the one that the extension names, or y4m for standard output.",
      FORMATS,
    ),
    variant: integer("Picks other random colours and marks for the same terrain.", {
      default: 0,
      min: 0,
      max: 1e9,
    }),
  },
  settle(options, input) {
    const { page, fps, file = "" } = options, camera = cameraOf(options);
    if (Math.max(...page) > MOST_ASPECT * Math.min(...page)) {
      const rule = `at most ${MOST_ASPECT} times as long one way as the other`;
      throw new UsageError(`page must be ${rule}, got ${page.join(" × ")}`);
    }
    checkStack(options);
    const format = formatOf(file, options.format);
    if (format === "gif" && fps > MOST_GIF_FPS) {
      throw new UsageError(`fps must be at most ${MOST_GIF_FPS} in a GIF, got ${fps}`);
    }
    return { format, camera, ...wornAlbedo(options, input) };
  },
  files({ options: { format, frames }, file }) {
    if (format !== "png" || file === "-") return { names: [file] };
    const names = Array.from({ length: frames }, (_, k) => numbered(file, k + 1, frames));
    return { names, next: numbered(file, frames + 1, frames) };
  },
  async write({ input, options, seed, ...tools }) {
    const { frameSourceOf, saveFilm } = await import("./flyby/film.ts");
    const motion = { ...options, size: options.page };
    const direction = { ...options, camera: options.camera! };
    const painting = await wornPainting(input, options, { ...tools, seed });
    const scenery = { input, painting, water: options.water, seaLevel: options.seaLevel };
    const source = await frameSourceOf(
      scenery,
      motion,
      direction,
      seed + options.variant | 0,
      tools,
    );
    await saveFilm(source, motion, options.format!, tools);
  },
});

function formatOf(file: string, asked: FlybyOptions["format"]): FlybyOptions["format"] {
  const extension = extname(file).slice(1).toLowerCase();
  const named = FORMATS.find((known) => known === extension);
  if (named && asked && named !== asked) {
    throw new UsageError(`format is ${asked}, but the file is named ${quote(file)}`);
  }
  if (extension && !named && !asked) {
    throw new UsageError(
      `the name must end in .gif, .png or .y4m, got ${quote(file)}; ` +
        "for video, use: flyby - | ffmpeg -i - out.mp4",
    );
  }
  return asked ?? named ?? (file === "-" ? "y4m" : "gif");
}
