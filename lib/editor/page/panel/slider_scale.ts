import type { Measures } from "../measures.ts";
import { isHeight } from "./automatic.ts";

/** The limits of a number, as its JSON Schema has them. */
export interface SliderLimits {
  type?: string;
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  multipleOf?: number;
}

/** The values along a slider, whose places are the whole numbers from 0 to `steps`. */
export interface SliderScale {
  steps: number;
  valueAt(place: number): number;
  placeOf(value: number): number;
}

/** How far a slider goes above and below its middle, as a factor, where the limits are vast. */
const REACH = 30;
const CURVED_STEPS = 200;

/** The middle for an option that has no value yet, by its unit. */
const TYPICAL: Record<string, number> = { "m": 100, "m²": 1e4, "mm": 30, "cells": 256 };

export function allows(limits: SliderLimits, value: number): boolean {
  const { type, minimum = -Infinity, exclusiveMinimum = -Infinity, maximum = Infinity } = limits;
  return Number.isFinite(value) && value >= minimum && value > exclusiveMinimum &&
    value <= maximum && (type !== "integer" || Number.isInteger(value));
}

/** A linear scale for narrow limits, and for vast ones a logarithmic scale around a value. */
export function sliderScaleOf(
  limits: SliderLimits,
  unit = "",
  around = 0,
  map?: Measures,
): SliderScale {
  const { minimum, exclusiveMinimum, maximum = Infinity } = limits;
  const least = minimum ?? exclusiveMinimum ?? -Infinity, whole = limits.type === "integer";
  const middle = Math.abs(around) || (TYPICAL[unit] ?? 1), span = maximum - least;
  if (unit === "°" || span <= 64) {
    const step = limits.multipleOf ??
      (whole || unit === "°" ? 1 : 10 ** Math.floor(Math.log10(span / 40)));
    return even(exclusiveMinimum === undefined ? least : least + step, maximum, step);
  }
  // A seed's magnitude means nothing, so offer the hundred around it.
  if (whole && !unit && maximum >= 1e9) {
    const first = Math.floor(around / 100) * 100;
    return even(first, first + 99, 1);
  }
  if (map?.heights && isHeight(limits) && !unit) return spanning(...map.heights, around);
  if (map && least < 0 && unit === "m") {
    if (!isHeight(limits)) return spanning(0, map.side, around);
    const far = Math.max(map.side / 2, 3 * Math.abs(around), 3 * (map.heights?.[1] ?? 0));
    return curved(around < 0 ? -far : -far / 2, far, map.side / 200, whole);
  }
  // Heights may be in metres or from 0 to 1, so both must be in reach.
  if (least < 0) {
    const far = Math.max(9000, 3 * middle);
    return curved(Math.max(least, around < 0 ? -far : -1000), Math.min(maximum, far), 0.3, whole);
  }
  const low = minimum === 0 ? 0 : Math.max(least, middle / REACH);
  const useful = map && unit === "m" ? Math.max(2 * map.side, 3 * middle) : Infinity;
  return curved(low, Math.min(maximum, useful, middle * REACH), middle / (low ? REACH : 10), whole);
}

/** Round steps over a range and a value, and a little beyond them. */
function spanning(from: number, to: number, value: number): SliderScale {
  const low = Math.min(from, value), high = Math.max(to, value);
  const step = 10 ** Math.floor(Math.log10((high - low) / 50));
  return even((Math.floor(low / step) - 5) * step, (Math.ceil(high / step) + 5) * step, step);
}

function even(low: number, high: number, step: number): SliderScale {
  return {
    steps: Math.round((high - low) / step),
    valueAt: (place) => Math.min(high, Number((low + place * step).toFixed(9))),
    placeOf: (value) => Math.round((value - low) / step),
  };
}

/** Linear within `knee` of zero, and logarithmic beyond. */
function curved(low: number, high: number, knee: number, whole: boolean): SliderScale {
  const from = Math.asinh(low / knee), length = Math.asinh(high / knee) - from;
  const values = new Set<number>();
  const round = (value: number) => {
    const decimals = whole ? 0 : Math.max(0, 1 - Math.floor(Math.log10(knee)));
    return Number(Number(value.toPrecision(2)).toFixed(decimals)) + 0;
  };
  for (let step = 0; step <= CURVED_STEPS; step++) {
    const value = round(knee * Math.sinh(from + length * step / CURVED_STEPS));
    if (value >= low && value <= high) values.add(value);
  }
  // Each place has a value of its own, so that every press of an arrow key changes it.
  const stops = [...values], last = stops.length - 1;
  return {
    steps: last,
    valueAt: (place) => stops[place],
    placeOf(value) {
      if (value < low || value > high) return value < low ? -1 : last + 1;
      const gaps = stops.map((stop) => Math.abs(stop - value));
      return gaps.indexOf(Math.min(...gaps));
    },
  };
}
