import { blame, UsageError } from "../core/errors.ts";
import type { Terrain } from "../core/terrain.ts";
import { type Option, type Options, unknownOption } from "../core/options/option.ts";
import { camelCase, kebabCase, quote, suggestion } from "../core/text.ts";
import { lazy } from "../core/lazy.ts";
import { ALLOW, GLOBAL_OPTIONS, type Syntax } from "./commands.ts";
import type { Words } from "./words.ts";

/** The state that all parts of one command share while it is read. */
export interface ParseState {
  readonly words: Words;
  /** The options that belong to no step. */
  readonly globalOptions: Options;
  /** The world options and switches met so far. */
  readonly globals: Record<string, unknown>;
  /** The indices of the words that gave each of those, if they stand outside brackets. */
  readonly places: Map<string, number[] | undefined>;
  /** The `@file` lists that were read. */
  readonly lists: string[];
  isStep(word: string): boolean;
}

/** Reads the value of a second input. */
export type SecondInput = (name: string) => Promise<Terrain>;

/**
 * Reads a step's file and options, up to the next step. Values are parsed but not yet checked.
 * Options that the step lacks go to the world.
 */
export async function readArguments(
  reading: ParseState,
  step: Pick<Syntax, "name" | "options">,
  secondInput?: SecondInput,
): Promise<Record<string, unknown>> {
  const { words } = reading;
  const given: Record<string, unknown> = {};
  try {
    for (let word = words.peek(); word !== undefined && word !== "]"; word = words.peek()) {
      if (isOption(word)) await readOption(reading, step, given, secondInput);
      else if (step.options.file && !("file" in given)) given.file = readFileName(reading, "file");
      else break;
    }
  } catch (error) {
    throw blame(step.name, error);
  }
  return given;
}

/** Reads a word that has to be a file's name. */
export function readFileName({ words, isStep }: ParseState, name: string): string {
  const word = words.take()!;
  if (!isStep(word)) return word;
  throw new UsageError(
    `${name} is missing before the step ${quote(word)}; for a file of that name, write ./${word}`,
  );
}

/** Whether a word is an option. A dash that a word processor made of `--` counts, to be refused. */
function isOption(word: string): boolean {
  return /^(--|[-–—][a-z][a-z-]*(=|$))/i.test(word);
}

async function readOption(
  reading: ParseState,
  step: Pick<Syntax, "name" | "options">,
  given: Record<string, unknown>,
  secondInput?: SecondInput,
): Promise<void> {
  const start = reading.words.position;
  const word = reading.words.take()!;
  const [, dashes, name, attached] = word.match(/^(--|.)([^=]*)(?:=(.*))?$/s)!;
  if (dashes !== "--") {
    throw new UsageError(`an option begins with two hyphens, as in --${name}, got ${quote(word)}`);
  }
  const key = camelCase(name);
  const own = Object.hasOwn(step.options, key);
  if (!own && !Object.hasOwn(reading.globalOptions, key)) throw unknown(key, step);
  const [option, values] = own
    ? [step.options[key], given]
    : [reading.globalOptions[key], reading.globals];
  const repeats = option.kind === "terrains" || option === ALLOW;
  const value = () =>
    option.kind.startsWith("terrain") ? secondInput!(name) : readValue(reading, option, name);
  try {
    if (Object.hasOwn(values, key) && !repeats) throw new UsageError(`${name} is given twice`);
    if (attached !== undefined) reading.words.putBack(attached);
    const next = reading.words.peek();
    if (attached === undefined && option.kind === "flag" && next !== "true" && next !== "false") {
      values[key] = true;
    } else if (attached === undefined && (next === undefined || /^(--|\]$)/.test(next))) {
      const allowed = option.kind.startsWith("terrain")
        ? `a file or steps in brackets, as in --${name} [ ${name === "water" ? name : "noise"} ]`
        : option.allowed;
      throw new UsageError(`${name} needs a value; it must be ${allowed}`);
    } else values[key] = repeats ? [...values[key] as [] ?? [], await value()] : await value();
  } catch (error) {
    throw own ? error : blame("world", error);
  }
  if (own) return;
  const last = reading.words.position! - 1;
  reading.places.set(key, start === undefined ? undefined : [start, last]);
}

async function readValue(reading: ParseState, option: Option, name: string): Promise<unknown> {
  if (option.kind === "file") return readFileName(reading, name);
  const word = reading.words.take()!;
  // A list of shapes is read as any file of shapes is.
  if (option.kind === "shapes") return option.parse(word.replace(/^@(?=.)/, ""));
  if (option.kind !== "list" || !/^@./.test(word)) return option.parse(word);
  const { readJson } = await lazy<typeof import("../graph/json.ts")>("lib/graph/json.ts");
  reading.lists.push(word.slice(1));
  return await readJson(word.slice(1));
}

function unknown(key: string, { name, options }: Pick<Syntax, "name" | "options">): UsageError {
  const [own, global] = [Object.keys(options), Object.keys(GLOBAL_OPTIONS)];
  if (name === "world") return unknownOption(key, global);
  const near = (keys: string[]) => suggestion(kebabCase(key), keys.map(kebabCase));
  const error = unknownOption(key, own);
  if (!near(own) && near(global)) error.message += `; the world has more${near(global)}`;
  return error;
}
