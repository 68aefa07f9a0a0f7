// The water in the channels that `river` drew, on the ground as later steps have left it.

import {
  indexSegments,
  segmentsIn,
  shareAlong,
  valueAlong,
} from "../../../lib/algorithms/shapes/segments.ts";
import { surveyPath } from "../../../lib/algorithms/shapes/stations.ts";
import type { Input } from "../../../lib/core/definition.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { HEIGHT, LINES, type MadeLine, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { narrowingOf } from "./courses.ts";
import { nearestOf, radiusOf } from "./draw.ts";
import { cellAt } from "./ground.ts";
import type { Reach } from "./reaches.ts";

/** A drawn river's line, with its surface in the ground's unit. */
export interface Channel extends Reach {
  readonly name: string;
}

/** Where the ground is read across a line: at its middle, and some cells past each bank. */
const PROBES = [[0, 0], [1, 0.5], [1, 1.5], [-1, 0.5], [-1, 1.5]];

/** A gap in a bank, as where a stream comes in, lets out no water up to twice this many widths. */
const GAP = 2;

/** How full a channel is whose ground has been moved up or down, and the least depth of one. */
const FULL = 0.8, SHALLOWEST = 1 / 50;

/** The lines of the rivers that earlier steps drew on the same ground. */
export function drawnRivers(input: Input): MadeLine[] {
  return input.history(LINES).flatMap((lines) => lines ?? []).filter(({ kind }) =>
    kind === "river"
  );
}

/**
 * Fills each line's channel as far as its banks hold. One whose channel is gone is left out.
 * `stillAt` gives the level of the lake or sea at a place, or −Infinity.
 */
export async function channelsOf(
  lines: readonly MadeLine[],
  input: Input,
  stillAt: (x: number, y: number, ground: number) => number,
  breathe: () => Promise<void>,
): Promise<Channel[]> {
  const points = lines.reduce((sum, { path }) => sum + path.length / STRIDE, 0);
  const probes = new Float64Array(STRIDE * PROBES.length * points), channels: Channel[] = [];
  let at = 0;
  for (const { path } of lines) {
    at = placeProbes(probes, at, path, Math.max(...input.grid.cell)), await breathe();
  }
  const ground = await surveyPath(probes, input, breathe), metres = input.metresPerUnit();
  const still = ground.map((height, k) =>
    stillAt(probes[STRIDE * k], probes[STRIDE * k + 1], height)
  );
  let first = 0;
  for (const line of lines) {
    const beds = new Float64Array(line.path.length / STRIDE), banks = beds.slice();
    for (let n = 0; n < beds.length; n++, first += PROBES.length) {
      const top = (k: number) => Math.max(ground[first + k], still[first + k]);
      beds[n] = still[first] > -Infinity ? NaN : ground[first];
      banks[n] = Math.min(Math.max(top(1), top(2)), Math.max(top(3), top(4)));
    }
    const channel = filled(line, beds, banks, metres);
    if (channel) channels.push(channel);
    await breathe();
  }
  return channels;
}

function placeProbes(probes: Float64Array, at: number, path: Float64Array, cell: number): number {
  for (let own = 0; own < path.length; own += STRIDE) {
    const from = Math.max(0, own - STRIDE), to = Math.min(path.length - STRIDE, own + STRIDE);
    const dx = path[to] - path[from], dy = path[to + 1] - path[from + 1];
    for (const [side, cells] of PROBES) {
      const far = side * (path[own + WIDTH] / 2 + cells * cell) /
        (Math.sqrt(dx * dx + dy * dy) || 1);
      probes[at] = path[own] + far * dy, probes[at + 1] = path[own + 1] - far * dx, at += STRIDE;
    }
  }
  return at;
}

