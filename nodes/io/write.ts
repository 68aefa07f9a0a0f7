import { type FormatName, WRITABLE_NAMES } from "../../lib/io/formats/table.ts";
import { bytesHeld, checkWriting, formatToWrite, writeFile } from "../../lib/io/formats/writing.ts";
import { MAX_HEIGHT } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { heights, number } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode write}. */
export interface WriteOptions {
  /** Heights that black and white stand for; others are clipped. Default: the input's range. */
  range?: Pair;
  /** The file's format. Default: the one that its extension names, or png with no file name. */
  format?: FormatName;
  /** Byte order of a raw file. Default: little. */
  endian?: "little" | "big";
  /** The edge whose row comes first in a raw file. Default: north. */
  rowOrder?: "north" | "south";
  /** The height to write in place of holes. Default: none, so they stay holes. */
  holes?: number;
}

/**
 * Writes the heights to a file.
 *
 * @example
 * ```ts
 * import { levels, waves, write } from "../../mod.ts";
 * const png = await write(waves().pipe(levels, { to: [0, 12] }), { format: "png", size: 64 });
 * console.log(png.length);
 * ```
 */
export const write: Output<WriteOptions> = output({
  name: "write",
  url: import.meta.url,
  summary: "Writes the heights to a file.",
  details: "A PNG is 16-bit grey and carries its range, cell size and holes; `format` gives " +
    "8 bits, Terrain-RGB or Terrarium instead. A raw file gets a JSON sidecar that `read` uses. " +
    "`range` and `holes` are in the input's unit. The file appears whole or not at all, and may " +
    "replace the job's own input. A name with `{z}`, `{x}` and `{y}`, or one that ends in " +
    "`.pmtiles`, gives web tiles, in Terrain-RGB by default.",
  options: {
    range: heights(
      "Heights that black and white stand for; others are clipped. Default: the input's range.",
    ),
    format: choice(
      "The file's format. Default: the one that its extension names, or png with no file name.",
      WRITABLE_NAMES,
    ),
    endian: choice("Byte order of a raw file. Default: little.", ["little", "big"]),
    rowOrder: choice("The edge whose row comes first in a raw file. Default: north.", [
      "north",
      "south",
    ]),
    holes: number("The height to write in place of holes. Default: none, so they stay holes.", {
      min: -MAX_HEIGHT,
      max: MAX_HEIGHT,
    }),
  },
  tiles: true,
  holds: (options, host) => bytesHeld(options, host.files),
  settle: (options) => void formatToWrite(options),
  check: ({ options, file, engine, ...known }) => checkWriting({ ...options, file, engine }, known),
  write: ({ input, options, file, engine, ...tools }) =>
    writeFile(input, { ...options, file, engine }, tools),
});
