import { UsageError } from "../core/errors.ts";
import type { Option } from "../core/options/option.ts";
import { kebabCase, quote, suggestion } from "../core/text.ts";
import { commandsOf, GLOBAL_OPTIONS, READER, type Syntax } from "./commands.ts";
import { VERSION } from "../core/version.ts";

type Shown = Pick<Option, "kind" | "summary" | "allowed" | "required" | "default">;
type Topic = Syntax<Shown>;

/** What the help needs of some steps, by their names. */
export type Topics = ReadonlyMap<string, Topic>;

const LINE = 100;
const MARGIN = 26;

/** The help that a command asks for: on the step named last before `--help`, or on everything. */
export function help(
  args: readonly string[],
  families: ReadonlyMap<string, Topics>,
  catalogue: Topics,
): string {
  const topics = new Map<string, Topic>([...catalogue, ...commandsOf(catalogue.get(READER))]);
  const at = args.findIndex((word) => /^(help|--help|-h)$/.test(word));
  const named = args.slice(0, at).map((word) => word.replace(/^\[/, ""))
    .findLast((word) => topics.has(word));
  const next = args[at + 1];
  const topic = named ?? (next?.startsWith("-") || next === "help" ? undefined : next);
  if (topic === undefined) return overview(families, catalogue);
  if (topics.has(topic)) return page(topics.get(topic)!);
  throw new UsageError(
    `unknown step ${quote(topic)}${suggestion(topic, [...topics.keys()])}; "help" lists the steps`,
  );
}

function overview(families: ReadonlyMap<string, Topics>, catalogue: Topics): string {
  const entries = (steps: Topics) =>
    [...steps.values()].map((step) => entry(usageOf(step), step.summary));
  return [
    `Drumlin ${VERSION} makes, smooths and ships terrain heightmaps.`,
    "",
    "Usage: drumlin [WORLD OPTIONS] STEP [OPTIONS] STEP [OPTIONS] …",
    "",
    "Each step works on the result of the one before, and outputs pass their input on. A second",
    "input, such as a mask, is a file or steps in brackets: --mask [ STEP [OPTIONS] … ].",
    ...[...families].flatMap(([name, nodes]) => nodes.size ? ["", name, ...entries(nodes)] : []),
    "",
    "Commands",
    ...entries(commandsOf(catalogue.get(READER))),
    entry("help STEP", "Lists a step's options."),
    entry("--version", "Prints the version."),
    "",
    "World options",
    ...rowsOf(GLOBAL_OPTIONS).map(({ flag, summary }) => entry(flag, summary)),
  ].join("\n");
}

function page(step: Topic): string {
  const paragraphs = [step.summary, ...step.details?.split("\n\n") ?? []];
  return [
    `Usage: ${usageOf(step)} [OPTIONS]`,
    ...paragraphs.map((text) => wrap(text, LINE).join("\n")),
    optionList(step.options),
  ].join("\n\n").trimEnd();
}

function optionList(options: Topic["options"]): string {
  return rowsOf(options).map(({ flag, summary, allowed, required, default: value }) => {
    const presence = required ? "; required" : value === undefined ? "" : `; default ${value}`;
    return `${entry(flag, summary)}\n${entry("", `(${allowed}${presence})`)}`;
  }).join("\n");
}

function entry(term: string, text: string): string {
  const newLine = `\n${" ".repeat(MARGIN)}`;
  const head = term.length + 4 > MARGIN ? `  ${term}${newLine}` : `  ${term}`.padEnd(MARGIN);
  return head + wrap(text, LINE - MARGIN).join(newLine);
}

/** Breaks a text into lines at its spaces. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.trim().split(/\s+/)) {
    if (lines.length && lines.at(-1)!.length + word.length < width) {
      lines.push(`${lines.pop()} ${word}`);
    } else lines.push(word);
  }
  return lines;
}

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
  point: "X,Y,Z",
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
export function usageOf({ name, options, usage }: Topic): string {
  const needed = rowsOf(options).filter(({ required }) => required).map(({ flag }) => flag);
  return usage ?? [name, ...needed].join(" ");
}

/** A row for each option. */
export function rowsOf(options: Topic["options"]): OptionRow[] {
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

function defaultOf({ kind, default: value }: Shown): string | undefined {
  if (value === undefined || kind === "flag") return undefined;
  return typeof value === "object" && kind !== "pair" ? JSON.stringify(value) : String(value);
}
