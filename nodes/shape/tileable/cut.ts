import type { Lines } from "./lines.ts";

/**
 * The least-cost path through an overlap, as a cell of each line (Efros and Freeman 2001). It goes
 * where the two sides have the same slope, which is where their difference is level.
 */
export function leastCostCut(difference: Lines): Float32Array {
  const open = pathFrom(difference, 0);
  if (!difference.cyclic) return open;
  // The middle of an open path hardly depends on its ends, so the loop is closed there.
  const middle = difference.count >> 1;
  return pathFrom(difference, middle, open[middle]);
}

/** A path that starts at line `first`. With `pin`, it starts at that cell and ends beside it. */
function pathFrom({ data, count, depth }: Lines, first: number, pin?: number): Float32Array {
  // The blend needs room on both sides of the cut.
  const low = depth >> 3, high = depth - 1 - low;
  const steps = new Int8Array(data.length);
  let totals = new Float64Array(depth), next = totals.slice();
  for (let n = 0; n < count; n++) {
    const line = (first + n) % count, start = line * depth;
    const before = Math.max(0, line - 1) * depth, after = Math.min(count - 1, line + 1) * depth;
    for (let i = low; i <= high; i++) {
      let step = 0;
      if (i > low && totals[i - 1] < totals[i]) step = -1;
      if (i < high && totals[i + 1] < totals[i + step]) step = 1;
      const across = data[start + Math.min(depth - 1, i + 1)] - data[start + Math.max(0, i - 1)];
      const along = data[after + i] - data[before + i];
      const barred = n === 0 && pin !== undefined && i !== pin;
      next[i] = barred ? Infinity : totals[i + step] + Math.sqrt(across * across + along * along);
      steps[start + i] = step;
    }
    [totals, next] = [next, totals];
  }
  let cell = pin ?? depth >> 1;
  for (let i = low; pin === undefined && i <= high; i++) if (totals[i] < totals[cell]) cell = i;
  const path = new Float32Array(count);
  for (let n = count - 1; n >= 0; n--) {
    const line = (first + n) % count;
    path[line] = cell;
    cell += steps[line * depth + cell];
  }
  return path;
}
