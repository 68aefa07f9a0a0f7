import { DrumlinError } from "../core/errors.ts";
import type { Catalogue } from "../core/definition.ts";
import { lazy } from "../core/lazy.ts";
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

/** Loads the editor. */
export async function loadEditor({ port }: Viewing): Promise<Editing> {
  const { state } = await Deno.permissions.request({ name: "net", host: `127.0.0.1:${port}` });
  if (state !== "granted") {
    throw new DrumlinError("view: Deno lacks the permission to serve the editor; run it with -RWN");
  }
  return (await lazy<{ view: Editing }>("lib/editor/view.ts")).view;
}
