// Unity's rules, from TerrainWizards.cs and TerrainInspector.cs.

import { UsageError } from "../../core/errors.ts";
import { figure } from "../../core/text.ts";
import type { Sizes, Target } from "./target.ts";

const SOUTH_FIRST = { endian: "little", rowOrder: "south" };

/** The metres that Terrain Settings clamps a terrain's sides and height to. */
const MAX_WIDTH = 100_000, MAX_HEIGHT = 10_000;

/** Unity's Terrain. */
export const unitySizes: Sizes = {
  title: "Unity",
  sides: [33, 65, 129, 257, 513, 1025, 2049, 4097],
  tiles: { side: 1025, overlap: 1 },
  corner: ({ height }) => [0, 1 - height],

  check({ width, cell }, tileSize) {
    const metres = ((tileSize ?? width) - 1) * Math.max(...cell);
    if (Math.fround(metres) <= MAX_WIDTH) return;
    throw new UsageError(
      `a terrain in Unity is at most ${MAX_WIDTH} m wide, got ${figure(metres)} m; ` +
        `give ${tileSize ? "a smaller " : ""}--tile-size, or use crop or scale --extent`,
    );
  },
};

/** What Unity imports. */
export const unity: Target = {
  formats: { raw: SOUTH_FIRST, r16: SOUTH_FIRST },
  anyExtension: true,
  traps: { png: "imports heights only from raw files" },
  green: "opengl",
  layersPerImage: 4,
  space: {
    up: "y",
    third: "north",
    unit: "metres",
    yaw: [0, 1],
    surface: "north-east",
    placed: "whose south-west corner is at x = 0, z = 0",
  },

  settings({ whole: { height, cell }, area, tileSize, range: [low, high] }) {
    // Unity divides a sample by 65536, so the top one falls just short of the terrain's height.
    const tall = (high - low) * 65536 / 65535;
    if (high - low > MAX_HEIGHT) {
      throw new UsageError(
        `a terrain in Unity is at most ${MAX_HEIGHT} m tall, got a range of ${figure(low)} to ` +
          `${figure(high)} m; narrow it with scale --extent, levels --to or write --range`,
      );
    }
    return {
      depth: 16,
      resolution: area.width,
      byteOrder: "Windows",
      flipVertically: false,
      terrainSize: [
        (area.width - 1) * cell[0],
        Math.min(tall, MAX_HEIGHT),
        (area.height - 1) * cell[1],
      ],
      ...tileSize && { positionX: area.x * cell[0] },
      positionY: low,
      ...tileSize && { positionZ: (height - area.y - area.height) * cell[1] },
    };
  },
};
