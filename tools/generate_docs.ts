// Writes the files that follow from the nodes' declarations. Run it with `deno task docs`.

import { rowsOf, usageOf } from "../lib/cli/help.ts";
import { schemaOf } from "../lib/graph/schema.ts";
import type { Definition } from "../lib/core/definition.ts";
import { takesInput } from "../lib/engine/node.ts";
import { WORLD_OPTIONS } from "../lib/core/world.ts";
import type { Options } from "../lib/core/options/option.ts";
import { camelCase } from "../lib/core/text.ts";
import { CATALOGUE, FAMILIES } from "../nodes/catalogue.ts";
import { loadingFiles } from "./generate_loading.ts";

/** The text of each generated file, by its path in the project. */
export function generated(): Record<string, string> {
  return {
    "docs/nodes.md": reference(),
    "graph.schema.json": `${JSON.stringify(schemaOf(CATALOGUE), null, 2)}\n`,
    ...loadingFiles(),
  };
}

function reference(): string {
  const links = (names: Iterable<string>) => [...names].map((name) => `[${name}](#${name})`);
  const blocks = [
    "<!-- deno-fmt-ignore-file -->\n<!-- Made by `deno task docs` from the nodes' declarations. -->",
    "# Node reference",
    "Options are spelled here as on the [command line](command-line.md). In the library and in\n" +
    "[graph files](graph-files.md) their names are camelCase, and two numbers are an array.",
    table(
      ["Family", "Nodes"],
      [...FAMILIES].map(([family, nodes]) => [family, links(nodes.keys()).join(", ")]),
    ),
    "## World options",
    optionTable(WORLD_OPTIONS),
    ...[...FAMILIES].flatMap(([name, nodes]) => [`## ${name}`, ...nodes.values().flatMap(section)]),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function section(node: Definition): string[] {
  const parameters = [takesInput(node) && "terrain", node.options.file && "file", "options"];
  const call = `${camelCase(node.name)}(${parameters.filter(Boolean).join(", ")})`;
  return [
    `### ${node.name}`,
    escaped([node.summary, node.details].filter(Boolean).join(" ")),
    `Step: \`${usageOf(node)}\`. Function: \`${call}\`.`,
    optionTable(node.options),
  ];
}

function optionTable(options: Options): string {
  const rows = rowsOf(options).map(({ flag, summary, allowed, required, default: value }) => [
    `\`${flag.split(" ")[0]}\``,
    summary,
    allowed,
    required ? "required" : value === undefined ? "" : `\`${value}\``,
  ]);
  return table(["Option", "Meaning", "Takes", "Default"], rows);
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => escaped(cell).replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

/** Keeps a sentence's code spans, and stops the rest from being taken for markup. */
function escaped(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (found) => found.length === 1 ? `\\${found}` : found);
}

if (import.meta.main) {
  for (const [path, text] of Object.entries(generated())) {
    await Deno.writeTextFile(new URL(`../${path}`, import.meta.url), text);
  }
}
