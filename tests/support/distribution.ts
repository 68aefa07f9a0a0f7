// What every way of getting Drumlin must be able to do.

import assert from "node:assert/strict";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { noise, write } from "../../mod.ts";
import { startEditor } from "./editor.ts";
import { cli, ROOT, run, scratch } from "./environment.ts";

const JOB = "--threads 2 --json read in.png smooth --neighborhood 4 smooth-curvature " +
  "write out.png shade look.png";

export const deno = (args, options) => run(Deno.execPath(), args, options);

export function succeeded(result) {
  assert.equal(result.code, 0, result.stderr);
  return result;
}

/** Serves the checkout, and adds each path that is asked for to `asked`. */
export function serveProject(asked = []) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    asked.push(new URL(request.url).pathname);
    const text = await Deno.readFile(join(ROOT, new URL(request.url).pathname)).catch(() => null);
    return new Response(text, {
      status: text ? 200 : 404,
      headers: { "content-type": "text/typescript" },
    });
  });
  const host = `127.0.0.1:${server.addr.port}`;
  return { host, url: `http://${host}`, [Symbol.asyncDispose]: () => server.shutdown() };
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
  const names = Object.keys(programs), out = folder.at("out");
  for (const name of names) Deno.writeTextFileSync(folder.at(`${name}.js`), programs[name]);
  const sources = names.map((name) => folder.at(`${name}.js`));
  succeeded(await bundle(["--minify", `--outdir=${out}`, ...sources]));
  for (const name of names) {
    const { stdout } = succeeded(await deno(["run", "--no-prompt", join(out, `${name}.js`)]));
    assert.equal(stdout, "33\n");
  }
  const { length } = gzipSync(Deno.readFileSync(join(out, "small.js")));
  assert(length < 60 * 1024, `${length} bytes`);
}
