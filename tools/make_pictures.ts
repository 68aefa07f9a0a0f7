// Remakes every picture and pasted value that a test compares: run it when a node's look changes.
// It needs bash, ffmpeg and Blender. tests/support/make_screenshots.ts takes the screenshots.
import { fileURLToPath } from "node:url";

const inRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

async function run(script: string): Promise<void> {
  const args = ["run", "-A", inRoot(script)], cwd = inRoot("examples");
  const { success } = await new Deno.Command(Deno.execPath(), { args, cwd }).spawn().status;
  if (!success) throw new Error(`${script} failed`);
}

async function allButRecipes(): Promise<void> {
  for (const { name } of [...Deno.readDirSync(inRoot("examples"))]) {
    if (name.endsWith(".png")) await run(`examples/${name.replace(/png$/, "ts")}`);
  }
  await run("tools/make_tutorial.ts");
  await run("tools/make_gallery.ts");
}

await Promise.all([run("tools/make_recipes.ts"), allButRecipes()]);
await run("tools/make_recipe_index.ts");
