/** The fewest decimals that keep a step. */
export function decimalsFor(step: number): number {
  return Math.max(0, Math.ceil(-Math.log10(step)));
}

/** Rounds to so many decimals. */
export function rounding(decimals: number): (value: number) => number {
  const scale = 10 ** decimals;
  return (value) => Math.round(value * scale) / scale;
}

/** Rounds to the fewest decimals that keep a step. */
export function rounder(step: number): (value: number) => number {
  return rounding(decimalsFor(step));
}
