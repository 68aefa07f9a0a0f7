// A landscape is a whole number of square components along each axis, plus one row of vertices.
// Its scale is the same along x and y, and its tiles are all of one size and do not overlap.

import { UsageError } from "../../core/errors.ts";
import type { Grid } from "../../core/grid.ts";
import type { ImportSettings, VertexGrid } from "./target.ts";

/** The sides that Epic recommends for a square landscape. */
export const USUAL_SIDES: readonly number[] = [127, 253, 505, 1009, 2017, 4033, 8129];

/** Every kind of component, in the order that Unreal tries them. */
const COMPONENTS = [255, 127, 63, 31, 15, 7].flatMap((section) =>
  [1, 2].map((sections) => ({ section, sections, quads: section * sections }))
);

/** What a side can have in any level, and in one with World Partition, which tiles need. */
const ANY_LEVEL = { components: 32, quads: 8191 };
const PARTITIONED = { components: 256, quads: 256 * 510 };

/** How much worse a share of padding, or of tiles not asked for, is than one of spare vertices. */
const PADDING_COST = 15, TILE_COST = 2;

/** The dialog's fields that make up a size. */
export function componentsOf(width: number, height: number): ImportSettings {
  const within = ({ components }: typeof ANY_LEVEL) =>
    COMPONENTS.find(({ quads }) =>
      [width - 1, height - 1].every((side) => side % quads === 0 && side / quads <= components)
    );
  const { section, sections, quads } = (within(ANY_LEVEL) ?? within(PARTITIONED))!;
  return {
    sectionSize: section,
    sectionsPerComponent: [sections, sections],
    numberOfComponents: [(width - 1) / quads, (height - 1) / quads],
  };
}

/** The longest side of equal tiles that add up to `vertices`, up to an eighth over the tile size. */
export function tileSideAlong(vertices: number, tileSize: number): number {
  let side = Math.min(vertices, Math.floor(tileSize * 9 / 8));
  while (vertices % side !== 0) side--;
  return side;
}

/** The landscape that covers a map most closely. Nothing for a square file, which has a usual side. */
export function landscapeFor(grid: Grid, tileSize?: number): VertexGrid | undefined {
  const { width, height, cell } = grid;
  const extents = [width * cell[0], height * cell[1]], extent = Math.max(...extents);
  const squareCells = Math.abs(cell[0] / cell[1] - 1) < 1e-6;
  if (squareCells && width === height && width <= (tileSize ?? Infinity)) return undefined;
  const limit = tileSize ? PARTITIONED : ANY_LEVEL;
  if (tileSize && Math.max(width, height) > limit.quads) {
    throw new UsageError(
      `a landscape in Unreal has at most ${limit.quads} cells along a side, ` +
        `got ${width} × ${height}; use crop or resample`,
    );
  }
  // Vertices along the longer side. Near the limit there are few sizes, so some may be given up.
  const samples = Math.round(extent / Math.min(...cell));
  const wanted = Math.min(Math.max(samples, USUAL_SIDES[0]), limit.quads);
  const least = Math.min(wanted, limit.quads * 7 / 8);

  let best: VertexGrid | undefined, lowest = Infinity;
  for (const { section, quads } of COMPONENTS) {
    // Each component is drawn by itself, so only large ones may be many.
    const { components } = section >= 127 ? limit : ANY_LEVEL;
    const length = Math.min(components, Math.floor(limit.quads / quads));
    const [columns, rows] = extents.map((metres) =>
      Array.from({ length }, (_, k) => {
        const vertices = (k + 1) * quads + 1;
        const own = Math.max(1, Math.round(Math.min(samples, wanted) * metres / extent));
        return { vertices, cost: tileSize ? tileCost(vertices, own, tileSize) : 0 };
      })
    );
    for (const column of columns) {
      for (const row of rows) {
        const across = column.vertices - 1, down = row.vertices - 1;
        const kept = squareCells && column.vertices === width && row.vertices === height;
        const spacing = kept ? cell[0] : Math.max(extents[0] / across, extents[1] / down);
        const used = extent / spacing + 1 + 1e-6;
        if (used < least) continue;
        const padding = 1 - extents[0] * extents[1] / (across * down * spacing * spacing);
        const cost = column.cost + row.cost +
          (kept ? 0 : PADDING_COST * padding + Math.abs(Math.log(used / wanted)));
        if (cost >= lowest - 1e-9) continue;
        lowest = cost;
        best = { width: column.vertices, height: row.vertices, cell: [spacing, spacing] };
      }
    }
  }
  return best;
}

/** How far the tiles of so many vertices are from the number that the map's own samples need. */
function tileCost(vertices: number, samples: number, tileSize: number): number {
  const tiles = vertices / tileSideAlong(vertices, tileSize);
  return TILE_COST * Math.abs(Math.log(tiles / Math.ceil(samples / tileSize)));
}
