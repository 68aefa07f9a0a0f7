import { platformHost } from "../../../../lib/core/host.ts";
import assert from "node:assert/strict";
import { constants } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { onFile } from "../../../../lib/io/files/failure.ts";
import { removeLeftovers, temporaryName } from "../../../../lib/io/files/temporary.ts";
import { cli, lacks, ROOT, run, scratch } from "../../../support/environment.ts";

const posix = { ignore: lacks("posix") };
const DRUMLIN = ["run", "-RW", join(ROOT, "cli.ts")];

const namesIn = (path) => [...Deno.readDirSync(path)].map(({ name }) => name).sort();
const filesIn = (path) =>
  new Map(
    namesIn(path).filter((name) => name !== ".drumlin-cache")
      .map((name) => [name, Deno.readFileSync(join(path, name))]),
  );
const leftoversIn = (path) =>
  [path, join(path, ".drumlin-cache")].flatMap(namesIn).filter((name) => name.endsWith(".part"));

Deno.test("a killed build leaves only whole tiles, and resume completes it", posix, async () => {
  using folder = scratch();
  const cwd = folder.path, killed = folder.at("killed");
  const words = (name) => `--size 1024 --tile-size 128 noise normalize write ${name}/{x}_{y}.r16`;
  await cli(words("whole"), { cwd });
  const whole = filesIn(folder.at("whole"));

  Deno.mkdirSync(killed);
  const args = [...DRUMLIN, ...words("killed").split(" ")];
  await using child = new Deno.Command(Deno.execPath(), { args, cwd }).spawn();
  // The build is paused again and again, until it is caught in the middle of a file.
  const midway = (names) => names.length > 6 && names.some((name) => name.endsWith(".part"));
  do {
    child.kill("SIGCONT");
    await setTimeout(2);
    child.kill("SIGSTOP");
    await setTimeout(10);
  } while (!midway(namesIn(killed)));
  child.kill("SIGKILL");
  assert.equal((await child.status).signal, "SIGKILL");
  const finished = [...filesIn(killed)].filter(([name]) => !name.endsWith(".part"));
  assert.ok(finished.length > 0 && finished.length < whole.size);
  for (const [name, bytes] of finished) assert.deepEqual(bytes, whole.get(name));

  const { stderr } = await cli(`${words("killed")} --resume`, { cwd });
  assert.match(stderr, /\d+ already done/);
  assert.deepEqual(filesIn(killed), whole);
  assert.deepEqual(leftoversIn(killed), []);
});

Deno.test("a tile's leftovers go with its sidecar's, and another tile's stay", () => {
  using folder = scratch();
  const [mine, other] = [1, 2].map((x) => folder.at(`${"long".repeat(30)}_${x}_0.r16`));
  const kept = temporaryName(other, other);
  for (const path of [kept, temporaryName(mine, mine), temporaryName(folder.at("a.json"), mine)]) {
    Deno.writeTextFileSync(path, "");
  }
  removeLeftovers(platformHost().files, [mine]);
  assert.deepEqual(folder.list().map(folder.at), [kept]);
});

/** `ulimit -f` fails a write midway as a full disk does, and needs no privilege. */
function limited(kibibytes, words, options, before = "") {
  const script = `${before} ulimit -f ${kibibytes}; exec "$@"`;
  return run(
    "bash",
    ["-c", script, "-", Deno.execPath(), ...DRUMLIN, ...words.split(" ")],
    options,
  );
}

for (
  const [what, words, failing] of [
    ["a tile", "--tile-size 128 noise write {x}_{y}.r32", /"0_0.r32"/],
    ["the cache", "--tile-size 128 noise erode write {x}_{y}.r32", /".drumlin-cache\//],
    ["a single file", "noise write all.r32", /"all.r32"/],
  ]
) {
  Deno.test(`running out of room for ${what} harms no earlier output`, posix, async () => {
    using folder = scratch();
    const options = { cwd: folder.path };
    await cli("--size 160 --tile-size 128 noise write {x}_{y}.r32 write all.r32", options);
    const before = filesIn(folder.path);
    // The limit also holds for Deno's own cache, which it writes before any of Drumlin runs.
    const result = await limited(8, `--size 160 --seed 1 ${words}`, options, "trap '' XFSZ;");
    assert.equal(result.code, 1);
    assert.match(result.stderr, failing);
    assert.match(result.stderr, /cannot write .*: it would be larger than/);
    assert.deepEqual(filesIn(folder.path), before);
    assert.deepEqual(leftoversIn(folder.path), []);
  });
}

Deno.test("SIGXFSZ does not kill a job", posix, async () => {
  using folder = scratch();
  const options = { cwd: folder.path, env: { DENO_DIR: folder.at("deno") } };
  const { code, stderr } = await limited(2 ** 15, "--size 3000 waves write a.r32", options);
  assert.match(stderr, /cannot write "a.r32": it would be larger than/);
  assert.deepEqual([code, folder.list()], [1, ["deno"]]);
});

Deno.test("a full disk and a spent quota are named", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  const full = onFile("write", "a", () => Deno.writeTextFile("/dev/full", "text"));
  await assert.rejects(full, /cannot write "a": the disk is full/);
  const quota = new Error(`Disk quota exceeded (os error ${constants.errno.EDQUOT})`);
  await assert.rejects(onFile("write", "a", () => Promise.reject(quota)), /your quota/);
});
