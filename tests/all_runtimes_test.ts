import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import * as drumlin from "../mod.ts";
import { launchChromium } from "./support/browser.ts";
import {
  checkBundles,
  checkEditor,
  checkMainJob,
  deno,
  programFor,
  succeeded,
} from "./support/distribution.ts";
import { lacks, ROOT, run, scratch } from "./support/environment.ts";
import { eroded, everything } from "./support/runtime_probe.js";

const ESBUILD = "esbuild@0.28.2";

const PROGRAMS = {
  "all.js": `
    import * as drumlin from "@drumlin/drumlin";
    import { everything } from "./probe.js";
    globalThis.result = everything(drumlin);`,
  "print.js": `import "./all.js"; console.log(JSON.stringify(await result));`,
  "game.js": `
    import { build, erode, noise } from "@drumlin/drumlin";
    import { eroded } from "./probe.js";
    console.log("started");
    globalThis.result = eroded({ build, erode, noise });
    if (globalThis.WorkerGlobalScope) result.then(postMessage);
    else if (!globalThis.document) result.then((result) => console.log(JSON.stringify(result)));`,
  "paths.js": `
    import { build, noise, read, write } from "@drumlin/drumlin";
    const jobs = [
      () => build(read("a.png")),
      () => build(read(new URL("file:///a.png"))),
      () => write(noise(), "a.png"),
      () => write(noise(), "a_{x}_{y}.png", { tileSize: 256 }),
    ];
    globalThis.result = Promise.all(jobs.map(async (job) => {
      try { await job(); } catch (error) { return \`\${error.name}: \${error.message}\`; }
    }));`,
  "timers.js": `
    import { build, noise, smoothCurvature } from "@drumlin/drumlin";
    const endless = smoothCurvature(noise(), { threshold: 0, iterations: 100_000 });
    globalThis.result = build(endless, { size: 300, signal: AbortSignal.timeout(200) })
      .catch(({ name }) => name);`,
  "drumlin_worker.js": `import "@drumlin/drumlin/worker";`,
  "files.js": `
    import { build, noise, read, write } from "@drumlin/drumlin";
    import { base64 } from "./probe.js";
    const world = { size: [300, 200], threads: 2 }, heights = {};
    const names = ["a.png", "a.tif", "a.r16", "a.exr", "a.asc", "a.hfz", "t_{x}_{y}.png"];
    for (const name of names) {
      const tiles = name.includes("{") ? { tileSize: 128, resume: true } : {};
      for (const again of [1, 2]) await write(noise(), name, { ...world, ...tiles });
      heights[name] = base64((await build(read(name))).data);
    }
    const errors = await Promise.all([build(read("none.png")), write(noise(), "none/a.png")]
      .map((job) => job.then(() => "", ({ message }) => message)));
    console.log(JSON.stringify({ heights, errors }));`,
  "node.js": `
    import { isMainThread } from "node:worker_threads";
    import { filter } from "@drumlin/drumlin";
    export const where = filter({
      name: "where", url: import.meta.url, summary: "", options: {}, cell: () => +isMainThread,
    });`,
  "program.js": `
    import { isMainThread } from "node:worker_threads";
    import { build, filter, waves } from "@drumlin/drumlin";
    import { where } from "./node.js";
    export const here = filter({
      name: "here", url: import.meta.url, summary: "", options: {}, cell: () => +isMainThread,
    });
    console.log("started");
    for (const node of [where, here]) {
      const { data } = await build(node(waves()), { size: 64, threads: 2 });
      console.log([...new Set(data)].sort().join());
    }`,
  "launcher.js": `import "./program.js";`,
};

async function output(program, args, cwd) {
  const { code, stdout, stderr } = await run(program, args, { cwd });
  assert.equal(code, 0, stderr);
  return stdout;
}

let project, expected, expectedOfGame;

/** A user's project, with the tarball of `deno pack` installed. All the tests share it. */
async function installed() {
  return await (project ??= (async () => {
    const folder = scratch(), tarball = folder.at("drumlin.tgz");
    addEventListener("unload", () => folder[Symbol.dispose]());
    await output(Deno.execPath(), ["pack", "--allow-dirty", "--output", tarball], ROOT);
    Deno.writeTextFileSync(folder.at("package.json"), `{ "type": "module" }`);
    await output("npm", ["install", "--silent", tarball, ESBUILD], folder.path);
    Deno.copyFileSync(join(ROOT, "tests/support/runtime_probe.js"), folder.at("probe.js"));
    for (const [name, text] of Object.entries(PROGRAMS)) {
      Deno.writeTextFileSync(folder.at(name), text);
    }
    return folder;
  })());
}

