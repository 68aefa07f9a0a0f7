import { DrumlinError } from "../../../core/errors.ts";
import { apply, type Crs, type Georeference, remapped } from "../../../core/georeference.ts";
import type { Pair } from "../../../core/grid.ts";
import { figure } from "../../../core/text.ts";
import type { PlacedTile, TileHeader } from "./file_cache.ts";

/** Headers round their numbers, so a corner may be off by this share of a cell. */
const SLACK = 0.05;

const WARP = "put them on one grid first, as gdalwarp does";

/** Lays files out by their georeferences, and gives that of the whole. */
export function layByPosition(
  tiles: readonly TileHeader[],
): { laid: PlacedTile[]; geo: Georeference } {
  const model = tiles.find(({ grid }) => grid.geo)!;
  const corners = tiles.map((tile) => cornerOf(tile, model));
  const [left, top] = [0, 1].map((axis) =>
    corners.reduce((least, corner) => Math.min(least, corner[axis]), Infinity)
  );
  const laid = tiles.map((tile, k) => {
    const { width, height } = tile.grid;
    return { tile, x: corners[k][0] - left, y: corners[k][1] - top, width, height };
  });
  // The nearest to the corner gives the least rounding.
  const { tile, x, y } = laid.reduce((a, b) => b.x + b.y < a.x + a.y ? b : a);
  return { laid, geo: remapped(geoOf(tile, model), [-x, 1, 0, -y, 0, 1]) };
}

/** The cell of the model's grid at which a file starts. */
function cornerOf(tile: TileHeader, model: TileHeader): Pair {
  const own = geoOf(tile, model), { transform, crs } = model.grid.geo!;
  if (!sameSystem(own.crs, crs)) {
    throw new DrumlinError(
      `${model.label} and ${tile.label} are in different coordinate systems ` +
        `(${nameOf(crs)} and ${nameOf(own.crs)}); ${WARP}`,
    );
  }
  const [x0, a, b, y0, c, d] = transform, area = a * d - b * c;
  const cellAt = (column: number, row: number): Pair => {
    const [x, y] = apply(own.transform, column, row);
    return [(d * (x - x0) - b * (y - y0)) / area, (a * (y - y0) - c * (x - x0)) / area];
  };
  const [x, y] = cellAt(0, 0);
  const near = (a: Pair, b: Pair) => Math.hypot(a[0] - b[0], a[1] - b[1]) <= SLACK;
  const { width, height } = tile.grid;
  if (!near(cellAt(width, 0), [x + width, y]) || !near(cellAt(0, height), [x, y + height])) {
    const [one, other] = [transform, own.transform]
      .map((t) => `${figure(Math.hypot(t[1], t[4]))} × ${figure(Math.hypot(t[2], t[5]))}`);
    const how = one === other ? "that run another way" : `of ${other}`;
    throw new DrumlinError(
      `${model.label} has cells of ${one} map units, but ${tile.label} has cells ${how}; ${WARP}`,
    );
  }
  const corner: Pair = [Math.round(x), Math.round(y)];
  if (near(corner, [x, y])) return corner;
  const shift = figure(Math.hypot(x - corner[0], y - corner[1]), 2);
  throw new DrumlinError(
    `the cells of ${model.label} and ${tile.label} do not line up, by ${shift} of a cell; ${WARP}`,
  );
}

function geoOf({ grid, format, label }: TileHeader, model: TileHeader): Georeference {
  if (grid.geo) return grid.geo;
  const { transform: [, a, , , , d], crs } = model.grid.geo!;
  // Alone, a grid file with its corner at 0, 0 lies nowhere. Among others, it lies just there.
  if (!crs && ["asc", "csv", "xyz", "hf2", "hfz", "envi"].includes(format) && !grid.cellAssumed) {
    return { transform: [0, a, 0, -d * grid.height, 0, d] };
  }
  throw new DrumlinError(`${model.label} says where it lies, but ${label} does not`);
}

function sameSystem(a?: Crs, b?: Crs): boolean {
  if (!a || !b) return a === b;
  if (a.epsg || b.epsg) return a.epsg === b.epsg;
  // The keys that are text only give names.
  const [one, other] = [a, b].map(({ geographic, unit = 1, keys = {} }) =>
    JSON.stringify([
      geographic,
      unit,
      Object.entries(keys).filter(([, v]) => typeof v !== "string"),
    ])
  );
  return one === other;
}

function nameOf(crs?: Crs): string {
  return crs?.epsg ? `EPSG:${crs.epsg}` : crs ? "one without a code" : "none";
}
