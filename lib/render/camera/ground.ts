import type { Pair } from "../../core/grid.ts";
import type { Bounds } from "../../core/saved_view.ts";

/** What a camera looks at. Heights are true metres, before any exaggeration. */
export interface Ground extends Bounds {
  /** The top of the ground or its water at a place. NaN in a hole and off the map. */
  heightAt(east: number, south: number): number;
  /** What multiplies heights in the picture. */
  readonly exaggeration: number;
  /** The level of a sea that runs on to the horizon. */
  readonly sea?: number;
  /** Whether water that the user asked for covers a place. */
  isWet?(east: number, south: number): boolean;
  /** The foot of the walls under the map's edge, if they are drawn. */
  readonly base?: number;
  /** Where the ground's top left lies, if it is a part of the map. Default: [0, 0]. */
  readonly corner?: Pair;
  /** Set for slabs and bars, whose rows run from west to east. */
  readonly rows?: boolean;
  /** The cells along the longer side of the map itself, which tell how near it can be seen. */
  readonly cells?: number;
  /** Set for a model, which is shown whole unless the camera is told where to be or to look. */
  readonly model?: boolean;
}

/** Heights row by row, each in the middle of its cell. */
export interface Samples {
  readonly width: number;
  readonly height: number;
  readonly data: ArrayLike<number>;
}

/** The ground of samples that cover `extent`. A value's true height is `offset + scale · value`. */
export function groundOf(
  { width, height, data }: Samples,
  { scale = 1, offset = 0, ...rest }: Omit<Ground, "heightAt" | "levels"> & {
    scale?: number;
    offset?: number;
  },
): Ground {
  const { extent: [across, along], corner: [left, top] = [0, 0] } = rest;
  let low = Infinity, high = -Infinity;
  for (let k = 0; k < width * height; k++) {
    if (data[k] < low) low = data[k];
    if (data[k] > high) high = data[k];
  }
  const heightAt = (east: number, south: number) => {
    const x = (east - left) / across * width, y = (south - top) / along * height;
    if (!(x >= 0 && x <= width && y >= 0 && y <= height)) return NaN;
    const u = Math.min(Math.max(x - 0.5, 0), width - 1);
    const v = Math.min(Math.max(y - 0.5, 0), height - 1);
    const west = Math.floor(u), next = Math.ceil(u);
    const above = Math.floor(v) * width, below = Math.ceil(v) * width;
    const upper = data[above + west] + (u - west) * (data[above + next] - data[above + west]);
    const lower = data[below + west] + (u - west) * (data[below + next] - data[below + west]);
    const between = upper + v % 1 * (lower - upper);
    const value = Number.isNaN(between) ? data[Math.round(v) * width + Math.round(u)] : between;
    return offset + scale * value;
  };
  const levels: Pair = low <= high ? [offset + scale * low, offset + scale * high] : [0, 0];
  return { ...rest, levels, heightAt };
}
