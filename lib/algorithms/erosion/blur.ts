import type { Ground } from "./ground.ts";

/**
 * Blurs a patch's values in place, along rows and along columns, by means of three points that lie
 * one step apart and then two. Beyond the patch they count as 0.
 */
export function blur(values: Float32Array, { region: { width, height } }: Ground): void {
  for (let j = 0; j < height; j++) blurLine(values, j * width, 1, width);
  for (let i = 0; i < width; i++) blurLine(values, i, width, height);
}

/** As `blur`, with a third mean of points that lie four steps apart. */
export function blurWidely(values: Float32Array, ground: Ground): void {
  const { width, height } = ground.region;
  blur(values, ground);
  for (let j = 0; j < height; j++) meansOfFourths(values, j * width, 1, width);
  for (let i = 0; i < width; i++) meansOfFourths(values, i, width, height);
}

/** The last values and sums are carried in variables, so each point is read and written once. */
function blurLine(values: Float32Array, k: number, stride: number, count: number): void {
  let a = 0, b = 0, p = 0, q = 0, r = 0, s = 0;
  for (let n = 0, lag = 3 * stride; n < count + 3; n++, k = k + stride | 0) {
    const c = n < count ? values[k] : 0, sum = a + b + c;
    if (n >= 3) values[k - lag | 0] = (p + r + sum) * (1 / 9);
    a = b, b = c, p = q, q = r, r = s, s = sum;
  }
}

function meansOfFourths(values: Float32Array, first: number, stride: number, count: number): void {
  const apart = 4 * stride, end = first + count * stride;
  for (let start = first; start < first + apart && start < end; start += stride) {
    for (let k = start, before = 0, own = values[k]; k < end; k = k + apart | 0) {
      const next = k + apart < end ? values[k + apart | 0] : 0;
      values[k] = (before + own + next) * (1 / 3);
      before = own, own = next;
    }
  }
}
