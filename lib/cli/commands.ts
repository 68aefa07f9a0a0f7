import type { Definition } from "../core/definition.ts";
import { WORLD_OPTIONS } from "../core/world.ts";
import { file, flag } from "../core/options/kinds.ts";
import { integer } from "../core/options/numbers.ts";
import type { Option, Options } from "../core/options/option.ts";

/** What the parser and the help need of a step or a command. */
export type Syntax<O = Option> = Pick<Definition, "name" | "summary" | "details"> & {
  readonly options: Readonly<Record<string, O>>;
  /** How it is typed, if its options do not tell. */
  readonly usage?: string;
};

/** The options that only the command line has. */
export const SWITCHES: {
  save: Option<string>;
  jobs: Option<boolean>;
  quiet: Option<boolean>;
  json: Option<boolean>;
} = {
  save: {
    ...file("Saves the command as a graph file, whose name ends in .json."),
    required: false,
  },
  jobs: flag("Prints a shell command for each tile, and builds nothing."),
  quiet: flag("Prints no report and no progress bar."),
  json: flag("Prints the report, or the error, as JSON on standard output."),
};

/** The options that belong to no step. */
export const GLOBAL_OPTIONS: Options = { ...WORLD_OPTIONS, ...SWITCHES };

/** Widens what a graph may do with files. It may be given many times. */
export const ALLOW: Option<string | undefined> = {
  ...file("A file, pattern or folder that the graph may use, wherever and whatever it is."),
  required: false,
};

/** The options of `view`, which may stand anywhere after it. */
export const VIEW_OPTIONS = {
  port: integer("The port to listen on; 0 picks a free one.", { default: 0, min: 0, max: 65535 }),
  allow: ALLOW,
};

/** The step that reads a file given to `info` or as a second input. */
export const READER = "read";

/** The option of `compare` that is not the reader's. */
export const PICTURE: Option<string | undefined> = {
  ...file(
    "Draws where they differ, as a PNG or GeoTIFF: blue where B is lower, red where it is higher.",
  ),
  required: false,
};

/** The commands that take a file and stand in place of steps. */
export function commandsOf<O = Option>(
  reader?: Syntax<O>,
): ReadonlyMap<string, Syntax<O | Option>> {
  const { file: _, ...reading } = reader?.options ?? {};
  const commands: Syntax<O | Option>[] = [{
    name: "info",
    summary: "Describes a heightmap: its size, cells and heights, and what is wrong with it.",
    options: reader?.options ?? {},
  }, {
    name: "compare",
    summary: "Measures how a second heightmap differs from a first.",
    details: "It gives the RMS, mean and largest of B minus A, and counts the holes that differ. " +
      "An option after a file's name is for that file, and one before the first name is for both.",
    usage: "compare A B",
    options: { ...reading, picture: PICTURE },
  }, {
    name: "run",
    summary: "Runs a graph file.",
    details: "World options on the command line override the file's. A graph writes only in " +
      "its own folder and the working folder, and replaces only the kinds of file that Drumlin " +
      "makes. --allow widens that, and may be given many times.",
    options: { file: file("The graph file, or - for standard input."), allow: ALLOW },
  }, {
    name: "view",
    summary: "Serves an editor for a graph file, a heightmap or steps, and prints its address.",
    details: "It needs Deno's -N as well as -RW. With nothing to open, it offers the recipes. " +
      "A graph file that does not exist yet is a new " +
      "graph. A heightmap or steps are saved as a new graph file, which --save can name. The " +
      "editor uses only the graph's folder and the files that the command names; --allow may be " +
      "given many times. The options of read are for a heightmap.",
    usage: "view [FILE|STEPS]",
    options: { ...VIEW_OPTIONS, ...reading },
  }];
  return new Map(commands.map((command) => [command.name, command]));
}

/** The names of those commands. */
export const COMMAND_NAMES: readonly string[] = [...commandsOf().keys()];
