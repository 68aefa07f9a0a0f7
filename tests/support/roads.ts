import { build, filter, road } from "../../mod.ts";
import { LINES } from "../../lib/core/shapes/feature.ts";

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
