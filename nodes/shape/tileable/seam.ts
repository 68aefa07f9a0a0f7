/*
 * Joins two opposite edges. The margins are stretched outward until they overlap. Their broad
 * difference in height and slope is shared between them, and fades inward over a distance that
 * grows with its wavelength, as in the periodic part of Moisan 2011. What remains is blended band
 * by band (Burt and Adelson 1983) about a least-cost cut.
 *
 * An offset counts cells from the seam: 0 is the map's first cell, and -1 the one before it.
 */
import { ease } from "../../../lib/algorithms/ease.ts";
import { leastCostCut } from "./cut.ts";
import { blur, blurAlong, type Lines } from "./lines.ts";
import { runsOn } from "./wraps.ts";

/** The lengths along one axis, in cells. */
export interface Layout {
  readonly cells: number;
  /** After how many cells the result repeats. */
  readonly period: number;
  /** How far from the seam ground is stretched and bent. */
  readonly margin: number;
  /** How far each side runs past the seam. */
  readonly overlap: number;
}

/** All that is needed to join two edges. */
export interface Seam extends Layout {
  /** True if the edges already met. */
  readonly met: boolean;
  /** How many cells the near and the far edge move outward. */
  readonly shifts: readonly [number, number];
  /** The mean step at the seam, as far as a tilt of the whole map takes it out. */
  readonly tilt: number;
  /** The rest of the difference, widest band first. */
  readonly bands: readonly Band[];
  /** For each line, the size of the steps in `bands` around it. */
  readonly stepSizes: Float32Array;
  /** For each line, the joined heights at the offsets from `-overlap` up to `overlap`. */
  readonly joined: Float32Array;
}

/** The first and last `2 · overlap` cells of each line, with their holes filled. */
export interface Sides {
  readonly near: Lines;
  readonly far: Lines;
  /** False if holes part them all along the seam, so that they cannot clash. */
  readonly touch: boolean;
}

interface Band {
  /** The cells that it fades over. */
  readonly width: number;
  /** For each line, the far side's height and then its slope, less the near side's. */
  readonly differences: Float32Array;
}

/** Past this, the overlap does not grow with the map, so that its cost follows the edge. */
const MAX_OVERLAP = 96;

/** The lengths for a side of so many cells, whose margin is this share of it. */
export function layoutOf(cells: number, share: number, repeatEdge: boolean): Layout {
  const period = repeatEdge ? Math.max(1, cells - 1) : cells;
  const margin = Math.max(1, Math.floor(share * period));
  const overlap = Math.min(
    Math.max(Math.floor(margin / 6), Math.min(2, margin >> 1), 1),
    MAX_OVERLAP,
  );
  return { cells, period, margin, overlap };
}

/** Works out how to join two sides. */
export async function seamOf(
  layout: Layout,
  { near, far, touch }: Sides,
  { tilts, breathe }: { tilts: boolean; breathe(): Promise<void> },
): Promise<Seam> {
  const { cells, period, overlap } = layout, { count, depth } = near;
  const repeated = cells - period;
  const skipped = touch
    ? [repeated, 1 - repeated].find((skipped) => runsOn(near, far, skipped))
    : repeated;
  if (skipped !== undefined) return metSeam(layout, near, far, skipped);

  const difference = { ...near, data: far.data.map((height, k) => height - near.data[k]) };
  const seam: Seam = {
    ...layout,
    ...takeBroadPart(difference, layout, tilts && !hasSea(near) && !hasSea(far)),
    met: false,
    shifts: [overlap, overlap - repeated],
    joined: new Float32Array(count * depth),
  };
  await breathe();
  for (let line = 0, k = 0; line < count; line++) {
    for (let offset = -overlap; offset < overlap; offset++, k++) {
      seam.joined[k] = (offset < 0 ? far : near).data[k] + liftAt(seam, line, offset);
    }
  }
  await blendDetail(seam.joined, difference, breathe);
  return seam;
}

/** What is added to a side's own height to take out the broad difference. */
export function liftAt({ period, tilt, bands }: Seam, line: number, offset: number): number {
  const distance = Math.abs(offset + 0.5);
  let lift = tilt * (1 - 2 * distance / period);
  for (let k = 0; k < bands.length && distance < bands[k].width; k++) {
    const { width, differences } = bands[k], t = distance / width, fade = (1 - t) * (1 - t);
    lift += differences[2 * line] * fade * (1 + t / 2) +
      differences[2 * line + 1] * (offset + 0.5) * fade * (1 - t);
  }
  return offset < 0 ? -lift / 2 : lift / 2;
}

