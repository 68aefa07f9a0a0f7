import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { column } from "../../../lib/algorithms/ribs/points.ts";
import type { Octave } from "../../../lib/algorithms/ribs/ribs.ts";

/** A fourth difference takes five nodes. */
const ROWS = 5;

type Row = Record<"cos" | "sin" | "weight", Float64Array>;

/**
 * Judges how badly a lattice follows the ribs' stripes, as they are squeezed near crests. It takes
 * their fourth differences, which are what a cubic misses, weighed by the height that they give.
 */
export class Misfit {
  /** The misfit at each node, three rows and two rows before the last, but for two at each end. */
  above = column();
  below = column();
  /** For each octave: its last rows. */
  readonly #rows: Row[][];

  constructor(octaves: number) {
    this.#rows = Array.from(
      { length: octaves },
      () =>
        Array.from({ length: ROWS }, () => ({ cos: column(), sin: column(), weight: column() })),
    );
  }

  /** Takes the next row of `count` nodes. */
  push(octaves: readonly Octave[], relief: Float64Array, count: number): void {
    [this.above, this.below] = [this.below, this.above.fill(0)];
    for (let k = 0; k < octaves.length; k++) {
      const rows = this.#rows[k],
        last = rows.shift()!,
        { stripes: { cos, sin }, weight } = octaves[k];
      rows.push(last);
      last.cos.set(cos), last.sin.set(sin);
      for (let i = 0; i < count; i++) last.weight[i] = weight[i] * relief[i];
      addMisfit(rows, count, this.below);
    }
  }
}

const addMisfit = hotLoop((rows: readonly Row[], count: number, out: Float64Array) => {
  const c0 = rows[0].cos, c1 = rows[1].cos, c = rows[2].cos, c3 = rows[3].cos, c4 = rows[4].cos;
  const s0 = rows[0].sin, s1 = rows[1].sin, s = rows[2].sin, s3 = rows[3].sin, s4 = rows[4].sin;
  const w1 = rows[1].weight, w = rows[2].weight, w3 = rows[3].weight;
  for (let i = 2; i < count - 2; i++) {
    const cosX = c[i - 2] + c[i + 2] - 4 * (c[i - 1] + c[i + 1]) + 6 * c[i];
    const sinX = s[i - 2] + s[i + 2] - 4 * (s[i - 1] + s[i + 1]) + 6 * s[i];
    const cosY = c0[i] + c4[i] - 4 * (c1[i] + c3[i]) + 6 * c[i];
    const sinY = s0[i] + s4[i] - 4 * (s1[i] + s3[i]) + 6 * s[i];
    // A node on a crease has no weight, though the places beside it have.
    const weight = 0.2 * (w[i - 1] + w[i] + w[i + 1] + w1[i] + w3[i]);
    out[i] += weight * Math.sqrt(cosX * cosX + sinX * sinX + cosY * cosY + sinY * sinY);
  }
});
