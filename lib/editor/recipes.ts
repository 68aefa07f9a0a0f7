// The recipes are those of examples/recipes/. They come from wherever this file did. From a URL
// they are imported as text, as the page's files are, so that Deno caches them.

import { Buffer } from "node:buffer";
import type { Catalogue } from "../core/definition.ts";
import { UsageError } from "../core/errors.ts";
import type { Files } from "../core/host.ts";
import { isPath } from "../core/options/option.ts";
import { quote } from "../core/text.ts";
import { parseJson } from "../graph/json.ts";
import type { GraphDocument, Recipe } from "./protocol.ts";
import { store } from "./store.ts";

/** What tools/make_recipe_index.ts writes. Bytes are in base64, since only text can be imported. */
export interface RecipeIndex {
  /** By recipe, in the order in which they are offered: a WebP. */
  pictures: Record<string, string>;
  /** By name, the recipes' inputs that are not text. */
  inputs: Record<string, string>;
}

export async function listRecipes(): Promise<Recipe[]> {
  const { pictures } = await recipeIndex();
  return await Promise.all(
    Object.entries(pictures).map(async ([name, picture]) => ({
      name,
      line: firstSentence(await recipeText(`${name}.json`)),
      picture: `data:image/webp;base64,${picture}`,
    })),
  );
}

/**
 * Copies a recipe's inputs into a folder, and gives its text for that folder. Its outputs are named
 * after a stem that no file there has.
 */
export async function prepareRecipe(
  recipe: string,
  files: Files,
  folder: string,
  catalogue: Catalogue,
): Promise<{ stem: string; text: string }> {
  const index = await recipeIndex();
  if (!Object.hasOwn(index.pictures, recipe)) {
    throw new UsageError(`there is no recipe ${quote(recipe)}`);
  }
  // The schema's path holds only in the recipes' own folder.
  let text = (await recipeText(`${recipe}.json`)).replace(/^ *"\$schema".*\r?\n/m, "");
  const { inputs, outputs } = filesIn(parseJson(text, recipe) as GraphDocument, catalogue);
  const stem = freeStem(recipe, files.list(folder).filter((name) => !inputs.includes(name)));
  const incoming = await Promise.all(inputs.map(async (name) => ({
    name,
    content: [
      name in index.inputs
        ? Buffer.from(index.inputs[name], "base64")
        : Buffer.from(await recipeText(name)),
    ],
  })));
  const copies = await store(files, folder, incoming);
  const rename = (from: string, to: string) => text = text.replaceAll(`"${from}"`, `"${to}"`);
  inputs.forEach((name, k) => rename(name, copies[k]));
  for (const name of outputs) rename(name, name.replace(recipe, stem));
  return { stem, text };
}

/** The names of the files that a recipe reads, and of those that it writes. */
export function filesIn(
  { nodes }: GraphDocument,
  catalogue: Catalogue,
): { inputs: string[]; outputs: string[] } {
  const inputs = new Set<string>(), outputs = new Set<string>();
  for (const { type, options = {} } of Object.values(nodes)) {
    const node = catalogue.get(type);
    for (const [key, value] of Object.entries(options)) {
      if (!isPath(node?.options[key], value)) continue;
      (key === "file" && node?.role === "output" ? outputs : inputs).add(value);
    }
  }
  return { inputs: [...inputs], outputs: [...outputs] };
}

/** An output may make more files than it names, such as sidecars, but all start with its stem. */
function freeStem(recipe: string, names: readonly string[]): string {
  for (let number = 1;; number++) {
    const stem = number > 1 ? `${recipe}-${number}` : recipe;
    const start = new RegExp(`^${stem}[-_.]`, "i");
    if (!names.some((name) => start.test(name))) return stem;
  }
}

function firstSentence(text: string): string {
  const comment = text.slice(0, text.indexOf("\n{")).replace(/\s*\/\/\s*/g, " ").trim();
  return comment.split(/(?<=\.) /)[0];
}

async function recipeIndex(): Promise<RecipeIndex> {
  return JSON.parse(await textAt("./recipe_index.json"));
}

function recipeText(name: string): Promise<string> {
  return textAt(`../../examples/recipes/${name}`);
}

async function textAt(path: string): Promise<string> {
  const url = new URL(path, import.meta.url);
  // Within node_modules, Deno refuses to import a .json as text.
  if (url.protocol === "file:") return await Deno.readTextFile(url);
  return (await import(url.href, { with: { type: "text" } })).default;
}
