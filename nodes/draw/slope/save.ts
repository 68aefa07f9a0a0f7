import type { Content, Input, StripOptions, Tools } from "../../../lib/core/definition.ts";
import { MAX_HEIGHT } from "../../../lib/core/field.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { partGrid } from "../../../lib/core/place/part_grid.ts";
import { sharedBuffer } from "../../../lib/core/portable.ts";
import type { CheckContext, OutputContext } from "../../../lib/core/spec.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import { batchesOf, encodeArea } from "../../../lib/io/formats/encode_area.ts";
import type { MapToWrite } from "../../../lib/io/formats/format.ts";
import { checkPlace, placerOf } from "../../../lib/io/formats/picture/place.ts";
import { FORMATS } from "../../../lib/io/formats/table.ts";
import { writeTiff } from "../../../lib/io/formats/tiff/write.ts";
import { groundScaleOf } from "../../../lib/render/hillshade.ts";
import { mayShowHoles } from "../../../lib/render/overview.ts";
import { formatOfSlope } from "./format.ts";
import { type Measuring, measuring } from "./measure.ts";

type Measure = Measuring["measure"];
type Saving = Omit<OutputContext<unknown>, "input" | "options">;

const UNITS = { slope: "degree", aspect: "degree", curvature: "1/m" };

/** Values are measured this many at a time, and then encoded. */
const CELLS_AT_ONCE = 2 ** 21;

/** White in a PNG of curvature is about this change of slope from a cell to the next. */
const WHITE_BEND = 0.5;

/** Refuses, before any work, a file whose place could not be saved. */
export async function checkSlope(context: Omit<CheckContext<unknown>, "options">): Promise<void> {
  if (formatOfSlope(context.file) !== "asc") return await checkPlace(context);
  const { checkWriting } = await import("../../../lib/io/formats/writing.ts");
  await checkWriting({ file: context.file }, { ...context, input: {} });
}

/** Measures a terrain, saves the values, and reports what they are. */
export async function saveSlope(
  input: Input,
  { measure, range: asked }: { measure: Measure; range?: Pair },
  tools: Saving,
): Promise<void> {
  const { grid } = input, { parallel, note } = tools, name = formatOfSlope(tools.file);
  const metres = input.metresPerUnit(), scale = await groundScaleOf(grid, metres);
  const north = measure === "aspect" ? await (await import("./north.ts")).northOf(grid) : undefined;
  const values = measured(input, { measure, scale, cell: grid.cell, metres, north }, tools);
  const format = name === "asc" || name === "npy" ? await FORMATS[name].load() : undefined;
  const png = name === "png", place = placerOf(tools);
  // To the formats of floats, this range is neither relative heights nor near a no-data marker.
  const range: Pair = png ? asked ?? await usualRange(measure, input) : [0, MAX_HEIGHT];
  const holes = !png || measure === "aspect" || await mayShowHoles(input);
  const amount = (value: number) => figure(value, 4) + (measure === "curvature" ? "/m" : "°");
  const legend = `black is ${amount(range[0])} and white ${amount(range[1])}`;
  const sampling = { top: png ? 65535 : undefined, range, fill: NaN };
  const reached = { min: Infinity, max: -Infinity, clipped: 0 };

  await tools.eachPart(async (part) => {
    const { area, file, save, beside } = part;
    const encode = encodeArea(values, area, { sampling, reached, parallel });
    const map = { grid: await partGrid(grid, area), relative: false, range, holes, encode };
    if (format) {
      await save(format.write!(map, {}));
      beside?.((beside) => format.saveBeside?.(file!, map, {}, { ...beside, note() {} }));
    } else if (png) {
      place(part, map.grid);
      await save(await greyPng(map, `${measure}: ${legend}`));
    } else await save(writeTiff(map, { name: measure, unit: UNITS[measure] }));
  });

  const { min, max, clipped } = reached;
  if (min <= max) note(`${measure} from ${amount(min)} to ${amount(max)}`, { measure, min, max });
  if (north) note(`clockwise from ${north.name}, and a hole where the ground is level`);
  if (png) note(asked ? legend : `${legend} (set them with --range)`, { range });
  if (clipped) note(`clipped ${counted(clipped, "cell")}`, { clipped });
  if (format?.placement) {
    const { reportPlacement } = await import("../../../lib/io/formats/placement.ts");
    await reportPlacement(format.placement(grid), grid, note);
  }
}

/** It depends on no height, so that two maps can be compared. */
async function usualRange(measure: Measure, input: Input): Promise<Pair> {
  if (measure !== "curvature") return [0, measure === "slope" ? 90 : 360];
  const [x, y] = input.grid.cell;
  // Found once, it is the same at every zoom of a web map.
  const bend = await input.once("white bend", () => Promise.resolve(WHITE_BEND / Math.sqrt(x * y)));
  const white = Number(bend.toPrecision(1));
  return [-white, white];
}

/** A terrain whose strips hold what is measured in place of the heights. */
function measured(input: Input, what: Measuring, { parallel, hold }: Tools): Input {
  let data: Float32Array = new Float32Array();
  async function* strips(how: StripOptions = {}) {
    const { area: { width, height } = input.grid, rows: step = 1 } = how;
    const atOnce = Math.min(height, step * Math.max(1, Math.floor(CELLS_AT_ONCE / width / step)));
    const held = hold(4 * width * atOnce, `it measures rows of ${counted(width, "cell")}`);
    try {
      if (data.length < width * atOnce) data = new Float32Array(sharedBuffer(4 * width * atOnce));
      for await (const { rows, field } of input.strips({ ...how, reach: 1 })) {
        for (const batch of batchesOf(rows, atOnce)) {
          const out = { ...batch, data: data.subarray(0, width * batch.height) };
          await parallel(measuring, batch, { ...what, out, field });
          yield { rows: batch, field: out, others: [] };
        }
      }
    } finally {
      held.dispose();
    }
  }
  return { ...input, strips };
}

/** A 16-bit PNG that says in a comment, and not as a scale of heights, what its greys are. */
async function greyPng({ grid, holes, encode }: MapToWrite, comment: string): Promise<Content> {
  const { encodingPng } = await import("../../../lib/io/formats/png/png.ts");
  const { cellChunk } = await import("../../../lib/io/formats/png/calibration.ts");
  const { chunk, joinPng, rowsPerPiece } = await import("../../../lib/io/formats/png/encode.ts");
  const { width, height } = grid;
  const layout = { width, height, depth: 16, channels: holes ? 2 : 1, hole: 0 } as const;
  const latin1 = Uint8Array.from(`Comment\0${comment}`, (letter) => letter.charCodeAt(0));
  const chunks = [chunk("tEXt", latin1), ...grid.cellAssumed ? [] : [cellChunk(grid.cell)]];
  return joinPng(layout, encode(encodingPng, layout, rowsPerPiece(layout)), chunks);
}
