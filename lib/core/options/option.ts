import { blame, UsageError } from "../errors.ts";
import type { Tools } from "../definition.ts";
import type { Grid } from "../grid.ts";
import type { Feature } from "../shapes/feature.ts";
import { kebabCase, listOf, quote, suggestion } from "../text.ts";

/** One option of a node. Checks, flags, help and the JSON Schema all come from it. */
export interface Option<T = unknown> {
  /** What sort of value it takes. */
  readonly kind:
    | "number"
    | "pair"
    | "point"
    | "choice"
    | "flag"
    | "text"
    | "list"
    | "file"
    | "shapes"
    | "terrain"
    | "terrains";
  /** One sentence on what it does. */
  readonly summary: string;
  /** What it accepts, in words that follow "must be". */
  readonly allowed: string;
  /** What it accepts, as JSON Schema. */
  readonly schema: Readonly<Record<string, unknown>>;
  /** The unit of its numbers. */
  readonly unit?: string;
  /** The value when none is given. */
  readonly default?: T;
  /** True if it has to be given. */
  readonly required?: boolean;
  /** Reads a word of the command line. A word that makes no sense is left for `accept` to refuse. */
  parse(word: string): unknown;
  /** Gives the value in its one standard form, or undefined if it is not allowed. */
  accept(value: unknown, name: string): T | undefined;
  /** For shapes: the kinds that the node can use. */
  readonly takes?: readonly Feature["kind"][];
  /** For shapes: the sizes that the node reads. */
  readonly uses?: readonly ("width" | "height")[];
  /** What it is of something on the map, which the editor then gives a handle. */
  readonly handle?: "place" | "width" | "radius" | "angle";
  /**
   * Set if a graph file's saved view takes the place of `true`.
   *
   * @internal
   */
  readonly savedView?: boolean;
  /**
   * For shapes: reads them, once for a job.
   *
   * @internal
   */
  open?(value: unknown, tools: Tools): Promise<OpenShapes>;
  /**
   * For a point that is given as shapes: what the node gets in their place.
   *
   * @internal
   */
  fromShapes?(features: readonly Feature[]): T;
}

/**
 * Puts shapes that have been read on a map. `fitted` is that map as a game engine takes it, which
 * has the same centre, but may reach further.
 *
 * @internal
 */
export type OpenShapes = (
  grid: Grid,
  note: (text: string) => void,
  fitted?: Grid,
) => readonly Feature[] | Promise<readonly Feature[]>;

/** Whether an option's value is the path of a file. */
export function isPath(option: Option | undefined, value: unknown): value is string {
  return (option?.kind === "file" || isShapes(option, value)) && typeof value === "string";
}

/** Whether an option's value is shapes, which a point may be too. */
export function isShapes(option: Option | undefined, value: unknown): boolean {
  return value !== undefined &&
    (option?.kind === "shapes" || option?.kind === "point" && !isNumbers(value));
}

/** Whether a value is meant as a list of numbers, and not of shapes. */
export function isNumbers(value: unknown): value is unknown[] {
  return Array.isArray(value) && !isPlainObject(value[0]);
}

/** Options by their camelCase names. */
export type Options = Readonly<Record<string, Option>>;

/** The checked values of some options. */
export type Values<D> = { [K in keyof D]: D[K] extends Option<infer T> ? T : never };

/**
 * Checks what a user gave a step, and fills in the defaults. The library, graph files and the
 * command line all come through here, so they give the same messages.
 */
export function checkOptions<D extends Options>(step: string, declared: D, given: unknown) {
  try {
    return checkFields(declared, given ?? {}) as Values<D>;
  } catch (error) {
    throw blame(step, error);
  }
}

/** Checks an object's fields. `path` names the object, if it is inside an option. */
export function checkFields(declared: Options, given: unknown, path = ""): Record<string, unknown> {
  if (!isPlainObject(given)) {
    throw new UsageError(`${path || "options"} must be an object, got ${quote(given)}`);
  }
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(declared, key));
  if (unknown !== undefined) throw unknownOption(unknown, Object.keys(declared), path);

  const values: Record<string, unknown> = {};
  for (const [key, option] of Object.entries(declared)) {
    const name = path ? `${path}.${key}` : kebabCase(key);
    const value = given[key] === undefined ? option.default : given[key];
    if (value !== undefined) values[key] = checkValue(option, value, name);
    else if (option.required) {
      throw new UsageError(`${name} is missing; it must be ${option.allowed}`);
    }
  }
  return values;
}

/** Checks one value, and gives it in its standard form. */
export function checkValue<T>(option: Option<T>, value: unknown, name: string): T {
  const accepted = option.accept(value, name);
  if (accepted !== undefined) return accepted;
  const choices = option.schema.enum as string[] | undefined;
  const hint = choices && typeof value === "string" ? suggestion(value, choices) : "";
  throw new UsageError(`${name} must be ${option.allowed}, got ${quote(value)}${hint}`);
}

/** The error for an option that is not among `keys`. */
export function unknownOption(key: string, keys: string[], path = ""): UsageError {
  const name = kebabCase(key);
  const names = keys.map(kebabCase);
  if (names.includes(name)) {
    const spelling = keys[names.indexOf(name)];
    return new UsageError(`option ${quote(key)} is spelled "${spelling}" here`);
  }
  const longer = names.find((one) => one.endsWith(`-${name}`));
  const hint = suggestion(name, names) || (longer ? suggestion(longer, names) : "");
  return new UsageError(
    `unknown option ${quote(name)}${path && ` in ${path}`}${hint}; ` +
      (names.length ? `the options are ${listOf(names, "and")}` : "there are no options"),
  );
}

/** Whether a value is an object literal, as opposed to an array or an instance of a class. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value));
}
