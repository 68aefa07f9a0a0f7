// Streams cutting their beds. Water is shared among all lower neighbours (Freeman 1991), since
// valleys that follow only the steepest would run along the grid.

import type { Ground } from "./ground.ts";
import { OUTLET, RIM, RUN } from "./routing.ts";
import { asInts } from "./scratch.ts";

/** About the most points whose water counts. A coarser level has cut the larger rivers. */
const LARGEST = 300;

/** A stream stops cutting at this share of the usual slope. */
const GENTLEST = 0.03;

/** Heights are sorted by two digits of this many bits. */
const BITS = 11, DIGITS = 1 << BITS;

/** The height of a void point, to which nothing falls. */
const WALL = 3e38;

export class Incision {
  /** The points that drain through each one, as the last `cut` found them. */
  readonly area: Float32Array;
  readonly #ground: Ground;
  /** The heights, with walls for holes. */
  readonly #levels: Float32Array;
  /** The points above the sea: as they lie, and highest first. */
  readonly #land: Int32Array;
  readonly #order: Int32Array;
  /** The memory of those two. */
  readonly #lists: Float32Array[];
  /** For the sort, and then for how hard the water cuts. */
  readonly #spare: Float32Array;
  readonly #counts = new Int32Array(2 * DIGITS);

  constructor(ground: Ground) {
    this.#ground = ground;
    this.area = ground.plane();
    this.#levels = ground.plane();
    this.#lists = [ground.plane(), ground.plane()];
    const land = asInts(this.#lists[0]);
    this.#land = land.subarray(0, listLand(land, this.#levels, ground));
    this.#order = asInts(this.#lists[1]).subarray(0, this.#land.length);
    this.#spare = ground.plane();
  }

  /**
   * One implicit step of the stream power law (Braun and Willett 2013): a bed sinks in proportion
   * to its slope and to the root of the area that it drains, less a threshold. It does the work of
   * so many `rounds`.
   */
  *cut(rate: Float32Array, threshold: Float32Array, rounds: number): Generator<void> {
    const order = this.#sorted();
    yield;
    this.area.fill(1);
    for (let n = 0; n < order.length; n += RUN) this.#gather(n, Math.min(n + RUN, order.length));
    yield;
    const powers = this.#spare;
    findPowers(powers, this.area, rate, threshold, rounds);
    for (let n = keepPositive(order, powers); n > 0; n -= RUN) this.#sink(Math.max(0, n - RUN), n);
  }

  /** Hands its arrays back to the ground. */
  free(): void {
    this.#ground.free(this.area, this.#levels, this.#spare, ...this.#lists);
  }

  /** A radix sort. Ground that is too level for it to tell apart is too level to be cut. */
  #sorted(): Int32Array {
    const keys = asInts(this.area);
    const { heights } = this.#ground, order = this.#order, counts = this.#counts.fill(0);
    const spare = asInts(this.#spare).subarray(0, order.length),
      span = Float64Array.of(Infinity, -Infinity);
    copyLand(this.#levels, heights, this.#land, span);
    const scale = (DIGITS * DIGITS - 1) / (span[1] - span[0] || 1);
    countDigits(this.#land, heights, span[1], scale, keys, counts);
    sortByDigit(spare, this.#land, keys, 0, counts.subarray(0, DIGITS));
    sortByDigit(order, spare, keys, BITS, counts.subarray(DIGITS));
    return order;
  }

  #gather(start: number, end: number): void {
    const order = this.#order;
    const { carried, region: { width }, grid: { cell } } = this.#ground, { area } = this;
    const levels = this.#levels, squareX = cell[0] * cell[0], squareY = cell[1] * cell[1];
    const perX = 1 / squareX, perY = 1 / squareY, perDiagonal = 1 / (squareX + squareY);
    for (let n = start; n < end; n++) {
      const k = order[n], own = levels[k], up = k - width | 0, down = k + width | 0;
      let a = fall(own, levels[k - 1 | 0]), b = fall(own, levels[k + 1 | 0]);
      let c = fall(own, levels[up]), d = fall(own, levels[down]);
      let e = fall(own, levels[up - 1 | 0]), f = fall(own, levels[up + 1 | 0]);
      let g = fall(own, levels[down - 1 | 0]), h = fall(own, levels[down + 1 | 0]);
      a *= a, b *= b, c *= c, d *= d, e *= e, f *= f, g *= g, h *= h;
      const total = (a + b) * perX + (c + d) * perY + (e + f + (g + h)) * perDiagonal;
      const each = carried * area[k] / (total + 1e-200);
      const alongX = each * perX, alongY = each * perY, across = each * perDiagonal;
      area[k - 1 | 0] += a * alongX, area[k + 1 | 0] += b * alongX;
      area[up] += c * alongY, area[down] += d * alongY;
      area[up - 1 | 0] += e * across, area[up + 1 | 0] += f * across;
      area[down - 1 | 0] += g * across, area[down + 1 | 0] += h * across;
    }
  }

  #sink(start: number, end: number): void {
    const order = this.#order, powers = this.#spare;
    const ground = this.#ground, { heights, kind, step, region: { width } } = ground;
    const { lengths, receiver } = ground.routing, levels = this.#levels;
    const x = lengths[0], y = lengths[2], diagonal = lengths[4];
    const perX = 1 / (x * x), perY = 1 / (y * y), perDiagonal = 1 / (diagonal * diagonal);
    const { floor, slope, relief } = ground.erosion, gentlest = GENTLEST * slope;
    for (let n = end - 1; n >= start; n--) {
      const k = order[n], own = levels[k], up = k - width | 0, down = k + width | 0;
      if (kind[k] === OUTLET) continue;
      if (kind[k] === RIM && receiver[k] === k) {
        // Past the rim, the ground is taken to fall on gently.
        levels[k] = heights[k] = Math.max(
          Math.min(own, floor + 0.3 * relief),
          own - Math.min(powers[k], 1) * 0.2 * slope * step,
        );
        continue;
      }
      const a = fall(own, levels[k - 1 | 0]), b = fall(own, levels[k + 1 | 0]);
      const c = fall(own, levels[up]), d = fall(own, levels[down]);
      const e = fall(own, levels[up - 1 | 0]), f = fall(own, levels[up + 1 | 0]);
      const g = fall(own, levels[down - 1 | 0]), h = fall(own, levels[down + 1 | 0]);
      const alongX = (a * a + b * b) * perX, alongY = (c * c + d * d) * perY;
      const across = (e * e + f * f + (g * g + h * h)) * perDiagonal;
      const run = alongX * x + alongY * y + across * diagonal;
      const drop = (a * a * a + b * b * b) * perX + (c * c * c + d * d * d) * perY +
        (e * e * e + f * f * f + (g * g * g + h * h * h)) * perDiagonal;
      const excess = drop / 2 - gentlest * run, cut = powers[k] * step;
      if (!(excess > 0)) continue;
      ground.set(k, own - excess * cut / (run + cut * (alongX + alongY + across)));
      levels[k] = heights[k];
    }
  }
}

/** Twice the fall from one height to another, or 0 for a rise. It needs no branch. */
function fall(from: number, to: number): number {
  return from - to + Math.abs(from - to);
}

/** Lists the points above the sea and counts them. Gives the others their levels. */
function listLand(land: Int32Array, levels: Float32Array, ground: Ground): number {
  const { heights, input, erosion: { sea } } = ground;
  let count = 0;
  for (let k = 0; k < heights.length; k++) {
    if (input[k] > sea) land[count++] = k;
    else levels[k] = input[k] <= sea ? heights[k] : WALL;
  }
  return count;
}

/** Copies the land's heights, and widens `span` to their lowest and highest. */
function copyLand(
  out: Float32Array,
  heights: Float32Array,
  land: Int32Array,
  span: Float64Array,
): void {
  for (let n = 0; n < land.length; n++) {
    const own = out[land[n]] = heights[land[n]];
    if (own < span[0]) span[0] = own;
    if (own > span[1]) span[1] = own;
  }
}

function countDigits(
  points: Int32Array,
  heights: Float32Array,
  highest: number,
  scale: number,
  keys: Int32Array,
  counts: Int32Array,
): void {
  for (let n = 0; n < points.length; n++) {
    const k = points[n], key = keys[k] = (highest - heights[k]) * scale | 0;
    counts[key & DIGITS - 1]++, counts[DIGITS + (key >> BITS)]++;
  }
}

function sortByDigit(
  out: Int32Array,
  points: Int32Array,
  keys: Int32Array,
  shift: number,
  counts: Int32Array,
): void {
  for (let digit = 0, sum = 0; digit < DIGITS; digit++) {
    const count = counts[digit];
    counts[digit] = sum, sum += count;
  }
  for (let n = 0; n < points.length; n++) {
    const k = points[n];
    out[counts[keys[k] >> shift & DIGITS - 1]++] = k;
  }
}

/** How hard the water at each point cuts. */
function findPowers(
  powers: Float32Array,
  area: Float32Array,
  rate: Float32Array,
  threshold: Float32Array,
  rounds: number,
): void {
  for (let k = 0; k < powers.length; k++) {
    const water = Math.sqrt(area[k] / (1 + area[k] * (1 / LARGEST)));
    powers[k] = rounds * rate[k] * (water - threshold[k]);
  }
}

/** Moves the points with a positive value to the front, and counts them. */
function keepPositive(points: Int32Array, values: Float32Array): number {
  let count = 0;
  for (let n = 0; n < points.length; n++) {
    const k = points[count] = points[n];
    count += +(values[k] > 0);
  }
  return count;
}
