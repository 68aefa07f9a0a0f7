import { Buffer } from "node:buffer";
import { rasteriseStrips } from "../../../../lib/render/art/rasterise.ts";
import { recipeOf, ridgeLine } from "../../../../lib/render/art/ridge_line.ts";
import { paletteOf } from "../../../../lib/render/palette/palette.ts";

const palette = await paletteOf("dusk", 0);

/** A small scene of ridges. `change` alters each layer. */
export function sceneOf(settings, { seed = 1, count = 6, change = (layer) => layer } = {}) {
  const recipe = recipeOf({ composition: "even" }, seed);
  const layers = Array.from({ length: count }, (_, id) => {
    const line = ridgeLine(recipe, id);
    const heights = Float32Array.from({ length: 161 }, (_, i) => line(i / 160));
    return change({ heights, id, depth: id / (count - 1), rise: 1 });
  });
  const size = [320, 200];
  return { settings: { haze: 0.5, density: 1, ...settings }, size, palette, seed, count, layers };
}

/** A whole picture's red, green and blue. */
export function rasterise(picture) {
  return Buffer.concat(Array.from(rasteriseStrips(picture), (strip) => strip.slice()));
}

/** The mean and the greatest difference between two pictures' bytes. */
export function difference(a, b) {
  let sum = 0, most = 0;
  for (let k = 0; k < a.length; k++) {
    sum += Math.abs(a[k] - b[k]);
    most = Math.max(most, Math.abs(a[k] - b[k]));
  }
  return { mean: sum / a.length, most };
}
