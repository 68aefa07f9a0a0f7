/** Each path element, as its lines, each a list of points. */
export function elementsOf(svg) {
  return [...svg.matchAll(/ d="([^"]*)"/g)].map(([, data]) =>
    data.split("M").slice(1).map((line) => {
      const numbers = line.match(/-?[\d.]+/g).map(Number), points = [];
      for (let k = 0, x = 0, y = 0; k < numbers.length; k += 2) {
        points.push([x += numbers[k], y += numbers[k + 1]]);
      }
      return points;
    })
  );
}
