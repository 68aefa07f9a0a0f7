import type { Pair } from "../../../core/grid.ts";

/** A map goes across the 180th meridian if that leaves it at most this share of its width. */
const NARROWER = 0.75;

/** What to add to each span of an x that repeats, so that they lie together the short way round. */
export function shiftsOf(spans: readonly Pair[], period: number): number[] {
  const west = spans.reduce((least, [x]) => Math.min(least, x), Infinity);
  const east = spans.reduce((most, [, x]) => Math.max(most, x), -Infinity);
  const shiftPast = (start: number, x: number) => -period * Math.floor((x - start) / period + 1e-9);
  const turn = spans.map(([from, to]) => {
    const shift = shiftPast(west, from);
    return { own: from, from: from + shift, to: to + shift };
  }).sort((a, b) => a.from - b.from || a.own - b.own);
  let reached = turn.reduce((most, { to }) => Math.max(most, to), -Infinity) - period;
  let widest = -Infinity, start = west;
  for (const { own, from, to } of turn) {
    if (from - reached > widest) [widest, start] = [from - reached, own];
    reached = Math.max(reached, to);
  }
  const shorter = period - widest <= NARROWER * (east - west);
  return spans.map(([from]) => shorter ? shiftPast(start, from) : 0);
}
