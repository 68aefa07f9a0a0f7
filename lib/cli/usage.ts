import type { Option, Options } from "../core/options/option.ts";
import { kebabCase } from "../core/text.ts";
import type { Syntax } from "./commands.ts";

/** One option, as the help and the reference show it. */
export interface OptionRow {
  /** What to type, such as `--skew N`. */
  flag: string;
  summary: string;
  allowed: string;
  /** The default as it would be typed, if there is one. */
  default?: string;
  required: boolean;
}

const PLACEHOLDERS: Partial<Record<Option["kind"], string>> = {
  number: "N",
  pair: "A,B",
  choice: "WORD",
  terrains: "TERRAIN",
};

const WAYS: Partial<Record<Option["kind"], (allowed: string) => string>> = {
  terrain: () => "a file, or steps in brackets",
  terrains: () => "a file, or steps in brackets, once for each",
  list: (allowed) => `${allowed} (JSON or @file)`,
  flag: () => "on if given",
};

/** The shortest form of a step, such as `blend --with TERRAIN`. */
export function usageOf({ name, options, usage }: Syntax): string {
  const needed = rowsOf(options).filter(({ required }) => required).map(({ flag }) => flag);
  return usage ?? [name, ...needed].join(" ");
}

/** A row for each option. */
export function rowsOf(options: Options): OptionRow[] {
  return Object.entries(options).map(([key, option]) => {
    const { kind, summary, allowed, required = false } = option;
    const value = kind === "flag" ? "" : ` ${PLACEHOLDERS[kind] ?? kind.toUpperCase()}`;
    return {
      flag: key === "file" ? "FILE" : `--${kebabCase(key)}${value}`,
      summary,
      allowed: WAYS[kind]?.(allowed) ?? allowed,
      default: defaultOf(option),
      required,
    };
  });
}

function defaultOf({ kind, default: value }: Option): string | undefined {
  if (value === undefined || kind === "flag") return undefined;
  return typeof value === "object" && kind !== "pair" ? JSON.stringify(value) : String(value);
}
