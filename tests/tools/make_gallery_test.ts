import assert from "node:assert/strict";
import { join } from "node:path";
import { exhibits, runLine } from "../../tools/make_gallery.ts";
import { lacks, ROOT, run, scratch } from "../support/environment.ts";

const FOLDER = join(ROOT, "docs/images/gallery");

Deno.test("each picture in the gallery has a line that names it", () => {
  const files = [...Deno.readDirSync(FOLDER)].map(({ name }) => name);
  assert.deepEqual(exhibits().map(({ name }) => name).sort(), files.sort());
  for (const { name, line } of exhibits()) assert.ok(line.split(" ").includes(name), line);
});

// The fly-bys are left out: they are slow, and their bytes depend on ffmpeg's version.
Deno.test("each drawing is what its line makes", { ignore: lacks("ffmpeg", "posix") }, async () => {
  using folder = scratch();
  const pixelsOf = async (path) =>
    (await run("ffmpeg", ["-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])).bytes;
  for (const { name, line } of exhibits().filter(({ name }) => name.endsWith(".png"))) {
    await runLine(line, folder.path);
    const [made, shown] = await Promise.all([folder.at(name), join(FOLDER, name)].map(pixelsOf));
    const same = made.length > 0 && made.length === shown.length &&
      made.every((byte, k) => Math.abs(byte - shown[k]) <= 2);
    assert.ok(same, `${name} is stale: deno run -A tools/make_gallery.ts ${name}`);
  }
});
