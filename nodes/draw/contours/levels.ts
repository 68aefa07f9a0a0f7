import { usualSpan } from "../../../lib/render/span.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Input } from "../../../lib/core/definition.ts";
import { counted, figure } from "../../../lib/core/text.ts";

/** The heights at which lines are drawn. */
export interface Levels {
  /** The metres from one to the next. */
  readonly interval: number;
  /** Each one in metres, rising. */
  readonly elevations: readonly number[];
  /** Each one in the terrain's own unit and precision, so that a cell can lie exactly on it. */
  readonly heights: Float32Array;
}

/** The most levels in one file. */
const MAX_LEVELS = 10_000;

const USUAL_LEVELS = 30;

/** The multiples of an interval that a terrain crosses. Without one, a round interval is picked. */
export async function levelsOf(input: Input, given: number | undefined): Promise<Levels> {
  const metres = input.metresPerUnit();
  const { min, max } = await input.statistics();
  if (!(max > min)) return { interval: given ?? 1, elevations: [], heights: new Float32Array() };
  const finest = roundUp((max - min) * metres / MAX_LEVELS);
  let interval = given;
  if (interval === undefined) {
    const [low, high] = await usualSpan(input);
    interval = Math.max(finest, roundUp((high - low) * metres / USUAL_LEVELS));
  }
  const count = Math.floor((max - min) * metres / interval);
  if (count > MAX_LEVELS) {
    throw new UsageError(
      `an interval of ${interval} m makes ${counted(count, "level")} from ` +
        `${figure(min * metres)} to ${figure(max * metres)} m, past the limit of ` +
        `${counted(MAX_LEVELS, "level")}; use ${finest} or more`,
    );
  }
  const first = Math.floor(min * metres / interval);
  const elevations = Array.from(
    { length: count + 3 },
    (_, n) => +figure((first + n) * interval, 15),
  )
    .filter((level) => Math.fround(level / metres) > min && Math.fround(level / metres) <= max);
  return { interval, elevations, heights: Float32Array.from(elevations, (one) => one / metres) };
}

/** Whether a level is one of every five that are drawn heavier. */
export function isIndex({ elevations, interval }: Levels, level: number): boolean {
  return Math.round(elevations[level] / interval) % 5 === 0;
}

/** The next of 1, 2, 5, 10, 20 and so on, in either direction. */
function roundUp(length: number): number {
  const power = Math.floor(Math.log10(length));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${power}`)).find((one) => one >= length)!;
}
