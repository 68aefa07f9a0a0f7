// Runs the examples in the nodes' comments. `deno test --doc` would load the library anew for each.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, scratch } from "../support/environment.ts";

const NODES = join(ROOT, "nodes");

const examples = readdirSync(NODES, { recursive: true }).filter((name) => name.endsWith(".ts"))
  .sort().flatMap((name) => {
    const text = Deno.readTextFileSync(join(NODES, name));
    return [...text.matchAll(/^ *\* ```(?:ts|js)$([^]*?)^ *\* ```$/gm)].map((match) => ({
      name,
      line: text.slice(0, match.index).split("\n").length,
      code: match[1].replace(/^ *\* ?/gm, ""),
    }));
  });

Deno.test("the nodes' comments have examples", () => assert.ok(examples.length > 50));

for (const { name, line, code } of examples) {
  Deno.test(`the example at nodes/${name}:${line} runs`, async () => {
    using folder = scratch();
    const base = pathToFileURL(join(NODES, name)), path = folder.at("example.ts");
    Deno.writeTextFileSync(
      path,
      code.replace(/"\.\.?\/[^"]+\.ts"/g, (path) => `"${new URL(JSON.parse(path), base)}"`),
    );
    await import(pathToFileURL(path).href);
  });
}
