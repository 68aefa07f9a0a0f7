// The rules by which a preset colours a cell. Each material is laid over those before it.

import { ease } from "../../algorithms/ease.ts";
import type { Field } from "../../core/field.ts";
import type { Region } from "../../core/grid.ts";
import { hash } from "../../core/hash.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import type { Land, Painter } from "./painting.ts";
import { cliffSlope, FLOW, INLAND, KNOLL, OPEN, RIDGE, SCREE, TRAITS } from "./survey.ts";
import { STRIDE, type TraitRow, traitRows } from "./traits.ts";

/** Noise along a row, from −1 to 1, at three scales. */
export interface Mottle {
  broad: Float64Array;
  ragged: Float64Array;
  fine: Float64Array;
}

/** How much of each material a row's cells have, and which of its shades, from 0 to 1. */
type Cover = Record<(typeof COVER)[number], Float32Array>;

const COVER = [
  "lush",
  "parched",
  "high",
  "earth",
  "deposit",
  "scree",
  "sand",
  "rock",
  "pale",
  "bed",
  "deep",
  "snow",
  "light",
] as const;

/** Makes the function that fills a row with the preset's colours. */
export function landRows(
  span: Region,
  painter: Painter,
  land: Land,
  field: Field,
  surface?: Field,
): (rgb: Float32Array, y: number, mottle: Mottle) => void {
  const traitsOf = traitRows(span, painter, land, field, surface), { preset } = land;
  const rows = COVER.map((name) => [name, new Float32Array(span.width)]);
  const cover = Object.fromEntries(rows) as Cover;
  return (rgb, y, mottle) => {
    coverRow(cover, traitsOf(y), mottle, painter, land);
    const { plants, earth, rock, bed } = preset;
    fill(rgb, plants[1]);
    lay(rgb, cover.lush, plants[0], plants[0], cover.lush);
    lay(rgb, cover.parched, plants[2], plants[2], cover.parched);
    lay(rgb, cover.high, plants[3], plants[3], cover.high);
    lay(rgb, cover.earth, earth[0], earth[1], cover.deposit);
    lay(rgb, cover.scree, preset.scree, preset.scree, cover.scree);
    lay(rgb, cover.sand, preset.sand, preset.sand, cover.sand);
    lay(rgb, cover.bed, bed[0], bed[1], cover.deep);
    lay(rgb, cover.rock, rock[0], rock[1], cover.pale);
    lighten(rgb, cover.light);
    lay(rgb, cover.snow, preset.snow, preset.snow, cover.snow);
  };
}

