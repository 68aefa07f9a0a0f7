import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { shellLine } from "../../../lib/core/shell.ts";
import { cli, lacks, ROOT, run, scratch } from "../../support/environment.ts";
import { randomFrom } from "../../support/maps.ts";

const posix = { ignore: lacks("posix") };
const linesOf = ({ stdout }) => stdout.split("\n").slice(0, -1);
const namesIn = (path) => [...Deno.readDirSync(path)].map(({ name }) => name).sort();
const filesIn = (path) =>
  namesIn(path).filter((name) => name !== ".drumlin-cache")
    .map((name) => [name, Deno.readFileSync(join(path, name))]);

/** Runs lines in a shell, from a folder that has nothing to do with them. */
async function runLines(lines) {
  const { code, stderr } = await run("sh", ["-ec", lines.join("\n")], { cwd: "/" });
  assert.equal(code, 0, stderr);
}

Deno.test("any words come back from the shell as they were, from one line", posix, async () => {
  const random = randomFrom(1), letters = [..." '\"\\$`*?[]{},~#!&;|<>()=%-.aé山\n\r\t\x1b\x85"];
  const letter = () => letters[Math.floor(random() * letters.length)];
  const words = Array.from(
    { length: 400 },
    (_, k) => Array.from({ length: k % 7 }, letter).join(""),
  );
  const line = shellLine(["printf", "%s\\0", ...words]);
  assert.doesNotMatch(line, /\p{Cc}/u);
  for (const shell of ["sh", "bash"]) {
    assert.deepEqual((await run(shell, ["-c", line])).stdout.split("\0").slice(0, -1), words);
  }
});

Deno.test("GNU parallel gives one process's bytes, and does the whole map's work once", {
  ignore: lacks("parallel"),
}, async () => {
  using folder = scratch();
  const cwd = folder.at(`it's "a" $map * é {} \n`);
  Deno.mkdirSync(cwd);
  const words = (name) => [
    ..."--size 90x60 --tile-size 48 noise --wavelength 50 erode normalize write".split(" "),
    `${name}/{x} {y}.png`,
  ];
  const many = `-many 'jobs' "$HOME"`;
  const list = await cli([...words(many), "--jobs"], { cwd });
  assert.equal(linesOf(list).length, 4, list.stderr);
  assert.deepEqual(namesIn(cwd), []);

  // Each entry of the cache takes its name once, however many jobs need it at the same time.
  const cache = join(cwd, many, ".drumlin-cache");
  Deno.mkdirSync(cache, { recursive: true });
  using watcher = Deno.watchFs(cache);
  const env = { PARALLEL_HOME: folder.path };
  const { code, stderr } = await run("parallel", ["-j4"], { stdin: list.stdout, cwd: "/", env });
  assert.equal(code, 0, stderr);
  const entries = namesIn(cache).filter((name) => !name.includes("."));
  Deno.writeTextFileSync(join(cache, "end"), "");
  const attempts = new Set();
  for await (const { paths: [path] } of watcher) {
    if (path.endsWith("/end")) break;
    if (path.endsWith(".part")) attempts.add(path);
  }
  assert.ok(entries.length >= 2);
  for (const entry of entries) {
    assert.equal([...attempts].filter((path) => path.includes(entry.slice(0, 32))).length, 1);
  }

  await cli(words("one"), { cwd });
  assert.deepEqual(filesIn(join(cwd, many)), filesIn(join(cwd, "one")));
});

