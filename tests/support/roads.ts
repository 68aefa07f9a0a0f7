import { build, filter, road } from "../../mod.ts";
import { LINES } from "../../lib/core/shapes/feature.ts";
import { mapOf } from "./maps.ts";

/** Builds roads, and gives the map, the lines as lists of [x, y, width, height], and the report. */
export async function buildRoads(terrain, options, world = {}) {
  let lines, step;
  const keepLines = filter({
    name: "keep-lines",
    url: import.meta.url,
    own: true,
    summary: "",
    options: {},
    prepare({ input }) {
      lines = input.tag(LINES);
      return { range: input.range };
    },
    cell: (height) => height,
  });
  const onReport = ({ steps }) => step = steps.find((each) => each.step === "road");
  const map = await build(keepLines(road(terrain, options)), { ...world, threads: 1, onReport });
  const pointsOf = ({ path }) =>
    Array.from({ length: path.length / 4 }, (_, n) => [...path.subarray(4 * n, 4 * n + 4)]);
  return { map, lines: lines.map(pointsOf), names: lines.map(({ name }) => name), step };
}

/** A map's height between its cells, in the plain way. */
export function heightOn({ width, height, cell, data }, x, y) {
  const [u, v] = [x / cell[0] - 0.5, y / cell[1] - 0.5], [i, j] = [Math.floor(u), Math.floor(v)];
  const at = (i, j) =>
    data[Math.min(height - 1, Math.max(0, j)) * width + Math.min(width - 1, Math.max(0, i))];
  return (at(i, j) * (i + 1 - u) + at(i + 1, j) * (u - i)) * (j + 1 - v) +
    (at(i, j + 1) * (i + 1 - u) + at(i + 1, j + 1) * (u - i)) * (v - j);
}

/** Steps of at most `step` metres along a line, as pairs of places. */
export function* stepsAlong(line, step) {
  for (let n = 1; n < line.length; n++) {
    const [[x, y], [toX, toY]] = [line[n - 1], line[n]];
    const count = Math.ceil(Math.hypot(toX - x, toY - y) / step);
    const at = (k) => [x + (toX - x) * k / count, y + (toY - y) * k / count];
    for (let k = 0; k < count; k++) yield [at(k), at(k + 1)];
  }
}

/** The steepest grade on a map's cells along some lines, in per cent. Holes do not count. */
export function gradeAlong(map, lines) {
  let steepest = 0;
  for (const line of lines) {
    for (const [from, to] of stepsAlong(line, Math.min(...map.cell) / 2)) {
      const run = Math.hypot(to[0] - from[0], to[1] - from[1]);
      const grade = 100 * Math.abs(heightOn(map, ...to) - heightOn(map, ...from)) / run;
      if (grade > steepest) steepest = grade;
    }
  }
  return steepest;
}

/** The distance from a place to a line. */
export function distanceTo(line, x, y) {
  let nearest = Infinity;
  for (let n = 1; n < line.length; n++) {
    const [fromX, fromY] = line[n - 1], dx = line[n][0] - fromX, dy = line[n][1] - fromY;
    const t = Math.max(0, Math.min(1, ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy)));
    nearest = Math.min(nearest, Math.hypot(x - fromX - t * dx, y - fromY - t * dy));
  }
  return nearest;
}

/** Hills of a few random waves, with slopes of about `slope`. */
export function randomHills(random, size, cell, slope, holes = 0) {
  const waves = Array.from({ length: 5 }, (_, n) => {
    const length = size * cell[0] / 5 / 1.9 ** n, angle = 7 * random();
    return [Math.cos(angle) / length, Math.sin(angle) / length, 7 * random(), slope * length / 1.6];
  });
  const heightAt = (x, y) =>
    waves.reduce((sum, [u, v, phase, tall]) => sum + tall * Math.sin(u * x + v * y + phase), 0);
  const cellAt = (i, j) => random() < holes ? NaN : heightAt(i * cell[0], j * cell[1]);
  return mapOf(size, size, cellAt, { cell });
}
