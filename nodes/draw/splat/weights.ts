import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { maskWeight } from "../../../lib/engine/finish.ts";
import {
  packPicture,
  type PictureLayout,
  type PicturePiece,
} from "../../../lib/io/formats/picture/pack.ts";
import type { PictureTools } from "../../../lib/io/formats/picture/place.ts";
import { withZlib } from "../../../lib/io/formats/zlib.ts";
import { pictureSaver } from "../../../lib/io/formats/picture/save.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import type { Part } from "../../../lib/core/spec.ts";
import type { WeightFile } from "./weight_files.ts";

interface Weighing {
  fields: Field[];
  /** The height that counts as full weight, for each field. */
  tops: number[];
  mode: "share" | "cover";
  layout: PictureLayout;
  /** The layer in the image's first channel. */
  first: number;
}

/** Gives the function that saves the weights of the layers from `first` on, one to a channel. */
export function weightsSaver(
  layers: Input[],
  mode: Weighing["mode"],
  channels: WeightFile["channels"],
  tools: PictureTools & Pick<Tools, "parallel">,
): (part: Part, first: number) => Promise<void> {
  const tops = layers.map(({ range }) => Math.max(1, range[1]));
  const save = pictureSaver(layers[0], { channels, beside: layers.slice(1) }, tools);
  return (part, first) =>
    save(part, ({ rows, field, others }, layout, split) => {
      const work = { fields: [field, ...others], tops, mode, layout, first };
      return tools.parallel(weighing, rows, work, split);
    });
}

/** Draws a band of weights, and compresses it. */
export const weighing: Kernel<Weighing, PicturePiece> = withZlib(
  kernel(import.meta.url, (band, work) => {
    const { fields, tops, mode, layout, first } = work;
    const samples = new Uint8Array(band.width * band.height * layout.channels);
    const weights = new Float64Array(fields.length);
    const end = Math.min(fields.length, first + layout.channels);
    for (let y = band.y, at = 0; y < band.y + band.height; y++) {
      const rows = fields.map((field) => rowOf(field, y, band));
      for (let i = 0; i < band.width; i++, at += layout.channels) {
        let total = 0;
        for (let n = rows.length - 1; n >= 0; n--) {
          weights[n] = maskWeight(rows[n][i], tops[n]) * (mode === "cover" ? 1 - total : 1);
          total += weights[n];
        }
        if (mode === "cover" || total === 0) {
          weights[0] += 1 - total;
          total = 1;
        }
        // Rounding the running sum, rather than each weight, makes the bytes add up to 255.
        for (let n = 0, sum = 0, given = 0; n < end; n++) {
          const due = Math.round(255 * (sum += weights[n]) / total);
          if (n >= first) samples[at + n - first] = due - given;
          given = due;
        }
      }
    }
    return packPicture(samples, band.width, layout);
  }),
);
