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
export function sliderScaleOf(limits: SliderLimits, unit = "", around = 0): SliderScale {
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
  // Heights may be in metres or from 0 to 1, so both must be in reach.
  if (least < 0) {
    const far = Math.max(9000, 3 * middle);
    return curved(Math.max(least, around < 0 ? -far : -1000), Math.min(maximum, far), 0.3, whole);
  }
  const low = minimum === 0 ? 0 : Math.max(least, middle / REACH);
  return curved(low, Math.min(maximum, middle * REACH), middle / (low ? REACH : 10), whole);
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
