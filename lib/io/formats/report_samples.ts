import { shareOf, SMALL_SHARE } from "../../algorithms/range_use.ts";
import type { Tools } from "../../core/definition.ts";
import { counted, figure } from "../../core/text.ts";
import { shortestDecimal } from "./decimal.ts";
import type { Reached, Sampling } from "./encoder.ts";

/** Formats with more samples than 16 bits have a fixed scale, which `normalize` cannot change. */
const MOST_SCALED = 65535;

/** With a quarter of 16 bits' levels, no terraces show. */
const FEW_LEVELS = 2 ** 14;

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
  const share = shareOf({ min, max }, range);
  if (top !== undefined && top <= MOST_SCALED && share > 0 && share < SMALL_SHARE && !clipped) {
    const sampleOf = (height: number) =>
      Math.round(top * shareOf({ min: range[0], max: height }, range));
    const levelsUsed = sampleOf(max) - sampleOf(min) + 1;
    if (levelsUsed < FEW_LEVELS) {
      note(
        `that is only ${levelsUsed} of the file's ${counted(top + 1, "level")}; normalize before ` +
          `write uses them all${unit && ", and so does write --range with those heights"}`,
        { levelsUsed },
      );
    }
  }
  if (clipped) note(`clipped ${counted(clipped, "cell")} to the range`);
  if (holes === 0) return;
  if (Number.isNaN(fill)) note(counted(holes, "hole"));
  else note(`wrote ${counted(holes, "hole")} as ${figure(fill)}${unit}`, { filled: holes });
}
