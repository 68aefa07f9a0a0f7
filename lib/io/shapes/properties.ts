// A shape's name, width, height and smoothness, as files spell them.

import { UsageError } from "../../core/errors.ts";
import { MAX_HEIGHT } from "../../core/field.ts";
import { type Feature, HEIGHT, WIDTH } from "../../core/shapes/feature.ts";
import { counted, quote } from "../../core/text.ts";
import type { Collector } from "./collector.ts";

/** A decimal number, as a pattern. */
export const NUMBER = String.raw`[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?`;

const LENGTH = new RegExp(String.raw`^(${NUMBER})\s*([a-z]*)$`);
const FEET_AND_INCHES = /^(\d+(?:\.\d+)?)'\s*(?:(\d+(?:\.\d+)?)")?$/;
const FOOT = 0.3048;
const UNITS = new Map(
  Object.entries({ "": 1, m: 1, cm: 0.01, km: 1000, ft: FOOT, feet: FOOT, mi: 5280 * FOOT }),
);

/** What a file says of a shape. A width or a height may be a list, with one for each point. */
export interface Properties {
  width?: unknown;
  height?: unknown;
  smooth?: unknown;
}

/** Checked properties. */
export interface Sizes {
  /** Those of the whole shape. */
  readonly own: Pick<Feature, "width" | "height" | "smooth">;
  /** Gives the point that starts at `at` in a path the sizes of the shape's point `n`, if any. */
  fill(path: Float64Array | number[], at: number, n: number): void;
}

/** Checks the properties of a shape that has `points` points. */
export function sizesOf(
  given: Properties,
  points: number,
  label: string,
  collector: Collector,
): Sizes {
  const own: { width?: number; height?: number; smooth?: boolean } = {};
  const lists: [number, number[]][] = [];
  for (const [key, slot] of [["width", WIDTH], ["height", HEIGHT]] as const) {
    if (!collector.uses(key)) continue;
    let value = given[key];
    // Where one feature has a list, GDAL makes a list of the others' single numbers.
    if (Array.isArray(value) && value.flat(3).length === 1) [value] = value.flat(3);
    if (Array.isArray(value)) {
      const list = value.flat(3);
      if (list.length !== points) {
        const counts = `${counted(list.length, key)} for ${counted(points, "point")}`;
        throw new UsageError(`${label} has ${counts}; give one, or one for each`);
      }
      lists.push([slot, list.map((one) => metresOf(one, key, label) ?? NaN)]);
    } else if (!isBlank(value)) own[key] = metresOf(value, key, label);
  }
  if (isSmooth(given.smooth, label)) own.smooth = true;
  return {
    own,
    fill(path, at, n) {
      for (const [slot, list] of lists) path[at + slot] = list[n];
    },
  };
}

/** A name without the space around it, if there is one. */
export function nameIn(value: unknown): string | undefined {
  return typeof value === "string" || Number.isFinite(value)
    ? String(value).trim() || undefined
    : undefined;
}

/** A length in metres from a number, or from text as OpenStreetMap has it. */
export function metresOf(
  value: unknown,
  key: "width" | "height",
  label: string,
): number | undefined {
  if (isBlank(value)) return undefined;
  const metres = typeof value === "string" ? lengthIn(value) : value;
  const least = key === "width" ? 0 : -MAX_HEIGHT;
  if (typeof metres === "number" && metres >= least && metres <= MAX_HEIGHT) return metres;
  throw new UsageError(
    `${label} has a ${key} of ${quote(value)}, but it must be a length such as 4.5 or "4.5 m", ` +
      `from ${least} to ${MAX_HEIGHT} m`,
  );
}

function lengthIn(typed: string): number {
  // A comma before three digits may mark thousands, so it is left to be refused.
  const text = typed.trim().toLowerCase().replace(/,(?=\d\d?(?!\d))/, ".")
    .replace(/met(re|er)s?$/, "m");
  const [, feet, inches = 0] = FEET_AND_INCHES.exec(text) ?? [];
  if (feet) return (Number(feet) + Number(inches) / 12) * FOOT;
  const [, number, unit] = LENGTH.exec(text) ?? [];
  return Number(number) * (UNITS.get(unit) ?? NaN);
}

function isSmooth(value: unknown, label: string): boolean {
  if (isBlank(value)) return false;
  const word = typeof value === "object" ? "" : String(value).trim();
  if (/^(true|yes|1)$/i.test(word)) return true;
  if (/^(false|no|0)$/i.test(word)) return false;
  throw new UsageError(`${label} has a smooth of ${quote(value)}, but it must be true or false`);
}

/** Whether a property has no value. */
export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || Number.isNaN(value) ||
    (typeof value === "string" && value.trim() === "");
}
