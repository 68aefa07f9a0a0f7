// Writes the files that decide what is loaded when. docs/development.md, "Start-up", explains them.

import { camelCase } from "../lib/core/text.ts";
import { CATALOGUE, FAMILIES } from "../nodes/catalogue.ts";

const ROOT = new URL("../", import.meta.url);
const HEAD = "// deno-fmt-ignore-file\n// Made by `deno task docs`.\n";

/** The text of each of those files, by its path in the project. */
export function loadingFiles(): Record<string, string> {
  return {
    "nodes/registry.ts": registry(),
    "nodes/mod.ts": nodeExports(),
    "lib/jobs/imports.ts": literalImports(),
    "offline.ts": offline(),
  };
}

const textOf = (path: string) => Deno.readTextFileSync(new URL(path, ROOT));
const pathOf = (url?: string) => url!.slice(ROOT.href.length);

/** The paths that the files in a folder give to `lazy`. */
function lazyPathsIn(folder: string): string[] {
  const paths = [...Deno.readDirSync(new URL(folder, ROOT))].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return lazyPathsIn(`${folder}${name}/`);
    if (folder + name === "lib/jobs/imports.ts") return [];
    return textOf(folder + name).match(/(?<=")lib\/[\w/]+\.ts(?=")/g) ?? [];
  });
  return [...new Set(paths)].sort();
}

function literalImports(): string {
  const paths = new Set(
    ["algorithms", "core", "engine", "io", "jobs"].flatMap((one) => lazyPathsIn(`lib/${one}/`)),
  );
  const specifier = (path: string) => path.replace("lib/jobs/", "./").replace(/^lib/, "..");
  return `${HEAD}
import { addImports } from "../core/lazy.ts";
import { addFiles } from "../hosts/detect.ts";

/** Gives back what it is given, which can then read and write in a bundle or with no permission. */
export function withImports<T>(value: T): T {
  addFiles();
  addImports({
${[...paths].map((path) => `    "${path}": () => import("${specifier(path)}"),`).join("\n")}
  });
  return value;
}
`;
}

function offline(): string {
  const nodes = [...CATALOGUE.values()].map(({ url }) => pathOf(url));
  const paths = new Set([
    ...["algorithms", "cli", "core", "engine", "io", "jobs"].flatMap((one) =>
      lazyPathsIn(`lib/${one}/`)
    ),
    "nodes/catalogue.ts",
    ...nodes,
  ]);
  return `${HEAD}
/**
 * Imports all of Drumlin, so that \`deno cache offline.ts\` fetches it for use without a network.
 * A bundle of the command line imports it too.
 *
 * @module
 */

import "./mod.ts";
import "./cli.ts";
import { addImports } from "./lib/core/lazy.ts";
import { addFiles } from "./lib/hosts/detect.ts";

addFiles();
addImports({
${[...paths].map((path) => `  "${path}": () => import("./${path}"),`).join("\n")}
});
`;
}

/** Nodes that may read or write are exported through `withImports`, with their own comments and types. */
function nodeExports(): string {
  const folders = new Set(CATALOGUE.values().map(({ url }) => pathOf(url).split("/")[1]));
  const imports = [], exports = [];
  for (const { name, role, url, options: declared } of CATALOGUE.values()) {
    // Not `erode` for its `lakes`: every reader would come into the smallest bundles.
    const takesShapes = declared.shapes?.kind === "shapes";
    if (role !== "source" && role !== "output" && !takesShapes) continue;
    const [own, path] = [camelCase(name), pathOf(url)];
    const [, comment, type, options] = textOf(path).match(
      String.raw`(/\*\*(?:(?!\*/)[^])*\*/)\nexport const ${own}: (\w+)<(\w+)> =`,
    )!;
    imports.push(`import { ${own} as _${own}, type ${options} } from ".${path.slice(5)}";`);
    exports.push(
      `${comment.replaceAll('"../../', '"../')}\n` +
        `export const ${own}: ${type}<${options}> = /* @__PURE__ */ withImports(_${own});`,
    );
  }
  return `${HEAD}
import type { Filter, Source } from "../lib/engine/node.ts";
import { withImports } from "../lib/jobs/imports.ts";
import type { Output } from "../lib/jobs/output.ts";
${imports.join("\n")}

${[...folders].map((folder) => `export * from "./${folder}/mod.ts";`).join("\n")}

${exports.join("\n\n")}
`;
}

function registry(): string {
  const entries = [...FAMILIES].flatMap(([family, nodes]) =>
    [...nodes.values()].map(({ name, url, summary, details, options }) => {
      const rows = Object.entries(options).map(([key, option]) => {
        const { kind, summary, allowed, required } = option;
        const shown = { kind, summary, allowed, required, default: option.default };
        return `    ${key}: ${JSON.stringify(shown)},\n`;
      });
      const fields = JSON.stringify({ name, family, path: pathOf(url), summary, details });
      return `  { ${fields.slice(1, -1)}, options: {\n${rows.join("")}  } },`;
    })
  );
  return `${HEAD}
import type { Node, Registry } from "../lib/core/definition.ts";
import { lazy } from "../lib/core/lazy.ts";
import type { Option } from "../lib/core/options/option.ts";
import { camelCase } from "../lib/core/text.ts";

/** Where each node is, and what the help says of it. */
export const LISTINGS: readonly {
  name: string;
  family: string;
  path: string;
  summary: string;
  details?: string;
  options: Record<string, Pick<Option, "kind" | "summary" | "allowed" | "required" | "default">>;
}[] = [
${entries.join("\n")}
];

/** Every node, imported only when a command names it. */
export const REGISTRY: Registry = new Map(LISTINGS.map(({ name, path }) => [
  name,
  async () => (await lazy<Record<string, Node>>(path))[camelCase(name)].definition,
]));
`;
}
