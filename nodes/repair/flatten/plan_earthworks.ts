import { sharedBuffer } from "../../../lib/core/portable.ts";
import type { Stroke } from "../../../lib/algorithms/strokes.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { counted } from "../../../lib/core/text.ts";
import { type Earthwork, type Earthworks, outline } from "./earthworks.ts";
import { fitGrade } from "./grade.ts";
import { countStations, DISC, STATIONS_AT_ONCE, stationsOf, survey } from "./stations.ts";

/** How strokes become roads and pads. Without `level`, each follows the ground. */
export interface Design {
  level?: number;
  bank?: number;
  smoothing?: number;
}

/** Its place and level, its distance along the road, its link in the survey, and its fit. */
const BYTES_PER_STATION = 24 + 8 + 4 + 32;

/** Lays out each stroke's line and gives it levels. Strokes with no ground under them are left out. */
export async function planEarthworks(
  strokes: readonly Stroke[],
  { level, bank, smoothing }: Design,
  input: Input,
  { breathe, reserve }: Pick<Tools, "breathe" | "reserve">,
): Promise<Earthworks> {
  const { grid } = input;
  const plans = [];
  let total = 0;
  for (const stroke of strokes) {
    const count = countStations(stroke, grid), isPad = count === 1;
    // A pad is a piece of no length, followed by the points at which its ground is measured.
    plans.push({ stroke, isPad, first: total, end: total + (isPad ? 2 : count) });
    total += isPad ? 2 + (level === undefined ? DISC.length : 0) : count;
    await breathe();
  }
  reserve(BYTES_PER_STATION * total, `its strokes are measured at ${counted(total, "point")}`);
  const stations = new Float64Array(sharedBuffer(24 * total));
  const along = new Float64Array(total);

  let placed = 0;
  const place = (x: number, y: number) => {
    stations[3 * placed] = x,
      stations[3 * placed + 1] = y,
      stations[3 * placed++ + 2] = level ?? NaN;
  };
  for (const { stroke, isPad } of plans) {
    for (const [x, y, metres] of stationsOf(stroke, grid)) {
      if (metres === 0 || placed % STATIONS_AT_ONCE === 0) await breathe();
      along[placed] = metres;
      place(x, y);
    }
    if (!isPad) continue;
    const { points: [[x, y]], radius } = stroke;
    place(x, y);
    if (level === undefined) { for (const [i, j] of DISC) place(x + i * radius, y + j * radius); }
  }
  if (level === undefined) await survey(stations, input, breathe);

  const works: Earthwork[] = [];
  let cost = 0;
  for (const { stroke: { radius }, isPad, first, end } of plans) {
    const line = stations.subarray(3 * first, 3 * end);
    if (level === undefined && isPad) {
      line[2] = line[5] = meanLevel(stations.subarray(3 * end, 3 * (end + DISC.length)));
    } else if (level === undefined) {
      await fitGrade(line, along.subarray(first, end), (smoothing ?? 20 * radius) / 2, breathe);
    }
    if (Number.isNaN(line[2])) continue;
    const work = { start: 3 * first, end: 3 * end, radius, bank: bank ?? 2 * radius, runs: [] };
    cost += await outline(work, stations, grid, breathe);
    works.push(work);
  }
  return { stations, works, cost };
}

function meanLevel(stations: Float64Array): number {
  let sum = 0, count = 0;
  for (let at = 2; at < stations.length; at += 3) {
    if (!Number.isNaN(stations[at])) sum += stations[at], count++;
  }
  return sum / count;
}
