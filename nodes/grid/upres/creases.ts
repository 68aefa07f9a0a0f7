// Crests, valley floors and ledges. Interpolation leaves them blunt, and beaded where they run aslant.

import type { Field } from "../../../lib/core/field.ts";
import { blur, highPass, type Spares } from "./fields.ts";

type Cells = Float32Array;

/** The blurs over which a crease's direction is found. */
const SPREAD = 3;

/** How many cells around a cell `joinCreases` reads, beside one for each step. */
export const JOIN_REACH = 2 + SPREAD;

/** How many `sharpenCreases` reads. */
export const SHARPEN_REACH = 4;

/**
 * Smooths along creases and not across them: coherence-enhancing diffusion, steered by the square
 * of the Hessian, so that it follows bends in the ground and not its slope. `steps` is even.
 */
export function joinCreases({ data, width }: Field, steps: number, [a, b, c, d]: Spares): void {
  squareHessian(blur(d, data, width), width, a, b, c);
  for (let n = 0; n < SPREAD; n++) {
    [a, b, c, d] = [blur(d, a, width), blur(a, b, width), blur(b, c, width), c];
  }
  toWeights(a, b, c);
  for (let n = 0; n < steps; n += 2) {
    diffuse(d, data, width, a, b, c);
    diffuse(data, d, width, a, b, c);
  }
}

function squareHessian(from: Cells, width: number, xx: Cells, yy: Cells, xy: Cells): void {
  for (let k = width + 1, end = from.length - width - 1; k < end; k++) {
    const twice = 2 * from[k], up = k - width, down = k + width;
    const x = from[k - 1] + from[k + 1] - twice, y = from[up] + from[down] - twice;
    const twist = 0.25 * (from[up - 1] + from[down + 1] - from[up + 1] - from[down - 1]);
    xx[k] = x * x + twist * twist, yy[k] = y * y + twist * twist, xy[k] = twist * (x + y);
  }
}

/** Turns that tensor into the weights of the second differences, for one step along the crease. */
function toWeights(xx: Cells, yy: Cells, xy: Cells): void {
  for (let k = 0; k < xx.length; k++) {
    const cos = xx[k] - yy[k], sin = 2 * xy[k], gap = Math.sqrt(cos * cos + sin * sin);
    // The rate goes by the root of the coherence, which is the eigenvalues' gap over their sum.
    const rate = gap > 0 ? 0.15 / Math.sqrt(gap * (xx[k] + yy[k])) : 0;
    xx[k] = rate * (gap - cos) || 0,
      yy[k] = rate * (gap + cos) || 0,
      xy[k] = -0.5 * rate * sin || 0;
  }
}

function diffuse(to: Cells, from: Cells, width: number, xx: Cells, yy: Cells, xy: Cells): void {
  let west = from[width], here = from[width + 1];
  let before = from[2 * width] - from[0], fall = from[2 * width + 1] - from[1];
  let north = from[1];
  for (let k = width + 1, end = from.length - width - 1; k < end; k++) {
    const east = from[k + 1], next = from[k + 1 - width], after = from[k + 1 + width] - next;
    to[k] = here + xx[k] * (west + east - 2 * here) + yy[k] * (fall + 2 * (north - here)) +
      xy[k] * (after - before);
    west = here, here = east, before = fall, fall = after, north = next;
  }
}

/** Gathers curvature where it is already greatest, which sharpens creases and flattens ripples. */
export function sharpenCreases({ data, width }: Field, amount: number, [a, b, c]: Spares): void {
  const bend = highPass(a, data, width);
  for (let k = 0; k < b.length; k++) b[k] = Math.abs(bend[k]);
  const usual = blur(b, blur(c, b, width), width);
  for (let k = 0; k < c.length; k++) {
    c[k] = usual[k] > 0 ? bend[k] * (Math.min(Math.abs(bend[k]) / usual[k], 2) - 1) : 0;
  }
  blur(b, c, width);
  for (let k = 0; k < data.length; k++) data[k] += amount * (c[k] + b[k]);
}
