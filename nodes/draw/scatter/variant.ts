import { extname } from "../../../lib/core/path.ts";
import { type Terrain, upstreamOf } from "../../../lib/core/terrain.ts";

/**
 * The variant that keeps a scatter off the spots of those before it. Scatters of another spacing
 * have other spots anyway. Files that differ only in their ending are meant to hold the same points.
 */
export function variantAfter(earlier: readonly Terrain[], spacing: number, file = ""): number {
  const rivals = [...upstreamOf(...earlier)]
    .filter(({ node, options }) => node.name === "scatter" && options.spacing === spacing)
    .map(({ options }) => options as { file: string; variant: number });
  const twin = rivals.find((rival) => stemOf(rival.file) === stemOf(file));
  if (twin) return twin.variant;
  const taken = new Set(rivals.map(({ variant }) => variant));
  let variant = 0;
  while (taken.has(variant)) variant++;
  return variant;
}

function stemOf(file: string): string {
  return file.slice(0, file.length - extname(file).length);
}
