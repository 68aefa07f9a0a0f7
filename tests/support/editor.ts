import { join } from "node:path";
import { ROOT, scratch } from "./environment.ts";

/**
 * Runs `view` as a user would, in a scratch folder that goes away with `await using`. `graph` is
 * the text or the document of its `g.json`, and `prepare(folder)` may add other files.
 */
export async function startEditor(graph, how = {}) {
  const { args = ["g.json"], program = [join(ROOT, "cli.ts")], cwd = ".", env, prepare } = how;
  const folder = scratch();
  if (graph !== undefined) {
    const text = typeof graph === "string" ? graph : JSON.stringify(graph, null, 2);
    Deno.writeTextFileSync(folder.at("g.json"), text);
  }
  await prepare?.(folder);
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-RWN", "--no-prompt", ...program, "view", ...args],
    cwd: folder.at(cwd),
    env: { NO_COLOR: "1", ...env },
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const stderr = new Response(child.stderr).text();
  let printed = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    if ((printed += text).includes("\n")) break;
  }
  let ended;
  const stop = () =>
    ended ??= (async () => {
      if (printed) child.kill("SIGINT");
      return { code: (await child.status).code, stderr: await stderr };
    })();
  if (!printed) {
    using _ = folder;
    throw new Error((await stop()).stderr);
  }
  const address = printed.trim();
  const call = (name, body, signal) =>
    fetch(`${address}api/${name}`, {
      method: body ? "POST" : "GET",
      headers: { origin: new URL(address).origin },
      body: JSON.stringify(body),
      signal,
    });
  return {
    address,
    folder,
    pid: child.pid,
    /** Presses Ctrl-C, and gives the exit code and standard error. */
    stop,
    /** Calls the server as the page does: with a body by POST, and without by GET. */
    call,
    /** The JSON that a call gives. */
    ask: async (name, body) => (await call(name, body)).json(),
    /** The events of an export. */
    exported: async (document) =>
      (await (await call("export", { document })).text()).trim().split("\n").map((line) =>
        JSON.parse(line)
      ),
    async [Symbol.asyncDispose]() {
      using _ = folder;
      await stop();
    },
  };
}
