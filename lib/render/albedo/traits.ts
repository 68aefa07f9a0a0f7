// What is known of the ground along a row: from the cells around it, and from the survey.

import { waterRow } from "../../algorithms/water_level.ts";
import { type Field, indexOf, rowOf } from "../../core/field.ts";
import type { Grid, Region } from "../../core/grid.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Gradients, gradientsOf } from "../hillshade.ts";
import type { Land, Painter } from "./painting.ts";
import { type Survey, TRAITS } from "./survey.ts";

/** How far from a cell its curvature is measured, in cells. */
export const REACH = 3;

/** The traits of a row's cells. Heights are in the map's unit. */
export interface TraitRow {
  heights: Float32Array;
  gradients: Gradients;
  /** How convex each cell is among its near neighbours, from −1 to 1. */
  bumps: Float32Array;
  /** The survey's traits, from 0 to 1, and then the level of the nearest water in metres. */
  surveyed: Float32Array;
  /** The level of the water over each cell, or NaN. */
  levels: Float32Array;
  /** The snow line in metres, if the map has one. */
  snowLines: Float32Array;
}

/** The numbers that each cell has in `surveyed`. */
export const STRIDE = TRAITS + 1;

/** Makes the function that gives the traits of row `y`, in arrays that its next call overwrites. */
export function traitRows(
  span: Region,
  { grid, scale, metres }: Painter,
  { survey, water, snowLines: lattice }: Land,
  field: Field,
  surface?: Field,
): (y: number) => TraitRow {
  const { x, width } = span, bumps = new Float32Array(width);
  const surveyed = new Float32Array(STRIDE * width), levels = new Float32Array(width).fill(NaN);
  const snowLines = new Float32Array(width);
  const perHeight = metres / Math.max(...grid.cell) / (5 * survey.roughness + 0.02);
  return (y) => {
    bumpRow(bumps, field, x, y, perHeight);
    surveyRow(surveyed, survey, grid, x, y);
    if (water) waterRow(levels, field, surface, water, y, span);
    if (lattice) latticeRow(snowLines, lattice, grid, x, y);
    const gradients = gradientsOf(field, x, y, width, scale);
    return { heights: rowOf(field, y, span), gradients, bumps, surveyed, levels, snowLines };
  };
}

/** Second differences at two distances. A pair that has a hole, or is off the map, counts for 0. */
const bumpRow = hotLoop(
  (bumps: Float32Array, field: Field, x: number, y: number, scale: number) => {
    const { data, width } = field, start = indexOf(field, x, y), skipped = x - field.x;
    const rows = Math.min(y - field.y, field.y + field.height - 1 - y);
    const near = rows >= 1 ? width : 0, far = rows >= REACH ? REACH * width : 0;
    for (let i = 0, k = start; i < bumps.length; i++, k++) {
      const columns = Math.min(skipped + i, width - 1 - skipped - i), twice = 2 * data[k];
      const next = columns >= 1 ? 1 : 0, beyond = columns >= REACH ? REACH : 0;
      const close = (twice - data[k - next] - data[k + next] || 0) +
        (twice - data[k - near] - data[k + near] || 0);
      const wide = (twice - data[k - beyond] - data[k + beyond] || 0) +
        (twice - data[k - far] - data[k + far] || 0);
      const bump = (0.2 * close + 0.07 * wide) * scale;
      bumps[i] = bump / Math.sqrt(1 + bump * bump);
    }
  },
);

/** Interpolates bilinearly between points that run from edge to edge of the map. */
const latticeRow = hotLoop(
  (out: Float32Array, { width, height, data }: Field, grid: Grid, x: number, y: number) => {
    if (data.length === 1) return void out.fill(data[0]);
    const v = Math.min(Math.max((y + 0.5) / grid.height, 0), 1) * (height - 1), down = v % 1;
    const above = Math.floor(v) * width, below = Math.ceil(v) * width;
    for (let i = 0; i < out.length; i++) {
      const u = Math.min(Math.max((x + i + 0.5) / grid.width, 0), 1) * (width - 1);
      const left = Math.floor(u), right = Math.ceil(u), across = u - left;
      const top = data[above + left] + across * (data[above + right] - data[above + left]);
      const bottom = data[below + left] + across * (data[below + right] - data[below + left]);
      out[i] = top + down * (bottom - top);
    }
  },
);

/** Interpolates the survey bilinearly. */
const surveyRow = hotLoop((out: Float32Array, survey: Survey, grid: Grid, x: number, y: number) => {
  const { width, height, traits } = survey, levels = survey.levels?.data;
  const v = Math.min(Math.max((y + 0.5) * height / grid.height - 0.5, 0), height - 1);
  const above = Math.floor(v) * width | 0, below = Math.ceil(v) * width | 0, down = v % 1;
  const perX = width / grid.width;
  for (let i = 0, at = 0; at < out.length; i++, at += STRIDE) {
    const u = Math.min(Math.max((x + i + 0.5) * perX - 0.5, 0), width - 1);
    const left = u | 0, right = Math.min(left + 1, width - 1), across = u - left;
    const a = above + left, b = above + right, c = below + left, d = below + right;
    const ofD = across * down, ofC = down - ofD, ofB = across - ofD, ofA = 1 - across - ofC;
    for (let n = 0; n < TRAITS; n++) {
      out[at + n] = (ofA * traits[TRAITS * a + n] + ofB * traits[TRAITS * b + n] +
        ofC * traits[TRAITS * c + n] + ofD * traits[TRAITS * d + n]) * (1 / 255);
    }
    if (!levels) continue;
    out[at + TRAITS] = ofA * levels[a] + ofB * levels[b] + ofC * levels[c] + ofD * levels[d];
  }
});