/** The seam of edges that already meet. At most, it gains or loses the repeated cell. */
function metSeam(layout: Layout, near: Lines, far: Lines, skipped: number): Seam {
  const { count, depth } = near, joined = new Float32Array(2 * count);
  for (let line = 0; line < count; line++) {
    joined[2 * line] = far.data[(line + 1) * depth - 1 - skipped];
    joined[2 * line + 1] = near.data[line * depth];
  }
  const shifts = [0, layout.period - layout.cells + skipped] as const;
  const stepSizes = new Float32Array(count);
  return { ...layout, overlap: 1, met: true, shifts, tilt: 0, bands: [], stepSizes, joined };
}

/** Whether a twentieth of a side is level ground at its lowest height, which a tilt would spoil. */
function hasSea({ data, depth }: Lines): boolean {
  const lowest = data.reduce((least, height) => Math.min(least, height), Infinity);
  const level = data.filter((height, k) =>
    k % depth && height === lowest && data[k - 1] === lowest
  );
  return level.length >= data.length / 20;
}

/** Takes the broad part out of the difference between two sides, and gives it in bands. */
function takeBroadPart(difference: Lines, { margin, overlap }: Layout, tilts: boolean) {
  const { data, count, depth } = difference;
  const fits = { ...difference, depth: 2, data: new Float32Array(2 * count) };
  let mean = 0;
  for (let line = 0; line < count; line++) {
    let sum = 0, moment = 0;
    for (let i = 0; i < depth; i++) {
      sum += data[line * depth + i];
      moment += data[line * depth + i] * (i - overlap + 0.5);
    }
    fits.data[2 * line] = sum / depth;
    fits.data[2 * line + 1] = 12 * moment / (depth * (depth * depth - 1));
    mean += sum / depth / count;
  }
  const tilt = tilts ? mean : 0, bands: Band[] = [];
  let rest = blurAlong(fits, overlap >> 1);
  for (let line = 0; line < count; line++) {
    for (let i = 0; i < depth; i++) {
      data[line * depth + i] -= rest.data[2 * line] + rest.data[2 * line + 1] * (i - overlap + 0.5);
    }
    rest.data[2 * line] -= tilt;
  }
  const steps = Float32Array.from({ length: count }, (_, line) => Math.abs(rest.data[2 * line]));
  const stepSizes =
    blurAlong({ ...rest, depth: 1, data: steps }, Math.min(margin >> 2, count)).data;
  for (let width = 2 * overlap; 1.5 * width < margin && width < 2 * count; width *= 2) {
    const wider = blurAlong(rest, width >> 1);
    bands.unshift({ width, differences: rest.data.map((value, k) => value - wider.data[k]) });
    rest = wider;
  }
  bands.unshift({ width: margin, differences: rest.data });
  return { tilt, bands, stepSizes };
}

/** Moves the change of sides from the seam to a cut, and makes it as gradual as each band is wide. */
async function blendDetail(
  joined: Float32Array,
  difference: Lines,
  breathe: () => Promise<void>,
): Promise<void> {
  const { count, depth } = difference, overlap = depth / 2;
  const cut = { ...difference, depth: 1, data: leastCostCut(difference) };
  for (let radius = 1, rest = difference, last = false; !last; radius *= 2) {
    await breathe();
    const half = Math.min(1.5 * radius, overlap);
    last = half === overlap;
    const wider = last ? undefined : blur(rest, radius), path = blurAlong(cut, radius).data;
    for (let line = 0, k = 0; line < count; line++) {
      const middle = Math.min(Math.max(path[line] + 0.5, half), depth - half);
      for (let i = 0; i < depth; i++, k++) {
        const nearShare = ease(0.5 + (i + 0.5 - middle) / (2 * half));
        const detail = wider ? rest.data[k] - wider.data[k] : rest.data[k];
        joined[k] += detail * ((i < overlap ? 0 : 1) - nearShare);
      }
    }
    rest = wider ?? rest;
  }
}
