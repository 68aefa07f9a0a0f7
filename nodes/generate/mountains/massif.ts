import { type Attractor, attractorHeight } from "../../../lib/algorithms/attractors.ts";
import { Gullies } from "./gullies.ts";
import { hash } from "../../../lib/core/hash.ts";
import { PointNoise } from "../../../lib/algorithms/noise.ts";

// Lengths are in map widths, and heights in tallest attractors. All were chosen by eye.
const BEND = { wavelength: 0.4, push: 0.14 };
const WIGGLE = { wavelength: 0.07, push: 0.035 };
const SWELL = { wavelength: 0.25, height: 0.08 };
const RIBS = { wavelength: 0.22, height: 0.3, octaves: 6, finer: 1.97, lower: 0.46 };
const SUMMIT = 0.07;

/** The depth of gullies on the plain, as a share of their depth on the peaks. */
const FOOTHILLS = 0.35;

/**
 * Ground made of peaks and valleys, with lengths in map widths and heights on no set scale. With
 * roughness, ribs run down the slopes, finer ribs run down their flanks, and so on, which makes
 * ridges that branch as eroded ones do. Yet each point stands alone, with no simulation.
 */
export class Massif {
  readonly #attractors: readonly Attractor[];
  readonly #roughness: number;
  readonly #bendX: PointNoise;
  readonly #bendY: PointNoise;
  readonly #swell: PointNoise;
  readonly #wiggles: PointNoise[];
  readonly #gullies: Gullies[];
  /** The slope that the last call of `#slopes` found. */
  #slopeX = NaN;
  #slopeY = NaN;

  /** `aspect` is the map's height in widths. */
  constructor(attractors: readonly Attractor[], aspect: number, roughness: number, seed: number) {
    const tallest = Math.max(...attractors.map(({ magnitude }) => Math.abs(magnitude))) || 1;
    this.#attractors = attractors.map(({ x, y, gain, shape, magnitude }) => (
      { x, y: y * aspect, gain, shape, magnitude: magnitude / tallest }
    ));
    this.#roughness = roughness;
    this.#bendX = new PointNoise(hash(seed, -1), BEND.wavelength);
    this.#bendY = new PointNoise(hash(seed, -2), BEND.wavelength);
    this.#swell = new PointNoise(hash(seed, -3), SWELL.wavelength);
    this.#wiggles = [1, 3].map((k) => new PointNoise(hash(seed, -3 - k), WIGGLE.wavelength / k));
    this.#gullies = Array.from(
      { length: RIBS.octaves },
      (_, k) => new Gullies(hash(seed, -10 - k), RIBS.wavelength / RIBS.finer ** k),
    );
  }

  /** The height at a point. */
  at(x: number, y: number): number {
    const roughness = this.#roughness;
    if (roughness === 0) return this.#bare(x, y);

    // A push along the contours of some noise makes ridges crooked without squeezing them.
    const coarse = this.#wiggles[0], fine = this.#wiggles[1];
    const bumps = coarse.at(x, y) + fine.at(x, y) / 3;
    const push = roughness * WIGGLE.push * WIGGLE.wavelength ** 2;
    x += push * (coarse.slopeY + fine.slopeY / 9);
    y -= push * (coarse.slopeX + fine.slopeX / 9);

    const base = this.#slopes(x, y);
    const high = softPositive(base, 0.1);
    const relief = FOOTHILLS + (1 - FOOTHILLS) * high / Math.sqrt(0.25 + high * high);
    const cut = RIBS.height * this.#ribs(x, y, base, relief) + 0.03 * bumps;
    // Sediment fills the deepest cuts, which gives the valleys floors.
    const floor = -0.09 - 0.45 * high;
    return base + roughness * relief * (floor + softPositive(cut - floor, 0.06));
  }

  #bare(x: number, y: number): number {
    let sum = 0;
    for (const one of this.#attractors) {
      sum += attractorHeight(one, Math.sqrt((x - one.x) ** 2 + (y - one.y) ** 2));
    }
    return sum;
  }

  /** The bare sum, bent by noise and with rims and tips rounded, so that its slope is smooth. */
  #slopes(x: number, y: number): number {
    const roughness = this.#roughness;
    const bendX = this.#bendX, bendY = this.#bendY, swell = this.#swell;
    const push = BEND.push * roughness;
    const u = x + push * bendX.at(x, y), v = y + push * bendY.at(x, y);
    const rim = 0.3 * roughness + 1e-9, tip = 1e-5 * roughness + 1e-18;
    let sum = 0, slopeU = 0, slopeV = 0;
    for (const one of this.#attractors) {
      const du = u - one.x, dv = v - one.y, square = du * du + dv * dv + tip;
      const fall = one.gain * Math.exp(0.5 * one.shape * Math.log(square));
      const root = Math.sqrt((1 - fall) * (1 - fall) + rim * rim);
      const height = 0.5 * (1 - fall + root) * one.magnitude;
      // The slope is taken as gentle near a summit, or the ribs would crowd there into thin fins.
      const slope = -height * fall * one.shape / (root * (square + SUMMIT * SUMMIT));
      sum += height;
      slopeU += slope * du;
      slopeV += slope * dv;
    }
    const lift = SWELL.height * roughness;
    sum += lift * swell.at(x, y);
    this.#slopeX = slopeU + push * (slopeU * bendX.slopeX + slopeV * bendY.slopeX) +
      lift * swell.slopeX;
    this.#slopeY = slopeV + push * (slopeU * bendX.slopeY + slopeV * bendY.slopeY) +
      lift * swell.slopeY;
    return sum;
  }

  /** Octaves of ribs, each running down the slope that those before it have made. */
  #ribs(x: number, y: number, base: number, relief: number): number {
    let slopeX = this.#slopeX, slopeY = this.#slopeY;
    // On a crest or a valley's floor, downhill has no direction. There the ribs give way to the
    // octave before, which keeps the line sharp and unbroken. High level ground counts as a crest.
    let presence = eased(0.26 * Math.sqrt(slopeX * slopeX + slopeY * slopeY) / relief);
    let rib = (base - 0.2) / Math.sqrt(0.05 + (base - 0.2) ** 2);
    let steepness = 10 * RIBS.height / RIBS.wavelength * this.#roughness * relief;
    let sum = 0, height = 1;
    for (const gullies of this.#gullies) {
      const perSlope = 1 / Math.sqrt(slopeX * slopeX + slopeY * slopeY + 1e-12);
      const acrossX = -slopeY * perSlope, acrossY = slopeX * perSlope;
      gullies.visit(x, y, acrossX, acrossY);
      rib += (gullies.height - rib) * presence;
      sum += height * rib;
      const flank = Math.abs(gullies.flank);
      const tilt = steepness * presence * gullies.flank / (flank + 0.3);
      slopeX += tilt * acrossX;
      slopeY += tilt * acrossY;
      presence *= (1.5 - 0.5 * presence) * eased(1.5 * flank);
      height *= RIBS.lower;
      steepness *= RIBS.lower * RIBS.finer;
    }
    return sum;
  }
}

/** max(value, 0), with the corner rounded over about `width`. */
function softPositive(value: number, width: number): number {
  return 0.5 * (value + Math.sqrt(value * value + width * width));
}

/** Rises from 0, and levels off at 1. */
function eased(t: number): number {
  return t < 1 ? t * (2 - t) : 1;
}
