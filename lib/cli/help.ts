import { UsageError } from "../core/errors.ts";
import type { Catalogue } from "../core/definition.ts";
import type { Options } from "../core/options/option.ts";
import { quote, suggestion } from "../core/text.ts";
import { commandsOf, GLOBAL_OPTIONS, READER, type Syntax } from "./commands.ts";
import type { Families } from "./main.ts";
import { rowsOf, usageOf } from "./usage.ts";
import { VERSION } from "../core/version.ts";

const LINE = 100;
const MARGIN = 26;

/** The help that a command asks for: on the step named last before `--help`, or on everything. */
export function help(args: readonly string[], families: Families, catalogue: Catalogue): string {
  const topics = new Map<string, Syntax>([...catalogue, ...commandsOf(catalogue.get(READER))]);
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

function overview(families: Families, catalogue: Catalogue): string {
  const entries = (steps: ReadonlyMap<string, Syntax>) =>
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

function page(step: Syntax): string {
  const paragraphs = [step.summary, ...step.details?.split("\n\n") ?? []];
  return [
    `Usage: ${usageOf(step)} [OPTIONS]`,
    ...paragraphs.map((text) => wrap(text, LINE).join("\n")),
    optionList(step.options),
  ].join("\n\n").trimEnd();
}

function optionList(options: Options): string {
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
