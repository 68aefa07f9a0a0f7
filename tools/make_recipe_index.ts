// Makes lib/editor/recipe_index.json from the recipes and their pictures in the manual, with ffmpeg.
import { fileURLToPath } from "node:url";
import type { RecipeIndex } from "../lib/editor/recipes.ts";

const inRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** These come after the landscapes, as they are for one purpose each. */
const LAST = ["level", "trail", "rescue"];

const BINARY_INPUTS = ["rescue-8-bit.png"];

function thumbnail(recipe: string): string {
  const source = inRoot(`docs/images/recipes/${recipe === "level" ? "level-air" : recipe}.jpg`);
  const filter = "scale=256:160:force_original_aspect_ratio=increase:flags=lanczos,crop=256:160";
  const path = Deno.makeTempFileSync({ suffix: ".webp" });
  try {
    const args = ["-v", "error", "-y", "-i", source, "-vf", filter, "-quality", "55", path];
    const { success } = new Deno.Command("ffmpeg", { args, stderr: "inherit" }).outputSync();
    if (!success) throw new Error(`ffmpeg failed on ${source}`);
    return Deno.readFileSync(path).toBase64();
  } finally {
    Deno.removeSync(path);
  }
}

const names = [...Deno.readDirSync(inRoot("examples/recipes"))].map(({ name }) => name).sort();
const recipes = names.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -5))
  .sort((a, b) => LAST.indexOf(a) - LAST.indexOf(b));
const bytesOf = (name: string) => Deno.readFileSync(inRoot(`examples/recipes/${name}`));
const index: RecipeIndex = {
  pictures: Object.fromEntries(recipes.map((name) => [name, thumbnail(name)])),
  inputs: Object.fromEntries(
    BINARY_INPUTS.map((name) => [name, bytesOf(name).toBase64()]),
  ),
};
Deno.writeTextFileSync(
  inRoot("lib/editor/recipe_index.json"),
  `${JSON.stringify(index, null, 2)}\n`,
);
