import { UsageError } from "../../core/errors.ts";
import { ART_OPTIONS } from "./options.ts";

/** White on black, which the style `stack` has unless it is given a palette. */
export const STACK_PALETTE = "chalk";

/** Refuses what a stack would leave out. A saved graph spells out defaults, so they pass. */
export function checkStack(
  options: { style?: string; sun?: number; haze?: number; density?: number },
): void {
  if (options.style !== "stack") return;
  const idle = (["sun", "haze", "density"] as const)
    .find((name) => options[name] && options[name] !== ART_OPTIONS[name].default);
  if (!idle) return;
  throw new UsageError(`${idle} has no effect on the style stack; the style lines takes it`);
}
