import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { BandReader } from "./band.ts";
import { type Image, unread } from "./image.ts";
import type { Picking } from "./samples.ts";

const SAMPLED_ROWS = 8;

/**
 * Some versions of libtiff, and so of GDAL, swap the bytes of big-endian floats before predictor 3,
 * and cannot read the result themselves. Nothing marks such a file but its absurd numbers.
 */
export async function allowForSwap(
  bytes: Bytes,
  image: Image,
  picking: Picking,
  tools: Tools,
): Promise<Image> {
  const { label, little, predictor, type } = image.layout;
  if (little || predictor !== 3) return image;
  // Half floats have too small a range to be absurd.
  if (type === "float16") throw unread(label, "big-endian half floats with predictor 3");
  const swapped = { ...image, layout: { ...image.layout, swapped: true } };
  const score = (image: Image) => countLikely(bytes, image, picking, tools);
  if (await score(swapped) <= await score(image)) return image;
  tools.note("its writer swapped the bytes of its floats, so they were swapped back");
  return swapped;
}

async function countLikely(bytes: Bytes, image: Image, picking: Picking, tools: Tools) {
  const { width, height } = image.layout;
  const band = new BandReader(bytes, image, picking);
  try {
    let count = 0;
    for (let k = 0; k < SAMPLED_ROWS; k++) {
      const y = Math.floor((k + 0.5) * height / SAMPLED_ROWS);
      for (const sample of await band.row({ x: 0, y, width, height: 1 }, tools)) {
        if (!(Math.abs(sample) < 1e-12 || Math.abs(sample) > 1e9)) count++;
      }
    }
    return count;
  } finally {
    band.close();
  }
}
