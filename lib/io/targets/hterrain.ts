// HTerrain's rules, from importer_dialog.gd, hterrain_data.gd, hterrain_mesher.gd and hterrain.gd.

import { UsageError } from "../../core/errors.ts";
import type { Pair } from "../../core/grid.ts";
import { figure } from "../../core/text.ts";
import { GODOT_PNG, type ImportSettings, RAW, type Sizes, type Target } from "./target.ts";

/** The heights that the dialog takes, either way from 0, and the step that it rounds them to. */
const MAX_HEIGHT = 2000, HEIGHT_STEP = 0.01;

/** A smaller Map Scale is raised to this. */
const MIN_SCALE = 0.01;

/** The HTerrain plugin for Godot. */
export const hterrainSizes: Sizes = {
  title: "HTerrain",
  sides: [65, 129, 257, 513, 1025, 2049, 4097],
  tiles: { side: 513, overlap: 1 },
  corner: () => [0, 0],

  check({ cell }) {
    const spacing = Math.min(...cell);
    if (Math.fround(spacing) >= Math.fround(MIN_SCALE)) return;
    throw new UsageError(
      `HTerrain's vertices are at least ${MIN_SCALE} m apart, got ${figure(spacing)} m; ` +
        "enlarge the ground with scale --extent or a larger --cell",
    );
  },
};

/** What HTerrain imports. */
export const hterrain: Target = {
  formats: { raw: RAW, exr: { rgb: true } },
  traps: { png: GODOT_PNG, r16: "does not open .r16 files" },
  green: "opengl",
  space: {
    up: "y",
    third: "south",
    unit: "metres",
    yaw: [0, -1],
    surface: "alternating",
    placed: "whose north-west corner is at x = 0, z = 0",
  },

  settings({ format, whole: { cell }, area, tileSize, range, metresPerUnit }): ImportSettings {
    const place: ImportSettings = tileSize
      ? { position: [area.x * cell[0], 0, area.y * cell[1]] }
      : {};
    if (format === "exr") {
      if (metresPerUnit >= MIN_SCALE) {
        return { mapScale: [cell[0], metresPerUnit, cell[1]], ...place };
      }
      throw new UsageError(
        `HTerrain scales heights by at least ${MIN_SCALE}, got ${figure(metresPerUnit)}; ` +
          "give a larger --height, or make them metres with levels --to",
      );
    }
    const scale = scaleFor(range);
    const [low, high] = range.map((metres) => metres / scale);
    // The dialog refuses two heights that round to the same.
    const minHeight = Math.min(low, MAX_HEIGHT - 2 * HEIGHT_STEP);
    return {
      rawEndianess: "Little Endian",
      bitDepth: "16-bit",
      minHeight,
      maxHeight: Math.max(high, minHeight + 2 * HEIGHT_STEP),
      mapScale: [cell[0], scale, cell[1]],
      ...place,
    };
  },
};

/** A vertical scale that brings heights into the dialog's range, and low relief clear of its step. */
function scaleFor([low, high]: Pair): number {
  const least = Math.max(-low, high) / MAX_HEIGHT;
  const finer = high - low < 1000 * HEIGHT_STEP ? [MIN_SCALE, 0.1] : [];
  return finer.find((scale) => scale >= least) ?? Math.ceil(least);
}
