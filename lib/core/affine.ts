import type { AffineMap } from "./definition.ts";
import { type Field, rowOf } from "./field.ts";
import type { Pair } from "./grid.ts";
import { hotLoop } from "./hot_loop.ts";

/**
 * The affine map that takes the span `from` onto `to`, clamped. An empty `from` maps to `to[0]`.
 */
export function affineThrough(from: Pair, to: Pair): AffineMap {
  const slope = (to[1] - to[0]) / (from[1] - from[0]);
  if (!Number.isFinite(slope)) return { stages: [[0, to[0]]], bounds: boundsOf([to[0], to[0]]) };
  // It is made to reach the end that is nearer to 0. At the other, float32 hides its error.
  const end = Math.abs(to[0]) <= Math.abs(to[1]) ? 0 : 1;
  const offset = to[end] - from[end] * slope;
  const missed = Math.fround(from[end] * slope + offset) !== Math.fround(to[end]);
  const nudge = missed ? Math.sign(to[end] - to[1 - end]) * Math.abs(offset) * 2 ** -51 : 0;
  return { stages: [[slope, offset + nudge]], bounds: boundsOf(to) };
}

/** The affine map that only holds heights within bounds. */
export function affineWithin(bounds: Pair): AffineMap {
  return { stages: [], bounds: boundsOf(bounds) };
}

/**
 * Composes two affine maps, bit for bit. Each stage is monotonic, so a clamp before it can be
 * replaced by a clamp to the mapped bounds after it.
 */
export function composed(first: AffineMap, second: AffineMap): AffineMap {
  const [low, high] = second.bounds;
  const [a, b] = first.bounds.map((bound) => {
    for (const [slope, offset] of second.stages) bound = Math.fround(bound * slope + offset);
    return Math.min(Math.max(bound, low), high);
  });
  // Heights that are not held may overflow, and a level stage would turn those into holes.
  const stages = a === b ? [] : [...first.stages, ...second.stages];
  return { stages, bounds: boundsOf([a, b]) };
}

/** The kernel of a node whose `prepare` gives `affine`. */
export function applyAffine(
  out: Field,
  { input, prepared: { affine } }: { input: Field; prepared: { affine?: AffineMap } },
): void {
  const { stages, bounds } = affine!;
  const passes = Array.from({ length: Math.max(1, Math.ceil(stages.length / 3)) }, (_, n) => {
    const some = stages.slice(3 * n, 3 * n + 3);
    const factors = Float64Array.of(1, 0, 1, 0, 1, 0, -Infinity, Infinity);
    factors.set(some.flat());
    if (3 * n + 3 >= stages.length) factors.set(bounds, 6);
    return { loop: some.length > 1 ? threeStages : oneStage, factors };
  });
  for (let y = out.y; y < out.y + out.height; y++) {
    const row = rowOf(out, y);
    passes.forEach(({ loop, factors }, n) => loop(row, n ? row : rowOf(input, y, out), factors));
  }
}

/** Two bounds, sorted and rounded to float32, with no negative zero. */
function boundsOf(heights: Pair): Pair {
  return [Math.fround(Math.min(...heights)) + 0, Math.fround(Math.max(...heights)) + 0];
}

const oneStage = hotLoop((out: Float32Array, row: Float32Array, factors: Float64Array): void => {
  const slope = factors[0], offset = factors[1], low = factors[6], high = factors[7];
  for (let i = 0, count = out.length | 0; i < count; i++) {
    out[i] = Math.min(Math.max(row[i] * slope + offset, low), high);
  }
});

const threeStages = hotLoop((out: Float32Array, row: Float32Array, factors: Float64Array): void => {
  const slope1 = factors[0], slope2 = factors[2], slope3 = factors[4], low = factors[6];
  const offset1 = factors[1], offset2 = factors[3], offset3 = factors[5], high = factors[7];
  for (let i = 0, count = out.length | 0; i < count; i++) {
    const second = Math.fround(Math.fround(row[i] * slope1 + offset1) * slope2 + offset2);
    out[i] = Math.min(Math.max(second * slope3 + offset3, low), high);
  }
});
