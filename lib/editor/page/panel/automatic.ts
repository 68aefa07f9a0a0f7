import type { OptionDeclaration } from "../../protocol.ts";
import { type Measures, roughly } from "../measures.ts";
import { own } from "../nodes.ts";

/** What stands for a number that is not set. */
export interface Automatic {
  /** Where its slider rests, and so where a first nudge starts from. */
  value: number;
  /** True if that is the value in force, and not just a likely one. */
  exact: boolean;
}

/** Usual lengths as shares of the map's side, by node and option or by option alone. */
const SHARES: Record<string, number> = {
  "radial radius": 1 / 2,
  "raise width": 1 / 5,
  "raise height": 1 / 20,
  "stamp height": 1 / 20,
  "erode spacing": 1 / 25,
  "flyby altitude": 1 / 20,
  "mesh altitude": 1 / 12,
  feather: 1 / 25,
  smoothing: 1 / 50,
  depth: 1 / 1000,
  lakeDepth: 1 / 5000,
  maxChange: 1 / 2000,
  maxError: 1 / 5000,
  tolerance: 1 / 10000,
};
const USUAL_SHARE = 1 / 160;

/** The number that an option's help gives as its default, or else one that suits the map. */
export function automaticOf(
  type: string,
  key: string,
  { summary, schema, unit }: OptionDeclaration,
  { side, heights: [low, high] = [0, 0] }: Measures,
): Automatic | undefined {
  const [, stated, rest] = /Default: (\d+(?:\.\d+)?)(?: m)?(\.$|,| if | in )/.exec(summary) ?? [];
  if (stated) return { value: Number(stated), exact: rest === "." };
  const likely = (value: number) => ({ value, exact: false });
  const share = own(SHARES, `${type} ${key}`) ?? own(SHARES, key);
  if (unit === "m" && share) return likely(roughly(side * share));
  if (key === "from" && unit === "°") return likely(180);
  if (key === "pitch") return likely(20);
  if (key === "fov") return likely(30);
  if (type === "world" && key === "height") return likely(Math.min(256, side / 5));
  if (type === "select-height" && key === "min") return likely((low + high) / 2);
  if (isHeight(schema)) {
    return likely(key === "max" ? high : key === "min" ? low : Math.min(Math.max(0, low), high));
  }
  if (unit === "m") return likely(roughly(side * USUAL_SHARE));
  if (unit === "m²") return likely(roughly(side * side / 500));
  if (key === "falloff" && !unit && high > low) return likely(roughly((high - low) / 20));
  return undefined;
}

/** The word for an option with no value: one whose help tells of no default does nothing then. */
export function unsetWordOf({ summary }: OptionDeclaration): string {
  return /default/i.test(summary) ? "auto" : "unset";
}

/** Heights are the numbers that may lie as far below zero as above it. */
export function isHeight({ minimum, maximum }: { minimum?: number; maximum?: number }): boolean {
  return minimum === -1e9 && maximum === 1e9;
}
