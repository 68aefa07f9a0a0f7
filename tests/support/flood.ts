/** The cells around one, on the map. */
export function neighboursOf({ width, height }, k) {
  const around = [], x = k % width, y = Math.floor(k / width);
  for (let j = Math.max(0, y - 1); j <= Math.min(height - 1, y + 1); j++) {
    for (let i = Math.max(0, x - 1); i <= Math.min(width - 1, x + 1); i++) {
      if (i !== x || j !== y) around.push(j * width + i);
    }
  }
  return around;
}

/** Whether water leaves at a cell: at the edge, beside a hole, or in the sea. */
export function isOutlet(map, k, sea = -Infinity) {
  const around = neighboursOf(map, k);
  return map.data[k] <= sea || around.length < 8 || around.some((n) => Number.isNaN(map.data[n]));
}

/** A plain priority flood: each cell's height when every hollow is full. */
export function flooded(map, sea = -Infinity) {
  const { data } = map, levels = new Float32Array(data.length).fill(NaN);
  for (let k = 0; k < data.length; k++) if (isOutlet(map, k, sea)) levels[k] = data[k];
  const rising = Uint32Array.from(data.keys()).filter((k) => !Number.isNaN(data[k]))
    .sort((a, b) => data[a] - data[b]);
  // The water rises past each cell in turn, and spreads from those that it has reached.
  for (const start of rising) {
    for (const open = Number.isNaN(levels[start]) ? [] : [start]; open.length > 0;) {
      for (const n of neighboursOf(map, open.pop())) {
        if (!Number.isNaN(levels[n]) || Number.isNaN(data[n])) continue;
        levels[n] = Math.max(data[n], levels[start]);
        if (data[n] <= data[start]) open.push(n);
      }
    }
  }
  return levels;
}
