import { heightAt, type Pair, type ShadedPreview } from "./height_grid.ts";

/** What lies on the ground at a place, in words that follow its height. */
export function layersAt({ preview, water, weights }: ShadedPreview, place: Pair): string {
  const valueOf = (data?: Float32Array) => (data && heightAt({ ...preview, data }, place)) ?? NaN;
  const weight = valueOf(weights), depth = valueOf(water) - valueOf(preview.data);
  const deep = preview.relative ? depth.toFixed(4) : `${depth.toFixed(2)} m`;
  return (weight >= 0 ? ` · weight ${weight.toFixed(2)}` : "") +
    (depth >= 0 ? ` · water ${deep} deep` : "");
}
