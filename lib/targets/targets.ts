import type { Grid } from "../model/grid.ts";
import type { Lattice, Settings, Target, TargetName } from "./target.ts";

const RAW = { endian: "little", rowOrder: "north" };
const SOUTH_FIRST = { ...RAW, rowOrder: "south" };
const GODOT_PNG = "reads a PNG as 8 bits";

/** The widest image that Godot loads. */
const GODOT_SIDE = 16384;

/** The heights that HTerrain's dialog takes, either way from 0. */
const HTERRAIN_METRES = 2000;

/** The game engines. */
export const TARGETS: Readonly<Record<TargetName, Target>> = {
  unreal: {
    title: "Unreal",
    sides: [127, 253, 505, 1009, 2017, 4033, 8129],
    tiles: { side: 1009, overlap: 0, suffix: "_x{x}_y{y}" },
    formats: { png: {}, r16: RAW, raw: RAW },
    traps: {},
    green: "directx",
    // In centimetres, a height is (sample − 32768) / 128 · scale + location.
    settings({ whole: { width, height, cell }, range: [low, high] }) {
      const scaleZ = (high - low) * 100 * 128 / 65535;
      return {
        resolution: [width, height],
        scale: [cell[0] * 100, cell[1] * 100, scaleZ],
        locationZ: low * 100 + 256 * scaleZ,
      };
    },
  },
  unity: {
    title: "Unity",
    sides: [33, 65, 129, 257, 513, 1025, 2049, 4097],
    tiles: { side: 1025, overlap: 1, suffix: "_{x}_{-y}" },
    formats: { raw: SOUTH_FIRST, r16: SOUTH_FIRST },
    traps: { png: "imports heights only from raw files" },
    green: "opengl",
    settings: ({ grid: { width, height, cell }, range: [low, high] }) => ({
      depth: 16,
      resolution: width,
      byteOrder: "Windows",
      flipVertically: false,
      // Unity divides a sample by 65536, so the top one falls just short of the terrain's height.
      terrainSize: [(width - 1) * cell[0], (high - low) * 65536 / 65535, (height - 1) * cell[1]],
      positionY: low,
    }),
  },
  terrain3d: {
    title: "Terrain3D",
    sides: [64, 128, 256, 512, 1024, 2048],
    lattice: evenlySpaced,
    tiles: { side: 1024, overlap: 0, suffix: "_{x}_{y}" },
    formats: { exr: { rgb: true }, r16: RAW, raw: RAW },
    traps: { png: GODOT_PNG },
    green: "opengl",
    settings: ({ format, grid: { width, height, cell }, range, metresPerUnit }) => ({
      vertexSpacing: cell[0],
      importScale: format === "exr" ? metresPerUnit : 1,
      heightOffset: 0,
      ...format !== "exr" && { r16Range: range, r16Size: [width, height] },
    }),
  },
  hterrain: {
    title: "HTerrain",
    sides: [65, 129, 257, 513, 1025, 2049, 4097],
    tiles: { side: 513, overlap: 1, suffix: "_{x}_{y}" },
    formats: { raw: RAW, exr: { rgb: true } },
    traps: { png: GODOT_PNG, r16: "does not open .r16 files" },
    green: "opengl",
    settings({ format, grid: { cell }, range: [low, high], metresPerUnit }): Settings {
      if (format === "exr") return { mapScale: [cell[0], metresPerUnit, cell[1]] };
      const stretch = Math.max(1, Math.ceil(Math.max(-low, high) / HTERRAIN_METRES));
      return {
        rawEndianess: "Little Endian",
        minHeight: low / stretch,
        maxHeight: high / stretch,
        mapScale: [cell[0], stretch, cell[1]],
      };
    },
  },
};

/** The smallest side that an engine accepts which loses no sample, or else its largest. */
export function sideFor({ sides }: Target, samples: number): number {
  return sides.find((side) => side >= samples) ?? sides.at(-1)!;
}

/** Any size will do, but there is one spacing for both axes. */
function evenlySpaced({ width, height, cell }: Grid): Lattice {
  const extents = [width * cell[0], height * cell[1]];
  const spacing = Math.max(Math.min(...cell), Math.max(...extents) / GODOT_SIDE);
  const [across, down] = extents.map((extent) => Math.max(1, Math.round(extent / spacing)));
  return { width: across, height: down, cell: [spacing, spacing] };
}
