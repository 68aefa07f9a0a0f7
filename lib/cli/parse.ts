import { platformHost } from "../core/host.ts";
import { extname } from "node:path";
import { blame, UsageError } from "../core/errors.ts";
import type { Definition, Registry } from "../core/definition.ts";
import { takesInput, terrainOf } from "../engine/node.ts";
import type { Terrain } from "../core/terrain.ts";
import { WORLD_OPTIONS, type WorldOptions } from "../core/world.ts";
import { checkOptions, type Option, type Values } from "../core/options/option.ts";
import { kebabCase, listOf, quote, suggestion } from "../core/text.ts";
import { type ParseState, readArguments, readFileName } from "./arguments.ts";
import {
  COMMAND_NAMES,
  commandsOf,
  GLOBAL_OPTIONS,
  READER,
  SWITCHES,
  type Syntax,
  VIEW_OPTIONS,
} from "./commands.ts";
import { allOf, nodeFrom } from "./registry.ts";
import { Words } from "./words.ts";

/** What a command line asks for. */
export type Action =
  | { kind: "steps"; nodes: ReadonlyMap<string, Terrain> }
  | { kind: "info"; terrain: Terrain }
  | { kind: "compare"; terrains: Terrain[]; picture?: string }
  | { kind: "run"; file: string; allow: string[] }
  | Viewing;

/** What the editor is to open: a graph file, or else some steps, which may be none. */
export interface Viewing {
  kind: "view";
  file?: string;
  nodes: ReadonlyMap<string, Terrain>;
  port: number;
  allow: string[];
}

/** A command line that has been read and checked. */
export interface Command extends Values<typeof SWITCHES> {
  task: Action;
  /** Only the world options that were typed, so that the rest can come from a graph file. */
  world: WorldOptions;
  /** The `@file` lists that were read. */
  lists: string[];
  /** The words as they were typed, and where the world options and switches are among them. */
  args: readonly string[];
  places: ParseState["places"];
}

/** Brackets may nest this deep. */
const MAX_DEPTH = 100;

const QUOTE_IT =
  "; to read several files as one map, put their pattern in quotes, as in 'dem/*.tif'";

/** Whether a word names another file of the same kind, as when a shell has expanded a pattern. */
function isBeside(word: string | undefined, file: unknown): boolean {
  if (!word || typeof file !== "string" || extname(word) !== extname(file)) return false;
  try {
    Deno.statSync(word);
    return true;
  } catch {
    return false;
  }
}

