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

/** Octaves of noise that push the crest aside, with their wavelengths in flanks. */
const SWAY = [{ wavelength: 1.3, share: 0.62 }, { wavelength: 0.47, share: 0.27 }, {
  wavelength: 0.17,
  share: 0.11,
}];

/** Octaves of the summits and saddles. */
const SUMMITS = [{ wavelength: 1.5, share: 1 }, { wavelength: 0.55, share: 0.42 }, {
  wavelength: 0.2,
  share: 0.17,
}];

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
  readonly #roughness: number;
  readonly #nearness: Nearness;
  readonly #flanks: Flanks;
  /** 0 at a pin, and 1 away from all. */
  readonly #free = column();
  readonly #swayX: PointNoise[];
  readonly #swayY: PointNoise[];
  readonly #summits: PointNoise[];

  constructor(plan: Forms, roughness: number, seed: number) {
    const octaves = (list: typeof SWAY, salt: number) =>
      list.map(({ wavelength }, k) => new PointNoise(hash(seed, salt + k), wavelength));
    this.#plan = plan;
    this.#roughness = roughness;
    this.#nearness = new Nearness(plan.skeleton);
    this.height = this.#nearness.height;
    this.#flanks = new Flanks(seed);
    this.#swayX = octaves(SWAY, 10), this.#swayY = octaves(SWAY, 20);
    this.#summits = octaves(SUMMITS, 30);
  }

  /** Finds `share` and `height`. For a polygon, all the places must lie inside it. */
  visit(form: Form, segments: readonly number[], count: number): void {
    const { kind, profile, inset, low, high } = form, { share, height } = this;
    const rough = this.#roughness > 0, { near } = this.#nearness;
    if (rough) this.#pin(segments, count);
    if (rough && kind !== "polygon") this.#sway(form, count);
    this.#nearness.visit(segments, this.x, this.y, count);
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

  #sway({ flank, sway }: Form, count: number): void {
    const { x, y } = this;
    for (let i = 0; i < count; i++) {
      const u = x[i] / flank, v = y[i] / flank;
      const east = 3 * sumOf(this.#swayX, SWAY, u, v), south = 3 * sumOf(this.#swayY, SWAY, u, v);
      const push = sway * this.#free[i] / Math.sqrt(1 + east * east + south * south);
      x[i] += push * east, y[i] += push * south;
    }
  }

  /** Lowers a crest to saddles between its summits. */
  #notch({ flank, profile }: Form, count: number): void {
    const { x, y, share } = this, depth = this.#roughness * PROFILES[profile].saddles;
    for (let i = 0; i < count; i++) {
      if (share[i] === 0) continue;
      const dip = 1 - 3.4 * sumOf(this.#summits, SUMMITS, x[i] / flank, y[i] / flank);
      share[i] *= 1 - depth * this.#free[i] * ease(dip / 2.6);
    }
  }
}

function sumOf(noises: PointNoise[], octaves: typeof SWAY, x: number, y: number): number {
  let sum = 0;
  for (let k = 0; k < noises.length; k++) sum += octaves[k].share * noises[k].at(x, y);
  return sum;
}
