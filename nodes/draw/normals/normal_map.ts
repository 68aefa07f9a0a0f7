import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import { packAndFree, type Piece, type PngLayout } from "../../../lib/io/formats/png/encode.ts";
import { withZlib } from "../../../lib/io/formats/zlib.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { type Lighting, lightRow } from "../../../lib/render/hillshade.ts";

/** What a thread needs to draw a band of a normal map. */
export interface NormalMap {
  /** It covers the band and a cell more each way, where the map does. */
  field: Field;
  layout: PngLayout;
  slopes: Lighting["slopes"];
  /** 1 if green points south, and -1 if it points north. */
  greenSouth: number;
}

/** Draws a band of a normal map, and compresses it. */
export const drawingNormals: Kernel<NormalMap, Piece> = withZlib(kernel(
  import.meta.url,
  (band, map) => packAndFree(normalPixels(band, map), { ...map.layout, width: band.width }),
));

/** The pixels of any region of a normal map, row by row. */
export function normalPixels(band: Region, { field, slopes, greenSouth }: NormalMap): Uint8Array {
  const samples = new Uint8Array(3 * band.width * band.height);
  const light = new Float32Array(band.width);
  // A normal's part along an axis is the light from a sun that lies on that axis.
  const axes = [[1, 0, 0], [0, greenSouth, 0], [0, 0, 1]] as const;
  for (let j = 0; j < band.height; j++) {
    for (const [channel, sun] of axes.entries()) {
      lightRow(light, field, band.y + j, { sun, slopes }, band.x);
      storeChannel(samples, 3 * j * band.width + channel, light, sun[2]);
    }
  }
  discard(light);
  return samples;
}

const storeChannel = hotLoop(
  (samples: Uint8Array, at: number, parts: Float32Array, inHoles: number) => {
    for (let i = 0; i < parts.length; i++, at += 3) {
      samples[at] = 128 + 127.5 * (Number.isNaN(parts[i]) ? inHoles : parts[i]);
    }
  },
);
