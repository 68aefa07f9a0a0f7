import { type Output, output } from "../../lib/jobs/output.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { TARGETS } from "../../lib/io/targets/targets.ts";
import { checkPictureName } from "../../lib/io/formats/picture/name.ts";
import { checkPlace } from "../../lib/io/formats/picture/place.ts";
import { groundScaleOf } from "../../lib/render/hillshade.ts";
import { regionOf, type RegionOptions } from "../../lib/jobs/build.ts";
import { areaOf, checkRegionOptions, endlessWithRegion, regionOptions } from "./region.ts";

/** Options for {@linkcode normals}. */
export interface NormalsOptions extends RegionOptions {
  /** Green points up the map for opengl, down for directx. Default: the engine's, or opengl. */
  green?: "opengl" | "directx";
  /** Multiplies the slopes. */
  exaggeration?: number;
}

/**
 * Writes a normal map, as a PNG or a GeoTIFF.
 *
 * @example
 * ```ts
 * import { noise, normals } from "../../mod.ts";
 * const png = await normals(noise(), { green: "directx", size: 64 });
 * ```
 */
export const normals: Output<NormalsOptions> = output({
  name: "normals",
  url: import.meta.url,
  summary: "Writes a normal map, as a PNG or a GeoTIFF.",
  details: "The picture has a pixel for each cell. Red points right and blue up from the ground. " +
    "Slopes are true ones, from the heights and the cell's size in metres. A hole is level.",
  options: {
    green: choice(
      "Green points up the map for opengl, down for directx. Default: the engine's, or opengl.",
      ["opengl", "directx"],
    ),
    exaggeration: number("Multiplies the slopes.", { default: 1, min: 0, max: 1e6 }),
    ...regionOptions,
  },
  tiles: true,
  endless: endlessWithRegion,
  settle({ file = "" }) {
    checkPictureName(file, "the normal map");
  },
  check(context) {
    checkRegionOptions(context.grid, context.options);
    return checkPlace(context);
  },
  async write({ input: world, options, engine, parallel, eachPart, note }) {
    const { green, exaggeration, region } = options;
    const { input } = region ? await regionOf(world, options) : { input: world };
    const { drawingNormals } = await import("./normals/normal_map.ts");
    const { pictureSaver } = await import("../../lib/io/formats/picture/save.ts");
    const scale = await groundScaleOf(input.grid, input.metresPerUnit() * exaggeration);
    const greenSouth = (green ?? (engine && TARGETS[engine].green)) === "directx" ? 1 : -1;
    const save = pictureSaver(input, { channels: 3, reach: 1 }, { engine, note });

    await eachPart((part) =>
      save(
        { ...part, area: areaOf(part, region) },
        ({ rows, field }, layout, split) =>
          parallel(drawingNormals, rows, { field, layout, ...scale, greenSouth }, split),
      )
    );
  },
});
