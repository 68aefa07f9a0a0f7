import { DrumlinError } from "../../core/errors.ts";
import type { Pair } from "../../core/grid.ts";
import { counted } from "../../core/text.ts";
import type { Format } from "./format.ts";
import { placed } from "./placement.ts";
import { fromFile } from "./rasters.ts";

const VOID = -32768;

/** Tiles of three, one and half an arc-second. Far north, some have half as many columns. */
const SIZES: Pair[] = [[1201, 1201], [3601, 3601], [1801, 3601], [7201, 7201]];

/** An SRTM tile: one degree of big-endian 16-bit metres, placed by its name. */
export const hgt: Format = {
  holes: true,
  open(bytes, { file = "" }, { note }) {
    const [width, height] = SIZES.find(([x, y]) => 2 * x * y === bytes.length) ?? [];
    if (!width || !height) {
      throw new DrumlinError(
        `${bytes.label} has ${counted(bytes.length, "byte")}, so it is cut off or is no SRTM ` +
          "tile, which holds 1201 × 1201 or 3601 × 3601 16-bit samples",
      );
    }
    const size = { width, height };
    const read = fromFile(bytes, { ...size, start: 0, sampleBytes: 2, sampleAt });
    const corner = cornerIn(file);
    if (!corner) {
      note("no position or cell size, which need a name such as N44W072.hgt; or give --cell");
      return { ...size, solid: false, read };
    }
    const step: Pair = [1 / (width - 1), 1 / (height - 1)];
    const placement = { west: corner[0] - step[0] / 2, south: corner[1] - step[1] / 2, step };
    const place = placed(placement, size, { geographic: true, epsg: 4326 });
    return { ...size, ...place, solid: false, read };
  },
};

function sampleAt(view: DataView, at: number): number {
  const sample = view.getInt16(at);
  return sample === VOID ? NaN : sample;
}

/** The longitude and latitude of the south-west cell's centre. */
function cornerIn(path: string): Pair | undefined {
  const match = /([ns])(\d\d)_?([ew])(\d{3})[^/\\]*$/.exec(path.toLowerCase());
  if (!match) return undefined;
  const latitude = match[1] === "n" ? +match[2] : -match[2];
  const longitude = match[3] === "e" ? +match[4] : -match[4];
  const onEarth = latitude >= -90 && latitude < 90 && Math.abs(longitude) <= 180;
  return onEarth ? [longitude, latitude] : undefined;
}
