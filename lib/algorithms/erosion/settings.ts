import type { Pair } from "../../core/grid.ts";
import type { Crest } from "./crests.ts";
import type { KeptLakes } from "./kept_lakes.ts";

/** A kind of landscape. */
export type StyleName = "fluvial" | "glacial" | "arid" | "rolling";

/** What tells one kind of landscape from another. All figures were chosen by eye. */
export interface Style {
  /** Factors on the fluvial style's incision, soil creep, planation, bumps and fans' slope. */
  readonly incision: number;
  readonly creep: number;
  readonly planation: number;
  readonly roughness: number;
  readonly fans: number;
  /** The same for how deep rivers sink into their floors. */
  readonly entrenchment: number;
  /** The depth of the levels at which gullies give way to smooth slopes. */
  readonly branching: number;
  /** The share of their cutting that streams still do on those slopes. */
  readonly rills: number;
  readonly ice: boolean;
  /** The defaults of these options. `dip` is a share of the usual slope, and `bedding` of the relief. */
  readonly strata: number;
  readonly maxSlope: number;
  readonly dip: number;
  readonly bedding: number;
}

const FLUVIAL: Style = {
  incision: 1,
  creep: 1,
  planation: 1,
  roughness: 1,
  fans: 1,
  entrenchment: 0.8,
  branching: 4,
  rills: 0.3,
  ice: false,
  strata: 0.35,
  maxSlope: 45,
  dip: 0.2,
  bedding: 0.5,
};

export const STYLES: Readonly<Record<StyleName, Style>> = {
  fluvial: FLUVIAL,
  glacial: {
    ...FLUVIAL,
    incision: 1,
    creep: 0.6,
    planation: 0.3,
    roughness: 0.6,
    branching: 2,
    rills: 0.12,
    ice: true,
    strata: 0.1,
    maxSlope: 60,
  },
  arid: {
    ...FLUVIAL,
    incision: 0.55,
    creep: 0.4,
    roughness: 0.5,
    fans: 2,
    entrenchment: 0.5,
    strata: 0.85,
    maxSlope: 72,
    dip: 0.01,
    bedding: 0.7,
  },
  rolling: {
    ...FLUVIAL,
    incision: 1.3,
    creep: 5,
    planation: 0.2,
    entrenchment: 0.25,
    roughness: 0.6,
    fans: 0.7,
    branching: 2,
    rills: 0,
    strata: 0,
    maxSlope: 35,
  },
};

/** How a terrain is to be eroded, as plain data. Heights are in the terrain's own unit. */
export interface Erosion {
  readonly style: Style;
  readonly amount: number;
  /** How fully all but the rivers act: from 0 with no `amount`, to 1 at its default. */
  readonly weathering: number;
  readonly sediment: number;
  readonly gullies: number;
  readonly strata: number;
  /** The height from one hard bed to the next. */
  readonly bedding: number;
  /** How far the beds fall in a metre, and the unit vector, east and south, along which they do. */
  readonly dip: number;
  readonly downDip: Pair;
  /** The steepest slope to make. Like all slopes here, it is in heights for each metre. */
  readonly steepest: number;
  readonly seed: number;
  /** Metres between the largest valleys. */
  readonly spacing: number;
  /** The root mean square of the input's slopes. */
  readonly slope: number;
  /** The mean and the standard deviation of its heights. */
  readonly mean: number;
  readonly relief: number;
  /** The least slope of a river, which float32 can still show in one cell. */
  readonly grade: number;
  /** What lies at or under this height does not change. −Infinity if there is no sea. */
  readonly sea: number;
  /** No land is cut below `floor`, or raised above `top`. */
  readonly floor: number;
  readonly top: number;
  /** A hollow that is deeper than this keeps its lake. */
  readonly lakeDepth: number;
  /** The lakes that the user asked for, however shallow. */
  readonly kept?: KeptLakes;
  /** The crests that earlier steps have built. */
  readonly crests?: readonly Crest[];
}

/** Points from one of the largest valleys to the next, on the level that cuts them. */
export const POINTS_PER_VALLEY = 4;

/** A value held between 0 and 1. */
export function unit(value: number): number {
  return Math.min(1, Math.max(0, value));
}
