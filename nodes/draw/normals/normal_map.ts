import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import {
  packPicture,
  type PictureLayout,
  type PicturePiece,
} from "../../../lib/io/formats/picture/pack.ts";
import { withZlib } from "../../../lib/io/formats/zlib.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { type Gradients, gradientsOf, type GroundScale } from "../../../lib/render/hillshade.ts";

/** What a thread needs to draw a band of a normal map. */
export interface NormalMap extends GroundScale {
  /** It covers the band and a cell more each way, where the map does. */
  field: Field;
  layout: PictureLayout;
  /** 1 if green points south, and -1 if it points north. */
  greenSouth: number;
}

/** Draws a band of a normal map, and compresses it. */
export const drawingNormals: Kernel<NormalMap, PicturePiece> = withZlib(kernel(
  import.meta.url,
  (band, map) => packPicture(normalPixels(band, map), band.width, map.layout),
));

/** The pixels of any region of a normal map, row by row. */
export function normalPixels({ x, y, width, height }: Region, map: NormalMap): Uint8Array {
  const samples = new Uint8Array(3 * width * height);
  for (let j = 0; j < height; j++) {
    storeRow(samples, 3 * j * width, gradientsOf(map.field, x, y + j, width, map), map.greenSouth);
  }
  return samples;
}

const storeRow = hotLoop(
  (samples: Uint8Array, at: number, [easts, souths]: Gradients, greenSouth: number) => {
    for (let i = 0; i < easts.length; i++, at += 3) {
      const hole = Number.isNaN(easts[i]), east = hole ? 0 : easts[i], south = hole ? 0 : souths[i];
      const length = Math.sqrt(1 + east * east + south * south);
      samples[at] = 128 - 127.5 * Math.fround(east / length);
      samples[at + 1] = 128 - 127.5 * Math.fround(greenSouth * south / length);
      samples[at + 2] = 128 + 127.5 * Math.fround(1 / length);
    }
  },
);
