// The compositions that a seed picks from: what `ridges` makes, and how `draw` frames it.

import type { Pair } from "../../core/grid.ts";
import { chance, hash } from "../../core/hash.ts";
import { weighted, within } from "../pick.ts";

/** Where the weight of a stack of ridges lies. */
export type CompositionName = "range" | "peak" | "valley" | "flank" | "plain" | "folds" | "massif";

/** The form of a single line. */
export type CharacterName = "alpine" | "rolling" | "dunes";

/** A place on a line. */
export interface Place {
  /** From 0 to 1 across the map. The weight lies at `focus`. */
  readonly x: number;
  readonly focus: number;
  /** From 0 for the farthest line to 1 for the nearest. */
  readonly depth: number;
  /** −1 and 1 by turns, from line to line. */
  readonly turn: number;
  /** The line's own peaks and valleys there, from 0 to 1. */
  readonly line: number;
}

/** Each pair is a range to pick from. */
export interface Composition {
  /** How often it is picked, beside the others. */
  readonly weight: number;
  readonly layers: Pair;
  readonly resemblance: Pair;
  /** One that is named twice is picked twice as often. */
  readonly characters: readonly CharacterName[];
  /** How far from the middle the weight lies, as a share of the width. */
  readonly offset: Pair;
  /** Where the farthest line stands and the skyline tops out, as shares of the way down the page. */
  readonly horizon: Pair;
  readonly summit: Pair;
  /** How much the lines bunch toward the horizon, from 0 to 1. */
  readonly bunching: Pair;
  /** From 0 to 1. */
  height(place: Place): number;
}

export const COMPOSITIONS: Readonly<Record<CompositionName, Composition>> = {
  // A high range at the back, and slopes that cross before it.
  range: {
    weight: 2.2,
    layers: [5, 9],
    resemblance: [0, 0],
    characters: ["alpine"],
    offset: [0.1, 0.25],
    horizon: [0.48, 0.72],
    summit: [0.1, 0.36],
    bunching: [0.1, 0.4],
    height: ({ x, focus, depth, turn, line }) =>
      0.1 + 0.38 * depth * (0.5 + turn * (x - 0.5)) + line * (0.31 - 0.07 * depth) +
      (1 - depth) * (1 - depth) * (0.44 + 0.12 * line) * cone((x - focus) / 0.65),
  },
  // One mountain, far above its foothills.
  peak: {
    weight: 2.6,
    layers: [5, 8],
    resemblance: [0, 0],
    characters: ["alpine"],
    offset: [0, 0.19],
    horizon: [0.66, 0.8],
    summit: [0.08, 0.3],
    bunching: [0.1, 0.4],
    height({ x, focus, depth, turn, line }) {
      const far = Math.max(1 - 4 * depth, 0), own = focus + 0.7 * turn * depth;
      const hills = 0.08 + (0.18 - 0.07 * far) * line + 0.29 * depth * (0.5 + turn * (x - 0.5));
      // One side is steep, and the other has a shoulder, or it would be a pyramid.
      const aside = (x - own) * turn, summit = cone(aside / (aside < 0 ? 0.44 : 0.56));
      const shoulder = 0.68 * cone((aside - 0.16) / 0.5);
      return hills + far * far * Math.max(summit, shoulder) * (0.56 + 0.22 * line);
    },
  },
  // Spurs that interlock along a winding valley.
  valley: {
    weight: 3,
    layers: [6, 10],
    resemblance: [0, 0],
    characters: ["alpine", "alpine", "alpine", "dunes"],
    offset: [0, 0.14],
    horizon: [0.46, 0.66],
    summit: [0.04, 0.26],
    bunching: [0.2, 0.5],
    height({ x, focus, depth, turn, line }) {
      const across = x - focus + turn * (0.03 + 0.13 * depth);
      const wall = Math.min(Math.abs(across) / 0.68, 1) * (across * turn > 0 ? 1 : 0.75);
      return 0.04 + 0.08 * depth + wall * (0.3 + 1.3 * depth * (1 - depth) + 0.1 * depth) * 0.9 +
        line * (0.14 + 0.14 * wall);
    },
  },
  // Slopes that climb to one side.
  flank: {
    weight: 1.8,
    layers: [5, 8],
    resemblance: [0, 0.2],
    characters: ["alpine", "alpine", "rolling", "dunes"],
    offset: [0.24, 0.34],
    horizon: [0.54, 0.76],
    summit: [0.04, 0.3],
    bunching: [0, 0.3],
    height({ x, focus, depth, turn, line }) {
      const slope = cone((x - focus - 0.2 * turn * depth) / 0.9);
      // The nearest lean the other way, to balance the weight.
      const counter = 0.2 * depth * depth * depth * bell((x - 1 + focus) / 0.7);
      return 0.04 + 0.06 * depth + counter + slope * (0.66 - 0.56 * depth) +
        line * (0.18 + 0.1 * slope);
    },
  },
  // Low ground under a vast sky.
  plain: {
    weight: 2.8,
    layers: [4, 5],
    resemblance: [0, 0],
    characters: ["alpine"],
    offset: [0.15, 0.3],
    horizon: [0.84, 0.9],
    summit: [0.4, 0.53],
    bunching: [0, 0.3],
    height: ({ x, focus, depth, turn, line }) =>
      0.08 + 0.26 * depth * (0.5 + turn * (x - 0.5)) + 0.2 * line +
      (1 - depth) * (1 - depth) * (0.44 + 0.16 * line) * cone((x - focus) / 0.7),
  },
  // Ridge behind ridge, up to the top of the page.
  folds: {
    weight: 2.2,
    layers: [10, 14],
    resemblance: [0, 0.1],
    characters: ["dunes", "alpine", "alpine"],
    offset: [0.15, 0.3],
    horizon: [0.27, 0.37],
    summit: [0.04, 0.1],
    bunching: [0.3, 0.5],
    height: ({ x, focus, depth, turn, line }) =>
      0.05 + line * (0.28 + 0.3 * depth * (1 - depth)) +
      (0.34 + 0.9 * depth * (1 - depth)) *
        cone((x - 0.5 - turn * (focus - 0.5) * (1 + depth)) / 0.6),
  },
  // Dozens of lines that build one mountain.
  massif: {
    weight: 1.4,
    layers: [44, 60],
    resemblance: [0.76, 0.82],
    characters: ["alpine"],
    offset: [0, 0.17],
    horizon: [0.54, 0.68],
    summit: [0.06, 0.22],
    bunching: [0, 0.2],
    height({ x, focus, depth, line }) {
      const [east, south] = [(x - focus) / 0.62, (depth - 0.2) / 1.05];
      return 0.04 + 0.16 * line +
        cone(Math.sqrt(east * east + south * south)) * (0.56 + 0.24 * line);
    },
  },
};

