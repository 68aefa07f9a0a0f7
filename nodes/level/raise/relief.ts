// The shape of one landform at a batch of places: its profile, with spurs, gullies and saddles.

import { ease } from "../../../lib/algorithms/ease.ts";
import { PointNoise } from "../../../lib/algorithms/noise.ts";
import { BATCH } from "../../../lib/algorithms/ribs/points.ts";
import { Flanks } from "../../../lib/algorithms/ribs/flanks.ts";
import { MARK, Nearness } from "../../../lib/algorithms/shapes/nearness.ts";
import { hash } from "../../../lib/core/hash.ts";
import { STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import type { Form, Forms } from "./forms.ts";
import { PROFILES, rise } from "./profiles.ts";

/** Octaves of noise that push the crest aside, as a wavelength in flanks and a strength. */
const SWAY = [[1.3, 0.6], [0.45, 0.24], [0.16, 0.08], [0.06, 0.03]];

/** The wavelength of the summits in flanks, and the octaves of the crags between them. */
const SUMMITS = 1.35, CRAGS = [[0.42, 0.4], [0.16, 0.17], [0.06, 0.06]];

const column = (): Float64Array => new Float64Array(BATCH);

export class Relief {
  /** The places, in metres. The caller fills them in. */
  readonly x = column();
  readonly y = column();
  /** At each place: the share of the form's height that it has. */
  readonly share = column();
  /** The form's height there, in metres. */
  readonly height: Float64Array;
  readonly #plan: Forms;
  readonly #cell: number;
  readonly #roughness: number;
  readonly #nearness: Nearness;
  readonly #flanks: Flanks;
  /** 0 at a pin, and 1 away from all. */
  readonly #free = column();
  /** The places in flanks, and two sums of noise there. */
  readonly #scaled = { x: column(), y: column() };
  readonly #sums = [column(), column()];
  readonly #swayed = { x: column(), y: column() };
  readonly #swayX: PointNoise[];
  readonly #swayY: PointNoise[];
  readonly #summits: PointNoise;
  readonly #crags: PointNoise[];

  constructor(
    plan: Forms,
    { roughness, seed, cell }: { roughness: number; seed: number; cell: number },
  ) {
    const octaves = (list: typeof SWAY, salt: number) =>
      list.map(([wavelength], k) => new PointNoise(hash(seed, salt + k), wavelength));
    this.#plan = plan;
    this.#cell = cell;
    this.#roughness = roughness;
    this.#nearness = new Nearness(plan.skeleton);
    this.height = this.#nearness.height;
    this.#flanks = new Flanks(seed, cell);
    this.#swayX = octaves(SWAY, 10), this.#swayY = octaves(SWAY, 20);
    this.#summits = new PointNoise(hash(seed, 30), SUMMITS);
    this.#crags = octaves(CRAGS, 31);
  }

  /** Finds `share` and `height`. For a polygon, all the places must lie inside it. */
  visit(form: Form, segments: readonly number[], count: number): void {
    const { kind, profile, inset, low, high } = form, { share, height } = this;
    const rough = this.#roughness > 0, { near } = this.#nearness;
    if (rough && kind !== "polygon") this.#pin(segments, count), this.#scale(form, count);
    const { x, y } = form.sway > 0 ? this.#sway(form, count) : this;
    this.#nearness.visit(segments, x, y, count);
    const section = PROFILES[profile], flank = section.flank;
    for (let i = 0; i < count; i++) {
      const v = kind === "polygon" ? (1 - near[i] - inset) / (1 - inset) : near[i] / flank;
      share[i] = Math.min(1, Math.max(0, v));
      height[i] = Math.min(high, Math.max(low, height[i]));
    }
    if (rough) {
      const size = form.flank * (kind === "polygon" ? 1 : flank);
      this.#flanks.roughen(this, this.#nearness, count, size, section, this.#roughness);
    }
    for (let i = 0; i < count; i++) share[i] = rise(profile, share[i]);
    if (rough && section.saddles > 0 && kind !== "polygon") this.#notch(form, count);
  }

  #pin(segments: readonly number[], count: number): void {
    const { points, paths, roles } = this.#plan.skeleton, { x, y } = this;
    const free = this.#free.fill(1, 0, count);
    for (const n of segments) {
      if (roles[paths[n]] !== MARK) continue;
      const at = STRIDE * n, reach = points[at + WIDTH];
      for (let i = 0; i < count; i++) {
        const dx = x[i] - points[at], dy = y[i] - points[at + 1];
        free[i] *= ease(Math.sqrt(dx * dx + dy * dy) / reach);
      }
    }
  }

  #scale({ flank }: Form, count: number): void {
    const { x, y } = this.#scaled;
    for (let i = 0; i < count; i++) x[i] = this.x[i] / flank, y[i] = this.y[i] / flank;
  }

  /** Sums the octaves that are no finer than two cells. */
  #sum(
    sums: Float64Array,
    noises: PointNoise[],
    octaves: typeof SWAY,
    flank: number,
    count: number,
  ): void {
    sums.fill(0, 0, count);
    for (let k = 0; k < noises.length && octaves[k][0] >= 2 * this.#cell / flank; k++) {
      noises[k].addTo(sums, octaves[k][1], this.#scaled, count);
    }
  }

  #sway({ flank, sway }: Form, count: number): { x: Float64Array; y: Float64Array } {
    const { x, y } = this, swayed = this.#swayed, [easts, souths] = this.#sums;
    this.#sum(easts, this.#swayX, SWAY, flank, count);
    this.#sum(souths, this.#swayY, SWAY, flank, count);
    for (let i = 0; i < count; i++) {
      const east = 3 * easts[i], south = 3 * souths[i];
      const push = sway * this.#free[i] / Math.sqrt(1 + east * east + south * south);
      swayed.x[i] = x[i] + push * east, swayed.y[i] = y[i] + push * south;
    }
    return swayed;
  }

  /** Lowers a crest to saddles between its summits. */
  #notch({ flank, profile }: Form, count: number): void {
    const { share } = this, depth = this.#roughness * PROFILES[profile].saddles;
    const round = 0.5 * PROFILES[profile].blunt, [summits, crags] = this.#sums;
    this.#summits.addTo(summits.fill(0, 0, count), 2.6, this.#scaled, count);
    this.#sum(crags, this.#crags, CRAGS, flank, count);
    for (let i = 0; i < count; i++) {
      if (share[i] === 0) continue;
      // Summits stand where the noise is 0, which makes them pointed, each with a spur to both sides.
      const dip = Math.sqrt(summits[i] * summits[i] + round * round) - round + 0.1 + crags[i];
      if (dip > 0) {
        share[i] *= 1 - depth * this.#free[i] * dip * dip / (dip + 0.1) / Math.sqrt(1 + dip * dip);
      }
    }
  }
}
