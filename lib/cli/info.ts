import { inspect } from "../jobs/inspect.ts";
import type { JobOptions } from "../engine/run.ts";
import type { Statistics } from "../core/definition.ts";
import { apply } from "../core/georeference.ts";
import type { Grid, Pair } from "../core/grid.ts";
import { cellSizesOf, spansOf } from "../core/place/cell_sizes.ts";
import { nameOf } from "../core/place/system.ts";
import type { Terrain } from "../core/terrain.ts";
import { type Fault, faultsOf } from "./faults.ts";
import { describeHoles, findHoles, type Holes } from "../algorithms/repair/holes.ts";
import { counted, figure } from "../core/text.ts";
import { printable } from "./report.ts";

/** Where a map lies. A map with no georeference has none of these. */
interface Place {
  /** The name of its coordinate system, if the file gives one. */
  system?: string;
  /** The least x and y, and the greatest, in the system's own unit. */
  bounds?: number[];
  /** The least and the greatest side of a cell along x and along y, if they change. */
  cellSpans?: Pair[];
}

/** What `info --json` prints. */
export interface Description extends Place, Statistics, Holes {
  file: string;
  width: number;
  height: number;
  cell: Pair;
  cellAssumed: boolean;
  relative: boolean;
  range: Pair;
  faults: Fault[];
  notes: string[];
}

/** Scans a file. */
export async function describe(source: Terrain, options: JobOptions): Promise<Description> {
  const { result, report } = await inspect(source, options, async (input, tools) => {
    const { grid: { width, height, cell, cellAssumed = false }, relative, range } = input;
    const statistics = await input.statistics(), faults = await faultsOf(input, tools);
    const holes = await findHoles(input, tools);
    const cells = { width, height, cell, cellAssumed, ...await placeOf(input.grid) };
    return { ...cells, relative, range, ...statistics, ...holes, faults };
  });
  // The reader's line on the grid says what the description already does.
  const notes = report.steps.flatMap((step) => step.notes)
    .filter((note) => !note.startsWith(`${result.width} × ${result.height} cells`));
  return { file: source.options.file as string, ...result, notes };
}

async function placeOf(grid: Grid): Promise<Place> {
  const { geo, width, height } = grid;
  if (!geo) return {};
  const corners = [0, width].flatMap((x) => [0, height].map((y) => apply(geo.transform, x, y)));
  const sizes = await cellSizesOf(grid);
  return {
    ...geo.crs && { system: nameOf(geo.crs) },
    bounds: [Math.min, Math.max].flatMap((end) =>
      [0, 1].map((k) => end(...corners.map((at) => at[k])))
    ),
    ...sizes && { cellSpans: spansOf(sizes) },
  };
}

function placeRows({ system, bounds, cellSpans, width, height }: Description): string[][] {
  if (!bounds) return [];
  // Enough decimals to tell a hundredth of a cell.
  const step = Math.min(bounds[2] - bounds[0], bounds[3] - bounds[1]) / Math.max(width, height);
  const decimals = Math.min(Math.max(0, Math.ceil(2 - Math.log10(step))), 12);
  const [left, bottom, right, top] = bounds.map((value) => Number(value.toFixed(decimals)));
  const [x, y] =
    cellSpans?.map((span) => [...new Set(span.map((side) => figure(side, 3)))].join(" to ")) ?? [];
  return [
    ...cellSpans ? [["cells", `change across the map: ${x} m along x, ${y} m along y`]] : [],
    ["system", printable(system ?? "not stated")],
    ["bounds", `x ${left} to ${right}, y ${bottom} to ${top}`],
  ];
}

/** A description for people. */
export function descriptionText(description: Description): string {
  const { file, width, height, cell, cellAssumed, relative, range, min, max, mean, holes, notes } =
    description;
  const unit = relative ? "" : " m";
  const span = ([low, high]: Pair) => `${figure(low)} to ${figure(high)}${unit}`;
  const area = (x: number, y: number) => `${figure(x)} × ${figure(y)} m`;
  const share = `${figure(100 * holes / (width * height), 3)}%`;
  const rows = [
    ["file", printable(file)],
    ["size", `${width} × ${height} cells`],
    ["cell", area(...cell) + (cellAssumed ? " (assumed: the file does not say)" : "")],
    ["extent", area(width * cell[0], height * cell[1])],
    ...placeRows(description),
    ["heights", Number.isNaN(min) ? "none" : `${span([min, max])}, mean ${figure(mean)}${unit}`],
    ["range", span(range) + (relative ? " (relative: the file gives no metres)" : "")],
    [
      "holes",
      holes ? `${counted(holes, "cell")} (${share}): ${describeHoles(description)}` : "none",
    ],
    ...description.faults.map(({ text, mend }) => ["fault", `${text}; ${mend} mends that`]),
    ...notes.map((note) => ["note", note]),
  ];
  return rows.map(([label, text]) => label.padEnd(9) + text).join("\n");
}
