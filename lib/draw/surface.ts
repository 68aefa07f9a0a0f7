import { copyRegion, type Field } from "../model/field.ts";
import type { Region } from "../model/grid.ts";

/** A copy of what light falls on in a region: the ground, or the sea where that is higher. */
export function surfaceOf(field: Field, region: Region, seaLevel = -Infinity): Field {
  const surface = { ...region, data: new Float32Array(region.width * region.height) };
  copyRegion(surface, field);
  const { data } = surface;
  for (let k = 0; k < data.length; k++) if (data[k] < seaLevel) data[k] = seaLevel;
  return surface;
}

/** A field in memory that all threads share. */
export function sharedField({ x, y, width, height }: Region): Field {
  return { x, y, width, height, data: new Float32Array(new SharedArrayBuffer(4 * width * height)) };
}

/** The value a share of the way from `a` to `b` or, if either is missing, the nearer of them. */
export function blend(a: number, b: number, share: number): number {
  const value = a + share * (b - a);
  return Number.isNaN(value) ? share < 0.5 ? a : b : value;
}

/** A whole map's value at a point, in cells from the first one's centre. It is level past the rim. */
export function valueAt({ data, width, height }: Field, x: number, y: number): number {
  x = Math.min(Math.max(x, 0), width - 1);
  y = Math.min(Math.max(y, 0), height - 1);
  const i = x | 0, j = y | 0, k = j * width + i;
  const right = x > i ? 1 : 0, down = y > j ? width : 0;
  const above = blend(data[k], data[k + right], x - i);
  return blend(above, blend(data[k + down], data[k + down + right], x - i), y - j);
}
