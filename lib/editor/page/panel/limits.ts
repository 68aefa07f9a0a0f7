import type { OptionDeclaration } from "../../protocol.ts";
import type { SliderLimits } from "./slider_scale.ts";

/** A limit this large, or a least value this small, only guards the arithmetic. */
const VAST = 1e5, TINY = 0.001;

/** The limits of a number, or of each number of a pair. */
export function limitsOf({ schema }: OptionDeclaration): SliderLimits {
  return (schema.anyOf as SliderLimits[] | undefined)?.[0] ?? schema.items ?? schema;
}

/** The limits that a user may meet, such as "from 0 to 90°". It is empty if there are none. */
export function describeLimits(limits: SliderLimits, unit = ""): string {
  const { minimum, exclusiveMinimum, maximum = Infinity } = limits;
  const least = minimum ?? exclusiveMinimum ?? -Infinity, tiny = least > 0 && least <= TINY;
  const top = maximum < VAST ? maximum : undefined;
  const text = least <= -VAST
    ? top === undefined ? "" : `up to ${top}`
    : tiny || minimum === undefined
    ? `above ${tiny ? 0 : least}${top === undefined ? "" : `, up to ${top}`}`
    : top === undefined
    ? `at least ${least}`
    : `from ${least} to ${top}`;
  if (unit === "cells") return text;
  return text && `${text}${unit === "°" ? "" : " "}${unit}`.trim();
}
