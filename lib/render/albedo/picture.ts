import type { Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import type { Part } from "../../core/spec.ts";
import {
  packPicture,
  type PictureLayout,
  type PicturePiece,
} from "../../io/formats/picture/pack.ts";
import type { PictureTools } from "../../io/formats/picture/place.ts";
import { pictureSaver } from "../../io/formats/picture/save.ts";
import { withZlib } from "../../io/formats/zlib.ts";
import { mayShowHoles } from "../overview.ts";
import { paint } from "./paint.ts";
import type { Painter, Painting } from "./painting.ts";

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
