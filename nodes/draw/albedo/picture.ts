import type { Tools } from "../../../lib/core/definition.ts";
import type { Field } from "../../../lib/core/field.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import type { Part } from "../../../lib/core/spec.ts";
import {
  packPicture,
  type PictureLayout,
  type PicturePiece,
} from "../../../lib/io/formats/picture/pack.ts";
import type { PictureTools } from "../../../lib/io/formats/picture/place.ts";
import { pictureSaver } from "../../../lib/io/formats/picture/save.ts";
import { withZlib } from "../../../lib/io/formats/zlib.ts";
import { mayShowHoles } from "../../../lib/render/overview.ts";
import { paint } from "../../../lib/render/albedo/paint.ts";
import type { Painter, Painting } from "../../../lib/render/albedo/painting.ts";

interface Work {
  painter: Painter;
  field: Field;
  others: readonly Field[];
  layout: PictureLayout;
}

/** Gives the function that saves a part of a painting as a picture. */
export async function albedoSaver(
  { input, reach, beside, painter }: Painting,
  tools: PictureTools & Pick<Tools, "parallel">,
): Promise<(part: Part) => Promise<void>> {
  const transparent = await mayShowHoles(input), channels = transparent ? 4 : 3;
  const save = pictureSaver(input, { channels, transparent, reach, beside }, tools);
  return (part) =>
    save(
      part,
      ({ rows, field, others }, layout, split) =>
        tools.parallel(paintingAlbedo, rows, { painter, field, others, layout }, split),
    );
}

/** Paints a band, and compresses it. */
export const paintingAlbedo: Kernel<Work, PicturePiece> = withZlib(
  kernel(import.meta.url, (band, { painter, field, others, layout }) => {
    const pixels = new Uint8Array(band.width * band.height * layout.channels);
    paint(pixels, band, painter, field, others, layout.channels as 3 | 4);
    return packPicture(pixels, band.width, layout);
  }),
);
