import { extname } from "node:path";
import { DrumlinError } from "../core/errors.ts";
import type { Catalogue } from "../core/definition.ts";
import type { Interruption } from "./interrupt.ts";
import type { Families } from "./main.ts";
import type { Command, Viewing } from "./parse.ts";

/** Runs the editor. */
export type Editing = (
  task: Viewing,
  command: Command,
  nodes: { families: Families; catalogue: Catalogue },
  interruption: Interruption,
) => Promise<void>;

/** Loads the editor. Its path is no literal, or every command would fetch it and its packages. */
export async function loadEditor({ port }: Viewing): Promise<Editing> {
  const { state } = await Deno.permissions.request({ name: "net", host: `127.0.0.1:${port}` });
  if (state !== "granted") {
    throw new DrumlinError("view: Deno lacks the permission to serve the editor; run it with -RWN");
  }
  // In a tarball, `deno pack` has turned every module into JavaScript.
  const ending = extname(new URL(import.meta.url).pathname);
  return (await import(new URL(`../editor/view${ending}`, import.meta.url).href)).view;
}
