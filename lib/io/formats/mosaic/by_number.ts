import { DrumlinError, UsageError } from "../../../core/errors.ts";
import type { Tools } from "../../../core/definition.ts";
import { counted, fileLabel } from "../../../core/text.ts";
import type { Found } from "./find.ts";
import { type Seam, sharedCells } from "./shared_edges.ts";
import type { FileCache, PlacedTile, TileHeader } from "./file_cache.ts";

/** A large set must have a tile in at least one of so many places. */
export const SPARSEST = 100;
const FEW_PLACES = 2 ** 12;

/** Refuses numbers that make no map, before any file is opened. */
export function checkNumbers(files: readonly Found[]): void {
  const taken = new Map<string, Found>();
  for (const file of files) {
    const other = taken.get(`${file.place}`);
    if (other) throw new DrumlinError(`${both(other, file)} have the same column and row`);
    taken.set(`${file.place}`, file);
  }
  const ends = [0, 1].map((axis) => endsOf(files, axis));
  const [columns, rows] = ends.map(([low, high], axis) => high.place![axis] - low.place![axis] + 1);
  if (columns * rows <= Math.max(FEW_PLACES, SPARSEST * files.length)) return;
  throw tooSparse(both(...ends[columns >= rows ? 0 : 1]), `${columns} × ${rows} tiles`);
}

/** The error for a set that would be nearly all holes. */
export function tooSparse(labels: string, size: string): DrumlinError {
  return new DrumlinError(
    `${labels} lie too far apart: the map would be ${size}, with less than 1 in ${SPARSEST} ` +
      "of them there; read tiles that adjoin",
  );
}

/** Lays tiles out by the numbers in their names. */
export async function layByNumber(
  tiles: readonly TileHeader[],
  given: number | undefined,
  cache: FileCache,
  tools: Tools,
): Promise<PlacedTile[]> {
  const sides = [0, 1].map((axis) => commonSide(tiles, axis));
  const seams = seamsOf(tiles);
  if (given === undefined && seams.length === 0) {
    throw new UsageError(
      `no two of the tiles, such as ${both(tiles[0], tiles[1])}, are neighbours, so nothing ` +
        "tells if they share cells; give --shared 1 if neighbours have a common edge, or --shared 0",
    );
  }
  const shared = given ?? await sharedCells(seams, cache, tools);
  if (sides.some((side) => shared > side / 2)) {
    throw new UsageError(`shared must be at most half of a tile's side, got ${shared}`);
  }
  const found = shared
    ? `neighbours repeat ${counted(shared, "cell")} at their edges, which the map has once`
    : "neighbours share no cells";
  if (given === undefined) tools.note(`${found} (--shared overrules that)`, { shared });
  const first = [0, 1].map((axis) => endsOf(tiles, axis)[0].place![axis]);
  return tiles.map((tile) => {
    const [x, y] = tile.place!.map((number, axis) =>
      number === first[axis] ? 0 : (number - first[axis]) * (sides[axis] - shared)
    );
    return { tile, x, y, width: tile.grid.width, height: tile.grid.height };
  });
}

/** The side that all tiles have but the last along an axis. With only those, it has no bound. */
function commonSide(tiles: readonly TileHeader[], axis: number): number {
  const [first, last] = endsOf(tiles, axis);
  const key = axis ? "height" : "width";
  for (const tile of tiles) {
    const model = tile.place![axis] === last.place![axis] ? last : first;
    if (tile.grid[key] === model.grid[key]) continue;
    throw new DrumlinError(
      `${model.label} has a ${key} of ${counted(model.grid[key], "cell")}, but ${tile.label} ` +
        `has ${tile.grid[key]}; only the last ${axis ? "row" : "column"} of tiles may differ ` +
        "from the others (is one left from another set?)",
    );
  }
  return first.place![axis] === last.place![axis] ? Infinity : first.grid[key];
}

function seamsOf(tiles: readonly TileHeader[]): Seam[] {
  const byPlace = new Map(tiles.map((tile) => [`${tile.place}`, tile]));
  return tiles.flatMap((tile) => {
    const [x, y] = tile.place!;
    return [`${[x + 1, y]}`, `${[x, y + 1]}`]
      .flatMap((key, axis): Seam[] => byPlace.has(key) ? [[tile, byPlace.get(key)!, axis]] : []);
  });
}

function endsOf<T extends Found>(files: readonly T[], axis: number): [T, T] {
  return [
    files.reduce((a, b) => b.place![axis] < a.place![axis] ? b : a),
    files.reduce((a, b) => b.place![axis] > a.place![axis] ? b : a),
  ];
}

function both(a: Found, b: Found): string {
  return `${fileLabel(a.path)} and ${fileLabel(b.path)}`;
}
