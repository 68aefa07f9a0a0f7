import type { Tools } from "../model/definition.ts";
import { counted, figure } from "../text.ts";
import { shortestDecimal } from "./decimal.ts";
import type { Reached, Sampling } from "./encoder.ts";

/** Reports the range that a file was written over, and the heights that went into it. */
export function reportSamples(
  note: Tools["note"],
  unit: string,
  { top, range, fill }: Sampling,
  { min, max, clipped }: Reached,
  holes: number,
): void {
  if (top !== undefined) {
    // In full, since these are the numbers to type when the file is read.
    const [low, high] = range.map((bound) => shortestDecimal(bound));
    note(`range ${low} to ${high}${unit || " (relative)"}`, { range: [low, high], clipped });
  } else if (!unit) note("relative heights, stored as they are (levels --to gives metres)");
  if (min <= max) note(`heights reach ${figure(min)} to ${figure(max)}${unit}`, { min, max });
  if (clipped) note(`clipped ${counted(clipped, "cell")} to the range`);
  if (holes === 0) return;
  if (Number.isNaN(fill)) note(counted(holes, "hole"));
  else note(`wrote ${counted(holes, "hole")} as ${figure(fill)}${unit}`, { filled: holes });
}
