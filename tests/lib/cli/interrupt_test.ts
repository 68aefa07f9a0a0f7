import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lacks, ROOT, scratch } from "../../support/environment.ts";

function start(words, cwd) {
  const args = ["run", "-RW", join(ROOT, "cli.ts"), ...words.split(" ")];
  const streams = { stdin: "piped", stdout: "piped", stderr: "piped" };
  const signal = AbortSignal.timeout(120_000);
  return new Deno.Command(Deno.execPath(), { args, cwd, signal, ...streams }).spawn();
}

for (const [signal, exitCode] of [["SIGINT", 130], ["SIGTERM", 143]]) {
  Deno.test(
    `${signal} keeps the old files and leaves no other`,
    { ignore: lacks("posix") },
    async () => {
      using folder = scratch();
      Deno.writeTextFileSync(folder.at("a.png"), "old");
      const slow = "warp ".repeat(100);
      await using child = start(
        `waves write a.png ${slow}write b.png --save g.json --json`,
        folder.path,
      );
      for (let tries = 0; folder.list().length < 3; tries++) {
        assert(tries < 6000, "no temporary files appeared");
        await sleep(10);
      }
      child.kill(signal);
      const { code, stdout } = await child.output();
      await child.stdin.close();
      assert.equal(code, exitCode);
      assert.equal(JSON.parse(new TextDecoder().decode(stdout)).error.kind, "interrupted");
      assert.deepEqual(folder.list(), ["a.png"]);
      assert.equal(Deno.readTextFileSync(folder.at("a.png")), "old");
    },
  );
}

Deno.test("a signal ends the wait for standard input", { ignore: lacks("posix") }, async () => {
  using folder = scratch();
  await using child = start("read - write a.png", folder.path);
  // More than a pipe holds, so the write ends only once the program is reading.
  const writer = child.stdin.getWriter();
  await writer.write(new Uint8Array(2 ** 20));
  child.kill("SIGINT");
  const { code, stderr } = await child.output();
  await writer.close();
  assert.deepEqual([code, folder.list()], [130, []]);
  assert.match(new TextDecoder().decode(stderr), /stopped by SIGINT/);
});
