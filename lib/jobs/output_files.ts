// Everything that can be known to be wrong with a job's files is found here, before work starts.

import { removeOutdated } from "./part.ts";
import { groupBy } from "../core/portable.ts";
import { unknownPart } from "../io/files/destination.ts";
import { checkAccess, type Files } from "../core/host.ts";
import { fileLabel } from "../core/text.ts";
import { basename } from "../core/path.ts";
import { UsageError, withOrigin } from "../core/errors.ts";
import type { FileRecord } from "../io/files/record.ts";
import type { Beside, FileNames } from "../core/definition.ts";
import { blameOn, shapeFilesOf, type Terrain, upstreamOf } from "../core/terrain.ts";
import type { World } from "../core/world.ts";
import { isArchive, isWebName, patternOf, PLACEHOLDER } from "../io/tiles/names.ts";
import { expectedOf } from "./expect.ts";
import type { Plan } from "../engine/plan.ts";
import type { Step } from "../engine/step.ts";

/** The names of an output's files. Those of tiles still have their `{x}` and `{y}`. */
export function namesOf({ node, options }: Terrain, world: World): FileNames {
  const file = patternOf(options.file, world, node.tiles) ?? options.file;
  if (typeof file !== "string") return { names: [] };
  return node.files?.({ options, file, engine: world.for }) ?? { names: [file] };
}

/** Refuses a name with a wildcard or a placeholder that nothing has filled in. */
export function checkLiteral(files: Files, path: string): void {
  const placeholderIn = (text: string) => /[*?]|\{[^{}/]*\}/.exec(text)?.[0];
  if (!placeholderIn(path) && !path.includes("%")) return;
  const found = placeholderIn(unknownPart(files, path)) ??
    /%(0\d)?d(?![a-z])/.exec(basename(path))?.[0];
  if (!found) return;
  throw new UsageError(
    `${found} stands for nothing in ${fileLabel(path)}; tiles are numbered by {x} and {y} or ` +
      "{-y}, the layers of splat by {layer}, and the PNG frames of flyby by %d",
  );
}

/** Refuses to read a file that the same job writes, unless it gets new heights made from the old. */
export function checkReadBack(files: Files, ends: readonly Terrain[]): void {
  const sources = groupBy(
    sourcesOf(ends),
    ({ options }) => files.realPath(options.file as string),
  );
  for (const output of sources.size ? ends.filter(hasPath("output")) : []) {
    const readers = sources.get(files.realPath(output.options.file as string));
    if (!readers) continue;
    if (output.node.name !== "write" && !output.node.own) {
      const problem = `${fileLabel(output.options.file as string)} is an input of this job`;
      throw blameOn(output, new UsageError(`${problem}; pick another name`));
    }
    const upstream = upstreamOf(output);
    if (readers.every((reader) => upstream.has(reader))) continue;
    throw withOrigin(
      output,
      new UsageError(
        `${
          fileLabel(output.options.file as string)
        } is written and also read, but it appears only ` +
          "when the job ends; go on from the step that writes it, or read it in a second job",
      ),
    );
  }
}

/** Records the files that a job names, before any is opened. Tiles wait until their number is known. */
export async function recordNamed(record: FileRecord, ends: readonly Terrain[], world: World) {
  const { files } = record, outputs = ends.filter(hasPath("output"));
  for (const terrain of [...sourcesOf(ends), ...outputs]) {
    const { node, options: { file } } = terrain;
    try {
      checkAccess(files, node.role === "source" ? "read" : "output", file as string);
    } catch (error) {
      throw blameOn(terrain, error);
    }
  }
  checkReadBack(files, ends);
  const replaced = new Set(outputs.map(({ options }) => files.realPath(options.file as string)));
  for (const { options } of sourcesOf(ends)) {
    const path = options.file as string;
    record.addInput(path, { replaceable: replaced.has(files.realPath(path)) });
  }
  for (const terrain of upstreamOf(...ends)) {
    for (const path of shapeFilesOf(terrain, files)) record.addInput(path);
  }
  for (const output of ends.filter(({ node }) => node.role === "output")) {
    try {
      const file = output.options.file as string;
      const tiled = isWebName(file) ? !isArchive(file) : patternOf(file, world, output.node.tiles);
      const { names, next } = namesOf(output, world);
      for (const name of names) {
        checkLiteral(files, tiled ? name.replace(PLACEHOLDER, "0") : name);
        if (!tiled) await record.plan(name);
      }
      if (next) checkSeriesEnds(files, next.replace(PLACEHOLDER, "0"));
    } catch (error) {
      throw blameOn(output, error);
    }
  }
}

/** Records the files that the sources turn out to read: those of sets, and companions. */
export function recordOpened(record: FileRecord, plan: Plan): void {
  for (const { opened, terrain } of plan.steps) {
    try {
      for (const origin of opened?.origins ?? []) {
        if (ArrayBuffer.isView(origin) || origin === terrain.options.file) continue;
        if (typeof origin === "string") record.addInput(origin);
        else record.addCompanion(origin);
      }
    } catch (error) {
      throw withOrigin(terrain, error);
    }
  }
}

/** Has an output refuse what it could not save. `file` is its own, or that of its first tile. */
export async function checkOutput(step: Step, world: World, file?: string, record?: FileRecord) {
  const { node, grid, terrain: { options }, inputs } = step;
  const trial: Beside | undefined = file === undefined || !record ? undefined : {
    files: record.files,
    save: (_, path) => record.checkSave({ path, describes: file }),
    remove: (path) => record.checkRemoval({ path, describes: file }),
    isFree: (path) => record.isFree(path),
  };
  try {
    if (trial) await removeOutdated(file!, trial);
    const input = expectedOf(inputs.input);
    await node.check?.({ options, file, grid, input, engine: world.for, beside: trial });
  } catch (error) {
    throw blameOn(step.terrain, error);
  }
}

function checkSeriesEnds(files: Files, next: string): void {
  if (!files.peek(next)) return;
  throw new UsageError(
    `${fileLabel(next)} is left from a longer series, and would pass for a part of this one; ` +
      "delete the old files, or pick another name",
  );
}

function sourcesOf(ends: readonly Terrain[]): Terrain[] {
  return [...upstreamOf(...ends)].filter(hasPath("source"));
}

function hasPath(role: string): (terrain: Terrain) => boolean {
  return ({ node, options: { file } }) =>
    node.role === role && typeof file === "string" && file !== "-";
}
