import type { Field } from "../core/field.ts";
import type { Region } from "../core/grid.ts";
import { hotLoop } from "../core/hot_loop.ts";

/**
 * Fills a region of `out` with the values of `from` mixed, 1 : 2 : 1, with those `cells` away along
 * y, and then along x. The two fields lie alike. Their edges go on outward, and a hole is not mixed.
 */
export function blurInto(out: Field, from: Field, cells: number, region: Region): void {
  const { data, width, height } = from, left = region.x - from.x, right = left + region.width;
  // The row has room for `cells` more at each end.
  const row = new Float32Array(width + 2 * cells);
  const first = Math.max(left - cells, 0), end = Math.min(right + cells, width);
  for (let j = region.y - from.y, last = j + region.height; j < last; j++) {
    const up = Math.min(cells, j) * width, down = Math.min(cells, height - 1 - j) * width;
    mix(row, cells + first, data, j * width + first, end - first, up, down);
    if (first === 0) row.fill(row[cells], 0, cells);
    if (end === width) row.fill(row[cells + width - 1], cells + width);
    mix(out.data, j * width + left, row, cells + left, region.width, cells, cells);
  }
}

/** Blurs a whole field so, in place. `spare` has room for a copy of it. */
export function soften(field: Field, cells: number, spare: Float32Array): void {
  spare.set(field.data);
  blurInto(field, { ...field, data: spare }, cells, field);
}

const mix = hotLoop((
  out: Float32Array,
  at: number,
  data: Float32Array,
  start: number,
  count: number,
  back: number,
  on: number,
) => {
  const shift = at - start | 0, before = back | 0, after = on | 0;
  for (let k = start | 0, end = start + count | 0; k < end; k++) {
    const sides = data[k - before | 0] + data[k + after | 0];
    out[k + shift | 0] = Number.isNaN(sides) ? data[k] : 0.25 * sides + 0.5 * data[k];
  }
});
