import { UsageError } from "../core/errors.ts";
import { extname } from "../core/path.ts";
import { quote } from "../core/text.ts";
import { isArchive, isPattern, isWebName, tileNameOf } from "../io/tiles/names.ts";
import { runOutputs } from "./outputs.ts";
import { type JobOptions, splitJobOptions } from "../engine/run.ts";
import type { Report } from "../engine/report.ts";
import { file } from "../core/options/kinds.ts";
import { isPlainObject } from "../core/options/option.ts";
import type { Definition, Node } from "../core/definition.ts";
import { type OptionsArgument, terrainOf } from "../engine/node.ts";
import type { Declarations, OutputSpec } from "../core/spec.ts";
import type { Terrain } from "../core/terrain.ts";

/** A node that builds a terrain into a file or, given no file, into bytes. */
export type Output<O> =
  & ((
    input: Terrain,
    file: string | URL,
    ...options: OptionsArgument<O & Omit<JobOptions, keyof O>>
  ) => Promise<Report>)
  & ((
    input: Terrain,
    ...options: OptionsArgument<O & Omit<JobOptions, keyof O>>
  ) => Promise<Uint8Array<ArrayBuffer>>)
  & Node;

/** Refuses a name for web tiles that an output cannot make. Only images can be such tiles. */
function checkWebName({ name, tiles }: Definition, file: string): void {
  if (!tiles || name === "mesh" || name === "scatter") {
    throw new UsageError(`it cannot make web tiles, which ${quote(file)} asks for`);
  }
  const inName = file.includes("{z}") && isPattern(file);
  if (isArchive(file) ? !/\{(z|x|-?y)\}/.test(file) : inName && /^\.png$/i.test(extname(file))) {
    return;
  }
  throw new UsageError(
    "a name for web tiles has {z}, {x} and {y} and ends in .png, or has none of them and ends " +
      `in .pmtiles; got ${quote(file)}`,
  );
}

/** Makes an output's function from its declaration. */
export function output<O, D extends Declarations<NoInfer<O>>>(spec: OutputSpec<D>): Output<O> {
  const toBytes: Definition = Object.freeze({ ...spec, role: "output" });
  const definition: Definition = Object.freeze({
    ...toBytes,
    options: { file: file("The file to write, or - for standard output."), ...spec.options },
    settle(options: { file: string }, input: Terrain) {
      if (!isWebName(options.file)) return toBytes.settle?.(options, input);
      checkWebName(toBytes, options.file);
      return toBytes.settle?.({ ...options, file: tileNameOf(options.file) }, input);
    },
  });

  async function make(input: Terrain, ...rest: unknown[]): Promise<Report | Uint8Array> {
    const wantsBytes = rest.length === 0 || (rest.length === 1 && isPlainObject(rest[0]));
    const [job, own] = splitJobOptions(spec.name, rest[wantsBytes ? 0 : 1], spec.options);
    const step = wantsBytes
      ? terrainOf(toBytes, own, input)
      : terrainOf(definition, { ...own, file: rest[0] }, input);
    const { report, bytes } = await runOutputs([step], job);
    return wantsBytes ? bytes : report;
  }
  return Object.assign(make, { definition }) as Output<O>;
}
