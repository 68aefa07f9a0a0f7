import type { Stroke } from "../maths/strokes.ts";
import type { Input, Tools } from "../model/definition.ts";
import type { Field } from "../model/field.ts";
import { between, covers, grow, type Pair, wholeOf } from "../model/grid.ts";
import { heightAt } from "./surroundings.ts";

/** A point on a road's centre line. */
export interface Station {
  /** Metres from the map's left. */
  x: number;
  /** Metres from the map's top. */
  y: number;
  /** Metres from the road's start. */
  along: number;
  /** The road's height, or NaN if it is not known. */
  level: number;
}

/** The side of the squares in which the ground is read, in cells. */
const WINDOW = 128;

/** Stations on a stroke's corners and between them, at most `spacing` apart on the map. */
export function stationsOf({ points }: Stroke, spacing: number, [low, high]: Pair[]): Station[] {
  const stations = [{ x: points[0][0], y: points[0][1], along: 0, level: NaN }];
  for (const [toX, toY] of points.slice(1)) {
    const { x, y, along } = stations.at(-1)!;
    const dx = toX - x, dy = toY - y, length = Math.hypot(dx, dy);
    if (length === 0) continue;
    const add = (t: number) =>
      stations.push({ x: x + t * dx, y: y + t * dy, along: along + t * length, level: NaN });
    // Only the part between the corners `low` and `high` is divided, however long the line is.
    const [east, south] = [crossing(x, dx, low[0], high[0]), crossing(y, dy, low[1], high[1])];
    const from = Math.max(0, east[0], south[0]), to = Math.min(1, east[1], south[1]);
    const pieces = Math.ceil((to - from) * length / spacing);
    if (from > 0 && pieces > 0) add(from);
    for (let k = 1; k < pieces; k++) add(from + (to - from) * k / pieces);
    if (to < 1 && pieces > 0) add(to);
    add(1);
  }
  return stations;
}

/** The shares of a run between which it lies from `low` to `high`. */
function crossing(start: number, run: number, low: number, high: number): Pair {
  if (run === 0) return start >= low && start <= high ? [0, 1] : [1, 0];
  const a = (low - start) / run, b = (high - start) / run;
  return [Math.min(a, b), Math.max(a, b)];
}

/** Points that cover a disc evenly, for its mean height. */
export function stationsOver([x, y]: Pair, radius: number): Station[] {
  const stations = [];
  for (let j = -8; j <= 8; j++) {
    for (let i = -8; i <= 8; i++) {
      if (i * i + j * j > 64) continue;
      stations.push({ x: x + i / 8 * radius, y: y + j / 8 * radius, along: 0, level: NaN });
    }
  }
  return stations;
}

/** Sets each station's level to the ground's, reading only the squares that hold one. */
export async function survey(
  stations: readonly Station[],
  input: Input,
  breathe: Tools["breathe"],
): Promise<void> {
  const { grid } = input;
  const cellOf = ({ x, y }: Station) => [x / grid.cell[0], y / grid.cell[1]];
  const onMap = stations.filter((station) => {
    const [x, y] = cellOf(station);
    return covers(wholeOf(grid), { x, y, width: 0, height: 0 });
  });
  const cornerOf = (station: Station) => cellOf(station).map((at) => at - at % WINDOW);
  for (const group of Map.groupBy(onMap, (station) => cornerOf(station).join()).values()) {
    const [left, top] = cornerOf(group[0]);
    const square = grow(between(left, top, left + WINDOW, top + WINDOW), [1, 1], grid);
    await input.window(square, (field) => {
      for (const station of group) {
        const [x, y] = cellOf(station);
        station.level = heightBetween(field, x - 0.5, y - 0.5);
      }
    });
    await breathe();
  }
}

/** Interpolates between those of the four nearest cells that are there. */
function heightBetween(field: Field, x: number, y: number): number {
  let sum = 0, total = 0;
  for (let j = Math.floor(y); j <= Math.ceil(y); j++) {
    for (let i = Math.floor(x); i <= Math.ceil(x); i++) {
      const height = heightAt(field, i, j), weight = (1 - Math.abs(x - i)) * (1 - Math.abs(y - j));
      if (!Number.isNaN(height)) sum += weight * height, total += weight;
    }
  }
  return sum / total;
}

/**
 * The level at each station on a straight line fitted to the ground within `span` of it, the
 * nearest counting most. So an even grade is kept to the road's ends. Gaps are bridged.
 */
export function gradeOf(stations: readonly Station[], span: number): number[] {
  const known = stations.filter(({ level }) => !Number.isNaN(level));
  // Each counts for the length that it stands for, so that close corners weigh no more.
  const lengths = known.map(({ along }, k) =>
    Math.min((known[k + 1]?.along ?? along) - (known[k - 1]?.along ?? along), span) || 1
  );
  let first = 0;
  const fitted = known.map(({ along, level }) => {
    while (known[first].along < along - span) first++;
    let total = 0, sd = 0, sh = 0, sdd = 0, sdh = 0;
    for (let k = first; k < known.length && known[k].along <= along + span; k++) {
      const d = known[k].along - along, h = known[k].level - level;
      const w = lengths[k] * (1 - (d / span) ** 2) ** 2;
      total += w, sd += w * d, sh += w * h, sdd += w * d * d, sdh += w * d * h;
    }
    const scatter = sdd - sd * sd / total;
    const slope = scatter > 0 ? (sdh - sd * sh / total) / scatter : 0;
    return level + (sh - slope * sd) / total;
  });
  let next = 0;
  return stations.map(({ along }) => {
    while (next < known.length - 1 && known[next].along < along) next++;
    if (!(next > 0 && along < known[next].along)) return fitted[next] ?? NaN;
    const back = (known[next].along - along) / (known[next].along - known[next - 1].along);
    return fitted[next] + back * (fitted[next - 1] - fitted[next]);
  });
}
