import type { Content } from "../../../core/definition.ts";
import type { Grid } from "../../../core/grid.ts";
import { stripedTiff } from "./striped.ts";
import { TAG } from "./tags.ts";
import { meaningEntries } from "./write.ts";

const UNSPECIFIED = 0, UNASSOCIATED_ALPHA = 2;

/** An 8-bit GeoTIFF. With `transparent`, a fourth channel is alpha, and grey 0 is no-data. */
export function pictureTiff(
  grid: Grid,
  { channels, rows, transparent }: { channels: number; rows: number; transparent?: boolean },
  strips: AsyncIterable<Uint8Array>,
): Content {
  const entries = meaningEntries(grid, true);
  if (channels === 1 && transparent) entries.push([TAG.gdalNodata, "text", "0"]);
  if (channels === 4) {
    entries.push([TAG.extraSamples, "short", [transparent ? UNASSOCIATED_ALPHA : UNSPECIFIED]]);
  }
  return stripedTiff({ ...grid, bits: 8, channels, rows }, entries, strips);
}
