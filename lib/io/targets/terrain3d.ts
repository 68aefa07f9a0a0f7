// Terrain3D's rules, from importer.gd, terrain_3d.cpp and terrain_3d_data.cpp.

import { UsageError } from "../../core/errors.ts";
import type { Pair } from "../../core/grid.ts";
import { figure } from "../../core/text.ts";
import { GODOT_PNG, RAW, type Sizes, type Target, type VertexGrid } from "./target.ts";

/** Vertex Spacing is clamped to these metres, and its field has 20 steps to a metre. */
const MIN_SPACING = 0.25, MAX_SPACING = 100, STEPS = 20;

/** The widest image that Godot loads. Import Position reaches half as far either way. */
const MAX_SIDE = 16384;

/** The world has so many regions either way from the origin. */
const REGIONS = 16;

const REGION_SIZES = [64, 128, 256, 512, 1024, 2048], USUAL_REGION = 256;

/** A map that the least spacing leaves with fewer vertices than this has lost its shape. */
const MIN_SIDE = 8;

/** The Terrain3D plugin for Godot. */
export const terrain3dSizes: Sizes = {
  title: "Terrain3D",
  sides: REGION_SIZES,
  tiles: { side: 1024, overlap: 0 },
  corner: cornerOf,

  /** Any size will do, but there is one spacing for both axes. */
  lattice({ width, height, cell }) {
    const extents = [width * cell[0], height * cell[1]], extent = Math.max(...extents);
    const [least, most] = [MIN_SIDE * MIN_SPACING, MAX_SIDE * MAX_SPACING];
    if (extent > most || (extent < least && Math.min(...cell) < MIN_SPACING)) {
      throw new UsageError(
        `Terrain3D's vertices are ${MIN_SPACING} to ${MAX_SPACING} m apart, so a map can be ` +
          `${least} to ${most} m wide, got ${figure(extent)} m; resize it with scale --extent`,
      );
    }
    const finest = Math.floor(Math.min(...cell, MAX_SPACING) * STEPS * (1 + 1e-6));
    const spacing = Math.max(finest, MIN_SPACING * STEPS, Math.ceil(extent / MAX_SIDE * STEPS)) /
      STEPS;
    const [across, down] = extents.map((metres) => Math.max(1, Math.round(metres / spacing)));
    return { width: across, height: down, cell: [spacing, spacing] };
  },

  check({ width, height }, tileSize) {
    const least = Math.max(width, height) / (2 * REGIONS);
    if (!tileSize || tileSize >= least) return;
    throw new UsageError(
      `Terrain3D holds ${2 * REGIONS} tiles along a side, so ${width} × ${height} vertices need ` +
        `a --tile-size of at least ${REGION_SIZES.find((size) => size >= least)}, got ${tileSize}`,
    );
  },
};

/** What Terrain3D imports. */
export const terrain3d: Target = {
  placing: (step) =>
    `import position grows by ${step} vertices from tile to tile, ` +
    "with the importer's own vertex spacing left at 1",
  formats: { exr: { rgb: true }, r16: RAW, raw: RAW },
  traps: { png: GODOT_PNG },
  green: "opengl",
  space: {
    up: "y",
    third: "south",
    unit: "metres",
    yaw: [0, -1],
    surface: "bilinear",
    placed: "at the reported import position",
  },

  settings({ format, whole, area, tileSize, range, metresPerUnit }) {
    const [left, top] = cornerOf(whole, tileSize);
    return {
      vertexSpacing: whole.cell[0],
      regionSize: regionSizeOf(whole, tileSize),
      importPosition: [left + area.x, top + area.y],
      importScale: format === "exr" ? metresPerUnit : 1,
      heightOffset: 0,
      ...format !== "exr" && { r16Range: range, r16Size: [area.width, area.height] },
    };
  },

  exceptions({ format, whole: { width, height }, tileSize }) {
    if (format === "exr" || !tileSize) return;
    const short = ([[width, "wide", "column"], [height, "high", "row"]] as const)
      .filter(([vertices]) => vertices > tileSize && vertices % tileSize > 0)
      .map(([vertices, way, line]) => `${vertices % tileSize} ${way} in the last ${line}`);
    return short.length > 0 ? `r16 size is ${short.join(" and ")}` : undefined;
  },
};

/** Some versions move an image to a region's corner and replace whole regions, so tiles share none. */
function regionSizeOf({ width, height }: VertexGrid, tileSize = Infinity): number {
  const least = Math.max(USUAL_REGION, Math.max(width, height) / REGIONS);
  return Math.min(tileSize, REGION_SIZES.find((size) => size >= least)!);
}

/** The import position of the first tile. Tiles that would not fit from 0 lie around it. */
function cornerOf(whole: VertexGrid, tileSize = Infinity): Pair {
  const [left, top] = [whole.width, whole.height].map((vertices) => {
    const tiles = Math.ceil(vertices / tileSize);
    const fits = tiles <= 1 ||
      (vertices <= REGIONS * regionSizeOf(whole, tileSize) &&
        (tiles - 1) * tileSize <= MAX_SIDE / 2);
    return fits ? 0 : -Math.floor(tiles / 2) * tileSize;
  });
  return [left, top];
}
