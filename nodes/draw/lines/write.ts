import { simplifiedFeature } from "../../../lib/algorithms/shapes/simplify.ts";
import { WATER, waterLines } from "./water.ts";
import type { Input } from "../../../lib/core/definition.ts";
import { LINES, type MadeLine, STRIDE } from "../../../lib/core/shapes/feature.ts";
import type { OutputContext } from "../../../lib/core/spec.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import { TARGETS } from "../../../lib/io/targets/targets.ts";
import { axesOf, unfitted } from "../../../lib/io/vectors/axes.ts";
import { collectionOf } from "../../../lib/io/vectors/geojson.ts";
import { csv, type Document, geojson, svg } from "./documents.ts";

interface Options {
  kind?: MadeLine["kind"];
  tolerance?: number;
  format?: "csv" | "geojson" | "svg";
}

type Tools = Omit<OutputContext<unknown>, "input" | "options">;

const PIECE_LENGTH = 2 ** 18;

/** The bytes of a file of the lines that a step made, in pieces. */
export async function* lineFile(
  input: Input,
  options: Options,
  tools: Tools,
): AsyncGenerator<Uint8Array> {
  const map = unfitted(input), { note, breathe } = tools, encoder = new TextEncoder();
  const { kind, format, tolerance = Math.min(...map.ownCell) / 20 } = options;
  const [document, notes] = await documentOf(input, format!, tools);
  let text = document.start, lines = 0, points = 0;
  for await (const line of map.tag(WATER) ? waterLines(map, tools) : map.tag(LINES) ?? []) {
    // Rivers come first, so there is no need to trace the shores.
    if (kind === "river" && line.kind === "shore") break;
    if ((kind && line.kind !== kind) || line.path.length < 2 * STRIDE) continue;
    const path = await simplifiedFeature(line.path, tolerance, breathe);
    points += path.length / STRIDE;
    for (const piece of document.line({ ...line, path }, ++lines)) {
      if ((text += piece).length < PIECE_LENGTH) continue;
      yield encoder.encode(text);
      text = "";
      await breathe();
    }
    await breathe();
  }
  yield encoder.encode(text + document.end);
  note(
    `saved ${counted(lines, "line")} of ${counted(points, "point")}, ` +
      `thinned to within ${figure(tolerance)} m`,
    { lines, points, tolerance },
  );
  for (const one of notes) if (one) note(one);
}

/** A format's text, and what the report says of its coordinates. */
async function documentOf(
  input: Input,
  format: "csv" | "geojson" | "svg",
  { engine }: Tools,
): Promise<[Document, (string | undefined)[]]> {
  const { grid, ownCell } = unfitted(input), step = Math.min(1, ...ownCell) / 1000;
  if (format === "svg") return [svg(grid, step), []];
  const axes = axesOf(input, format, engine, step);
  if (format === "csv") return [csv(axes, engine && TARGETS[engine].space.namesRows), [axes.note]];
  const collection = await collectionOf(grid);
  return [geojson(axes, collection), [axes.note, collection.note]];
}
