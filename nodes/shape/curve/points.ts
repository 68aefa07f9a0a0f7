import { UsageError } from "../../../lib/core/errors.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { list } from "../../../lib/core/options/kinds.ts";
import { pair, parseNumber } from "../../../lib/core/options/numbers.ts";
import type { Option } from "../../../lib/core/options/option.ts";

const MOST_POINTS = 4096;

/** Points closer than this are one place to a float32 height. */
const LEAST_GAP = 1e-9;

/** Declares the points of a curve in the unit square, as `0:0,0.5:0.2,1:1` or as pairs. */
export function curvePoints(summary: string): Option<readonly Pair[] | undefined> {
  const pairs = list(summary, pair("", { min: 0, max: 1 }), { min: 2, max: MOST_POINTS });
  return {
    ...pairs,
    allowed: `2 to ${MOST_POINTS} pairs of numbers from 0 to 1, such as 0:0,0.5:0.2,1:1`,
    schema: { anyOf: [{ type: "string" }, pairs.schema] },
    accept(value, name) {
      const given = pairs.accept(typeof value === "string" ? parsePoints(value) : value, name);
      const points = given?.toSorted(([a], [b]) => a - b);
      const twice = points?.find(([x], k) => k > 0 && x - points[k - 1][0] < LEAST_GAP);
      if (twice) throw new UsageError(`${name} must give each place once, got ${twice[0]} twice`);
      return points && Object.freeze(points);
    },
  };
}

function parsePoints(text: string): unknown[] | undefined {
  const points = text.split(":").map((part) => part.trim()).join(":").split(/[,;\s]+/)
    .filter(Boolean).map((point) => point.split(":").map(parseNumber));
  const wellFormed = points.every((point) => point.length === 2 && point.every(Number.isFinite));
  return wellFormed ? points : undefined;
}
