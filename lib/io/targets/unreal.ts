// Unreal's rules, from LandscapeImportHelper.cpp, LandscapeTiledImage.cpp and the New Landscape panel.

import { TILE_SUFFIXES } from "../../core/world.ts";
import { UsageError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import { RAW, type Sizes, type Target } from "./target.ts";
import { componentsOf, landscapeFor, tileSideAlong, USUAL_SIDES } from "./unreal_size.ts";

/** Unreal's Landscape. */
export const unrealSizes: Sizes = {
  title: "Unreal",
  sides: USUAL_SIDES,
  lattice: landscapeFor,
  tiles: { side: 1009, overlap: 0, sideAlong: tileSideAlong },
  // The panel's Location is the middle of the landscape, found by a division of whole numbers.
  corner: ({ width, height }) => [-(width - 1 >> 1), -(height - 1 >> 1)],
};

/** What Unreal imports. */
export const unreal: Target = {
  checkTileName,
  placing: () => "Unreal joins the tiles by their names",
  formats: { png: {}, r16: RAW, raw: RAW },
  traps: {},
  green: "directx",
  layersPerImage: 1,
  space: {
    up: "z",
    third: "south",
    unit: "centimetres",
    yaw: [270, 1],
    surface: "north-west",
    placed: "imported with Location X and Y at 0",
    namesRows: true,
  },

  // In centimetres, a height is (sample − 32768) / 128 · scale + location.
  settings({ whole: { width, height, cell }, range: [low, high] }) {
    const scaleZ = (high - low) * 100 * 128 / 65535;
    return {
      resolution: [width, height],
      ...componentsOf(width, height),
      scale: [cell[0] * 100, cell[0] * 100, scaleZ],
      locationZ: low * 100 + 256 * scaleZ,
    };
  },
};

function checkTileName(pattern: string): void {
  const [, folder = "", stem] = /^(.*[\\/])?(.*?)(\.\w+)?$/s.exec(pattern)!;
  const start = stem.slice(0, -TILE_SUFFIXES.unreal.length);
  if (!stem.endsWith(TILE_SUFFIXES.unreal) || /\{(x|-?y)\}/.test(folder + start)) {
    throw new UsageError(
      `Unreal finds tiles in one folder, by names that end in ${TILE_SUFFIXES.unreal}, got ${
        quote(pattern)
      }; ` +
        "give such a name, or a plain one with --tile-size",
    );
  }
  const [number] = /[uvxy]-?(\d+|\{layer\})/.exec(start) ?? [];
  if (number) {
    throw new UsageError(
      `Unreal would take ${quote(number)} in ${quote(pattern)} for a tile's number; ` +
        "put _ after its letter, or pick another name",
    );
  }
}
