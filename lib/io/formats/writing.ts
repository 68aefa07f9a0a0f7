import type { Files } from "../../core/host.ts";
import { DrumlinError, UsageError } from "../../core/errors.ts";
import type { Expected, Input, Tools } from "../../core/definition.ts";
import { cropped, type Pair, type Region } from "../../core/grid.ts";
import type { CheckContext, OutputContext } from "../../core/spec.ts";
import type { Importer } from "../targets/importer.ts";
import { counted, figure, fileLabel } from "../../core/text.ts";
import { lazy } from "../../core/lazy.ts";
import { encodeArea } from "./encode_area.ts";
import type { Format, Hints, Saving, Scaled } from "./format.ts";
import { reportSamples } from "./report_samples.ts";
import {
  checkFit,
  checkNameToWrite,
  formatByExtension,
  type FormatName,
  FORMATS,
  unknownFormat,
  WRITABLE_NAMES,
} from "./table.ts";

/** What a user can say about a file to write. */
export interface FileWriteOptions extends Hints {
  format?: FormatName;
  range?: Pair;
  holes?: number;
}

const importing = () => lazy<typeof import("../targets/importer.ts")>("lib/io/targets/importer.ts");

const placing = () =>
  lazy<typeof import("../../core/place/part_grid.ts")>("lib/core/place/part_grid.ts");

/** The format to write, if the options suit it. With no name to go by, it is PNG. */
export function formatToWrite(options: FileWriteOptions): FormatName {
  const { file = "-", format } = options;
  const name = format ?? (file === "-" ? "png" : formatByExtension(file));
  checkNameToWrite(file, name);
  if (!name) throw unknownFormat(fileLabel(file, "write"), WRITABLE_NAMES);
  checkFit(name, "write", options);
  return name;
}

/** The bytes for each cell that have to wait in memory until the file is complete. */
export function bytesHeld(options: FileWriteOptions, files: Files): number {
  const { file } = options;
  if (!FORMATS[formatToWrite(options)].lateHeader) return 0;
  // Bytes for the caller are also copied and joined.
  if (file === undefined) return 12;
  return file === "-" || files.peek(file)?.kind === "stream" ? 4 : 0;
}

/** Refuses, before any work, a file that could not be saved. */
export async function checkWriting(
  given: FileWriteOptions,
  { grid, input: { relative, holes }, beside }: Pick<
    CheckContext<unknown>,
    "grid" | "input" | "beside"
  >,
): Promise<void> {
  const name = formatToWrite(given), format = await FORMATS[name].load();
  const engine = given.engine &&
    (await importing()).checkImport(given.engine, name, given, relative);
  checkStorable(name, format, engine, { relative, holes: given.holes === undefined ? holes : 0 });
  const heights = { grid, relative: false, range: [0, 1] as const };
  if (beside) await saveCompanions(name, given.file!, heights, given, { ...beside, note() {} });
}

function checkStorable(
  name: FormatName,
  format: Format,
  importer: Pick<Importer, "title" | "takesHeights"> | undefined,
  { relative, holes }: Expected,
): void {
  if (format.span && relative) {
    throw new UsageError(
      `${name} stores metres, but the heights are relative; ` +
        "make them metres first, with levels --to or read --range",
    );
  }
  if (!holes || (format.holes && !importer?.takesHeights)) return;
  throw new DrumlinError(
    `the terrain has ${counted(holes, "hole")}, which ` +
      `${format.holes ? importer!.title : name} cannot store; ` +
      "fill them with the fill-holes step, or give them a height with write --holes HEIGHT",
  );
}

/** Saves a terrain in any format, and reports what went into the file. */
export async function writeFile(
  input: Input,
  given: FileWriteOptions,
  tools: Tools & Pick<OutputContext<never>, "eachPart">,
): Promise<void> {
  const { parallel, note } = tools;
  const name = formatToWrite(given);
  const importer = given.engine && (await importing()).importerOf(given.engine, name, input);
  const options = importer?.complete(given) ?? given;
  const format = await FORMATS[name].load();
  const holes = input.holes ? (await input.statistics()).holes : 0;
  const fill = Math.fround(holes ? options.holes ?? NaN : NaN);
  const keepsHoles = holes > 0 && Number.isNaN(fill);
  checkStorable(name, format, importer, {
    relative: input.relative,
    holes: keepsHoles ? holes : 0,
  });

  const { grid, relative } = input;
  const range = format.span ?? rangeToWrite(input, options.range, fill);
  const sampling = { top: format.top, range, fill };
  const reached = { min: Infinity, max: -Infinity, clipped: 0 };
  let first: Region & { tileSize?: number } | undefined;
  await tools.eachPart(async ({ area, tileSize, file = "-", save, beside }) => {
    // Tiles with no place, and those for an engine, join only if they all have one cell size.
    const part = grid.geo && !importer && !format.forgets?.includes("place")
      ? await (await placing()).partGrid(grid, area)
      : cropped(grid, area);
    const encode = encodeArea(input, area, { sampling, reached, parallel });
    const sheet = { grid: part, relative, range, holes: keepsHoles, encode };
    await save(format.write!(sheet, options));
    // What is said of one tile's sidecar goes for all.
    const noting = first ? () => {} : note;
    beside?.((beside) => saveCompanions(name, file, sheet, options, { ...beside, note: noting }));
    first ??= { ...area, tileSize };
  });

  note(`${grid.width} × ${grid.height} cells`, {
    format: name,
    width: grid.width,
    height: grid.height,
    relative,
    holes: keepsHoles ? holes : 0,
  });
  reportSamples(note, relative ? "" : " m", sampling, reached, holes);
  if (options.rowOrder === "south") note("south row first", { rowOrder: "south" });
  if (relative && format.forgets?.includes("relative")) {
    note("the file cannot say that they are relative, so they will read as metres");
  }
  if (!grid.cellAssumed && format.forgets?.includes("cell")) {
    note(`no cell size, so read it with --cell ${grid.cell.map((size) => figure(size))}`);
  }
  if (format.placement) {
    const { reportPlacement } = await lazy<typeof import("./placement.ts")>(
      "lib/io/formats/placement.ts",
    );
    await reportPlacement(format.placement(grid), grid, note);
  }
  importer?.report(first!, range, note);
}

function rangeToWrite({ range, relative }: Input, asked: Pair | undefined, fill: number): Pair {
  const own: Pair = Number.isNaN(fill)
    ? range
    : [Math.min(range[0], fill), Math.max(range[1], fill)];
  if (!asked) return own;
  // Metres given for relative heights would leave a black image with a few levels in it.
  if (relative && asked[1] - asked[0] > 8 * Math.max(1, own[1] - own[0])) {
    throw new UsageError(
      `range is ${asked.join(",")}, but the heights are relative, from ${figure(own[0])} to ` +
        `${figure(own[1])}; make them metres first, with levels --to or read --range`,
    );
  }
  return [Math.fround(asked[0]), Math.fround(asked[1])];
}

/** Saves what belongs beside a file. */
async function saveCompanions(
  name: FormatName,
  file: string,
  heights: Scaled,
  hints: Hints,
  tools: Saving,
): Promise<void> {
  // A pipe or a device keeps no bytes for a companion to describe.
  if (file === "-" || tools.files.peek(file)?.kind === "stream") return;
  await (await FORMATS[name].load()).saveBeside?.(file, heights, hints, tools);
}
