// What every way of getting Drumlin must be able to do.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { noise, write } from "../../mod.ts";
import { startEditor } from "./editor.ts";
import { cli, run, scratch } from "./environment.ts";

const JOB = "--threads 2 --json read in.png smooth --neighborhood 4 smooth-curvature " +
  "write out.png shade look.png";

export const deno = (args, options) => run(Deno.execPath(), args, options);

export function succeeded(result) {
  assert.equal(result.code, 0, result.stderr);
  return result;
}

/** Runs the main job in an empty folder, and compares its files with those from the checkout. */
export async function checkMainJob(launch) {
  using there = scratch();
  using here = scratch();
  for (const folder of [there, here]) await write(noise(), folder.at("in.png"), { size: 600 });
  const { stdout } = succeeded(await launch(JOB.split(" "), { cwd: there.path }));
  succeeded(await cli(JOB, { cwd: here.path }));
  assert.deepEqual(there.list(), ["in.png", "look.png", "out.png"]);
  for (const name of there.list()) {
    assert.deepEqual(Deno.readFileSync(there.at(name)), Deno.readFileSync(here.at(name)));
  }
  assert.deepEqual(JSON.parse(stdout).steps.slice(1).map(({ threads }) => threads), [2, 2, 2, 2]);
}

/** Fetches the page and all that it refers to, as a browser would, and then a preview. */
export async function checkEditor(how) {
  const document = { version: 1, world: { size: 600 }, nodes: { a: { type: "noise" } } };
  await using editor = await startEditor(document, how);
  const urls = new Set([editor.address]);
  for (const url of urls) {
    const response = await fetch(url), text = await response.text();
    assert.equal(response.status, 200, `${url}: ${text}`);
    const links =
      /(?:from |import |src=|href=|":)["']((?:\.\.?\/)*[\w/]+(?:\.\w+)*\.(?:ts|js|css|svg))["']/g;
    const code = url.includes("/npm/") ? text.replace(/^ \*.*/gm, "") : text;
    for (const [, link] of code.matchAll(links)) {
      const { href, pathname } = new URL(link, url);
      // As the page's import map does.
      urls.add(pathname.startsWith("/core/") ? editor.address + pathname.slice(1) : href);
    }
  }
  assert(
    [...urls].some((url) => url.endsWith("three.core.js")) && urls.size > 12,
    [...urls].join(),
  );
  const preview = await editor.call("heights", { document, node: "a", detail: "full" });
  assert((await preview.bytes()).length > 4 * 600 * 600);
  assert((await editor.ask("recipes")).length > 10);
  assert((await editor.ask("recipe", { recipe: "trail", document })).document.nodes.bead);
  assert(editor.folder.list().includes("trail.geojson"));
}

export const programFor = (mod) => `
  import { build, mountains, smooth } from "${mod}";
  const onReport = ({ steps }) => console.log(steps.map((step) => step.threads).join());
  const map = await build(smooth(mountains()), { size: 64, threads: 2, onReport });
  console.log(map.data.length);`;

/** Bundles two programs for browsers. One must be small, and the other must find its formats. */
export async function checkBundles(folder, mod, bundle) {
  const programs = {
    small: `import { build, erode, noise } from "${mod}";
      console.log((await build(erode(noise()), { size: 33, for: "unity" })).width);`,
    files: `import { build, noise, read, write } from "${mod}";
      console.log((await build(read(await write(noise(), { size: 33, format: "tiff" })))).width);`,
  };
  for (const [name, text] of Object.entries(programs)) {
    const [source, out] = [folder.at(`${name}.js`), folder.at(`${name}.bundle.mjs`)];
    Deno.writeTextFileSync(source, text);
    succeeded(await bundle(source, out));
    assert.equal(succeeded(await deno(["run", "--no-prompt", out])).stdout, "33\n");
  }
  const { length } = gzipSync(Deno.readFileSync(folder.at("small.bundle.mjs")));
  assert(length < 60 * 1024, `${length} bytes`);
}
