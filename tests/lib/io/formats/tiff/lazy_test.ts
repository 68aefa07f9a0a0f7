import assert from "node:assert/strict";
import { join } from "node:path";
import { write } from "../../../../../mod.ts";
import { ROOT, run, scratch } from "../../../../support/environment.ts";
import { roughMap } from "../../../../support/maps.ts";

/** The URL of every script that V8 compiles for a job. */
async function loadedBy(job, folder) {
  const program = `
    import { Session } from "node:inspector";
    const session = new Session(), urls = [];
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url));
    session.post("Debugger.enable");
    addEventListener("unload", () => console.log(JSON.stringify(urls)));`;
  Deno.writeTextFileSync(folder.at("spy.ts"), program);
  const args = ["run", "-A", "--preload", folder.at("spy.ts"), join(ROOT, "cli.ts")];
  const result = await run(Deno.execPath(), [...args, ...job.split(" ")], { cwd: folder.path });
  assert.equal(result.code, 0, result.stderr);
  return JSON.parse(result.stdout);
}

Deno.test("a PNG job loads no package, and no module of another format", async () => {
  using folder = scratch();
  await write(roughMap(9, 9), folder.at("in.png"));
  // A format's folder or file, as the table imports it.
  const table = Deno.readTextFileSync(join(ROOT, "lib/io/formats/table.ts"));
  const places = table.match(/(?<="lib\/io\/formats)\/[^/"]+\/?/g);
  const formatsIn = (urls) =>
    new Set(places.filter((place) => urls.some((url) => url.includes(`/lib/io/formats${place}`))));

  const urls = await loadedBy("read in.png smooth write out.png", folder);
  assert.deepEqual(formatsIn(urls), new Set(["/png/"]));
  assert.deepEqual(urls.filter((url) => /^file:.*\/(npm|node_modules)\//.test(url)), []);
  const more = await loadedBy("read in.png write out.tif", folder);
  assert.deepEqual(formatsIn(more), new Set(["/png/", "/tiff/"]));
});
