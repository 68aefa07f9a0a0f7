// The items of a list have no names, so an edited one is known by what it still shares with the old.

/** Past this many pairs, the items that have changed are matched by their places. */
const MOST_PAIRS = 40_000;

/** How much the steps of a moved shape's points may differ, as a share of the step. */
const ROUNDING = 0.1;

interface Features {
  text: string;
  /** Its JSON without the numbers: what moving a whole shape leaves. */
  outline: string;
  /** The x and the y of its points. */
  axes: number[][];
  values: Set<unknown>;
}

/** For each item of `list`, the index of the item of `old` that it is made from, if any. They rise. */
export function matchItems(old: unknown[], list: unknown[]): (number | undefined)[] {
  const [a, b] = [old, list].map((items) => items.map(featuresOf));
  const from: (number | undefined)[] = list.map(() => undefined);
  let start = 0, [m, n] = [a.length, b.length];
  for (; start < m && start < n && a[start].text === b[start].text; start++) from[start] = start;
  while (start < m && start < n && a[m - 1].text === b[n - 1].text) from[--n] = --m;
  if ((m - start) * (n - start) > MOST_PAIRS) {
    for (let k = start; k < Math.min(m, n); k++) from[k] = k;
    return from;
  }
  // The best total likeness of the first i and the first j items after `start`.
  const best = Array.from({ length: m - start + 1 }, () => new Float64Array(n - start + 1));
  for (let i = 1; i <= m - start; i++) {
    for (let j = 1; j <= n - start; j++) {
      const paired = best[i - 1][j - 1] + likeness(a[start + i - 1], b[start + j - 1]);
      best[i][j] = Math.max(paired, best[i - 1][j], best[i][j - 1]);
    }
  }
  for (let i = m - start, j = n - start; i > 0 && j > 0;) {
    if (best[i][j] === best[i - 1][j]) i--;
    else if (best[i][j] === best[i][j - 1]) j--;
    else from[start + --j] = start + --i;
  }
  return from;
}

/** The index of the candidate that has the most of a value's content, and over half, or else -1. */
export function closestTo(value: unknown, candidates: unknown[]): number {
  if (candidates.length === 0) return -1;
  const features = featuresOf(value);
  const scores = candidates.map((one) => likeness(featuresOf(one), features));
  const most = scores.reduce((a, b) => Math.max(a, b));
  return most > 1.5 ? scores.lastIndexOf(most) : -1;
}

/** 3 if equal, 1.5 to 2 if half their values are shared, under 1 if one is the other moved, or else 0. */
function likeness(a: Features, b: Features): number {
  if (a.text === b.text) return 3;
  const shared = [...a.values].filter((one) => b.values.has(one)).length;
  const share = shared / Math.min(a.values.size, b.values.size);
  if (share >= 0.5) return 1 + share;
  if (a.outline !== b.outline) return 0;
  // A shape that has been moved is the same shape. Another with as many points is not.
  let distance = 0;
  for (const [axis, places] of a.axes.entries()) {
    const steps = places.map((place, k) => b.axes[axis][k] - place), [first = 0] = steps;
    if (steps.some((step) => Math.abs(step - first) > ROUNDING * Math.abs(first))) return 0;
    distance += Math.abs(first);
  }
  return 1 / (2 + Math.log1p(distance));
}

function featuresOf(value: unknown): Features {
  const values = new Set(), axes: number[][] = [[], []];
  const outline = JSON.stringify(value, (key, one) => {
    if (typeof one === "object") return one;
    if (typeof one !== "boolean") values.add(one);
    if (typeof one === "number") axes[["0", "1", "x", "y"].indexOf(key) % 2]?.push(one);
    return typeof one === "number" || key === "" ? 0 : one;
  });
  return { text: JSON.stringify(value), outline, axes, values };
}
