import { extname } from "node:path";
import { runOutputs } from "../jobs/outputs.ts";
import type { JobOptions } from "../engine/run.ts";
import { UsageError } from "../core/errors.ts";
import type { Definition, Input } from "../core/definition.ts";
import { describeGrid, type Grid, type Pair, sameGrid } from "../core/grid.ts";
import { terrainOf } from "../engine/node.ts";
import type { CheckContext, OutputContext } from "../core/spec.ts";
import type { Terrain } from "../core/terrain.ts";
import { terrain } from "../core/options/kinds.ts";
import { type Difference, differenceOf, saveDifference } from "./difference.ts";
import { counted, figure, quote } from "../core/text.ts";
import { isTiff } from "../io/formats/picture/name.ts";
import { checkPlace } from "../io/formats/picture/place.ts";
import { PICTURE } from "./commands.ts";
import { printable } from "./report.ts";

/** What `compare --json` prints. */
export interface Comparison extends Difference {
  files: string[];
  relative: boolean;
  /** True if the second map is on another grid, and was laid on the first's by its place. */
  laid: boolean;
  /** The picture's file, and the difference that has its strongest colour. */
  picture?: { file: string; span: number };
}

const OPTIONS = { with: terrain("The second map.", { required: true }), file: PICTURE };

/** Measures how a second file differs from a first, and draws where if `picture` is given. */
export async function compare(
  sources: readonly Terrain[],
  picture: string | undefined,
  options: JobOptions,
): Promise<Comparison> {
  const files = sources.map(({ options }) => options.file as string);
  checkFiles(files, picture);
  let comparison: Comparison | undefined;
  let secondGrid: Grid, laid = false;
  // A second input would be resampled to the first, so its own grid is seen through another output.
  const probe: Definition = {
    role: "output",
    name: "compare",
    summary: "Finds a map's grid.",
    options: {},
    check: ({ grid }: CheckContext<unknown>) => void (secondGrid = grid),
    write: () => Promise.resolve(),
  };
  // As an output, it has the engine save the picture whole or not at all.
  const node: Definition = {
    role: "output",
    name: "compare",
    summary: "Compares two maps.",
    options: OPTIONS,
    check(context: CheckContext<unknown>) {
      laid = !sameGrid(context.grid, secondGrid);
      if (laid) checkPlaced([context.grid, secondGrid], files);
      return checkPlace(context);
    },
    async write({ input: first, options, ...tools }: OutputContext<typeof OPTIONS>) {
      const second = options.with;
      const maps = { first, second, scales: scalesOf([first, second], files) };
      const difference = await differenceOf(maps, tools);
      comparison = { files, relative: first.relative && second.relative, laid, ...difference };
      if (picture === undefined) return;
      // One spike must not wash out the rest.
      const span = Math.min(Math.abs(difference.largest), 4 * difference.rms) || 0;
      await saveDifference(maps, span, tools);
      comparison.picture = { file: picture, span };
    },
  };
  await runOutputs([
    terrainOf(probe, {}, sources[1]),
    terrainOf(node, { with: sources[1], file: picture }, sources[0]),
  ], options);
  return comparison!;
}

/** A comparison for people. */
export function comparisonText(comparison: Comparison): string {
  const { files, relative, cells, changed, rms, mean, largest, largestAt, holesOnly, picture } =
    comparison;
  const [a, b] = files.map(printable);
  const height = (value: number) => figure(value, 4) + (relative ? "" : " m");
  const rows = [
    ["files", `${b} minus ${a}${relative ? " (relative: the files give no metres)" : ""}`],
    [
      "laid",
      comparison.laid
        ? `${b} is on another grid, and was laid on that of ${a} by its place; ` +
          "resampling may add to the difference"
        : "",
    ],
    ["differ", cells ? `${counted(changed, "cell")} (${figure(100 * changed / cells, 3)}%)` : ""],
    ["note", cells ? "" : "no cell has a height in both"],
    ["rms", largestAt && height(rms)],
    ["mean", largestAt && height(mean)],
    ["largest", largestAt && `${height(largest)} at column ${largestAt[0]}, row ${largestAt[1]}`],
    [
      "holes",
      holesOnly.some(Boolean)
        ? `${counted(holesOnly[0], "cell")} only in ${a}, ${
          counted(holesOnly[1], "cell")
        } only in ${b}`
        : "the same in both",
    ],
    [
      "picture",
      picture &&
      `${printable(picture.file)}: blue is lower, red higher, darkest from ${height(picture.span)}`,
    ],
  ];
  return rows.flatMap(([label, text]) => text ? label!.padEnd(9) + text : []).join("\n");
}

function checkFiles(files: string[], picture?: string): void {
  if (files.every((file) => file === "-")) {
    throw new UsageError("compare: standard input (-) can be read only once");
  }
  if (picture === undefined) return;
  if (extname(picture).toLowerCase() !== ".png" && !isTiff(picture)) {
    throw new UsageError(
      "compare: the picture is a PNG or a GeoTIFF, so its name must end in .png or .tif, " +
        `got ${quote(picture)}`,
    );
  }
}

/** Refuses maps on two grids, unless both say where they lie. */
function checkPlaced([a, b]: Grid[], files: string[]): void {
  if (a.geo && b.geo) return;
  const [first, second] = files.map((file) => quote(file));
  throw new UsageError(
    `${first} has ${describeGrid(a)}, but ${second} has ${describeGrid(b)}; use resample to ` +
      "put them on one grid, or give --cell after a file that does not state it",
  );
}

/** The factors that bring two maps to one unit. Metres must not rest on a guessed `height`. */
function scalesOf(maps: Input[], files: string[]): Pair {
  if (maps[0].relative === maps[1].relative) return [1, 1];
  const guessed = maps.findIndex((map) => map.heightGuessed);
  if (guessed < 0) return [maps[0].metresPerUnit(), maps[1].metresPerUnit()];
  throw new UsageError(
    `${quote(files[1 - guessed])} is in metres, but ${quote(files[guessed])} has relative ` +
      "heights; put --range LOW,HIGH after its name, with the metres of its black and white",
  );
}
