import { UsageError } from "../../lib/errors.ts";
import { type Output, output } from "../../lib/model/output.ts";
import type { Part } from "../../lib/model/spec.ts";
import type { Terrain } from "../../lib/model/terrain.ts";
import { choice, terrains } from "../../lib/options/kinds.ts";
import { checkPngName } from "../../lib/options/png_name.ts";

/** Options for {@linkcode splat}. */
export interface SplatOptions {
  /** Each texture's weight, read as a mask is. */
  layer: readonly Terrain[];
  /** Layers share a cell by their weights, or each covers those before it. */
  mode?: "share" | "cover";
}

const LAYER = "{layer}";

/**
 * Writes texture weights that sum to one, as PNG.
 *
 * @example
 * ```ts
 * import { noise, selectHeight, selectSlope, splat } from "../../mod.ts";
 * const land = noise();
 * const layer = [selectHeight(land, { max: 0.5 }), selectSlope(land, { min: 30 })];
 * const png = await splat(land, { layer, size: 64 });
 * ```
 */
export const splat: Output<SplatOptions> = output({
  name: "splat",
  url: import.meta.url,
  summary: "Writes texture weights that sum to one, as PNG.",
  details: "Up to four layers go in the red, green, blue and alpha of one image. A name with " +
    "`{layer}` in it gives a grey image for each, counted from 0. The bytes of a cell sum to " +
    "exactly 255, and what no layer claims goes to the first.",
  options: {
    layer: terrains("Each texture's weight, read as a mask is.", { max: 32 }),
    mode: choice("Layers share a cell by their weights, or each covers those before it.", [
      "share",
      "cover",
    ], { default: "share" }),
  },
  tiles: true,
  settle({ file = "", layer }) {
    checkPngName(file, "a map of weights");
    if (layer.length > 4 && !file.includes(LAYER)) {
      throw new UsageError(
        `one image holds 4 layers, got ${layer.length}; put ${LAYER} in the name for one image each`,
      );
    }
  },
  async write({ options: { layer, mode }, eachPart, parallel }) {
    const { saveWeights } = await import("../../lib/select/weights.ts");
    await eachPart(async (part) => {
      const { file } = part;
      if (!file?.includes(LAYER)) return await saveWeights(part, layer, mode, parallel);
      for (const index of layer.keys()) {
        const save: Part["save"] = (png) => part.save(png, file.replaceAll(LAYER, `${index}`));
        await saveWeights({ ...part, save }, layer, mode, parallel, index);
      }
    });
  },
});
