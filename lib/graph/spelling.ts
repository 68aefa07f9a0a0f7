import { UsageError } from "../core/errors.ts";
import type { Options } from "../core/options/option.ts";
import { quote } from "../core/text.ts";

/** Makes a function that gives a word as one of `names`, if only its letter case differs. */
export function speller(names: Iterable<string>): <T>(word: T) => T | string {
  const spellings = new Map<string, string | undefined>();
  for (const name of names) {
    // Names that differ only in case have to be typed exactly.
    spellings.set(name.toLowerCase(), spellings.has(name.toLowerCase()) ? undefined : name);
  }
  return (word) =>
    (typeof word === "string" ? spellings.get(word.toLowerCase()) : undefined) ?? word;
}

/** An object with its keys in the letter case of `keys`. */
export function withKeys(object: object, keys: string[]): Record<string, unknown> {
  const spell = speller(keys);
  const fields = new Map<string, unknown>();
  for (const [key, value] of Object.entries(object)) {
    if (fields.has(spell(key))) throw new UsageError(`${quote(spell(key))} is given twice`);
    fields.set(spell(key), value);
  }
  return Object.fromEntries(fields);
}

/** Options with their names and choices in the letter case that they were declared in. */
export function asDeclared(given: object, declared: Options): Record<string, unknown> {
  const options = withKeys(given, Object.keys(declared));
  for (const [key, { kind, schema }] of Object.entries(declared)) {
    if (kind !== "choice" || !(key in options)) continue;
    options[key] = speller(schema.enum as string[])(options[key]);
  }
  return options;
}
