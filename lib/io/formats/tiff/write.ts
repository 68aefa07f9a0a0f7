import { LateHeader } from "../../files/content.ts";
import type { Georeference } from "../../../core/georeference.ts";
import type { Grid } from "../../../core/grid.ts";
import type { MapToWrite } from "../format.ts";
import { geoEntries, keysToWrite } from "./geokeys.ts";
import { type Entry, tiffHeader } from "./header.ts";
import { anchorOf, formatMetadata, stampOf } from "./metadata.ts";
import { rowsPerStrip, stripsOf } from "./strips.ts";
import { TAG } from "./tags.ts";

/** With more cells, floats that do not compress could take a file past 4 GiB. */
const CLASSIC_CELLS = 0.85 * 2 ** 30;

/** Makes a GeoTIFF of 32-bit floats, deflated, with NaN for holes. */
export function writeTiff(map: MapToWrite): LateHeader {
  const { width, height } = map.grid;
  const rows = rowsPerStrip(width);
  const counts = new Array<number>(Math.ceil(height / rows)).fill(0);
  const offsets = counts.slice();
  const entries: Entry[] = [
    [TAG.width, "long", [width]],
    [TAG.height, "long", [height]],
    [TAG.bitsPerSample, "short", [32]],
    [TAG.sampleFormat, "short", [3]],
    [TAG.samplesPerPixel, "short", [1]],
    [TAG.photometric, "short", [1]],
    [TAG.planar, "short", [1]],
    [TAG.compression, "short", [8]],
    [TAG.predictor, "short", [3]],
    [TAG.rowsPerStrip, "long", [Math.min(rows, height)]],
    [TAG.stripOffsets, "offset", offsets],
    [TAG.stripByteCounts, "long", counts],
    [TAG.gdalNodata, "text", "nan"],
    ...meaningEntries(map.grid, map.relative),
  ];
  const header = () => tiffHeader(entries, width * height > CLASSIC_CELLS);
  async function* body() {
    let at = header().length, k = 0;
    for await (const strip of stripsOf(map)) {
      offsets[k] = at;
      at += counts[k++] = strip.length;
      yield strip;
    }
  }
  return new LateHeader(header, body());
}

function meaningEntries(
  { width, height, cell, cellAssumed, geo }: Grid,
  relative: boolean,
): Entry[] {
  const keys = keysToWrite(geo?.crs, relative);
  // Other programs take a cell's size only from a transform. This one is in metres from the south-west.
  const nowhere = !geo && !cellAssumed;
  const frame: Georeference | undefined = nowhere
    ? { transform: [0, cell[0], 0, height * cell[1], 0, -cell[1]] }
    : geo;
  const metadata = formatMetadata({
    relative,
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
