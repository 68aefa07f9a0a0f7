// What the input says about each of its cells.

import { copyRegion, type Field } from "../../../lib/core/field.ts";
import { intersection, type Region } from "../../../lib/core/grid.ts";
import { type Bounds, boundsOf } from "./bounds.ts";
import { blank, blur, highPass, neighbours, widened } from "./fields.ts";

/** The input around a region. All of it lies on the cells of `heights`. */
export interface Measured extends Bounds {
  /** The heights, continued a little way into holes and past the map's edge. */
  readonly heights: Field;
  /** The local mean size of the finest octave. */
  readonly roughness: Field;
}

/** How many cells the ground is continued by. Filters spread the holes beyond by six. */
const RINGS = 10;

/** How many cells beyond a region `measure` reads. A ring reads three, as roughness does. */
export const MEASURE_REACH = 3 * RINGS + 3;

/** Measures a region of the input, which may pass the edge of the `whole` map. */
export function measure(input: Field, whole: Region, region: Region): Measured {
  const heights = blank(widened(region, MEASURE_REACH));
  heights.data.fill(NaN);
  copyRegion(heights, input, intersection(heights, whole));
  const bounds = boundsOf(heights);
  continueGround(heights);
  return { heights, roughness: roughnessOf(heights), ...bounds };
}

/** Fills holes ring by ring. Slopes go on, so that a plane has no roughness at its edge. */
function continueGround({ data, width }: Field): void {
  const steps = neighbours(width), rim = 3 * width + 3, isOpen = new Uint8Array(data.length);
  let ring: number[] = [];
  for (let k = rim; k < data.length - rim; k++) {
    if (!Number.isNaN(data[k])) continue;
    let n = 0;
    while (n < 8 && Number.isNaN(data[k + steps[n]])) n++;
    if (n < 8) ring.push(k);
    else isOpen[k] = 1;
  }
  for (let count = 0; count < RINGS; count++) {
    const heights = ring.map((k) => continued(data, k, steps)), next: number[] = [];
    ring.forEach((k, n) => {
      data[k] = heights[n];
      for (const step of steps) if (isOpen[k + step]) isOpen[k + step] = 0, next.push(k + step);
    });
    ring = next;
  }
}

function continued(data: Float32Array, k: number, steps: number[]): number {
  let sloped = 0, slopes = 0, level = 0, levels = 0;
  for (const step of steps) {
    const near = data[k + step], far = data[k + 2 * step];
    if (Number.isNaN(near)) continue;
    level += near, levels++;
    if (Number.isNaN(far)) continue;
    // The gentler of the last two rises, so that a cliff does not go on climbing.
    const rise = near - far, before = far - data[k + 3 * step];
    sloped += near + (rise * before <= 0 ? 0 : Math.abs(before) < Math.abs(rise) ? before : rise);
    slopes++;
  }
  return slopes > 0 ? sloped / slopes : level / levels;
}

function roughnessOf(heights: Field): Field {
  const { data, width } = heights, out = blank(heights), spare = new Float32Array(data.length);
  // Twice, so that the even curve of a dome or a bowl does not count.
  highPass(out.data, highPass(spare, data, width), width);
  for (let k = 0; k < data.length; k++) spare[k] = Math.abs(out.data[k]) || 0;
  blur(out.data, spare, width);
  return out;
}
