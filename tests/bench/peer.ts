import { PYTHON } from "../support/environment.ts";

const SERVER = `
import json, os, sys, time
for line in sys.stdin:
    started = time.perf_counter()
    exec(json.loads(line))
    os.write(1, b"%f" % ((time.perf_counter() - started) * 1000))
`;

/** A Python that stays up, so that its runs can alternate with ours. `time` gives milliseconds. */
export function python() {
  const child = new Deno.Command(PYTHON, { args: ["-c", SERVER], stdin: "piped", stdout: "piped" })
    .spawn();
  const input = child.stdin.getWriter();
  const output = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  return {
    async time(code) {
      await input.write(new TextEncoder().encode(`${JSON.stringify(code)}\n`));
      const { value, done } = await output.read();
      if (done) throw new Error(`Python failed on: ${code}`);
      return Number(value);
    },
    async [Symbol.asyncDispose]() {
      await input.close();
      await child.status;
    },
  };
}
