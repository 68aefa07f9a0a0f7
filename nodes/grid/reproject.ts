import { UsageError } from "../../lib/core/errors.ts";
import { apply, type Crs } from "../../lib/core/georeference.ts";
import { checkSize, describeGrid, type Grid, MAX_SIDE } from "../../lib/core/grid.ts";
import { BY_PLACE } from "../../lib/engine/lay.ts";
import { type Reshaper, reshaper } from "../../lib/engine/node.ts";
import { text } from "../../lib/core/options/kinds.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { coveringGrid } from "../../lib/core/place/covering_grid.ts";
import { GIVEN } from "../../lib/core/place/cell_lattice.ts";
import { groundCell } from "../../lib/core/place/ground.ts";
import { conversionOf, degreesOf, nameOf, systemNamed } from "../../lib/core/place/system.ts";
import { figure } from "../../lib/core/text.ts";

/** Options for {@linkcode reproject}. */
export interface ReprojectOptions {
  /** The new coordinate system, such as EPSG:32633, or utm for the zone of the map's centre. */
  crs: string;
  /** The side of a new cell on the ground. Default: one that keeps the map's detail. */
  cell?: number;
}

/** A map that reaches farther than this from its zone's meridian has no zone that fits. */
const MOST_DEGREES = 20;

/**
 * Puts a georeferenced map into another coordinate system.
 *
 * @example
 * ```ts ignore
 * import { read, reproject, write } from "../../mod.ts";
 * await write(read("N44W072.hgt").pipe(reproject, { crs: "utm", cell: 60 }), "utm.tif");
 * ```
 */
export const reproject: Reshaper<ReprojectOptions> = reshaper({
  name: "reproject",
  url: import.meta.url,
  summary: "Puts a georeferenced map into another coordinate system.",
  details: "The new map is north up, and just covers the old one; beyond that " +
    "it has holes. Heights are resampled as by `resample`, and keep their vertical datum.",
  options: {
    crs: text(
      "The new coordinate system, such as EPSG:32633, or utm for the zone of the map's centre.",
      "a code such as EPSG:32633, or utm",
      { required: true },
    ),
    cell: metres(
      "The side of a new cell on the ground. Default: one that keeps the map's detail.",
      { min: 0.001, max: 1e7 },
    ),
  },
  async grid({ options: { crs, cell }, from }) {
    if (!from.geo?.crs) {
      throw new UsageError(
        from.geo
          ? "the map has coordinates, but does not name their system; give it one with " +
            "read --crs EPSG:N"
          : "the map does not say where it lies, so it cannot be reprojected",
      );
    }
    const system = isUtm(crs) ? await zoneOf(from) : await systemNamed(crs);
    const scale = await givenScale(from);
    const grid = await coveringGrid(from, system, cell && cell / scale);
    checkSize(grid, UsageError, MAX_SIDE ** 2);
    if (scale === 1) return grid;
    const [x, y] = await groundCell(grid.geo!, grid.width, grid.height);
    return { ...grid, cell: [x * scale, y * scale] };
  },
  ...BY_PLACE,
  prepare({ input, grid, options, note }) {
    const crs = grid.geo!.crs!, epsg = crs.epsg!;
    const zone = isUtm(options.crs) ? `UTM zone ${epsg % 100}${epsg < 32700 ? "N" : "S"}, ` : "";
    note(`${zone}${nameOf(crs)}, ${describeGrid(grid)}`, { crs: nameOf(crs) });
    return BY_PLACE.prepare({ input, grid });
  },
});

/** How many times larger the cells were said to be than the map's place makes them. */
async function givenScale({ geo, width, height, cell }: Grid): Promise<number> {
  const ground = await groundCell(geo!, width, height);
  const [x, y] = cell.map((side, axis) => side / ground[axis]);
  const differs = (ratio: number) => Math.abs(ratio - 1) > GIVEN;
  if (!differs(x) && !differs(y)) return 1;
  if (!differs(x / y)) return Math.sqrt(x * y);
  const [given, placed] = [cell, ground].map((sides) =>
    sides.map((one) => figure(one)).join(" × ")
  );
  throw new UsageError(
    `the cells were given as ${given} m, but by their place they are ${placed} m, which is ` +
      "another shape; leave out read's --cell, or change the cells after reproject",
  );
}

function isUtm(name: string): boolean {
  return name.trim().toLowerCase() === "utm";
}

/** The UTM zone on WGS 84 that holds the map's centre. */
async function zoneOf({ width, height, geo }: Grid): Promise<Crs> {
  const toDegrees = await conversionOf(geo!.crs!, await degreesOf(geo!.crs!));
  const at = (u: number, v: number) => toDegrees(...apply(geo!.transform, u * width, v * height));
  const [longitude, latitude] = at(0.5, 0.5);
  if (latitude > 84 || latitude < -80) {
    throw new UsageError(
      `UTM does not reach a latitude of ${figure(latitude)}°; use EPSG:${
        latitude > 0 ? 3413 : 3031
      }`,
    );
  }
  const east = (degrees: number) => degrees - 360 * Math.floor(degrees / 360);
  const zone = Math.floor(east(longitude + 180) / 6) + 1, meridian = 6 * zone - 183;
  const fits = [0, 0.5, 1].every((v) =>
    [0, 0.5, 1].every((u) => Math.abs(east(at(u, v)[0] - meridian + 180) - 180) <= MOST_DEGREES)
  );
  if (!fits) {
    throw new UsageError("the map is too wide for any UTM zone; crop it, or name another system");
  }
  return await systemNamed(`EPSG:${(latitude < 0 ? 32700 : 32600) + zone}`);
}
