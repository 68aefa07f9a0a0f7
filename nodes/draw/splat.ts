import { fileLabel } from "../../lib/core/text.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import type { Part } from "../../lib/core/spec.ts";
import type { Terrain } from "../../lib/core/terrain.ts";
import { choice, terrains } from "../../lib/core/options/kinds.ts";
import { checkPictureName } from "../../lib/io/formats/picture/name.ts";
import { checkPlace } from "../../lib/io/formats/picture/place.ts";
import { weightFiles } from "./splat/weight_files.ts";

/** Options for {@linkcode splat}. */
export interface SplatOptions {
  /** Each texture's weight, read as a mask is. */
  layer: readonly Terrain[];
  /** Layers share a cell by their weights, or each covers those before it. */
  mode?: "share" | "cover";
}

/**
 * Writes texture weights that sum to one, as PNG or GeoTIFF.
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
  summary: "Writes texture weights that sum to one, as PNG or GeoTIFF.",
  details: "Up to four layers go in the red, green, blue and alpha of one image. A name with " +
    "`{layer}` in it gives a grey image for each, counted from 0, and so does any name with " +
    "`--for unreal`. The bytes of a cell sum to exactly 255, and what no layer claims goes " +
    "to the first.",
  options: {
    layer: terrains("Each texture's weight, read as a mask is.", { max: 32 }),
    mode: choice("Layers share a cell by their weights, or each covers those before it.", [
      "share",
      "cover",
    ], { default: "share" }),
  },
  tiles: true,
  settle: ({ file = "" }) => checkPictureName(file, "a map of weights"),
  files({ options: { layer }, file, engine }) {
    const namesFor = (layers: number) => weightFiles(file, layers, engine).map((one) => one.file!);
    const names = namesFor(layer.length);
    return {
      names,
      next: names[0] === file ? undefined : namesFor(layer.length + 4)[names.length],
    };
  },
  async check(context) {
    const { file, options, engine } = context;
    for (const image of weightFiles(file, options.layer.length, engine)) {
      await checkPlace({ ...context, file: image.file });
    }
  },
  async write({ options: { layer, mode }, file, engine, eachPart, parallel, note }) {
    const { weightsSaver } = await import("./splat/weights.ts");
    const [{ channels }] = weightFiles(file, layer.length, engine);
    const saveWeights = weightsSaver(layer, mode, channels, { parallel, engine, note });
    let images: (string | undefined)[] | undefined;
    await eachPart(async (part) => {
      const files = weightFiles(part.file, layer.length, engine);
      for (const image of files) {
        const save: Part["save"] = (content) => part.save(content, image.file);
        await saveWeights({ ...part, file: image.file, save }, image.first);
      }
      images ??= files.map((image) => image.file);
    });
    const [first] = images!;
    if (first === undefined || (channels === 4 && layer.length <= 4)) return;
    const each = channels === 1 ? "a grey image for each layer" : "an image for each four layers";
    note(`${each}, starting with ${fileLabel(first, "write")}`, { images });
  },
});
