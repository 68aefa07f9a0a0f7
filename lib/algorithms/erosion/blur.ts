/**
 * Blurs a patch's values by means of three points, each so far `apart`, along rows and then along
 * columns. It uses up `values`.
 */
export function blurred(
  values: Float32Array,
  width: number,
  apart: readonly number[],
): Float32Array {
  let spare: Float32Array = new Float32Array(values.length);
  for (const stride of [...apart, ...apart.map((rows) => rows * width)]) {
    meansOfThree(spare, values, stride);
    [values, spare] = [spare, values];
  }
  return values;
}

function meansOfThree(out: Float32Array, values: Float32Array, stride: number): void {
  for (let k = 0, end = values.length - stride; k < values.length; k++) {
    out[k] = (values[k < stride ? k : k - stride] + values[k] + values[k < end ? k + stride : k]) /
      3;
  }
}
