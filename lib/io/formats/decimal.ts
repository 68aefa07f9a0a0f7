/** The shortest decimal x for which `base + x` rounds to the same float32 as `target`. */
export function shortestDecimal(target: number, base = 0): number {
  for (let digits = 1; digits < 17; digits++) {
    const decimal = Number((target - base).toPrecision(digits));
    if (Math.fround(base + decimal) === Math.fround(target)) return decimal;
  }
  return target - base;
}
