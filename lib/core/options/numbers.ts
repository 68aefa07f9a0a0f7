import { MAX_HEIGHT } from "../field.ts";
import { MAX_SIDE, type Pair } from "../grid.ts";
import type { Option } from "./option.ts";

/** The limits of a number. */
export interface Limits {
  /** The lowest value allowed. */
  min?: number;
  /** A value that it must exceed. */
  above?: number;
  /** The highest value allowed. */
  max?: number;
  /** True if it must be a whole number. */
  whole?: boolean;
  /** A number that it must be a whole multiple of. */
  multipleOf?: number;
  /** Its unit, such as "m" or "°". */
  unit?: string;
  /**
   * Gives it a handle in the editor. A pair may be a `place`, in metres from the map's top left,
   * and a number the `width`, `radius` or clockwise `angle` of what is at that place.
   */
  handle?: "place" | "width" | "radius" | "angle";
}

/** What happens when an option is not given. With neither field, its value is undefined. */
export interface Presence<T> {
  /** The value to use. */
  default?: T;
  /** True if that is an error. */
  required?: boolean;
}

/** An option whose value can be undefined only if it has no default and is not required. */
export type Declared<T, P> = Option<
  P extends { default: unknown } | { required: true } ? T : T | undefined
>;

/** Declares a number. */
export function number<const P extends Limits & Presence<number>>(
  summary: string,
  rules?: P,
): Declared<number, P> {
  const { whole, multipleOf }: Limits = rules ?? {};
  const noun = multipleOf ? `multiple of ${multipleOf}` : whole ? "whole number" : "number";
  return {
    ...common(summary, rules),
    kind: "number",
    allowed: `a ${noun}${describe(rules)}`,
    schema: schemaOf(rules),
    parse: parseNumber,
    accept: (value) => within(value, rules) ? value : undefined,
  };
}

/** Declares a whole number. */
export function integer<const P extends Limits & Presence<number>>(
  summary: string,
  rules?: P,
): Declared<number, P> {
  return number(summary, { ...rules, whole: true } as P);
}

/** Declares a number that one word, such as `none`, may stand in for. */
export function numberOr<const W extends string>(
  word: W,
  summary: string,
): Option<number | W | undefined> {
  const option = number(summary);
  return {
    ...option,
    kind: "text",
    allowed: `a number or ${word}`,
    schema: { anyOf: [option.schema, { const: word }] },
    accept: (value, name) => value === word ? word : option.accept(value, name),
  };
}

/** Declares a length in metres. Unless the rules say otherwise, it is from 0 to 10⁹. */
export function metres<const P extends Limits & Presence<number>>(
  summary: string,
  rules?: P,
): Declared<number, P> {
  const floor = rules?.above === undefined ? { min: 0 } : {};
  return number(summary, { ...floor, max: MAX_HEIGHT, ...rules, unit: "m" } as P);
}

/** Declares a number from 0 to 1. */
export function fraction<const P extends Presence<number>>(
  summary: string,
  rules?: P,
): Declared<number, P> {
  return number(summary, { ...rules, min: 0, max: 1 } as P & Limits);
}

/** Declares the seed of a node that uses chance. */
export function seed(summary = "Picks another random result."): Option<number> {
  const limit = Number.MAX_SAFE_INTEGER;
  const option = integer(summary, { default: 0, min: -limit, max: limit });
  return { ...option, allowed: "a whole number" };
}

/** The shape of a pair of numbers. */
export interface PairRules extends Limits, Presence<Pair> {
  /** True if one number may stand for both. */
  single?: boolean;
  /** How the second number must compare with the first. */
  order?: "rising" | "not-falling";
}

/** Declares two numbers, typed `3,4` or `3x4`. */
export function pair<const P extends PairRules>(summary: string, rules?: P): Declared<Pair, P> {
  const { single, order, whole }: PairRules = rules ?? {};
  const two = { type: "array", items: schemaOf(rules), minItems: 2, maxItems: 2 };
  return {
    ...common(summary, rules),
    kind: "pair",
    allowed: `${single ? "one or two" : "two"} ${whole ? "whole " : ""}numbers${describe(rules)}` +
      (order ? ", the lower one first" : ""),
    schema: single ? { anyOf: [schemaOf(rules), two] } : two,
    parse(word) {
      const parts = word.replace(/^\[(.*)\]$/, "$1").split(/,|\.\.|[x×]/i).map(parseNumber);
      if (parts.some((part) => typeof part !== "number")) return word;
      return parts.length === 1 ? parts[0] : parts;
    },
    accept(value) {
      const both = single && typeof value === "number" ? [value, value] : value;
      if (!Array.isArray(both) || both.length !== 2) return undefined;
      const [a, b] = both;
      if (!within(a, rules) || !within(b, rules)) return undefined;
      if (order === "rising" ? a >= b : order && a > b) return undefined;
      return Object.freeze([a, b] as const);
    },
  };
}

/** Declares a span of heights, the lower one first. */
export function heights<const P extends PairRules>(summary: string, rules?: P): Declared<Pair, P> {
  return pair(summary, { min: -MAX_HEIGHT, max: MAX_HEIGHT, order: "rising", ...rules } as P);
}

/** Declares a map's width and height in cells. */
export function mapSize(summary: string): Option<Pair | undefined> {
  return pair(summary, { single: true, whole: true, min: 1, max: MAX_SIDE, unit: "cells" });
}

/** Declares a cell's size along x and y. */
export function cellSize(summary: string): Option<Pair | undefined> {
  return pair(summary, { single: true, min: 1e-6, max: 1e7, unit: "m" });
}

/** A decimal word as a number, and any other word as it is. */
export function parseNumber(word: string): number | string {
  // Text pasted from a document has a typographic minus.
  const plain = word.trim().replace("−", "-");
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : word;
}

function common<T>(summary: string, rules: Limits & Presence<T> = {}) {
  const { unit, required, handle } = rules;
  return { summary, unit, default: rules.default, required, handle };
}

function within(value: unknown, limits: Limits = {}): value is number {
  const { min, above, max, whole, multipleOf } = limits;
  return typeof value === "number" && Number.isFinite(value) &&
    value >= (min ?? -Infinity) && value > (above ?? -Infinity) && value <= (max ?? Infinity) &&
    (!whole || Number.isInteger(value)) && (!multipleOf || value % multipleOf === 0);
}

function describe({ min, above, max, unit }: Limits = {}): string {
  const [from, over, to] = [min, above, max].map((limit) =>
    limit !== undefined && Math.abs(limit) >= 1e7 && Math.log10(Math.abs(limit)) % 1 === 0
      ? limit.toExponential().replace("+", "")
      : limit?.toString()
  );
  const bounds = from && to
    ? [`from ${from} to ${to}`]
    : [from && `of at least ${from}`, over && `above ${over}`, to && `up to ${to}`].filter(Boolean);
  if (bounds.length === 0) return unit ? ` (${unit})` : "";
  return ` ${bounds.join(" and ")}${unit === "°" ? unit : unit ? ` ${unit}` : ""}`;
}

function schemaOf({ min, above, max, whole, multipleOf }: Limits = {}): Record<string, unknown> {
  return {
    type: whole ? "integer" : "number",
    minimum: min,
    exclusiveMinimum: above,
    maximum: max,
    multipleOf,
  };
}
