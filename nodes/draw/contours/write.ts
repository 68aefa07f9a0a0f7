import { Resources } from "../../../lib/core/portable.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import { collectionOf } from "../../../lib/io/vectors/geojson.ts";
import { geojson, svg } from "./documents.ts";
import { levelsOf } from "./levels.ts";
import type { PlotSettings } from "./plot.ts";
import { POINT_BYTES } from "../../../lib/algorithms/contours/open_lines.ts";
import { countPoints, trace } from "../../../lib/algorithms/contours/trace.ts";

/** The most points in one file, unless the map has more cells than this. */
const MAX_POINTS = 20_000_000;

const PIECE_LENGTH = 2 ** 18;

interface Settings extends PlotSettings {
  format?: "svg" | "geojson" | "png";
  interval?: number;
}

/** The bytes of a file of contour lines, in pieces. */
export async function* contourFile(
  input: Input,
  settings: Settings,
  seed: number,
  tools: Tools,
): AsyncGenerator<Uint8Array> {
  const { format, interval, shapes, shapeColour } = settings;
  const { grid } = input, { note, breathe } = tools;
  const levels = await levelsOf(input, interval);
  if (levels.elevations.length === 0) {
    const { min, max } = await input.statistics();
    const [low, high] = [min, max].map((height) => figure(height * input.metresPerUnit()));
    if (max > min) note(`no level lies between the heights of ${low} and ${high} m`);
  }
  const points = await countPoints(input, input.metresPerUnit() / levels.interval, tools);
  const limit = Math.max(MAX_POINTS, grid.width * grid.height);
  if (points > limit) {
    throw new UsageError(
      `an interval of ${levels.interval} m makes lines of ${counted(points, "point")}, past the ` +
        `limit of ${counted(limit, "point")}; use a larger interval, or smooth the map first`,
    );
  }

  const held = new Resources();
  try {
    let unheld = POINT_BYTES * points;
    const beforeGrowing = (bytes: number) => {
      // A refusal names the memory that would serve even if every line stayed open.
      const asked = bytes > tools.room() ? Math.max(2 * bytes, unheld) : bytes;
      held.use(
        tools.hold(asked, `its lines of ${counted(points, "point")} are held until they end`),
      );
      unheld -= bytes;
    };
    const batches = trace(input, levels.heights, beforeGrowing);
    const noteLines = (count: number) =>
      note(`drew ${counted(count, "line")}, ${levels.interval} m apart in height`, {
        lines: count,
        interval: levels.interval,
      });
    if (settings.paper) {
      const { contourPlot } = await import("./plot.ts");
      const { plotPng, plotSvg } = await import("../../../lib/render/plot/files.ts");
      const { plot, count } = await contourPlot(
        batches,
        { grid, levels, seed },
        settings,
        tools,
        held,
      );
      noteLines(count);
      return yield* format === "png" ? plotPng(plot, tools) : plotSvg(plot);
    }

    const collection = format === "geojson" ? await collectionOf(grid) : undefined;
    const document = collection ? geojson(grid, levels, collection) : svg(grid, levels);
    const encoder = new TextEncoder();
    let text = document.start, count = 0;
    for await (const runs of batches) {
      for (const run of runs) {
        text += (run.first && count++ > 0 ? document.between : "") + document.run(run);
        if (text.length < PIECE_LENGTH) continue;
        yield encoder.encode(text);
        text = "";
        await breathe();
      }
      await breathe();
    }
    if (shapes?.length) {
      const { overlayOf } = await import("./shapes.ts");
      for await (const piece of overlayOf(shapes, shapeColour, grid, tools)) {
        if ((text += piece).length < PIECE_LENGTH) continue;
        yield encoder.encode(text);
        text = "";
      }
    }
    yield encoder.encode(text + document.end);

    noteLines(count);
    if (collection?.note) note(collection.note);
  } finally {
    held.dispose();
  }
}