const coverRow = hotLoop((
  cover: Cover,
  { heights, gradients: [easts, souths], bumps, surveyed, levels, snowLines }: TraitRow,
  mottle: Mottle,
  { grid, metres, grain, seed }: Painter,
  { preset: { drought, strata }, survey, snowLines: snowy }: Land,
) => {
  const { low, high, shore, step, cliff } = survey, relief = Math.max(high - low, 1);
  const perCliff = 1 / cliffSlope(cliff, Math.max(grid.cell[0], grid.cell[1]));
  const perSnow = 1 / Math.min(Math.max(0.12 * relief, 2), 350);
  const perStratum = 1 / Math.max(relief / 45, 1.5 * grain);
  const beachWidth = Math.max(70, 2 * step), hasWater = survey.levels !== undefined;
  const beachHeight = Math.max(Math.min(3.5, 0.04 * relief), Math.min(0.05 * grain, 8));
  const perDepth = 1 / Math.max(Math.min(14, 0.12 * relief), 0.1 * grain);

  for (let i = 0, at = 0; i < heights.length; i++, at += STRIDE) {
    const broad = mottle.broad[i], ragged = mottle.ragged[i], fine = mottle.fine[i];
    const isHole = Number.isNaN(heights[i]), height = isHole ? low : heights[i] * metres;
    const east = isHole ? 0 : easts[i], south = isHole ? 0 : souths[i];
    const slope = Math.sqrt(east * east + south * south), steep = slope * perCliff;
    // Ground that rises to the south faces the top of the map, and counts as shaded.
    const shaded = south * perCliff / (0.5 + steep);
    const bump = bumps[i], knoll = 2 * surveyed[at + KNOLL] - 1;
    const ridge = 2 * surveyed[at + RIDGE] - 1, flow = surveyed[at + FLOW];
    const inland = surveyed[at + INLAND], open = surveyed[at + OPEN];
    const above = hasWater ? height - surveyed[at + TRAITS] : relief;
    const rise = Math.min(Math.max((height - low) / relief, 0), 1);

    const wear = 0.45 * knoll + 0.3 * bump + 0.25 * ridge;
    const bank = (1 - inland) * ease(1 - above / (8 * beachHeight));
    const wet = 0.75 * (flow - 0.4) - 0.5 * wear + 0.6 * bank + 0.14 * shaded +
      0.25 * (0.4 - rise) + 0.26 * broad + 0.08 * ragged + 0.06 * fine;
    // From −1 a belt below the snow line to 1 a belt above it.
    const cold = snowy
      ? (height - snowLines[i]) * perSnow + 0.45 * shaded + 0.3 * broad + 0.2 * ragged
      : -9;
    const alpine = ease(0.4 * cold + 1);

    cover.lush[i] = ease(0.15 + 1.15 * wet - 0.7 * drought);
    cover.parched[i] = ease(0.12 - 1.15 * wet + 0.55 * drought);
    cover.high[i] = 0.85 * alpine;
    const barren = (0.38 + 0.2 * drought) * steep + 0.25 * wear - (0.2 + 0.7 * drought) * wet +
      0.15 * alpine +
      drought * (0.85 + 0.9 * (rise - 0.3) * (1.3 - drought)) + 0.2 * ragged + 0.15 * fine;
    cover.earth[i] = ease(2.6 * (barren - 0.5));
    cover.deposit[i] = ease(0.75 - 1.1 * steep - 0.55 * wear + 0.4 * (flow - 0.4) + 0.25 * broad);

    const fallen = surveyed[at + SCREE] + 0.34 * alpine * alpine - 0.25 * wear + 0.3 * (flow - 0.4);
    cover.scree[i] = 0.9 * ease(2.4 * (fallen - 0.39 + 0.14 * ragged + 0.16 * fine)) *
      ease(3.5 * steep - 0.7);

    // Waves strip a steep coast.
    const washed = open * (1 - inland) * ease(1.3 - Math.abs(above) / (3 * beachHeight));
    const rocky =
      steep * (1 + 0.32 * wear + 0.12 * broad + 0.14 * ragged + 0.17 * fine + 1.1 * washed) +
      alpine * (0.2 + 0.25 * wear);
    let rock = ease(3.6 * (rocky - 1) + 0.5), stratum = 0;
    if (rock > 0 || drought > 0.5) {
      const place = height * perStratum + 0.8 * broad + 0.15 * ragged;
      stratum = strata * (0.65 * wave(seed, place) + 0.35 * wave(seed + 1, 2.7 * place));
    }
    cover.pale[i] = ease(
      0.5 + 0.2 * wear + 0.25 * bump + 0.36 * stratum - 0.25 * (flow - 0.4) + 0.12 * ragged +
        0.1 * broad + 0.16 * fine,
    );

    let sand = 0, bed = 0, damp = 0;
    if (inland < 1) {
      // Open water has a beach, a river only a rim, and a ditch nothing.
      const size = open * (0.3 + 0.7 * open) * (1 + 0.45 * broad + 0.2 * ragged);
      const away = inland * inland * shore, up = Math.max(above, 0) / beachHeight;
      const past = Math.max(up / (0.15 + 0.85 * size), away / (beachWidth * size + step / 2));
      const beach = ease(2.4 * (1 - past + 0.18 * fine + 0.1 * ragged) + 0.5);
      sand = beach * ease(2.2 - 2.6 * steep) * (0.45 + 0.55 * open) * ease(25 * open - 0.25);
      // Grass is thin behind a beach.
      cover.parched[i] = Math.max(cover.parched[i], open * ease(1.9 - 0.8 * past));
      damp = sand * ease(1 - 5 * up);
    }
    const depth = (levels[i] - heights[i]) * metres;
    if (depth >= 0) {
      const deep = depth * perDepth;
      bed = ease(1 - 0.6 * open + 8 * deep), sand = 1, damp = 1 - bed, rock *= 0.5;
      const dark = Math.max(deep / (0.6 + deep), 0.55 * (1 - open));
      cover.deep[i] = dark * (0.85 + 0.1 * ragged - 0.1 * knoll + 0.05 * broad);
    }
    cover.sand[i] = sand, cover.bed[i] = bed, cover.rock[i] = rock;
    cover.light[i] = 1 + (0.055 * fine + 0.03 * ragged + 0.04 * bump) * (1 - 0.55 * sand) -
      0.14 * damp + 0.1 * stratum * Math.min(steep, 1) * ease(2 * drought - 1);

    // Snow lasts in hollows, and slides off cliffs.
    const lying = Math.min(0.85 * cold + 0.15, 1.15) - 0.3 * knoll - 0.4 * bump +
      0.35 * (flow - 0.4) + 0.2 * fine -
      1.8 * ease(1.2 * (rocky - 0.95));
    cover.snow[i] = depth >= 0 ? 0 : ease(1.7 * lying + 0.5);
  }
});

/** Value noise along a line, from −1 to 1. */
function wave(seed: number, place: number): number {
  const k = Math.floor(place), from = hash(seed, k | 0), to = hash(seed, k + 1 | 0);
  return (from + (to - from) * ease(place - k)) / 2 ** 31;
}

const fill = hotLoop((rgb: Float32Array, colour: number) => {
  for (let k = 0; k < rgb.length; k += 3) {
    rgb[k] = colour >> 16, rgb[k + 1] = colour >> 8 & 255, rgb[k + 2] = colour & 255;
  }
});

/** Lays a material over a row, in the shade that lies `shades` of the way between two colours. */
const lay = hotLoop(
  (rgb: Float32Array, weights: Float32Array, from: number, to: number, shades: Float32Array) => {
    const red = from >> 16, green = from >> 8 & 255, blue = from & 255;
    const redder = (to >> 16) - red, greener = (to >> 8 & 255) - green, bluer = (to & 255) - blue;
    for (let i = 0, k = 0; i < weights.length; i++, k += 3) {
      const weight = weights[i], shade = shades[i];
      if (weight === 0) continue;
      rgb[k] += weight * (red + shade * redder - rgb[k]);
      rgb[k + 1] += weight * (green + shade * greener - rgb[k + 1]);
      rgb[k + 2] += weight * (blue + shade * bluer - rgb[k + 2]);
    }
  },
);

const lighten = hotLoop((rgb: Float32Array, factors: Float32Array) => {
  for (let i = 0, k = 0; i < factors.length; i++) {
    for (const end = k + 3; k < end; k++) rgb[k] = Math.min(rgb[k] * factors[i], 255);
  }
});
