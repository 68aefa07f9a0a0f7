import type { TargetName } from "../../../lib/core/world.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import { checkTileName, SIZES, TARGETS } from "../../../lib/io/targets/targets.ts";

/** One image of texture weights. */
export interface WeightFile {
  /** Its name. Undefined if the caller wants the bytes. */
  readonly file: string | undefined;
  /** The layer in its first channel. */
  readonly first: number;
  /** Grey, or red, green, blue and alpha. */
  readonly channels: 1 | 4;
}

const LAYER = "{layer}";

/** The extension, and before it a tile's numbers in Unreal's form, which must stay last. */
const ENDING = /(_x(\d+|\{x\})_y(\d+|\{-?y\}))?(\.\w+)?$/;

/**
 * The images that `splat` makes for a name, which may be a tile's or a pattern of tiles. Refuses a
 * name that cannot hold the layers.
 */
export function weightFiles(
  file: string | undefined,
  layers: number,
  engine?: TargetName,
): WeightFile[] {
  checkTileName(engine, file);
  const series = (channels: 1 | 4, nameOf: (index: number) => string | undefined) =>
    Array.from(
      { length: Math.ceil(layers / channels) },
      (_, index) => ({ file: nameOf(index), first: index * channels, channels }),
    );
  if (file?.includes(LAYER)) return series(1, (index) => file.replaceAll(LAYER, `${index}`));

  const perImage = engine && TARGETS[engine].layersPerImage, channels = perImage ?? 4;
  if (perImage && file !== undefined && file !== "-" && (perImage === 1 || layers > perImage)) {
    return series(perImage, (index) => file.replace(ENDING, `_${index}$&`));
  }
  if (layers <= channels) return series(channels, () => file);
  throw new UsageError(
    perImage
      ? `${SIZES[engine].title} takes ${layers} layers in several images, so give a file's name`
      : `one image holds 4 layers, got ${layers}; put ${LAYER} in the name for one image each`,
  );
}