/** The options of `ridges` that give a line its form. */
export interface Character {
  readonly peaks: Pair;
  readonly valleys: Pair;
  readonly gain: Pair;
  readonly shape: Pair;
  readonly magnitude: Pair;
  readonly smoothing: number;
  readonly roughness: number;
}

/** The lines of the composition `even`. */
export const EVEN: Character = {
  peaks: [3, 7],
  valleys: [1, 4],
  gain: [3.5, 7],
  shape: [0.85, 1.3],
  magnitude: [0.3, 1],
  smoothing: 0,
  roughness: 0.4,
};

const CHARACTERS: Readonly<Record<CharacterName, Character>> = {
  alpine: { ...EVEN, peaks: [5, 9], gain: [4.5, 8], shape: [0.85, 1.1] },
  rolling: { ...EVEN, peaks: [3, 6], smoothing: 0.15, roughness: 0.2 },
  dunes: {
    ...EVEN,
    valleys: [0, 2],
    gain: [2.5, 4.5],
    shape: [0.8, 1],
    smoothing: 0.12,
    roughness: 0,
  },
};

/** What a seed has picked, beyond the options of `ridges`. */
export interface Arrangement {
  readonly composition: CompositionName;
  readonly character: CharacterName;
}

/** Picks a composition, unless it is named, and the options that suit it and any `layers` asked for. */
export function arrange(
  name: CompositionName | "random",
  seed: number,
  layers?: number,
): Character & { layers: number; resemblance: number; arrangement: Arrangement } {
  const draw = (which: number) => chance(hash(seed, 5), which);
  const names = Object.keys(COMPOSITIONS) as CompositionName[];
  const composition = name === "random"
    ? weighted(names, (name) => COMPOSITIONS[name].weight * fitOf(name, layers), draw(0))
    : name;
  const { layers: [fewest, most], resemblance, characters } = COMPOSITIONS[composition];
  const character = characters[Math.floor(draw(1) * characters.length)];
  return {
    ...CHARACTERS[character],
    roughness: CHARACTERS[character].roughness * (0.7 + 0.6 * draw(2)),
    layers: Math.floor(within([fewest, most + 1], draw(3))),
    // More lines than usual are as much more alike, or they would be clutter.
    resemblance: 1 -
      (1 - within(resemblance, draw(4))) * Math.sqrt(Math.min(most / (layers ?? most), 1)),
    arrangement: { composition, character },
  };
}

/** 1 if a composition is meant for so many layers, and soon near 0 for more or fewer. */
function fitOf(name: CompositionName, layers?: number): number {
  if (layers === undefined) return 1;
  const [fewest, most] = COMPOSITIONS[name].layers,
    fit = Math.min(layers / fewest, most / layers, 1);
  return fit * fit * fit * fit;
}

/**
 * Line `n` of `layers`, set in its composition. South of the map, depth runs back and forth, and the
 * weight moves each time that it has come back, so the lines go on without a step or a repeat.
 */
export function arranged(
  line: (x: number) => number,
  { composition }: Arrangement,
  { layers, seed }: { layers: number; seed: number },
  n: number,
): (x: number) => number {
  const { offset, height } = COMPOSITIONS[composition], gaps = Math.max(layers - 1, 1);
  const trips = n / (2 * gaps), trip = Math.round(trips), depth = 2 * Math.abs(trips - trip);
  const focusOf = (trip: number) => {
    const own = hash(hash(seed, 6), trip);
    return 0.5 + (chance(own, 0) < 0.5 ? -1 : 1) * within(offset, chance(own, 1));
  };
  const before = Math.floor(trips), moved = Math.max(2 * (trips - before) - 1, 0);
  const focus = within([focusOf(before), focusOf(before + 1)], moved);
  const turn = (n + hash(seed, 7)) % 2 ? 1 : -1;
  // Near lines are magnified, as by perspective.
  const zoom = 1 - 0.35 * depth;
  return (x) => {
    const own = line(0.5 + (x - 0.5) * zoom);
    return Math.min(Math.max(height({ x, focus, depth, turn, line: own }), 0), 1);
  };
}

/** 1 at 0, rounded, and 0 beyond ±1. */
function bell(x: number): number {
  const rest = Math.max(1 - x * x, 0);
  return rest * rest * rest;
}

/** 1 at 0, pointed, with hollow slopes, and 0 beyond ±1. */
function cone(x: number): number {
  const rest = Math.max(1 - Math.abs(x), 0);
  return rest * (0.3 + 0.7 * rest);
}
