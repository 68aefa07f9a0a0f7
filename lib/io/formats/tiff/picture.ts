// GeoTIFFs of what is drawn or measured from a terrain, which must not pass for heights.

import type { Content } from "../../../core/definition.ts";
import type { Grid } from "../../../core/grid.ts";
import type { Georeference } from "../../../core/georeference.ts";
import type { MapToWrite } from "../format.ts";
import { geoEntries, keysToWrite } from "./geokeys.ts";
import type { Entry } from "./header.ts";
import { anchorOf, formatMetadata, stampOf } from "./metadata.ts";
import { stripedTiff } from "./striped.ts";
import { rowsPerStrip, stripsOf } from "./strips.ts";
import { TAG } from "./tags.ts";

const UNSPECIFIED = 0, UNASSOCIATED_ALPHA = 2;

/** An 8-bit GeoTIFF. With `transparent`, a fourth channel is alpha, and grey 0 is no-data. */
export function pictureTiff(
  grid: Grid,
  { channels, rows, transparent }: { channels: number; rows: number; transparent?: boolean },
  strips: AsyncIterable<Uint8Array>,
): Content {
  const entries = placeEntries(grid, "");
  if (channels === 1 && transparent) entries.push([TAG.gdalNodata, "text", "0"]);
  if (channels === 4) {
    entries.push([TAG.extraSamples, "short", [transparent ? UNASSOCIATED_ALPHA : UNSPECIFIED]]);
  }
  return stripedTiff({ ...grid, bits: 8, channels, rows }, entries, strips);
}

/** A float32 GeoTIFF of a quantity other than height, with NaN for no-data. */
export function quantityTiff(map: MapToWrite, name: string, unit: string): Content {
  const { grid } = map;
  const items = Object.entries({ description: name, unittype: unit }).map(([role, text]) =>
    `<Item name="${role.toUpperCase()}" sample="0" role="${role}">${text}</Item>`
  );
  return stripedTiff({ ...grid, bits: 32, channels: 1, rows: rowsPerStrip(grid.width) }, [
    [TAG.gdalNodata, "text", "nan"],
    ...placeEntries(grid, items.join("")),
  ], stripsOf(map));
}

/** Where the GeoTIFF of the heights lies, with `items` in place of its unit and system of height. */
function placeEntries({ width, height, cell, cellAssumed, geo }: Grid, items: string): Entry[] {
  const keys = keysToWrite(geo?.crs, true), nowhere = !geo && !cellAssumed;
  const frame: Georeference | undefined = nowhere
    ? { transform: [0, cell[0], 0, height * cell[1], 0, -cell[1]] }
    : geo;
  const metadata = formatMetadata({
    cell: cellAssumed ? undefined : cell,
    measuredAt: geo && anchorOf(geo, keys),
    nowhere,
    stamp: stampOf(width, height, frame),
  }).replace(/<Item name="UNITTYPE".*?<\/Item>/, items);
  return [[TAG.gdalMetadata, "text", metadata], ...frame ? geoEntries(frame.transform, keys) : []];
}
