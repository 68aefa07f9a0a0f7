/** An S-curve: 0 up to 0 and 1 from 1, with a smooth rise between. NaN stays NaN. */
export function ease(t: number): number {
  const held = Math.min(Math.max(t, 0), 1);
  return held * held * (3 - 2 * held);
}
