import { noteSeaAboveAll } from "../../lib/algorithms/water_level.ts";
import { checkPictureName } from "../../lib/io/formats/picture/name.ts";
import { checkPlace } from "../../lib/io/formats/picture/place.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { ALBEDO_OPTIONS, type AlbedoOptions, checkLook } from "../../lib/render/albedo/options.ts";

export type { AlbedoPreset } from "../../lib/render/albedo/presets.ts";
export type { AlbedoOptions };

/**
 * Writes the ground's colours with no lighting, as PNG or GeoTIFF.
 *
 * @example
 * ```ts
 * import { albedo, noise } from "../../mod.ts";
 * const png = await albedo(noise(), { preset: "desert", seaLevel: 0.3, size: 64 });
 * ```
 */
export const albedo: Output<AlbedoOptions> = output({
  name: "albedo",
  url: import.meta.url,
  summary: "Writes the ground's colours with no lighting, as PNG or GeoTIFF.",
  details: "A preset puts rock on cliffs, scree below them, plants where it is wet, sand at the " +
    "shore and snow high up. Ground under water is coloured as a bed. Your own layers go on " +
    "top. The image is sRGB, has a pixel for each cell, and is transparent in holes. A `shade`, " +
    "`flyby` or `mesh` that follows wears these colours if it is given `--albedo`.",
  options: ALBEDO_OPTIONS,
  tiles: true,
  settle(options) {
    checkPictureName(options.file ?? "", "a colour map");
    checkLook(options);
  },
  check: checkPlace,
  async write({ input, options, ...tools }) {
    noteSeaAboveAll(input, options.seaLevel, tools.note);
    const { paintingOf } = await import("../../lib/render/albedo/painting.ts");
    const { albedoSaver } = await import("./albedo/picture.ts");
    await tools.eachPart(await albedoSaver(await paintingOf(input, options, tools), tools));
  },
});