/** Whether a word is a value that an option allows. */
function takes(option: Option, name: string, word: string): boolean {
  try {
    return option.accept(option.parse(word), name) !== undefined;
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}

/** Reads a command line from left to right, by the nodes' declarations. */
export async function parse(args: readonly string[], registry: Registry): Promise<Command> {
  const parser = new Parser(args, registry);
  const task = await parser.task();
  const { save, jobs, quiet, json, port: _, allow: __, ...world } = parser.globals;
  if (jobs && task.kind !== "steps" && task.kind !== "run") {
    throw new UsageError(`${task.kind}: it makes no tiles, so there are no jobs to list`);
  }
  checkOptions("world", WORLD_OPTIONS, world);
  return {
    ...checkOptions("world", SWITCHES, { save, jobs, quiet, json }),
    task,
    world,
    lists: parser.lists,
    args,
    places: parser.places,
  };
}

class Parser implements ParseState {
  readonly words: Words;
  globalOptions = GLOBAL_OPTIONS;
  readonly globals: Record<string, unknown> = {};
  readonly places: ParseState["places"] = new Map();
  readonly lists: string[] = [];
  readonly #registry: Registry;
  /** Every step, by the name that it has in a saved graph. */
  readonly #nodes = new Map<string, Terrain>();
  readonly #uses = new Map<string, number>();

  constructor(args: readonly string[], registry: Registry) {
    this.words = new Words(args);
    this.#registry = registry;
  }

  isStep = (word: string): boolean => this.#registry.has(word);

  async task(): Promise<Action> {
    await readArguments(this, { name: "world", options: {} });
    if (!COMMAND_NAMES.includes(this.words.peek() ?? "")) return await this.#steps();

    const command = commandsOf(await this.#node(READER)).get(this.words.take()!)!;
    if (command.name === "compare") return await this.#comparison(command);
    if (command.name === "view") return await this.#viewing(command);
    const given = await readArguments(this, command);
    const extra = this.words.peek();
    if (extra !== undefined) {
      throw new UsageError(
        `${command.name}: takes one file and no steps, got ${quote(extra)}` +
          (isBeside(extra, given.file) ? QUOTE_IT : ""),
      );
    }
    const { file } = checkOptions(command.name, { file: command.options.file }, {
      file: given.file,
    });
    if (command.name === "run") {
      return { kind: "run", file: file as string, allow: given.allow as string[] ?? [] };
    }
    if (this.globals.save) throw new UsageError("info: there are no steps to save");
    return { kind: "info", terrain: terrainOf(await this.#node(READER), given) };
  }

  /** Options before the first file are for both, and the others for the file that they follow. */
  async #comparison(command: Syntax): Promise<Action> {
    const groups = [await readArguments(this, command)];
    while (this.words.peek() !== undefined && groups.length < 3) {
      const file = readFileName(this, "compare: a file");
      groups.push({ file, ...await readArguments(this, command) });
    }
    const extra = this.words.peek();
    if (groups.length < 3 || extra !== undefined) {
      throw new UsageError(
        "compare: takes two files, as in compare a.png b.png --picture diff.png" +
          (extra === undefined ? "" : `, got also ${quote(extra)}`) +
          (isBeside(extra, groups.at(-1)!.file) ? QUOTE_IT : ""),
      );
    }
    if (this.globals.save) throw new UsageError("compare: there are no steps to save");
    const pictures = groups.flatMap(({ picture }) => picture as string ?? []);
    if (pictures.length > 1) throw new UsageError("compare: picture is given twice");
    const [both, ...own] = groups.map(({ picture: _, ...options }) => options);
    const reader = await this.#node(READER);
    const terrains = own.map((given) => terrainOf(reader, { ...both, ...given }));
    return { kind: "compare", terrains, picture: pictures[0] };
  }

  /** A graph file stands alone. A heightmap is the same as `read` and its name. */
  async #viewing({ name, options: { port: _, allow: __, ...options } }: Syntax): Promise<Viewing> {
    this.globalOptions = { ...GLOBAL_OPTIONS, ...VIEW_OPTIONS };
    const given = await readArguments(this, { name, options });
    const word = this.words.peek();
    const file = word === undefined || this.isStep(word) ? undefined : this.words.take()!;
    Object.assign(given, await readArguments(this, { name, options }));
    const isGraph = /\.jsonc?$/i.test(file ?? "");
    if (file !== undefined && !isGraph) {
      await this.#pipeline(this.#add(terrainOf(await this.#node(READER), { ...given, file })));
    } else {
      // Without a heightmap, an option that the world shares with `read` is the world's.
      const stray = Object.keys(given).find((key) =>
        !(key in WORLD_OPTIONS) || key in this.globals
      );
      if (stray) throw new UsageError(`view: --${kebabCase(stray)} is only for a heightmap`);
      Object.assign(this.globals, given);
    }
    if (file === undefined) await this.#pipeline();
    const extra = this.words.peek();
    if (extra !== undefined) {
      throw new UsageError(`view: takes a graph file or steps, got also ${quote(extra)}`);
    }
    const { port, allow = [] } = this.globals;
    return {
      kind: "view",
      file: isGraph ? file : undefined,
      nodes: this.#nodes,
      ...checkOptions(name, { port: VIEW_OPTIONS.port }, { port }),
      allow: allow as string[],
    };
  }

  async #steps(): Promise<Action> {
    const last = await this.#pipeline();
    if (this.words.peek() === "]") throw new UsageError('there is a "]" with no "[" before it');
    if (!last) throw new UsageError('there is no step to run; "help" lists them');
    if (last.node.role !== "output" && !this.globals.save) {
      const outputs = listOf((await this.#named("output")).map((name) => `"${name} FILE"`));
      throw new UsageError(
        `${last.node.name}: nothing writes its result; end with ${outputs}, or give --save`,
      );
    }
    return { kind: "steps", nodes: this.#nodes };
  }

  /** Reads steps up to a `]` or the end. A filter that comes first works on `start`. */
  async #pipeline(start?: Terrain): Promise<Terrain | undefined> {
    let last: Terrain | undefined;
    while (this.words.peek() !== undefined && this.words.peek() !== "]") {
      const node = await this.#node(this.words.take()!, last);
      const input = takesInput(node) ? last ?? start : undefined;
      if (takesInput(node) && !input) {
        const starts = [
          ...(await this.#named("source")).map((name) => `${name} FILE`),
          ...await this.#named("generator"),
        ];
        throw new UsageError(
          `${node.name}: there is no terrain to work on; begin with ${listOf(starts)}`,
        );
      }
      if (!takesInput(node) && last && last.node.role !== "output") {
        throw new UsageError(
          `${node.name}: starts a new terrain, which would drop the result of ${last.node.name}; ` +
            `write that first, or give [ ${node.name} … ] to a step as its second input`,
        );
      }
      const given = await readArguments(this, node, (name) => this.#secondInput(name, input));
      last = this.#add(terrainOf(node, given, input));
    }
    return last;
  }

  async #secondInput(name: string, start?: Terrain): Promise<Terrain> {
    const { words } = this;
    if (!words.open()) {
      const file = words.take()!;
      if (/^-?\d*\.?\d+$/.test(file) && !platformHost().files.peek(file)) {
        throw new UsageError(
          `${name} must be a file or steps in brackets; for one value all over, write ` +
            `--${name} [ constant --value ${file} ]`,
        );
      }
      if (!this.isStep(file.split(" --")[0])) {
        return this.#add(terrainOf(await this.#node(READER), { file }));
      }
      throw new UsageError(
        `${name} must be a file or steps in brackets, as in --${name} [ ${file} ], got ${
          quote(file)
        }`,
      );
    }
    if (words.depth > MAX_DEPTH) throw new UsageError(`brackets nest more than ${MAX_DEPTH} deep`);
    const last = await this.#pipeline(start);
    if (!words.close()) throw new UsageError(`the "[" after --${name} has no "]"`);
    if (!last) throw new UsageError(`the brackets after --${name} are empty`);
    return last;
  }

  async #node(word: string, previous?: Terrain): Promise<Definition> {
    const node = await nodeFrom(this.#registry, word);
    if (node) return node;
    const error = new UsageError(await this.#whyNoStep(word, previous));
    throw previous && /^[[\d-]/.test(word) ? blame(previous.node.name, error) : error;
  }

  async #whyNoStep(word: string, previous?: Terrain): Promise<string> {
    const commands = ["help", ...COMMAND_NAMES];
    if (commands.includes(word)) return `${word} is a command, not a step, so it must come first`;
    if (word.startsWith("[")) return "brackets must follow an option that takes a terrain";
    if (/^[-+]?[\d.,]+$/.test(word)) {
      if (/^[-+]?[\d.,]+$/.test(this.words.earlier ?? "")) {
        return `${quote(word)} follows no option; two numbers are one word, as in 3,4`;
      }
      const takers = Object.entries(previous?.node.options ?? {})
        .filter(([key, option]) => option.kind !== "file" && takes(option, key, word))
        .slice(0, 3).map(([key]) => `--${kebabCase(key)} ${word}`);
      const hint = takers.length ? ` (did you mean ${listOf(takers)}?)` : "";
      return `${quote(word)} follows no option${hint}`;
    }
    if (this.isStep(word.split(" ")[0])) {
      return `${quote(word)} is one word; leave out the quotes around a step and its options`;
    }
    if (/[./\\]|^-$/.test(word)) {
      if (previous?.node.role === "source" && isBeside(word, previous.options.file)) {
        return `${quote(word)} is not a step${QUOTE_IT}`;
      }
      const opener = /\.jsonc?$/i.test(word) ? "run" : READER;
      const step = previous ? (await this.#named("output"))[0] : opener;
      return `${quote(word)} is not a step (did you mean "${step} ${word}"?)`;
    }
    const hint = suggestion(word, [...this.#registry.keys(), ...previous ? [] : commands]);
    return `unknown step ${quote(word)}${hint}; "help" lists the steps`;
  }

  async #named(role: Definition["role"]): Promise<string[]> {
    const nodes = [...(await allOf(this.#registry)).values()];
    return nodes.filter((node) => node.role === role).map(({ name }) => name);
  }

  #add(terrain: Terrain): Terrain {
    const { name } = terrain.node;
    const use = (this.#uses.get(name) ?? 0) + 1;
    this.#uses.set(name, use);
    this.#nodes.set(use === 1 ? name : `${name}_${use}`, terrain);
    return terrain;
  }
}
