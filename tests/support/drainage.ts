/** The cell that water steps to from cell `k` by steepest descent, or −1 in a pit or on a flat. */
export function downhill({ width, data, cell }, k) {
  let best = -1, steepest = 0;
  for (let j = -1; j <= 1; j++) {
    for (let i = -1; i <= 1; i++) {
      const run = Math.sqrt((i * cell[0]) ** 2 + (j * cell[1]) ** 2), n = k + j * width + i;
      if (Number.isNaN(data[n])) return n;
      if ((data[k] - data[n]) / run > steepest) [best, steepest] = [n, (data[k] - data[n]) / run];
    }
  }
  return best;
}

/** The share of cells from which steepest descent reaches the edge, a hole or the sea. */
export function drainedShare(map, sea = -Infinity) {
  const { width, height, data } = map, fates = new Int8Array(data.length);
  const isOutlet = (k) =>
    k < width || k >= width * (height - 1) || (k + 1) % width < 2 || !(data[k] > sea);
  for (let start = 0; start < data.length; start++) {
    const path = [];
    let k = start;
    for (; k >= 0 && !fates[k] && !isOutlet(k); k = downhill(map, k)) path.push(k);
    const fate = k < 0 ? -1 : fates[k] || 1;
    for (const passed of [start, ...path]) fates[passed] = fate;
  }
  return fates.filter((fate) => fate > 0).length / data.length;
}

/** The correlation of two maps of one extent, after taking out all but their valleys and ridges. */
export function valleyLikeness(...maps) {
  const [side, reach] = [128, 3];
  const [a, b] = maps.map(({ width, data }) => {
    const block = width / side, means = new Float64Array(side * side), relief = [];
    data.forEach((height, k) =>
      means[Math.floor(k / width / block) * side + Math.floor(k % width / block)] += height
    );
    for (let j = reach; j < side - reach; j++) {
      for (let k = j * side + reach; k < (j + 1) * side - reach; k++) {
        const around = [reach, -reach, reach * side, -reach * side].map((step) => means[k + step]);
        relief.push(around.reduce((sum, mean) => sum + mean - means[k], 0));
      }
    }
    return relief;
  });
  const dot = (p, q) => p.reduce((sum, value, k) => sum + value * q[k], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
