import assert from "node:assert/strict";
import { join } from "node:path";
import { WORLD_OPTIONS } from "../../lib/core/world.ts";
import { camelCase } from "../../lib/core/text.ts";
import { CATALOGUE } from "../../nodes/catalogue.ts";
import { generated } from "../../tools/generate_docs.ts";
import { ROOT, run } from "../support/environment.ts";

Deno.test("the node reference and the schema are up to date", () => {
  for (const [path, text] of Object.entries(generated())) {
    assert(Deno.readTextFileSync(join(ROOT, path)) === text, `${path} is stale: deno task docs`);
  }
});

Deno.test("the JSDoc says what the declarations say", async () => {
  const { stdout } = await run(Deno.execPath(), ["doc", "--json", "mod.ts"], { cwd: ROOT });
  const symbols = new Map(
    Object.values(JSON.parse(stdout).nodes).flatMap(({ symbols }) => symbols)
      .map(({ name, declarations }) => [name, declarations[0]]),
  );
  const sentence = ({ jsDoc }) => jsDoc?.doc.split("\n\n")[0].trim().replace(/\s+/g, " ");
  const documented = (name) => {
    assert(symbols.has(name), `mod.ts does not export ${name}`);
    const { properties = [], extends: bases = [] } = symbols.get(name).def;
    const own = Object.fromEntries(properties.map((field) => [field.name, sentence(field)]));
    return Object.assign({}, ...bases.map(({ repr }) => documented(repr)), own);
  };
  const declared = (options) =>
    Object.fromEntries(Object.entries(options).map(([key, { summary }]) => [key, summary]));

  assert.deepEqual(documented("WorldOptions"), declared(WORLD_OPTIONS));
  for (const [name, { role, summary, options: { file: _, ...options } }] of CATALOGUE) {
    const symbol = symbols.get(camelCase(name));
    assert.equal(sentence(symbol), summary);
    const own = documented(symbol.def.tsType.value.typeParams[0].repr);
    const mask = role === "filter" && documented("MaskOption");
    assert.deepEqual({ ...own, ...mask }, declared(options));
  }
});
