import { platformHost } from "../host.ts";
import { Terrain } from "../terrain.ts";
import { listOf } from "../text.ts";
import type { Declared, Presence } from "./numbers.ts";
import { checkFields, checkValue, type Option, type Options, type Values } from "./option.ts";

/** Declares one word out of a few. */
export function choice<const C extends string, const P extends Presence<C>>(
  summary: string,
  choices: readonly C[],
  rules?: P,
): Declared<C, P> {
  return {
    ...rules,
    kind: "choice",
    summary,
    allowed: listOf(choices),
    schema: { enum: choices },
    parse: (word) => word,
    accept: (value) => choices.find((choice) => choice === value),
  };
}

/** Declares a switch that is off unless it is given. Its flag takes no value. */
export function flag(summary: string): Option<boolean> {
  return {
    kind: "flag",
    summary,
    default: false,
    allowed: "true or false",
    schema: { type: "boolean" },
    parse: (word) => word === "true" ? true : word === "false" ? false : word,
    accept: (value) => typeof value === "boolean" ? value : undefined,
  };
}

/** Declares a second input, which the command line takes as a file or a pipeline in brackets. */
export function terrain<const P extends { required?: boolean }>(
  summary: string,
  rules?: P,
): Declared<Terrain, P> {
  return {
    ...rules,
    kind: "terrain",
    summary,
    allowed: "a terrain",
    schema: { type: "string" },
    parse: (word) => word,
    accept: (value) => value instanceof Terrain ? value : undefined,
  };
}

/** Declares a list of second inputs, whose flag is given once for each. None sets the grid. */
export function terrains(summary: string, { max }: { max: number }): Option<readonly Terrain[]> {
  const each = list(summary, terrain(summary), { min: 1, max, required: true });
  return { ...each, kind: "terrains" };
}

/** Declares a step's file: a path, or `-` for a standard stream. It is always named `file`. */
export function file(summary: string): Option<string> {
  return {
    kind: "file",
    summary,
    required: true,
    allowed: "a file name",
    schema: { type: "string", minLength: 1 },
    parse: (word) => word,
    accept(value) {
      if (value instanceof URL && value.protocol === "file:") {
        return platformHost().files.paths.fromUrl(value);
      }
      return typeof value === "string" && value !== "" ? value : undefined;
    },
  };
}

/** The length of a list. */
export interface ListRules<T> extends Presence<readonly T[]> {
  /** The fewest items. */
  min?: number;
  /** The most items. */
  max: number;
}

/** Declares a list, which the command line takes as JSON or `@file`. */
export function list<T, const P extends ListRules<T>>(
  summary: string,
  item: Option<T>,
  rules: P,
): Declared<readonly NonNullable<T>[], P> {
  const { min = 0, max } = rules;
  return {
    kind: "list",
    summary,
    default: rules.default as NonNullable<T>[] | undefined,
    required: rules.required,
    allowed: `a list of ${min ? `${min} to` : "up to"} ${max} items, each ${item.allowed}`,
    schema: { type: "array", items: item.schema, minItems: min, maxItems: max },
    parse: parseJson,
    accept(value, name) {
      if (!Array.isArray(value) || value.length < min || value.length > max) return undefined;
      return Object.freeze(Array.from(value, (one, i) => checkValue(item, one, `${name}[${i}]`)!));
    },
  };
}

/** Declares an object with named fields, as the item of a {@linkcode list}. */
export function record<D extends Options>(fields: D): Option<Values<D>> {
  return {
    kind: "list",
    summary: "",
    allowed: `{${Object.keys(fields).join(", ")}}`,
    schema: objectSchema(fields),
    parse: parseJson,
    accept: (value, name) => Object.freeze(checkFields(fields, value, name)) as Values<D>,
  };
}

/** The JSON Schema of an object that has these fields and no others. */
export function objectSchema(fields: Options): {
  type: "object";
  properties: Record<string, unknown>;
  required: string[];
  additionalProperties: false;
} {
  const entries = Object.entries(fields);
  return {
    type: "object",
    properties: Object.fromEntries(entries.map((
      [key, option],
    ) => [key, { description: option.summary, ...option.schema, default: option.default }])),
    required: entries.filter(([, option]) => option.required).map(([key]) => key),
    additionalProperties: false,
  };
}

/** A word as JSON, or as it is if it is not that. */
export function parseJson(word: string): unknown {
  try {
    return JSON.parse(word);
  } catch {
    return word;
  }
}

/** Declares text that is not blank. `allowed` says what it may be. */
export function text<const P extends { required?: boolean }>(
  summary: string,
  allowed: string,
  rules?: P,
): Declared<string, P> {
  return {
    ...rules,
    kind: "text",
    summary,
    allowed,
    schema: { type: "string", minLength: 1 },
    parse: (word) => word,
    accept: (value) => typeof value === "string" && value.trim() ? value : undefined,
  };
}