/** A bed is NaN under a lake or the sea, and off the ground. */
function filled(
  { path: drawn, name = "" }: MadeLine,
  beds: Float64Array,
  banks: Float64Array,
  metres: number,
): Channel | undefined {
  const path = drawn.slice(), widthAt = (n: number) => path[STRIDE * n + WIDTH] / metres;
  const drawnAt = (n: number) => drawn[STRIDE * n + HEIGHT] / metres;
  const onLand = [...beds.keys()].filter((n) => !Number.isNaN(beds[n] + banks[n]));
  const mostly = (holds: (n: number) => boolean) =>
    2 * onLand.filter(holds).length >= onLand.length;
  const isUnmoved = mostly((n) => beds[n] < drawnAt(n) && drawnAt(n) < 2 * banks[n] - beds[n]);
  if (!isUnmoved && !mostly((n) => banks[n] - beds[n] > SHALLOWEST * widthAt(n))) return undefined;

  const held = closed(banks, path);
  let surface = Infinity;
  const surfaces = beds.map((bed, n) => {
    const wanted = isUnmoved ? drawnAt(n) : bed + FULL * (banks[n] - bed);
    if (wanted < surface) surface = wanted;
    return surface = held[n] < surface ? held[n] : surface;
  });
  const top = surfaces.find(Number.isFinite)!;
  surfaces.forEach((height, n) => path[STRIDE * n + HEIGHT] = Math.min(height, top));
  // A pit that a later step dug in the bed must not make the water beside it any deeper.
  const shares = Float64Array.from(onLand, (n) => (surfaces[n] - beds[n]) / widthAt(n) || 0).sort();
  const usual = Math.max(SHALLOWEST, 2 * shares[shares.length >> 1] || 0);
  const depths = Array.from(beds, (bed, n) => {
    const most = usual * widthAt(n);
    return Number.isNaN(bed) ? most / 2 : Math.max(0, Math.min(surfaces[n] - bed, most));
  });
  return { path, depths, name };
}

/** The banks without their short gaps: the lower of the highest just upstream and downstream. */
function closed(banks: Float64Array, path: Float64Array): Float64Array {
  const highest = (n: number, way: number) => {
    let top = banks[n], left = GAP * path[STRIDE * n + WIDTH];
    for (let m = n + way; left > 0 && m >= 0 && m < banks.length; m += way) {
      const [own, last] = [STRIDE * m, STRIDE * (m - way)];
      left -= Math.sqrt((path[own] - path[last]) ** 2 + (path[own + 1] - path[last + 1]) ** 2);
      if (banks[m] > top) top = banks[m];
    }
    return top;
  };
  // On a slope, the highest downstream is a gap's far side, which still holds most of the water.
  return banks.map((_, n) => Math.min(highest(n, -1), highest(n, 1)));
}

/** The surface of the channel that each of some cells lies in, or NaN. */
export async function surfacesIn(
  channels: readonly Channel[],
  cells: Int32Array,
  grid: Grid,
  breathe: () => Promise<void>,
): Promise<Float32Array> {
  const surfaces = new Float32Array(cells.length).fill(NaN);
  const segments = indexSegments(channels.map(({ path }) => path), (wide) => radiusOf(wide, grid));
  for (let k = 0, { points } = segments; k < cells.length && channels.length > 0; k++) {
    const x = (cells[k] % grid.width + 0.5) * grid.cell[0];
    const y = (Math.floor(cells[k] / grid.width) + 0.5) * grid.cell[1];
    const n = nearestOf(points, segmentsIn(segments, [x, y, x, y]), x, y, grid);
    if (n >= 0) surfaces[k] = valueAlong(points, n, HEIGHT, shareAlong(points, n, x, y));
    if (k % 4096 === 0) await breathe();
  }
  return surfaces;
}

/**
 * The cells where drawn rivers start a stream, and the area that they bring. One from the source
 * follows the channel, and one from the end goes on as wide.
 */
export function springsOf(lines: readonly MadeLine[], grid: Grid): Map<number, number> {
  const springs = new Map<number, number>();
  for (const { path } of lines) {
    const cells = [];
    for (let at = 0; at < path.length; at += STRIDE) {
      cells.push(cellAt(grid, path[at], path[at + 1]));
    }
    const first = cells.findIndex((cell) => cell >= 0), last = cells.length - 1;
    if (first < 0) continue;
    const [upper, lower] = [first, last].map((n) => narrowingOf(grid) * path[STRIDE * n + WIDTH]);
    springs.set(cells[first], upper * upper);
    if (cells[last] >= 0) springs.set(cells[last], Math.max(0, lower * lower - upper * upper));
  }
  return springs;
}
