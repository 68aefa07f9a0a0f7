import type { Colour } from "../palette/colour.ts";

/** The names of the presets. */
export type AlbedoPreset = "temperate" | "alpine" | "desert" | "tropical" | "volcanic" | "arctic";

/** What the ground is made of in one climate. Plain data. */
export interface Preset {
  /** Plants on wet, usual and dry ground, and near the snow line. */
  plants: readonly [wet: Colour, usual: Colour, dry: Colour, high: Colour];
  /** Bare earth, where it is worn and where it has been laid down. */
  earth: readonly [worn: Colour, deposit: Colour];
  rock: readonly [dark: Colour, light: Colour];
  scree: Colour;
  sand: Colour;
  /** The bed under shallow and deep water. */
  bed: readonly [shallow: Colour, deep: Colour];
  snow: Colour;
  /** The slope, as rise over run, at which half of the ground is rock on cells of a metre. */
  cliff: number;
  /** Where more than this share of the land is steeper than that, plants climb steeper slopes. */
  rocky: number;
  /** How dry it is: at 0 plants cover nearly all gentle ground, and at 1 only the wettest. */
  drought: number;
  /** How plainly the rock shows its layers, from 0 to 1. */
  strata: number;
  /** The share of a mountain's height at which snow starts. Without it, there is none. */
  snowShare?: number;
  /** True if the snow lies on hills of any height, wherever they are. */
  cold?: boolean;
}

/** The presets by name. */
export const PRESETS: Readonly<Record<AlbedoPreset, Preset>> = {
  temperate: {
    plants: [0x3d562f, 0x5a703b, 0x828751, 0x7f7f56],
    earth: [0x7f7053, 0x7b7050],
    rock: [0x484843, 0x8a887c],
    scree: 0x8d8975,
    sand: 0xd2c199,
    bed: [0xa89a76, 0x5c5a48],
    snow: 0xe9edf1,
    cliff: 0.9,
    rocky: 0.16,
    drought: 0.04,
    strata: 0.35,
    snowShare: 0.76,
  },
  alpine: {
    plants: [0x2f4a2c, 0x4f6b39, 0x7f8650, 0x80795a],
    earth: [0x7a6d58, 0x87816f],
    rock: [0x434648, 0x898a85],
    scree: 0x98978d,
    sand: 0xaaa596,
    bed: [0x8f8c7f, 0x4f5450],
    snow: 0xe9edf2,
    cliff: 0.8,
    rocky: 0.27,
    drought: 0.12,
    strata: 0.25,
    snowShare: 0.62,
    cold: true,
  },
  desert: {
    plants: [0x5d6b3b, 0x8a8653, 0xae9c68, 0x9a8a62],
    earth: [0xb98a5a, 0xdcbd8a],
    rock: [0x80472e, 0xc48b5e],
    scree: 0xa8764f,
    sand: 0xe4cfa2,
    bed: [0xc4b088, 0x7a7058],
    snow: 0xf3f2ef,
    cliff: 0.7,
    rocky: 0.35,
    drought: 0.95,
    strata: 1,
  },
  tropical: {
    plants: [0x264a25, 0x3a632c, 0x62813a, 0x4c6b35],
    earth: [0x83603f, 0x7d6a45],
    rock: [0x393b32, 0x737261],
    scree: 0x6e6a4c,
    sand: 0xeadfc0,
    bed: [0xd6cba6, 0x74806c],
    snow: 0xe9edf1,
    cliff: 1.25,
    rocky: 0.07,
    drought: 0,
    strata: 0.15,
  },
  volcanic: {
    plants: [0x42562e, 0x5c6b3a, 0x736f45, 0x5c5540],
    earth: [0x52463f, 0x484643],
    rock: [0x262426, 0x57504d],
    scree: 0x60504a,
    sand: 0x3b3939,
    bed: [0x383737, 0x242627],
    snow: 0xe9ecef,
    cliff: 0.8,
    rocky: 0.25,
    drought: 0.42,
    strata: 0.4,
  },
  arctic: {
    plants: [0x55603f, 0x77744f, 0x8f8362, 0x847d6c],
    earth: [0x6f665a, 0x807b70],
    rock: [0x404248, 0x7d7e80],
    scree: 0x8a8a88,
    sand: 0x85837d,
    bed: [0x73746f, 0x3f4547],
    snow: 0xe8edf3,
    cliff: 0.85,
    rocky: 0.25,
    drought: 0.4,
    strata: 0.3,
    snowShare: 0.25,
    cold: true,
  },
};
