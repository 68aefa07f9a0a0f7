import type { Tools } from "../../../lib/core/definition.ts";
import { STATIONS_AT_ONCE } from "../../../lib/algorithms/shapes/stations.ts";

/** The stations of a road whose ground is known. */
interface Profile {
  /** Metres from the road's start. */
  along: Float64Array;
  levels: Float64Array;
  /** The length that each stands for, so that close corners weigh no more. */
  lengths: Float64Array;
}

/** The weighted sums of a least-squares line: of 1, d, h, d² and d·h, for distance d and rise h. */
type Sums = [number, number, number, number, number];

/** Up to this many stations are summed one by one, which is exact and as quick. */
const FEW = 256;

/**
 * Moves each level to a straight line fitted to the ground within `span` of it, the nearest
 * counting most. So an even grade is kept to the road's ends. Gaps are bridged.
 */
export async function fitGrade(
  levels: Float64Array,
  along: Float64Array,
  span: number,
  breathe: Tools["breathe"],
): Promise<void> {
  const profile = profileOf(levels, along, span), known = profile.along;
  const fitted = new Float64Array(known.length), moments = new Moments(profile, span);
  for (let k = 0, first = 0, end = 0; k < known.length; k++) {
    if (k % STATIONS_AT_ONCE === 0) await breathe();
    while (known[first] < known[k] - span) first++;
    while (end < known.length && known[end] <= known[k] + span) end++;
    const [total, sd, sh, sdd, sdh] = end - first <= FEW
      ? sumsAround(profile, k, first, end, span)
      : moments.around(k, first, end);
    const scatter = sdd - sd * sd / total;
    const slope = scatter > 0 ? (sdh - sd * sh / total) / scatter : 0;
    // A span that is too short to measure leaves the ground as it is.
    fitted[k] = profile.levels[k] + ((sh - slope * sd) / total || 0);
  }
  for (let n = 0, next = 0; n < along.length; n++) {
    while (next < known.length - 1 && known[next] < along[n]) next++;
    let level = fitted[next] ?? NaN;
    if (next > 0 && along[n] < known[next]) {
      level += (known[next] - along[n]) / (known[next] - known[next - 1]) *
        (fitted[next - 1] - level);
    }
    levels[n] = level;
  }
}

function profileOf(ground: Float64Array, all: Float64Array, span: number): Profile {
  const [along, levels, lengths] = [0, 0, 0].map(() => new Float64Array(all.length));
  let count = 0;
  for (let n = 0; n < all.length; n++) {
    if (!Number.isNaN(ground[n])) along[count] = all[n], levels[count++] = ground[n];
  }
  for (let k = 0; k < count; k++) {
    lengths[k] = Math.min(along[Math.min(k + 1, count - 1)] - along[Math.max(k - 1, 0)], span) || 1;
  }
  return { along: along.subarray(0, count), levels, lengths };
}

function sumsAround(profile: Profile, own: number, first: number, end: number, span: number): Sums {
  const { along, levels, lengths } = profile;
  let total = 0, sd = 0, sh = 0, sdd = 0, sdh = 0;
  for (let k = first; k < end; k++) {
    const d = along[k] - along[own], h = levels[k] - levels[own];
    const w = lengths[k] * (1 - (d / span) ** 2) ** 2;
    total += w, sd += w * d, sh += w * h, sdd += w * d * d, sdh += w * d * h;
  }
  return [total, sd, sh, sdd, sdh];
}

/**
 * The same sums in constant time. The weight is a polynomial in distance, so they follow from sums
 * of powers, which slide along the road. Those start afresh every half span, to stay accurate.
 */
class Moments {
  readonly #profile: Profile;
  readonly #span: number;
  /** For n up to 6, the sums of length · uⁿ, where u counts spans from the anchor. */
  readonly #plain = new Float64Array(7);
  /** The same, times the rise from the anchor. */
  readonly #raised = new Float64Array(7);
  #anchor = -1;
  #first = 0;
  #end = 0;

  constructor(profile: Profile, span: number) {
    this.#profile = profile;
    this.#span = span;
  }

  /** The sums for station `own`, with distances in spans. No argument may be less than last time. */
  around(own: number, first: number, end: number): Sums {
    const { along, levels } = this.#profile;
    if (this.#anchor < 0 || along[own] - along[this.#anchor] > this.#span / 2) {
      this.#anchor = own, this.#first = this.#end = first;
      this.#plain.fill(0), this.#raised.fill(0);
    }
    while (this.#end < end) this.#add(this.#end++, 1);
    while (this.#first < first) this.#add(this.#first++, -1);
    const u = (along[own] - along[this.#anchor]) / this.#span;
    const [plain, raised] = [shifted(this.#plain, u), shifted(this.#raised, u)];
    const weighed = (sums: number[], n: number) => sums[n] - 2 * sums[n + 2] + sums[n + 4];
    const total = weighed(plain, 0),
      sd = weighed(plain, 1),
      rise = levels[own] - levels[this.#anchor];
    const sh = weighed(raised, 0) - rise * total, sdh = weighed(raised, 1) - rise * sd;
    return [total, sd, sh, weighed(plain, 2), sdh];
  }

  #add(k: number, sign: number): void {
    const { along, levels, lengths } = this.#profile;
    const u = (along[k] - along[this.#anchor]) / this.#span,
      rise = levels[k] - levels[this.#anchor];
    for (let n = 0, term = sign * lengths[k]; n < 7; n++, term *= u) {
      this.#plain[n] += term, this.#raised[n] += term * rise;
    }
  }
}

/** Turns sums of powers of u into those of u − `by`. */
function shifted(powers: Float64Array, by: number): number[] {
  const sums = [0, 0, 0, 0, 0, 0, 0];
  for (let n = 0; n < 7; n++) sums[n] = powers[n];
  for (let round = 1; round < 7; round++) {
    for (let n = 6; n >= round; n--) sums[n] -= by * sums[n - 1];
  }
  return sums;
}
