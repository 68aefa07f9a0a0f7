import assert from "node:assert/strict";
import { filter } from "../../mod.ts";
import { cli } from "./environment.ts";

const contentsOf = (folder) =>
  folder.list().filter((name) => Deno.lstatSync(folder.at(name)).isFile)
    .map((name) => [name, Deno.readFileSync(folder.at(name))]);

/** A filter that calls `action` when it is prepared, or computes a band. */
export const spy = (when, action) =>
  filter({
    name: "spy",
    url: import.meta.url,
    summary: "",
    options: {},
    prepare: ({ input }) => (when === "prepare" && action(), { range: input.range }),
    kernel: (out) => (when === "kernel" && action(), void out.data.fill(0.5)),
  });

/** Asserts that a command fails with a message, and changes no file in its folder. */
export async function assertRefused(folder, words, message) {
  const before = contentsOf(folder), { code, stderr } = await cli(words, { cwd: folder.path });
  assert.match(stderr, message, words);
  assert.notEqual(code, 0);
  assert.deepEqual(contentsOf(folder), before);
}
