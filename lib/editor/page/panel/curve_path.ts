export type Point = readonly [x: number, y: number];

/** Points whose curves are the presets of `curve`, to within a pixel. A test keeps them alike. */
export const PRESET_POINTS: Record<string, Point[] | undefined> = {
  sine: pointsOf("0:0,.1:.024,.25:.146,.5:.5,.75:.854,.9:.976,1:1"),
  dune: pointsOf("0:0,.1:.015,.25:.093,.5:.344,.75:.679,.9:.88,1:1"),
  steps: pointsOf("0:0,.05:0,.15:.2,.25:.2,.35:.4,.45:.4,.55:.6,.65:.6,.75:.8,.85:.8,.95:1,1:1"),
};

/**
 * The curve that the engine lays through some points (PCHIP), as the four control points of a
 * Bézier for each gap. A test keeps the two alike.
 */
export function bezierSpans(points: readonly Point[]): Point[][] {
  const gaps = points.slice(1).map(([x, y], k) => {
    const run = x - points[k][0];
    return { run, chord: (y - points[k][1]) / run };
  });
  const slopes = points.map((_, k) => {
    const left = gaps[k - 1], right = gaps[k];
    if (left && right) {
      if (left.chord * right.chord <= 0) return 0;
      const share = (left.run + 2 * right.run) / (3 * (left.run + right.run));
      return 1 / (share / left.chord + (1 - share) / right.chord);
    }
    const { run, chord } = left ?? right, inner = gaps[left ? k - 2 : 1] ?? { run, chord };
    const steepness = 1 + (1 - inner.chord / chord) * run / (run + inner.run);
    return chord && chord * Math.min(Math.max(steepness, 0), 3);
  });
  return gaps.map(({ run }, k) => {
    const [[x0, y0], [x1, y1]] = points.slice(k, k + 2), third = run / 3;
    return [
      [x0, y0],
      [x0 + third, y0 + slopes[k] * third],
      [x1 - third, y1 - slopes[k + 1] * third],
      [x1, y1],
    ];
  });
}

/** Points in rising order, from pairs or from text such as `0:0,1:1`. Undefined if they are no curve. */
export function pointsOf(value: unknown): Point[] | undefined {
  const given = typeof value === "string"
    ? value.replace(/\s*:\s*/g, ":").split(/[,;\s]+/).filter(Boolean)
      .map((point) => point.split(":").map((word) => word ? Number(word) : NaN))
    : value;
  const inSquare = (point: unknown) =>
    Array.isArray(point) && point.length === 2 &&
    point.every((part) => typeof part === "number" && part >= 0 && part <= 1);
  if (!Array.isArray(given) || given.length < 2 || !given.every(inSquare)) return undefined;
  const points = (given as Point[]).toSorted(([a], [b]) => a - b);
  return points.some(([x], k) => x === points[k - 1]?.[0]) ? undefined : points;
}
