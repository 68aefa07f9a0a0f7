import type { Palette } from "./palette.ts";
import { evenly } from "./ramp.ts";

/** The name of a palette. */
export type PaletteName =
  | "terrain"
  | "desert"
  | "arctic"
  | "volcanic"
  | "dusk"
  | "dawn"
  | "forest"
  | "alpine"
  | "night"
  | "ink"
  | "chalk";

/** The named palettes. One without a ground ramp uses that of its layers. */
export const PALETTES: Readonly<
  Record<PaletteName, Omit<Palette, "ground"> & Partial<Palette>>
> = {
  terrain: {
    ground: [
      [0, 0x5f8a5c],
      [0.2, 0x82a268],
      [0.42, 0xb4b67e],
      [0.6, 0xbba27e],
      [0.76, 0xa89a90],
      [0.88, 0xd8d5d3],
      [1, 0xffffff],
    ],
    layers: evenly(0x1d3320, 0x41663f, 0x6c937a, 0xb0c8cf),
    sky: { top: 0x7fb0d9, horizon: 0xe9f0ec },
    haze: 0xd3e1e3,
    ink: 0x1d3320,
  },
  desert: {
    ground: evenly(0xc48a58, 0xe0ac6e, 0xf4d29a),
    layers: evenly(0x451c17, 0x93402a, 0xd17f4a, 0xefc08d),
    sky: { top: 0x93bfc4, horizon: 0xfcebcb },
    haze: 0xf7d9b0,
    ink: 0x451c17,
  },
  arctic: {
    ground: [[0, 0x6f93ad], [0.35, 0xb5cddc], [0.7, 0xe6eef4], [1, 0xffffff]],
    layers: evenly(0x17324d, 0x42749a, 0x8ab4cf, 0xd2e4ef),
    sky: { top: 0xb4cfe4, horizon: 0xfaf7f5 },
    haze: 0xe6eef4,
    ink: 0x17324d,
  },
  volcanic: {
    ground: [[0, 0x4c4a4e], [0.45, 0x75625c], [0.8, 0xa8603f], [1, 0xe6a860]],
    layers: evenly(0x140f14, 0x3d1c22, 0x842f27, 0xd5683a),
    sky: { top: 0x8c3a35, horizon: 0xfbb868 },
    haze: 0xec9250,
    ink: 0x140f14,
  },
  dusk: {
    layers: evenly(0x171433, 0x3d2a5c, 0x7d437a, 0xc4688a, 0xf0a08f),
    sky: { top: 0x7c6aa8, horizon: 0xffd5a3 },
    haze: 0xf9bb9b,
    ink: 0x171433,
  },
  dawn: {
    layers: evenly(0x252f52, 0x53608e, 0x9a90b6, 0xe6bcc3),
    sky: { top: 0xa9c6e0, horizon: 0xffebd0 },
    haze: 0xf7d8cd,
    ink: 0x252f52,
  },
  forest: {
    layers: evenly(0x0b211f, 0x214b43, 0x5a8873, 0xb9ceb5),
    sky: { top: 0xbfd6ce, horizon: 0xf5f3df },
    haze: 0xdae3cd,
    ink: 0x0b211f,
  },
  alpine: {
    layers: evenly(0x0c1c36, 0x20487a, 0x5685b5, 0xb0cbe2),
    sky: { top: 0x8fbbe3, horizon: 0xf7efe1 },
    haze: 0xd5e1e9,
    ink: 0x0c1c36,
  },
  night: {
    ground: evenly(0x121c3a, 0x2d4675, 0x6788b3, 0xcfdff2),
    layers: evenly(0x04060f, 0x0f1a36, 0x223a63, 0x3f6190),
    sky: { top: 0x0a1030, horizon: 0x5c80ab },
    haze: 0x4d709d,
    ink: 0xe3edfa,
  },
  ink: {
    layers: evenly(0x17171a, 0x4c4c4f, 0x93908a, 0xd9d3c5),
    sky: { top: 0xf4eee0, horizon: 0xf4eee0 },
    haze: 0xf4eee0,
    ink: 0x17171a,
  },
  chalk: {
    ground: evenly(0x26262a, 0xf5f5f0),
    layers: evenly(0xf5f5f0, 0x8b8b8c, 0x2a2a2d),
    sky: { top: 0x000000, horizon: 0x000000 },
    haze: 0x000000,
    ink: 0xf5f5f0,
  },
};
