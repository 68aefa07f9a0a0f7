import type { Format } from "../format.ts";
import { RGB_TOP, type RgbCode, spanOf, TERRAIN_RGB, TERRARIUM } from "./rgb_codes.ts";
import { writeGrey, writeRgb } from "./write.ts";

/** Any PNG in, and 16-bit grey out. */
export const png: Format = greyFormat(16);

/** Any PNG in, and 8-bit grey out. */
export const png8: Format = greyFormat(8);

/** Metres in steps of 0.1, as Mapbox's tiles hold them. */
export const terrainRgb: Format = rgbFormat(TERRAIN_RGB);

/** Metres in steps of 1/256, as Mapzen's tiles hold them. */
export const terrarium: Format = rgbFormat(TERRARIUM);

function opener(code?: RgbCode): Format["open"] {
  return async (bytes, hints, tools) =>
    (await import("./read.ts")).openPng(bytes, hints, tools, code);
}

function greyFormat(depth: 8 | 16): Format {
  const top = 2 ** depth - 1;
  return { open: opener(), top, holes: true, write: (sheet) => writeGrey(sheet, depth) };
}

function rgbFormat(code: RgbCode): Format {
  return {
    open: opener(code),
    top: RGB_TOP,
    span: spanOf(code),
    holes: true,
    write: (sheet) => writeRgb(sheet, code),
  };
}
