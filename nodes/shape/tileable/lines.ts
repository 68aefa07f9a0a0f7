/** Heights beside one edge of a map: `count` lines that run in from the edge, each `depth` long. */
export interface Lines {
  readonly data: Float32Array;
  readonly count: number;
  readonly depth: number;
  /** True if the first line follows the last. */
  readonly cyclic: boolean;
}

/** Blurs across the lines, along the edge, with two box filters of this radius. */
export function blurAlong(lines: Lines, radius: number): Lines {
  const { count, depth, cyclic } = lines;
  const period = cyclic ? count : 2 * count;
  const startOf = (line: number) => {
    const folded = (line % period + period) % period;
    return depth * (folded < count ? folded : period - 1 - folded);
  };
  let { data } = lines;
  for (let pass = 0; pass < 2; pass++) {
    const from = data, sums = new Float64Array(depth);
    data = new Float32Array(from.length);
    for (let line = -radius; line <= radius; line++) {
      for (let i = 0, start = startOf(line); i < depth; i++) sums[i] += from[start + i];
    }
    for (let line = 0; line < count; line++) {
      const enters = startOf(line + radius + 1), leaves = startOf(line - radius);
      for (let i = 0; i < depth; i++) {
        data[line * depth + i] = sums[i] / (2 * radius + 1);
        sums[i] += from[enters + i] - from[leaves + i];
      }
    }
  }
  return { ...lines, data };
}

/** Blurs both ways, with two box filters of this radius. */
export function blur(lines: Lines, radius: number): Lines {
  const blurred = blurAlong(lines, radius), { data, depth } = blurred;
  const sums = new Float64Array(depth + 1);
  for (let start = 0; start < data.length; start += depth) {
    for (let pass = 0; pass < 2; pass++) {
      for (let i = 0; i < depth; i++) sums[i + 1] = sums[i] + data[start + i];
      for (let i = 0; i < depth; i++) {
        const first = Math.max(0, i - radius), end = Math.min(depth, i + radius + 1);
        data[start + i] = (sums[end] - sums[first]) / (end - first);
      }
    }
  }
  return blurred;
}
