import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  checkBundles,
  checkEditor,
  checkMainJob,
  deno,
  programFor,
  serveProject,
  succeeded,
} from "./support/distribution.ts";
import { lacks, ROOT, run, scratch } from "./support/environment.ts";

/** The npm packages that have been downloaded to a DENO_DIR. */
function packagesIn(cache) {
  const names = (path) => [...Deno.readDirSync(path)].map(({ name }) => name);
  if (!names(cache).includes("npm")) return [];
  return names(join(cache, "npm")).flatMap((registry) => names(join(cache, "npm", registry)));
}

Deno.test("the command line runs by URL, workers included", async () => {
  await using project = serveProject();
  await checkMainJob((args, options) =>
    deno(
      ["run", "-RW", "--no-prompt", `--reload=${project.url}`, `${project.url}/cli.ts`, ...args],
      options,
    )
  );
});

Deno.test("a first small job by URL makes under 100 requests, and fetches no package", async () => {
  const asked = [];
  await using project = serveProject(asked);
  using folder = scratch();
  const args = ["run", "-RW", "--no-prompt", `${project.url}/cli.ts`, "noise", "write", "a.png"];
  succeeded(await deno(args, { cwd: folder.path, env: { DENO_DIR: folder.at("cache") } }));
  assert(asked.length < 100, `${asked.length} requests:\n${asked.sort().join("\n")}`);
  assert.deepEqual(packagesIn(folder.at("cache")), []);

  // Every file that is fetched is also read at each later start.
  const again = [...args.slice(0, -3), "read", "a.png", "write", "a.r32"];
  succeeded(await deno(again, { cwd: folder.path, env: { DENO_DIR: folder.at("cache") } }));
  assert.deepEqual(asked.filter((url) => /\/(mosaic\/|web\/open|raw\/read)/.test(url)), []);
});

Deno.test("once offline.ts is cached, every kind of command runs from the cache", async () => {
  using folder = scratch();
  const options = { cwd: folder.path, env: { DENO_DIR: folder.at("cache") } };
  let url;
  {
    await using project = serveProject();
    url = project.url;
    succeeded(
      await deno(["cache", `--allow-import=${project.host}`, `${url}/offline.ts`], options),
    );
  }
  for (
    const words of [
      "--size 33 noise erode write a.exr write a.tif shade s.png mesh a.glb --save g.json",
      "run g.json",
      "info a.exr",
      "compare a.exr a.tif",
      "--for unity --tile-size 33 read a.tif write t_{x}_{y}.raw --jobs",
    ]
  ) {
    const args = ["run", "-RW", "--no-prompt", "--cached-only", `${url}/cli.ts`];
    succeeded(await deno([...args, ...words.split(" ")], options));
  }
});

Deno.test("the help and the version need no permission", async () => {
  for (const words of [["help", "erode"], ["--version"]]) {
    const { stdout } = succeeded(
      await deno(["run", "--no-prompt", join(ROOT, "cli.ts"), ...words]),
    );
    assert.match(stdout, /^(Usage: erode|drumlin \d)/);
  }
});

Deno.test("other commands fetch none of the editor, in a clone or by URL", async () => {
  const asked = [];
  await using project = serveProject(asked);
  for (const entry of [join(ROOT, "cli.ts"), `${project.url}/cli.ts`]) {
    using folder = scratch();
    const options = { cwd: folder.path, env: { DENO_DIR: folder.at("cache") } };
    for (const words of ["--size 8 noise write a.png --save g.json", "run g.json", "help view"]) {
      succeeded(await deno(["run", "-RW", "--no-prompt", entry, ...words.split(" ")], options));
    }
    const packages = packagesIn(folder.at("cache"));
    assert(packages.includes("jsonc-parser"));
    assert.deepEqual(packages.filter((name) => /three|playwright/.test(name)), [], entry);
  }
  assert.deepEqual(asked.filter((path) => path.startsWith("/lib/editor/")), []);
});

Deno.test("in a clone, the editor fetches its packages when it first starts", async () => {
  using cache = scratch();
  await checkEditor({ env: { DENO_DIR: cache.path } });
});

