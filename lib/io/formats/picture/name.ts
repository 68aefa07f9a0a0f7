import { extname } from "../../../core/path.ts";
import { UsageError } from "../../../core/errors.ts";
import { quote } from "../../../core/text.ts";

/** Whether a picture's name asks for a GeoTIFF. */
export function isTiff(file = ""): boolean {
  return /^\.tiff?$/i.test(extname(file));
}

/** Whether a picture's name asks for a PNG, or for an archive of them. */
export function isPng(file = ""): boolean {
  return /^(|\.png|\.pmtiles)$/i.test(extname(file));
}

/** Refuses a name that is neither. `what` is the thing saved, such as "the picture". */
export function checkPictureName(file: string, what: string): void {
  if (isPng(file) || isTiff(file)) return;
  throw new UsageError(
    `${what} is a PNG or a GeoTIFF, so its name must end in .png or .tif, got ${quote(file)}`,
  );
}
