import type { Format } from "../format.ts";
import { openTiff } from "./read.ts";
import { writeTiff } from "./write.ts";

/** TIFF and GeoTIFF in, and GeoTIFF of 32-bit floats out. */
export const tiff: Format = { open: openTiff, holes: true, write: (map) => writeTiff(map) };
