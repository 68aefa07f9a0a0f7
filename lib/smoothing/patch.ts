import { copyRegion, type Field } from "../model/field.ts";
import { between, type Region } from "../model/grid.ts";
import { type AxisTest, axisTest, type Threshold } from "./threshold.ts";

/** The columns of each row in which something changed. A row with `first > last` is unchanged. */
interface Spans {
  first: Int32Array;
  last: Int32Array;
}

/**
 * A private copy of a region, in which rough cells become the mean of their neighbours. It has a
 * border of holes, so the edge of the map needs no test of its own.
 */
export class Patch {
  readonly field: Field;
  readonly #curvature: boolean;
  readonly #x: AxisTest;
  readonly #y: AxisTest;

  /** `memory` holds the copy, with room for the border. */
  constructor(from: Field, region: Region, threshold: Threshold, memory: Float32Array) {
    const { x, y, width, height } = region;
    const padded = between(x - 1, y - 1, x + width + 1, y + height + 1);
    this.field = { ...padded, data: memory.subarray(0, padded.width * padded.height).fill(NaN) };
    copyRegion(this.field, from, region);
    this.#curvature = threshold.units.endsWith("per-metre");
    this.#x = axisTest(threshold, 0);
    this.#y = axisTest(threshold, 1);
  }

  /**
   * Runs iterations, after a pass that takes out lone spikes if `spikesFirst` is set. Returns false
   * if it is certain that no cell of `core` changed.
   */
  relax(iterations: number, spikesFirst: boolean, core: Region): boolean {
    const { width, height } = this.field;
    let spans = emptySpans(height, width);
    let changed = false;
    if (spikesFirst) {
      if (!this.#removeSpikes(spans)) return false;
      changed = this.#touches(spans, core);
    }
    for (let half = 0; half < 2 * iterations; half++) {
      const before = spans;
      spans = emptySpans(height, width);
      for (let j = 1; j < height - 1; j++) {
        // Once it has been seen, a cell needs another look only if a neighbour has changed.
        const first = Math.min(before.first[j - 1], before.first[j] - 1, before.first[j + 1]);
        const last = Math.max(before.last[j - 1], before.last[j] + 1, before.last[j + 1]);
        if (half < 2) this.#sweep(j, 1, width - 2, half, spans);
        else this.#sweep(j, Math.max(1, first), Math.min(width - 2, last), half, spans);
      }
      changed ||= this.#touches(spans, core);
      if (half > 0 && spans.last.every((last) => last < 0)) break;
    }
    return changed;
  }

  /** Updates the rough cells of a row for which i + j, on the whole map, has this parity. */
  #sweep(j: number, first: number, last: number, parity: number, spans: Spans): void {
    const { data, width, x, y } = this.field;
    const curvature = this.#curvature;
    const { limit: limitX, across: acrossX, along: alongX } = this.#x;
    const { limit: limitY, across: acrossY, along: alongY } = this.#y;
    const origin = j * width;
    let firstChanged = -1, lastChanged = -1;
    const end = origin + last;
    for (let k = origin + first + (x + first + y + j + parity & 1); k <= end; k += 2) {
      const height = data[k];
      const west = data[k - 1],
        east = data[k + 1],
        north = data[k - width],
        south = data[k + width];
      if (
        !isOver(height - west, east - height, curvature, limitX, acrossX, alongX) &&
        !isOver(height - north, south - height, curvature, limitY, acrossY, alongY)
      ) continue;
      const mean = Math.fround(meanOf(west + east, north + south));
      if (mean === height || mean !== mean) continue;
      data[k] = mean;
      if (firstChanged < 0) firstChanged = k;
      lastChanged = k;
    }
    if (lastChanged < 0) return;
    spans.first[j] = firstChanged - origin;
    spans.last[j] = lastChanged - origin;
  }

  /** Updates the rough cells that stand out more than any neighbour. False if no cell is rough. */
  #removeSpikes(spans: Spans): boolean {
    const { data, width, height } = this.field;
    const spikes: number[] = [];
    let anyRough = false;
    for (let j = 1; j < height - 1; j++) anyRough = this.#findSpikes(j, spikes) || anyRough;
    // No two spikes are neighbours, so one's mean does not depend on another.
    for (const k of spikes) {
      data[k] = meanAt(data, k, width);
      const j = Math.floor(k / width);
      spans.first[j] = Math.min(spans.first[j], k - j * width);
      spans.last[j] = k - j * width;
    }
    return anyRough;
  }

  #findSpikes(j: number, spikes: number[]): boolean {
    const { data, width } = this.field;
    const curvature = this.#curvature;
    const { limit: limitX, across: acrossX, along: alongX } = this.#x;
    const { limit: limitY, across: acrossY, along: alongY } = this.#y;
    let anyRough = false;
    for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
      const height = data[k];
      const west = data[k - 1],
        east = data[k + 1],
        north = data[k - width],
        south = data[k + width];
      if (
        !isOver(height - west, east - height, curvature, limitX, acrossX, alongX) &&
        !isOver(height - north, south - height, curvature, limitY, acrossY, alongY)
      ) continue;
      anyRough = true;
      const own = Math.abs(height - meanOf(west + east, north + south));
      if (
        own > standOut(data, k - 1, width) && own > standOut(data, k + 1, width) &&
        own > standOut(data, k - width, width) && own > standOut(data, k + width, width)
      ) spikes.push(k);
    }
    return anyRough;
  }

  #touches({ first, last }: Spans, core: Region): boolean {
    const left = core.x - this.field.x, top = core.y - this.field.y;
    for (let j = top; j < top + core.height; j++) {
      if (last[j] >= left && first[j] < left + core.width) return true;
    }
    return false;
  }
}

function emptySpans(rows: number, width: number): Spans {
  return { first: new Int32Array(rows).fill(width + 1), last: new Int32Array(rows).fill(-2) };
}

/** A missing neighbour gives a rise of NaN, which is over nothing. */
function isOver(
  a: number,
  b: number,
  curvature: boolean,
  limit: number,
  across: number,
  along: number,
): boolean {
  return curvature
    ? Math.abs(b - a) * across > limit + along * a * b
    : Math.abs(a) > limit || Math.abs(b) > limit;
}

/** An axis counts only if both of its neighbours are there, so a plane stays a plane. */
function meanOf(alongX: number, alongY: number): number {
  const both = alongX + alongY;
  return both === both ? both / 4 : (alongX === alongX ? alongX : alongY) / 2;
}

function meanAt(data: Float32Array, k: number, width: number): number {
  return meanOf(data[k - 1] + data[k + 1], data[k - width] + data[k + width]);
}

/** How far a cell is from its own mean; 0 if it has none. */
function standOut(data: Float32Array, k: number, width: number): number {
  const height = data[k];
  if (height !== height) return 0;
  const distance = Math.abs(height - meanAt(data, k, width));
  return distance === distance ? distance : 0;
}
