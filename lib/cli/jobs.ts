import { FileRecord } from "../io/files/record.ts";
import { platformHost } from "../core/host.ts";
import { runJob } from "../jobs/run.ts";
import { type JobFiles, namesTiles, namesWebTiles, planOutputs } from "../jobs/outputs.ts";
import { blame, UsageError } from "../core/errors.ts";
import { Staging } from "../io/files/staging.ts";
import { endsOf, filesReadBy, type Graph, outputsOf } from "../graph/graph.ts";
import type { Catalogue } from "../core/definition.ts";
import { quote } from "../core/text.ts";
import { Fingerprints } from "../jobs/tiles/fingerprint.ts";
import { patternOf } from "../io/tiles/names.ts";
import { tileSetsOf } from "../jobs/tiles/sets.ts";
import type { Command } from "./parse.ts";
import { programWords } from "./program.ts";
import { shellLine } from "../core/shell.ts";

/** Options left out of the printed commands: they concern the list, or differ from job to job. */
const NOT_REPEATED = ["jobs", "json", "save", "tile"];

const LINES_AT_ONCE = 256;

interface Listing {
  graph: Graph;
  catalogue: Catalogue;
  files: JobFiles;
  signal: AbortSignal;
}

/** Checks a command, and prints a shell command for each of its tiles. */
export async function printJobs(command: Command, listing: Listing): Promise<void> {
  const { graph, catalogue, files: { alsoRead = [] } } = listing;
  const repeated = repeatedWords(command);
  for (const file of [...alsoRead, ...filesReadBy(graph)]) await checkRereadable(file);
  if (command.save === "-") throw refusal("the list and --save - cannot both use standard output");
  const tiles = await tilesToBuild(listing);

  const [folder, program] = [Deno.cwd(), programWords(catalogue)];
  const lineOf = (tile: string) =>
    shellLine(["cd", folder], [...program, "--tile", tile, ...repeated]);
  for (let start = 0; start < tiles.length; start += LINES_AT_ONCE) {
    const lines = tiles.slice(start, start + LINES_AT_ONCE).map(lineOf);
    const last = start + LINES_AT_ONCE >= tiles.length;
    const text = command.json
      ? `${start ? "," : "["}${JSON.stringify(lines).slice(1, -1)}${last ? "]\n" : ""}`
      : `${lines.join("\n")}\n`;
    if (!await print(text, listing.signal)) return;
  }
}

function repeatedWords({ args, places }: Command): string[] {
  if (args.length !== Deno.args.length || args.some((word, k) => word !== Deno.args[k])) {
    throw refusal("each job runs this program again, so it must give commandLine its Deno.args");
  }
  const dropped = NOT_REPEATED.filter((name) => places.has(name)).flatMap((name) => {
    const place = places.get(name);
    if (!place) throw refusal(`--${name} must stand outside the brackets`);
    return place;
  });
  return args.filter((_, k) => !dropped.includes(k));
}

async function checkRereadable(file: string): Promise<void> {
  const stream = /^(-$|\/dev\/(stdin$|fd\/)|\/proc\/self\/)/.test(file);
  if (!stream && !(await Deno.stat(file).catch(() => undefined))?.isFifo) return;
  const label = file === "-" ? "standard input" : `the pipe ${quote(file)}`;
  throw refusal(`${label} cannot be read again by each job; save it as a file first`);
}

/** Each tile that some output has, as `X,Y`. Saves the graph too, once nothing is wrong. */
async function tilesToBuild({ graph, files, signal }: Listing): Promise<string[]> {
  const outputs = outputsOf(graph), setup = { host: files.host, tiled: namesTiles(outputs) };
  if (namesWebTiles(outputs)) {
    throw refusal("web tiles are made by one job, as each zoom is made from the one below");
  }
  const { result } = await runJob({ ...graph.world, signal }, setup, async (job, plan) => {
    const { world } = job;
    if (!world.tileSize) throw refusal("it needs tile-size, and {x} and {y} in each output's name");
    for (const { node, options: { file } } of outputs) {
      if (patternOf(file, world, node.tiles)) continue;
      throw refusal(
        `${quote(file)} is of the whole map, so no one tile's job makes it; ` +
          `put {x} and {y} in its name, or run ${node.name} in a command of its own`,
      );
    }
    const { extra } = files;
    const { steps, record } = await planOutputs(job, plan, extra ? endsOf(graph) : outputs, files);
    const sets = await tileSetsOf(job, record, steps, { listed: true });
    if (world.resume) {
      const fingerprints = new Fingerprints(job, () => Promise.resolve(""));
      for (const step of steps) await fingerprints.toResume(step);
    }
    await Staging.run({ record, breathe: () => job.breathe(), signal }, async (staging) => {
      if (extra) await staging.save(extra.path, await extra.contentOf());
    });
    return new Set(sets.values().flatMap(({ tiles }) => tiles).map(({ x, y }) => `${x},${y}`));
  });
  return [...result];
}

/**
 * Prints to standard output. False if the reader has closed the pipe, as `head` does; any other
 * failure throws.
 */
async function print(text: string, signal: AbortSignal): Promise<boolean> {
  const record = new FileRecord(platformHost().files);
  const breathe = () => Promise.resolve(signal.throwIfAborted());
  try {
    await Staging.run(
      { record, breathe },
      (staging) => staging.save("-", new TextEncoder().encode(text)),
    );
    return true;
  } catch (error) {
    if ((error as Error).cause instanceof Deno.errors.BrokenPipe) return false;
    throw error;
  }
}

function refusal(problem: string): Error {
  return blame("jobs", new UsageError(problem));
}
