// Before it starts, Deno fetches every file that a literal `import()` names. A computed one costs
// nothing until it runs, but it needs a permission, and bundlers cannot follow it. So the command
// line computes its imports, and the library adds literal ones for the same files.

import { DrumlinError, messageOf } from "./errors.ts";

/** Literal imports, by the file's path in the project. */
export type Imports = Readonly<Record<string, () => Promise<unknown>>>;

const literal: Record<string, Imports[string] | undefined> = {};

/** Has `lazy` use these. */
export function addImports(imports: Imports): void {
  Object.assign(literal, imports);
}

/** Imports a file by its path in the project. `deno task docs` lists each path that is written out. */
export async function lazy<T>(path: string): Promise<T> {
  const known = literal[path];
  if (known) return await known() as T;
  // In a tarball, `deno pack` has turned every module into JavaScript.
  const [, root, ending] = /^(.*\/)lib\/core\/lazy(\.[tj]s)(\?.*)?$/.exec(import.meta.url) ?? [];
  if (!root) {
    throw new DrumlinError(`this bundle lacks ${path}; have it import Drumlin's offline.ts`);
  }
  const url = root + path.replace(/\.ts$/, ending);
  try {
    return await import(/* @vite-ignore */ /* webpackIgnore: true */ url);
  } catch (error) {
    const advice = root.startsWith("file:")
      ? `Deno must be allowed to read ${root}, as with -R`
      : `to work without a network, first run deno cache ${root}offline.ts`;
    throw new DrumlinError(`cannot load ${path} (${messageOf(error)}); ${advice}`, {
      cause: error,
    });
  }
}
