import { inspect } from "../jobs/build.ts";
import type { JobOptions } from "../engine/run.ts";
import type { Statistics } from "../core/definition.ts";
import { describeGrid, type Pair } from "../core/grid.ts";
import type { Terrain } from "../core/terrain.ts";
import { type Fault, faultsOf } from "./faults.ts";
import { describeHoles, findHoles, type Holes } from "../algorithms/repair/holes.ts";
import { counted, figure } from "../core/text.ts";
import { printable } from "./report.ts";

/** What `info --json` prints. */
export interface Description extends Statistics, Holes {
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
    return { width, height, cell, cellAssumed, relative, range, ...statistics, ...holes, faults };
  });
  // The reader's line on the grid says what the description already does.
  const notes = report.steps.flatMap((step) => step.notes)
    .filter((note) => !note.startsWith(describeGrid(result)));
  return { file: source.options.file as string, ...result, notes };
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
