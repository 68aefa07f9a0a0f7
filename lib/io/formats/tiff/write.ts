import type { LateHeader } from "../../files/content.ts";
import type { Georeference } from "../../../core/georeference.ts";
import type { Grid } from "../../../core/grid.ts";
import type { MapToWrite } from "../format.ts";
import { geoEntries, keysToWrite } from "./geokeys.ts";
import type { Entry } from "./header.ts";
import { anchorOf, formatMetadata, type Quantity, stampOf } from "./metadata.ts";
import { stripedTiff } from "./striped.ts";
import { rowsPerStrip, stripsOf } from "./strips.ts";
import { TAG } from "./tags.ts";

/** Makes a GeoTIFF of 32-bit floats, deflated, with NaN for holes: heights, or another `quantity`. */
export function writeTiff(map: MapToWrite, quantity?: Quantity): LateHeader {
  const { grid } = map;
  return stripedTiff({ ...grid, bits: 32, channels: 1, rows: rowsPerStrip(grid.width) }, [
    [TAG.gdalNodata, "text", "nan"],
    ...meaningEntries(grid, map.relative, quantity),
  ], stripsOf(map));
}

/** The tags that say where a grid lies, and what its samples are. */
export function meaningEntries(
  { width, height, cell, cellAssumed, geo }: Grid,
  relative: boolean,
  quantity?: Quantity,
): Entry[] {
  const keys = keysToWrite(geo?.crs, relative || !!quantity);
  // Other programs take a cell's size only from a transform. This one is in metres from the south-west.
  const nowhere = !geo && !cellAssumed;
  const frame: Georeference | undefined = nowhere
    ? { transform: [0, cell[0], 0, height * cell[1], 0, -cell[1]] }
    : geo;
  const metadata = formatMetadata({
    relative,
    quantity,
    cell: cellAssumed ? undefined : cell,
    measuredAt: geo && anchorOf(geo, keys),
    nowhere,
    stamp: stampOf(width, height, frame),
  });
  return [
    [TAG.gdalMetadata, "text", metadata],
    ...(frame ? geoEntries(frame.transform, keys) : []),
  ];
}
