import assert from "node:assert/strict";
import { join } from "node:path";
import { build, read } from "../mod.ts";
import { ROOT, run, scratch } from "./support/environment.ts";
import { assertClose } from "./support/maps.ts";

const EXAMPLES = join(ROOT, "examples");

for (const { name } of Deno.readDirSync(EXAMPLES)) {
  if (!name.endsWith(".ts")) continue;
  Deno.test(`the example ${name} makes the picture beside it`, async () => {
    using folder = scratch();
    const args = ["run", "-RW", "--no-prompt", join(EXAMPLES, name)];
    const { code, stderr } = await run(Deno.execPath(), args, { cwd: folder.path });
    assert.equal(code, 0, stderr);
    const picture = name.replace(/ts$/, "png");
    const [made, kept] = await Promise.all(
      [folder.at(picture), join(EXAMPLES, picture)].map((path) =>
        build(read(path, { channel: "green" }))
      ),
    );
    assertClose(made.data, kept.data, 1.5 / 255, picture);
  });
}

Deno.test("the demo task makes a terrain and its picture", async () => {
  using folder = scratch();
  const { tasks } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
  const args = tasks.demo.split(" ").slice(1).map((word) =>
    word === "cli.ts" ? join(ROOT, word) : word
  );
  const { code, stderr } = await run(Deno.execPath(), args, { cwd: folder.path });
  assert.equal(code, 0, stderr);
  assert.deepEqual(folder.list(), ["demo-look.png", "demo.png"]);
});