Deno.test("the editor runs by URL, and then from the cache alone", async () => {
  using cache = scratch();
  const env = { DENO_DIR: cache.path };
  let entry;
  {
    await using project = serveProject();
    entry = `${project.url}/cli.ts`;
    await checkEditor({ program: [entry], env });
  }
  await checkEditor({ program: ["--cached-only", entry], env });
});

Deno.test("a program imports the library by URL, uses workers, and exits", async () => {
  await using project = serveProject();
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("main.ts"), programFor(`${project.url}/mod.ts`));
  const args = [
    "run",
    "--no-prompt",
    `--reload=${project.url}`,
    `--allow-import=${project.host}`,
    "main.ts",
  ];
  assert.equal(succeeded(await deno(args, { cwd: folder.path })).stdout, "2,2\n4096\n");
});

Deno.test("with no permissions at all, a program builds on one thread", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("main.ts"), programFor(pathToFileURL(join(ROOT, "mod.ts"))));
  const result = await deno(["run", "--no-prompt", "main.ts"], { cwd: folder.path });
  assert.deepEqual([result.code, result.stdout, result.stderr], [0, "1,1\n4096\n", ""]);
});

Deno.test("with no permissions at all, a program writes and reads bytes", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(
    folder.at("main.ts"),
    `import { build, noise, read, shade, write } from "${pathToFileURL(join(ROOT, "mod.ts"))}";
    for (const format of ["png", "tiff", "exr", "hfz", "asc", "npy"]) {
      const bytes = await write(noise(), { size: 8, format });
      console.log((await build(read(bytes, { format }))).width);
    }
    await shade(noise(), { size: 8 });
    await write(noise(), { size: 33, format: "raw", for: "unity" });`,
  );
  const result = await deno(["run", "--no-prompt", "main.ts"], { cwd: folder.path });
  assert.equal(succeeded(result).stdout, "8\n".repeat(6));
});

Deno.test("a browser's bundle of noise, erode and build is under 60 KiB gzipped", async () => {
  using folder = scratch();
  const bundle = (args) => deno(["bundle", "--platform", "browser", ...args], { cwd: ROOT });
  await checkBundles(folder, pathToFileURL(join(ROOT, "mod.ts")), bundle);
});

Deno.test(
  "it installs as drumlin from a fresh clone",
  { ignore: lacks("git", "posix") },
  async () => {
    using folder = scratch();
    succeeded(await run("git", ["clone", "--quiet", ROOT, folder.at("clone")]));
    const install = ["install", "-g", "-RW", "--root", folder.path, "-n", "drumlin", "cli.ts"];
    succeeded(await deno(install, { cwd: folder.at("clone") }));
    const env = { PATH: `${join(Deno.execPath(), "..")}:${Deno.env.get("PATH")}` };
    await checkMainJob((args, options) => run(folder.at("bin/drumlin"), args, { ...options, env }));
  },
);

Deno.test("a bundle tells its own nodes from Drumlin's, and can hold the command line", async () => {
  using folder = scratch();
  const [mod, commands, offline] = ["mod", "cli", "offline"].map((name) =>
    pathToFileURL(join(ROOT, `${name}.ts`))
  );
  Deno.writeTextFileSync(
    folder.at("own.ts"),
    `import "${offline}";
    import { commandLine } from "${commands}";
    import { filter } from "${mod}";
    const own = filter({ name: "own", url: import.meta.url, summary: "", options: {}, cell: (h) => h });
    Deno.exit(await commandLine(Deno.args, { nodes: [own] }));`,
  );
  const cwd = folder.path;
  succeeded(await deno(["bundle", "--output", "own.js", "own.ts"], { cwd }));
  const tiles = (steps) =>
    deno([
      "run",
      "-RW",
      "own.js",
      ...`--size 8 --tile-size 4 --resume ${steps} write {x}_{y}.png`.split(" "),
    ], { cwd });
  succeeded(await tiles("noise"));
  assert.match((await tiles("noise own")).stderr, /your own nodes/);
});
