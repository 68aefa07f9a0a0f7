import { UsageError } from "../core/errors.ts";
import type { Heights } from "../core/definition.ts";
import { figure, kebabCase } from "../core/text.ts";

/** Refuses a `min` above its `max`. */
export function checkOrder({ min, max }: { min?: number; max?: number }): void {
  if (min! > max!) throw new UsageError(`min must not be above max, got ${min} and ${max}`);
}

/** Refuses heights in the input's unit that can only have been meant as metres. */
export function checkUnit(
  { relative, range: [low, high] }: Heights,
  heights: Record<string, number | undefined>,
): void {
  for (const [name, height] of Object.entries(heights)) {
    if (!relative || !(height! < low - 1 || height! > high + 1)) continue;
    throw new UsageError(
      `${kebabCase(name)} is ${height}, but the heights are relative, from ${figure(low)} to ` +
        `${figure(high)}; make them metres first, with levels --to or read --range`,
    );
  }
}
