import { messageOf, UsageError } from "../core/errors.ts";
import type { Catalogue, Registry } from "../core/definition.ts";
import type { Topics } from "./help.ts";
import { Interrupted, interruptible } from "./interrupt.ts";
import { parse } from "./parse.ts";
import { perform } from "./perform.ts";
import { allOf } from "./registry.ts";
import { VERSION } from "../core/version.ts";
import { lazy } from "../core/lazy.ts";

/** Nodes under the headings that the help gives them. */
export type Families = ReadonlyMap<string, Catalogue>;

/** The nodes that a command line has. */
export interface Nodes {
  registry: Registry;
  /** What the help says of them, by family. It needs none of them loaded. */
  topics: ReadonlyMap<string, Topics>;
  /** Loads them all. */
  families(): Promise<Families>;
}

/** Runs a command line, prints its report or its error, and gives the exit code. */
export async function main(
  args: readonly string[],
  { registry, topics, families }: Nodes,
): Promise<number> {
  try {
    if (
      args.length === 0 || args[0] === "help" || args.some((word) => /^(--help|-h)$/.test(word))
    ) {
      // A literal import needs no permission.
      const { help } = await import("./help.ts");
      console.log(help(args, topics, new Map([...topics.values()].flatMap((one) => [...one]))));
    } else if (args.includes("--version") || /^(version|-v)$/i.test(args[0])) {
      console.log(`drumlin ${VERSION}`);
    } else {
      const command = await parse(args, registry);
      const { task } = command;
      if (task.kind === "view") {
        const view = await (await lazy<typeof import("./view.ts")>("lib/cli/view.ts")).loadEditor(
          task,
        );
        const nodes = { families: await families(), catalogue: await allOf(registry) };
        await interruptible((interruption) => view(task, command, nodes, interruption));
      } else await interruptible((interruption) => perform(command, registry, interruption));
    }
    return 0;
  } catch (error) {
    const [kind, exitCode] = error instanceof Interrupted
      ? ["interrupted", error.exitCode]
      : error instanceof UsageError
      ? ["usage", 2]
      : ["failed", 1];
    const message = messageOf(error);
    console.error(`error: ${message}`);
    // The command may be too wrong to parse, so look for the word itself.
    if (args.some((word) => /^--json(=true)?$/.test(word))) {
      console.log(JSON.stringify({ error: { kind, exitCode, message } }));
    }
    return exitCode;
  }
}