const inDeno = () => expected ??= everything(drumlin);

/** What a file holds, whichever zlib has packed it. */
function contentOf(base64) {
  const bytes = Buffer.from(base64, "base64"), packed = [];
  if (bytes.toString("latin1", 1, 4) !== "PNG") return bytes;
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    if (bytes.toString("latin1", at + 4, at + 8) !== "IDAT") continue;
    packed.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  }
  return inflateSync(Buffer.concat(packed));
}

const differing = (actual, wanted, same = (a, b) => a === b) =>
  Object.keys(wanted).filter((key) => !same(actual[key], wanted[key], key));

async function assertAsInDeno(actual, threads) {
  const { nodes, formats, eroded } = await inDeno();
  await assertEroded(actual.eroded, threads, eroded);
  assert.ok(Object.keys(nodes.heights).length > 40 && Object.keys(nodes.files).length > 10);
  assert.deepEqual(differing(actual.nodes.heights, nodes.heights), []);
  assert.deepEqual(differing(actual.formats.heights, formats.heights), []);
  const sameContent = (a, b, key) =>
    /^(tiff|exr|hfz)$/.test(key) || contentOf(a).equals(contentOf(b));
  assert.deepEqual(differing(actual.nodes.files, nodes.files, sameContent), []);
  assert.deepEqual(differing(actual.formats.files, formats.files, sameContent), []);
  assert.deepEqual(actual.namesake, [5]);
}

async function assertEroded(actual, threads, wanted = expectedOfGame ??= eroded(drumlin)) {
  assert.ok(actual.heights === (await wanted).heights, "the eroded heights differ");
  assert.deepEqual(actual.threads, [threads, threads]);
}

Deno.test(
  "Deno runs it from the tarball of deno pack",
  { ignore: lacks("npm", "posix") },
  async () => {
    const folder = await installed();
    const entry = folder.at("node_modules/@drumlin/drumlin/cli.js");
    await checkMainJob((args, options) =>
      deno(["run", "-RW", "--no-prompt", entry, ...args], options)
    );
    await checkEditor({ program: [entry] });

    Deno.writeTextFileSync(folder.at("main.ts"), programFor("@drumlin/drumlin"));
    const { stdout } = succeeded(await deno(["run", "-R", "main.ts"], { cwd: folder.path }));
    assert.equal(stdout, "2,2\n4096\n");

    const esbuild = (args) =>
      run(folder.at("node_modules/.bin/esbuild"), ["--bundle", "--format=esm", ...args]);
    Deno.mkdirSync(folder.at("bundles"));
    await checkBundles({ at: (name) => folder.at(`bundles/${name}`) }, "@drumlin/drumlin", esbuild);
  },
);

for (const runtime of ["node", "bun"]) {
  const ignore = lacks(runtime, "npm", "posix");

  Deno.test(`${runtime} gives Deno's heights, on workers, and exits`, { ignore }, async () => {
    const { path } = await installed();
    await assertAsInDeno(JSON.parse(await output(runtime, ["print.js"], path)), 2);
  });

  Deno.test(`${runtime} writes and reads files and tiles as Deno does`, { ignore }, async () => {
    const program = (await installed()).at("files.js");
    using here = scratch();
    using there = scratch();
    const [wanted, actual] = (await Promise.all([
      output(Deno.execPath(), ["run", "-RW", program], here.path),
      output(runtime, [program], there.path),
    ])).map((text) => JSON.parse(text));
    assert.deepEqual(differing(actual.heights, wanted.heights), []);
    assert.deepEqual(actual.errors, wanted.errors);
    assert.ok(actual.errors.every((message) => /cannot (read|write) .*none/.test(message)));
    assert.deepEqual(there.list(), here.list());
    assert.ok(there.list().includes("t_2_1.png"));
  });

  Deno.test(`${runtime}'s workers load a user's node, but no program`, { ignore }, async () => {
    const { path } = await installed();
    for (const entry of ["program.js", "launcher.js"]) {
      assert.equal(await output(runtime, [entry], path), "started\n0,1\n1\n");
    }
  });
}

const esbuild = (folder, ...args) =>
  output(folder.at("node_modules/.bin/esbuild"), ["--bundle", "--minify", ...args], folder.path);

