/** The rows of a CSV file with no quotes, as objects. Fields are numbers where they can be. */
export function rowsOf(bytes) {
  const [names, ...rows] = new TextDecoder().decode(bytes).trimEnd().split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => {
    const fields = {};
    names.forEach((name, k) => fields[name] = row[k] && !Number.isNaN(+row[k]) ? +row[k] : row[k]);
    return fields;
  });
}

/** The least distance between any two of some points, each an array of coordinates. */
export function nearestPair(points) {
  let least = Infinity;
  for (let a = 0; a < points.length; a++) {
    const [x, y, z = 0] = points[a];
    for (let b = 0; b < a; b++) {
      const other = points[b];
      least = Math.min(
        least,
        (x - other[0]) ** 2 + (y - other[1]) ** 2 + (z - (other[2] ?? 0)) ** 2,
      );
    }
  }
  return Math.sqrt(least);
}