Deno.test("jobs save a graph once, resume, and serve outputs on two grids", posix, async () => {
  using folder = scratch();
  const options = { cwd: folder.path };
  const steps = "noise write t/a{x}_{y}.png --save g.json resample --size 8 write t/b{x}_{y}.png";
  const typed = await cli(`--jobs true --size 20x10 --tile-size 10 ${steps} --resume`, options);
  assert.equal(linesOf(typed).length, 2, typed.stderr);
  for (const line of linesOf(typed)) {
    assert.match(line, / --tile \d,0 --size 20x10 .*png' resample .* --resume$/);
  }
  assert.deepEqual(folder.list(), ["g.json"]);
  await runLines(JSON.parse((await cli("run g.json --jobs --json", options)).stdout));
  assert.deepEqual(namesIn(folder.at("t")).slice(1), ["a0_0.png", "a1_0.png", "b0_0.png"]);
  const again = await run("sh", ["-c", linesOf(typed)[1]]);
  for (const note of [/1 already done/, /has no tile 1,0/]) assert.match(again.stderr, note);
  await runLines(linesOf(await cli("--tile=1,0 run g.json --jobs", options)));
});

Deno.test("jobs run the user's own program, with its permissions", posix, async () => {
  using folder = scratch();
  const from = (path) => JSON.stringify(pathToFileURL(join(ROOT, path)));
  Deno.writeTextFileSync(
    folder.at("my tool.ts"),
    `import { commandLine } from ${from("cli.ts")};
    import { mesa } from ${from("examples/nodes/mesa.ts")};
    const more = Deno.env.get("MORE")?.split(" ") ?? [];
    Deno.exit(await commandLine([...Deno.args, ...more], { nodes: [mesa] }));`,
  );
  const words = "--size 9 --tile-size 9 noise mesa write {x}_{y}.png --jobs".split(" ");
  const list = (extra, env) =>
    run(Deno.execPath(), ["run", "-RWE", "my tool.ts", ...words, ...extra], {
      cwd: folder.path,
      env,
    });
  await runLines(linesOf(await list([])));
  assert.ok(folder.list().includes("0_0.png"));
  assert.match((await list(["--resume"])).stderr, /resume cannot tell/);
  assert.match((await list([], { MORE: "--seed 2" })).stderr, /its Deno.args/);
});

Deno.test("jobs run Drumlin from the URL that the list came from", posix, async () => {
  using folder = scratch();
  const headers = { "content-type": "application/typescript" };
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) => new Response(Deno.readFileSync(join(ROOT, new URL(url).pathname)), { headers }),
  );
  const host = `127.0.0.1:${server.addr.port}`;
  const words = "--size 9 --tile-size 9 noise write {x}_{y}.r16 --jobs".split(" ");
  const start = ["run", "-R", `--allow-import=${host}`, `--reload=http://${host}`];
  const list = await run(Deno.execPath(), [...start, `http://${host}/cli.ts`, ...words], {
    cwd: folder.path,
  });
  assert.ok(list.stdout.includes(` http://${host}/cli.ts `), list.stderr);
  await runLines(linesOf(list));
  assert.ok(folder.list().includes("0_0.r16"));
});

Deno.test("no job is listed for a command that jobs cannot do", async () => {
  using folder = scratch();
  const cases = [
    ["noise write a.png", /needs tile-size/],
    ["--tile-size 9 read - write {x}_{y}.png", /standard input/],
    ["--tile-size 9 noise write {x}_{y}.png shade all.png", /"all.png" is of the whole map/],
    ["--tile-size 9 noise write {x}_{y}.png --save -", /standard output/],
    ["--tile-size 9 noise smooth --mask [ noise --save g.json ] write {x}_{y}.png", /outside/],
    ["--tile-size 9 read missing.png write {x}_{y}.png", /no such file/],
    ["info a.png", /no tiles/],
  ];
  await Promise.all(cases.map(async ([words, message]) => {
    const { code, stdout, stderr } = await cli(`--jobs ${words}`, { cwd: folder.path });
    assert.match(stderr, message);
    assert.deepEqual([code > 0, stdout], [true, ""]);
  }));
  assert.deepEqual(folder.list(), []);
});

Deno.test("a long list is one JSON value, and ends quietly in head", posix, async () => {
  const words = "--size 3000 --tile-size 100 noise write {x}_{y}.png --jobs";
  assert.equal(new Set(JSON.parse((await cli(`${words} --json`)).stdout)).size, 900);
  const line = shellLine([Deno.execPath(), "run", "-R", join(ROOT, "cli.ts"), ...words.split(" ")]);
  const result = await run("bash", ["-o", "pipefail", "-c", `${line} | head -n 1`]);
  assert.deepEqual([result.code, result.stderr, linesOf(result).length], [0, "", 1]);
});

Deno.test("shapes from a pipe cannot be resumed, or read again by each job", async () => {
  using folder = scratch();
  for (const [flag, message] of [["--resume", /resume cannot tell/], ["--jobs", /read again/]]) {
    const words = `${flag} --size 16 --tile-size 8 noise flatten --shapes - write {x}_{y}.png`;
    const { stderr } = await cli(words, { cwd: folder.path, stdin: '[{"point": [8, 8]}]' });
    assert.match(stderr, message);
  }
});
