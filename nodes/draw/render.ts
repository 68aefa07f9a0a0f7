import { WATER_OPTIONS, type WaterOptions } from "../../lib/algorithms/water_level.ts";
import { UsageError } from "../../lib/core/errors.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { fraction, integer, number, pair } from "../../lib/core/options/numbers.ts";
import type { Option } from "../../lib/core/options/option.ts";
import { extname } from "../../lib/core/path.ts";
import { quote } from "../../lib/core/text.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { ALBEDO_OPTIONS } from "../../lib/render/albedo/options.ts";
import { albedoOption, type AlbedoOptions, wornAlbedo } from "../../lib/render/albedo/wear.ts";
import { MAX_LAYERS } from "../../lib/render/art/layers.ts";
import {
  CAMERA_OPTIONS,
  type CameraOptions,
  checkCamera,
} from "../../lib/render/camera/options.ts";
import {
  type PaletteChoice,
  paletteOption,
  type PaletteValue,
} from "../../lib/render/palette/palette.ts";
import { SUN_OPTIONS, type SunOptions } from "../../lib/render/perspective/sun_options.ts";
import { SOLID_OPTIONS } from "../../lib/render/solids/options.ts";

/** Options for {@linkcode render}. */
export interface RenderOptions extends CameraOptions, SunOptions, WaterOptions {
  /** The picture's width and height. */
  page?: number | Pair;
  /** The ground itself, each layer as a slab, or as a row of boxes. Default: slabs for ridges. */
  style?: "surface" | "slabs" | "bars";
  /** Colours of the ground or the solids, and the sky. Default: natural, or random for solids. */
  palette?: PaletteChoice;
  /** Colours the ground as the albedo step does, under the palette's sky. Default: without a palette. */
  albedo?: boolean | AlbedoOptions;
  /** The height at which snow starts. Default: by the preset, the relief and the latitude. */
  snowLine?: number;
  /** How much haze lies over distant ground. */
  haze?: number;
  /** Multiplies heights. Default: 1 with a position or a view, or else to suit the ground. */
  exaggeration?: number;
  /** Rows of slabs or bars. Default: the layers of `ridges`, or else 48. */
  layers?: number;
  /** Boxes in each row of bars. */
  bars?: number;
  /** The share of the room that is left empty between slabs or bars. */
  gap?: number;
}

const palette: Option<PaletteValue | undefined> = {
  ...paletteOption(
    "Colours of the ground or the solids, and the sky. Default: natural, or random for solids.",
    { default: "terrain" },
  ),
  default: undefined,
};

/**
 * Makes a picture of the terrain in perspective, with shadows, haze and water.
 *
 * @example
 * ```ts
 * import { mountains, render } from "../../mod.ts";
 * const png = await render(mountains(), { from: "west", page: [160, 90], size: 64 });
 * ```
 */
export const render: Output<RenderOptions> = output({
  name: "render",
  url: import.meta.url,
  summary: "Makes a picture of the terrain in perspective, with shadows, haze and water.",
  details: "The picture is a PNG. The map stands as a block on a floor or, if it is an island, " +
    "in a sea that runs to the horizon. Slabs and bars are the solids that `mesh` makes.",
  options: {
    page: pair("The picture's width and height.", {
      default: [1920, 1080],
      single: true,
      whole: true,
      min: 16,
      max: 32768,
      unit: "pixels",
    }),
    ...CAMERA_OPTIONS,
    style: choice(
      "The ground itself, each layer as a slab, or as a row of boxes. Default: slabs for ridges.",
      ["surface", "slabs", "bars"],
    ),
    palette,
    albedo: albedoOption(
      "Colours the ground as the albedo step does, under the palette's sky. Default: without a palette.",
    ),
    snowLine: ALBEDO_OPTIONS.snowLine,
    ...WATER_OPTIONS,
    ...SUN_OPTIONS,
    haze: fraction("How much haze lies over distant ground.", { default: 0.5 }),
    exaggeration: number(
      "Multiplies heights. Default: 1 with a position or a view, or else to suit the ground.",
      { min: 0, max: 1e6 },
    ),
    layers: integer("Rows of slabs or bars. Default: the layers of `ridges`, or else 48.", {
      min: 1,
      max: MAX_LAYERS,
    }),
    ...SOLID_OPTIONS,
  },
  settle(options, input) {
    const { file = "", style, albedo, water, seaLevel } = options;
    if (!/^(|\.png)$/i.test(extname(file))) {
      throw new UsageError(
        `the picture is a PNG, so its name must end in .png, got ${quote(file)}`,
      );
    }
    checkCamera(options);
    if (style && style !== "surface" && (albedo || water || seaLevel !== undefined)) {
      const what = albedo ? "an albedo" : "water";
      throw new UsageError(`only the style surface takes ${what}, but the style is ${style}`);
    }
    return wornAlbedo(options, input);
  },
  async write({ input, options, ...tools }) {
    const { pictureOf } = await import("./render/picture.ts");
    await tools.save(await pictureOf(input, options, tools));
  },
});
