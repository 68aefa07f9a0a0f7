// New gullies. Drops run a few cells down the ground, which noise has roughened a little, and it is
// lowered where they gather. So gullies run downhill and join the valleys that are there. Drops
// move freely between cells, which keeps the grid's directions out of the result.

import type { Field } from "../../../lib/core/field.ts";
import { hash } from "../../../lib/core/hash.ts";
import { blur, type Spares } from "./fields.ts";

/** What shapes the gullies of one level. */
export interface Gullies {
  readonly seed: number;
  /** A cell's width over its height, on the ground. */
  readonly aspect: number;
  /** Scales their depth. */
  readonly amount: number;
  /** The level's cells along the side of one of the input's. */
  readonly parts: number;
}

/** How many cells a drop runs. */
const STEPS = 12;

/** How many cells around a cell `cutGullies` reads: a drop's run, and the filters around it. */
export const GULLY_REACH = STEPS + 8;

/** A gully's scale is about the lesser of these: so many times the roughness, and the cell's rise. */
const BY_ROUGHNESS = 32, BY_SLOPE = 1.1;

/** In that scale: the noise that steers the drops, the noise that stays, and the cut. */
const STEERING = 2, GRAIN = 0.35, CUT = 3.2;

/** Makes some cells rougher than others, so that slopes are not gullied evenly. */
export function varyRoughness({ data, x, y, width, height }: Field, seed: number): void {
  for (let j = 0, k = 0; j < height; j++) {
    const row = hash(seed, y + j);
    for (let i = 0; i < width; i++) data[k++] *= 1 + 0.7 * hash(row, x + i) / 2 ** 31;
  }
}

/** Cuts gullies a few cells apart. `roughness` is the input's, on the same cells, and is used up. */
export function cutGullies(
  ground: Field,
  roughness: Float32Array,
  gullies: Gullies,
  [a, b, c, d]: Spares,
): void {
  const { data, width } = ground, { amount } = gullies;
  limitBySlope(roughness, ground, gullies.parts);
  const scale = blur(d, roughness, width);
  const noise = blur(roughness, whiteNoise(a, ground, gullies.seed), width);
  for (let k = 0; k < a.length; k++) a[k] = data[k] + STEERING * scale[k] * noise[k];
  const wet = runDrops(b.fill(0), { ...ground, data: a }, gullies);
  // Saturates, so that a divide stands out as much as a stream.
  for (let k = 0; k < wet.length; k++) wet[k] /= wet[k] + 1;
  const near = blur(a, wet, width);
  for (let k = 0; k < wet.length; k++) wet[k] = 0.4 * wet[k] + 0.6 * near[k];
  // Most of what the wider ground shares is left out, as coarser levels have cut that already.
  const wide = blur(a, blur(c, near, width), width);
  for (let k = 0; k < data.length; k++) {
    data[k] += amount * scale[k] * (GRAIN * noise[k] - CUT * (wet[k] - 0.8 * wide[k] - 0.08));
  }
}

/** Turns roughness into the gullies' scale. A floor or a bench in rough country stays calm. */
function limitBySlope(roughness: Float32Array, { data, width }: Field, parts: number): void {
  // Real ground's roughness falls a little faster than the cell's size: by the power 9/8.
  const share = BY_ROUGHNESS / (parts * Math.sqrt(Math.sqrt(Math.sqrt(parts))));
  for (let k = width; k < data.length - width; k++) {
    const east = data[k + 1] - data[k - 1], south = data[k + width] - data[k - width];
    const steep = (east * east + south * south) * (BY_SLOPE * BY_SLOPE / 4);
    const rough = share * roughness[k];
    roughness[k] = rough > 0 && steep > 0 ? rough * Math.sqrt(steep / (rough * rough + steep)) : 0;
  }
}

function whiteNoise(to: Float32Array, { x, y, width, height }: Field, seed: number): Float32Array {
  for (let j = 0, k = 0; j < height; j++) {
    const row = hash(seed, y + j);
    for (let i = 0; i < width; i++) to[k++] = hash(row, x + i) / 2 ** 31;
  }
  return to;
}

/** Adds up the water of a drop from each 2 × 2 cells. An even slope gets about 1 in every cell. */
function runDrops(wet: Float32Array, ground: Field, { seed, aspect }: Gullies): Float32Array {
  const { x, y, width, height } = ground, count = width >> 1;
  const drops = new Float64Array(4 * count);
  for (let j = y & 1; j < height; j += 2) {
    const row = hash(~seed, y + j);
    for (let n = 0; n < count; n++) {
      const bits = hash(row, x + (x & 1) + 2 * n);
      drops[4 * n] = ORIGIN + (bits & 255) / 128;
      drops[4 * n + 1] = ORIGIN + (bits >> 8 & 255) / 128;
    }
    // A row's drops step together, so that the processor can work on several at once.
    const corner = (j - ORIGIN) * width + (x & 1) - ORIGIN;
    for (let step = 0; step < STEPS; step++) {
      stepDrops(drops, wet, ground, corner, aspect * aspect, step === 0 ? 0 : 0.5);
    }
  }
  return wet;
}

/** A drop's place is kept from its own start, so that it rounds alike in every region. */
const ORIGIN = STEPS + 1;

/** Moves each drop, which is a place and a velocity, by up to a cell. */
function stepDrops(
  drops: Float64Array,
  wet: Float32Array,
  { data, width }: Field,
  corner: number,
  squash: number,
  inertia: number,
): void {
  const end = data.length - width - 1;
  for (let n = 0; n < drops.length; n += 4, corner += 2) {
    const x = drops[n], y = drops[n + 1], i = x | 0, j = y | 0, k = corner + j * width + i;
    if (k < 0 || k >= end) continue;
    const u = x - i, v = y - j, here = data[k], east = data[k + 1], south = data[k + width];
    const twist = here - east - south + data[k + width + 1];
    const fallX = here - east - v * twist, fallY = (here - south - u * twist) * squash;
    const fall = Math.sqrt(fallX * fallX + fallY * fallY);
    if (!(fall > 0)) {
      drops[n + 2] = drops[n + 3] = 0;
      continue;
    }
    const pull = (1 - inertia) / fall;
    const alongX = drops[n + 2] = inertia * drops[n + 2] + pull * fallX;
    const alongY = drops[n + 3] = inertia * drops[n + 3] + pull * fallY;
    drops[n] = x + alongX, drops[n + 1] = y + alongY;
    // By speed, so that drops which circle in a pit do not deepen it.
    const water = (alongX * alongX + alongY * alongY) * (4 / STEPS);
    const below = water * v, above = water - below;
    wet[k] += above - above * u, wet[k + 1] += above * u;
    wet[k + width] += below - below * u, wet[k + width + 1] += below * u;
  }
}