Deno.test("outside a browser, a bundle runs once, on one thread", {
  ignore: lacks("node", "bun", "npm", "posix"),
}, async () => {
  const folder = await installed();
  await esbuild(folder, "game.js", "--platform=node", "--format=esm", "--outdir=server");
  for (const [runtime, ...args] of [["node"], ["bun"], [Deno.execPath(), "run", "-R"]]) {
    const text = await output(runtime, [...args, "server/game.js"], folder.path);
    const [started, result, ...rest] = text.trim().split("\n");
    assert.deepEqual([started, rest], ["started", []]);
    await assertEroded(JSON.parse(result), 1);
  }
});

/** Serves a folder. The first name in a path says how: see the steps of the test below. */
function serveFolder(folder) {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async ({ url }) => {
    const [, how, ...names] = new URL(url).pathname.split("/");
    const headers = how === "plain" ? {} : {
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    };
    const send = (body, type, status = 200) =>
      new Response(body, { status, headers: { ...headers, "content-type": type } });
    if (names.at(-1) === "drumlin_worker.js") {
      if (how === "missing") return send("", "text/plain", 404);
      if (how === "fallback") return send("<!doctype html>", "text/html");
      if (how === "outdated") {
        return send(`postMessage({ version: "0", kernels: ["noise"] })`, "text/javascript");
      }
    }
    if (!url.endsWith(".js")) return send("<!doctype html>", "text/html");
    return send(await Deno.readFile(folder.at(names.join("/"))), "text/javascript");
  });
}

Deno.test("Chromium gives Deno's heights from a bundle", {
  ignore: lacks("chromium", "npm", "posix"),
}, async (t) => {
  const folder = await installed();
  const entries = ["all.js", "game.js", "paths.js", "timers.js", "drumlin_worker.js"];
  await esbuild(folder, ...entries, "--format=esm", "--outdir=esbuild");
  await esbuild(folder, "game.js", "drumlin_worker.js", "--format=iife", "--outdir=classic");
  const bundle = ["bundle", "--platform", "browser", "--minify", "--outdir", "deno"];
  await output(Deno.execPath(), [...bundle, "game.js", "drumlin_worker.js"], folder.path);
  await using server = serveFolder(folder);
  await using browser = await launchChromium();
  // Tabs of one window open sooner than windows.
  const tabs = await browser.newContext();
  await tabs.newPage();

  /** The result of a script in a page or in a worker of the page's. No script may start twice. */
  async function resultOf(path, { inWorker = false } = {}) {
    await using page = await tabs.newPage();
    const errors = [], logged = [];
    page.on("pageerror", (error) => errors.push(error.stack));
    page.on("console", (message) => message.type() === "log" && logged.push(message.text()));
    await page.goto(`http://127.0.0.1:${server.addr.port}/${path.replace(/[^/]+$/, "")}`);
    const result = await page.evaluate(
      inWorker
        ? `new Promise((resolve, reject) => Object.assign(new Worker("/${path}", { type: "module" }),
            { onmessage: ({ data }) => resolve(data), onerror: ({ message }) => reject(message) }))`
        : `import("/${path}").then(() => result)`,
    );
    assert.deepEqual([errors, logged], [[], path.endsWith("game.js") ? ["started"] : []]);
    return result;
  }

  await t.step("in an isolated page, on workers", async () => {
    await assertAsInDeno(await resultOf("isolated/esbuild/all.js"), 2);
    await assertEroded(await resultOf("isolated/esbuild/game.js"), 2);
    await assertEroded(await resultOf("isolated/deno/game.js"), 2);
  });
  await t.step("in a page that is not isolated, on one thread", async () => {
    await assertAsInDeno(await resultOf("plain/esbuild/all.js"), 1);
  });
  await t.step("in a worker of the user's", async () => {
    await assertEroded(await resultOf("isolated/esbuild/game.js", { inWorker: true }), 2);
    await assertEroded(await resultOf("plain/esbuild/game.js", { inWorker: true }), 1);
  });
  await t.step("on one thread, where the workers' file cannot be found or used", async () => {
    for (const how of ["missing", "fallback", "outdated"]) {
      await assertEroded(await resultOf(`${how}/esbuild/game.js`), 1);
    }
    await assertEroded(await resultOf("isolated/classic/game.js"), 1);
  });
  await t.step("a path is an error that says to use bytes", async () => {
    for (const message of await resultOf("plain/esbuild/paths.js")) {
      assert.match(message, /^(Drumlin|Usage)Error: .*in a browser, use bytes/);
    }
  });
  await t.step("the page's timers run during a build", async () => {
    assert.equal(await resultOf("plain/esbuild/timers.js"), "TimeoutError");
  });
});
