import { UsageError } from "../../../lib/core/errors.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { extname } from "../../../lib/core/path.ts";
import { quote } from "../../../lib/core/text.ts";
import { isPng, isTiff } from "../../../lib/io/formats/picture/name.ts";

/** The format that a name asks for. The other formats would call their numbers heights. */
export function formatOfSlope(file = "", range?: Pair): "png" | "tiff" | "asc" | "npy" {
  if (isPng(file)) return "png";
  const name = isTiff(file) ? "tiff" : extname(file).slice(1).toLowerCase();
  if (name !== "tiff" && name !== "asc" && name !== "npy") {
    throw new UsageError(`the name must end in .tif, .png, .asc or .npy, got ${quote(file)}`);
  }
  if (range) throw new UsageError(`range is for a PNG; ${quote(file)} holds the values themselves`);
  return name;
}
