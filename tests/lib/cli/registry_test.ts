import assert from "node:assert/strict";
import { join } from "node:path";
import { help } from "../../../lib/cli/help.ts";
import { allOf } from "../../../lib/cli/registry.ts";
import { CATALOGUE, FAMILIES } from "../../../nodes/catalogue.ts";
import { LISTINGS, REGISTRY } from "../../../nodes/registry.ts";
import { ROOT, run, scratch } from "../../support/environment.ts";

/** The URL of every module that a command runs, as V8's coverage records them. */
async function modulesRunBy(command) {
  using folder = scratch();
  const args = ["run", "-RW", "--coverage=ran", join(ROOT, "cli.ts"), ...command.split(" ")];
  const { code, stderr } = await run(Deno.execPath(), args, { cwd: folder.path });
  assert.equal(code, 0, stderr);
  return [...Deno.readDirSync(folder.at("ran"))]
    .map(({ name }) => JSON.parse(Deno.readTextFileSync(folder.at(`ran/${name}`))).url);
}

Deno.test("the registry holds the catalogue's nodes, in its order", async () => {
  assert.deepEqual([...await allOf(REGISTRY)], [...CATALOGUE]);
});

Deno.test("a small PNG job loads no node but its own", async () => {
  const urls = await modulesRunBy("--size 256 waves write a.png");
  const loaded = CATALOGUE.values().filter(({ url }) => urls.includes(url));
  assert.deepEqual([...loaded.map(({ name }) => name)].sort(), ["waves", "write"]);
});

Deno.test("the help loads no node, and says what the nodes declare", async () => {
  const urls = await modulesRunBy("help");
  assert.deepEqual([...CATALOGUE.values()].filter(({ url }) => urls.includes(url)), []);
  const listed = new Map(LISTINGS.map((listing) => [listing.name, listing]));
  for (const name of [...CATALOGUE.keys(), "info"]) {
    assert.equal(help(["help", name], FAMILIES, listed), help(["help", name], FAMILIES, CATALOGUE));
  }
  const { stdout } = await run(Deno.execPath(), ["run", "--no-prompt", join(ROOT, "cli.ts")]);
  assert.equal(stdout, `${help([], FAMILIES, CATALOGUE)}\n`);
});
