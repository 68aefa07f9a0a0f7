/**
 * Marks a function whose loop does the heavy work on a row. V8's middle compiler would inline it
 * into a caller that runs too seldom to reach the best compiler, and the loop would stay at half
 * speed for the whole of a short job. No compiler inlines a proxy.
 */
export function hotLoop<F extends (...args: never[]) => unknown>(loop: F): F {
  return new Proxy(loop, {});
}
