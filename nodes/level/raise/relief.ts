// The shape of one landform at a batch of places: its profile, with spurs, gullies and saddles.

import { ease } from "../../../lib/algorithms/ease.ts";
import { PointNoise } from "../../../lib/algorithms/noise.ts";
import { BATCH, Points } from "../../../lib/algorithms/ribs/points.ts";
import { Ribs, WAVELENGTH } from "../../../lib/algorithms/ribs/ribs.ts";
import { hash } from "../../../lib/core/hash.ts";
import { STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { type Form, type Forms, MAX_SWAY, PIN } from "./forms.ts";
import { Nearness } from "./nearness.ts";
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

/** Noise that makes a flank broad in one place and narrow in the next. */
const BREADTH = { wavelength: 2.2, most: 0.45 };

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
  readonly #ribs: Ribs;
  readonly #points = new Points();
  /** 0 at a pin, and 1 away from all. */
  readonly #free = column();
  /** The place that each of `#points` stands for. */
  readonly #places = new Int32Array(BATCH);
  readonly #swayX: PointNoise[];
  readonly #swayY: PointNoise[];
  readonly #summits: PointNoise[];
  readonly #breadth: PointNoise;

  constructor(plan: Forms, roughness: number, seed: number) {
    const octaves = (list: typeof SWAY, salt: number) =>
      list.map(({ wavelength }, k) => new PointNoise(hash(seed, salt + k), wavelength));
    this.#plan = plan;
    this.#roughness = roughness;
    this.#nearness = new Nearness(plan);
    this.height = this.#nearness.height;
    this.#ribs = new Ribs(seed);
    this.#swayX = octaves(SWAY, 10), this.#swayY = octaves(SWAY, 20);
    this.#summits = octaves(SUMMITS, 30);
    this.#breadth = new PointNoise(hash(seed, 40), BREADTH.wavelength);
  }

  /** Finds `share` and `height`. For a polygon, all the places must lie inside it. */
  visit(form: Form, segments: readonly number[], count: number): void {
    const { kind, profile, inset, low, high } = form, { share, height } = this;
    const rough = this.#roughness > 0, { near } = this.#nearness;
    if (rough) this.#pin(segments, count);
    if (rough && kind !== "polygon") this.#sway(form, count);
    this.#nearness.visit(segments, this.x, this.y, count);
    const flank = PROFILES[profile].flank;
    for (let i = 0; i < count; i++) {
      const v = kind === "polygon" ? (1 - near[i] - inset) / (1 - inset) : near[i] / flank;
      share[i] = Math.min(1, Math.max(0, v));
      height[i] = Math.min(high, Math.max(low, height[i]));
    }
    if (rough) this.#roughen(form, count);
    else for (let i = 0; i < count; i++) share[i] = rise(profile, share[i]);
  }

  #pin(segments: readonly number[], count: number): void {
    const { skeleton: { points, paths }, roles } = this.#plan, { x, y } = this;
    const free = this.#free.fill(1, 0, count);
    for (const n of segments) {
      if (roles[paths[n]] !== PIN) continue;
      const at = STRIDE * n, reach = points[at + WIDTH];
      for (let i = 0; i < count; i++) {
        const dx = x[i] - points[at], dy = y[i] - points[at + 1];
        free[i] *= ease(Math.sqrt(dx * dx + dy * dy) / reach);
      }
    }
  }

  #sway({ flank }: Form, count: number): void {
    const { x, y } = this, most = MAX_SWAY * this.#roughness * flank;
    for (let i = 0; i < count; i++) {
      const u = x[i] / flank, v = y[i] / flank;
      const east = 3 * sumOf(this.#swayX, SWAY, u, v), south = 3 * sumOf(this.#swayY, SWAY, u, v);
      const push = most * this.#free[i] / Math.sqrt(1 + east * east + south * south);
      x[i] += push * east, y[i] += push * south;
    }
  }

  /** Turns each place's way up the flank, in `share`, into its share of the height. */
  #roughen(form: Form, count: number): void {
    const section = PROFILES[form.profile], { x, y, share } = this, roughness = this.#roughness;
    const { awayX, awayY } = this.#nearness, points = this.#points, places = this.#places;
    const flank = form.flank * (form.kind === "polygon" ? 1 : section.flank);
    const scale = WAVELENGTH / section.spurs;
    let used = 0;
    for (let i = 0; i < count; i++) {
      if (share[i] === 0 || share[i] === 1) continue;
      const agreed = Math.sqrt(awayX[i] * awayX[i] + awayY[i] * awayY[i]) + 1e-30;
      points.x[used] = x[i] / flank * scale, points.y[used] = y[i] / flank * scale;
      points.acrossX[used] = -awayY[i] / agreed, points.acrossY[used] = awayX[i] / agreed;
      points.room[used] = (1.02 - share[i]) * agreed * agreed * scale * 1.3;
      points.rib[used] = 0.3,
        points.lower[used] = section.detail,
        points.blunt[used] = section.blunt;
      places[used++] = i;
    }
    points.count = used;
    this.#ribs.visit(points);
    for (let k = 0; k < used; k++) {
      const i = places[k], v = share[i];
      const breadth = BREADTH.most * 2 * this.#breadth.at(x[i] / flank, y[i] / flank);
      const push = roughness * (5 * section.gullies * (this.#ribs.sum[k] - 0.1) + breadth);
      // A Möbius map moves the contours, and keeps the foot, the top and their order.
      const odds = push + Math.sqrt(1 + push * push);
      share[i] = v * odds / (1 - v + v * odds);
    }
    for (let i = 0; i < count; i++) {
      share[i] = rise(form.profile, share[i]);
      if (share[i] === 0 || section.saddles === 0 || form.kind === "polygon") continue;
      const dip = 1 - 2.6 * sumOf(this.#summits, SUMMITS, x[i] / flank, y[i] / flank);
      const saddle = ease(dip / 3);
      share[i] *= 1 - roughness * section.saddles * 1.5 * this.#free[i] * saddle;
    }
  }
}

function sumOf(noises: PointNoise[], octaves: typeof SWAY, x: number, y: number): number {
  let sum = 0;
  for (let k = 0; k < noises.length; k++) sum += octaves[k].share * noises[k].at(x, y);
  return sum;
}
