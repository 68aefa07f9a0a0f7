import { join } from "node:path";
import { build, read } from "../../mod.ts";
import { ROOT, scratch } from "../support/environment.ts";
import { succeed, timeOf } from "./measure.ts";

export const CLI = join(ROOT, "cli.ts");

/** Shell lines may call `drumlin`, and `peak drumlin`, which then prints its KiB last. */
const PRELUDE = `set -e; deno=$1 cli=$2
drumlin() { $under "$deno" run -RW "$cli" "$@"; }
peak() { under="command time -f %M"; "$@"; }
`;

/** An empty folder in which to run and time lines of the shell. It goes away with `using`. */
export function workplace() {
  const folder = scratch();
  /** Gives what the line printed on standard error. */
  const run = (line) =>
    succeed(["sh", "-c", PRELUDE + line, "-", Deno.execPath(), CLI], folder.path);
  return {
    ...folder,
    run,
    timer: (line) => () => timeOf(() => run(line)),
    heights: async (name) => (await build(read(folder.at(name)))).data,
  };
}
