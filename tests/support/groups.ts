import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "./environment.ts";

/**
 * Registers the tests of many files, so that they load and compile the library once between them.
 * The patterns start at tests/, and the `test` task must ignore the folders that they name.
 */
export async function importTests(...patterns) {
  const cwd = join(ROOT, "tests");
  for (const pattern of patterns) {
    const paths = globSync(`${pattern}_test.ts`, { cwd }).sort();
    assert.ok(paths.length > 0, `no test file is like ${pattern}`);
    for (const path of paths) await import(pathToFileURL(join(cwd, path)).href);
  }
}
