// Before it starts, Deno fetches every file that a literal `import()` names. A computed one costs
// nothing until it runs, but it needs a permission, and bundlers cannot follow it. So the command
// line computes its imports, and the library adds literal ones for the same files.

/** Bundlers take `new URL(…, import.meta.url)` for assets, and would copy whole folders. */
const HERE = import.meta.url;

/** Literal imports, by the file's path in the project. */
export type Imports = Readonly<Record<string, () => Promise<unknown>>>;

const literal: Record<string, Imports[string] | undefined> = {};

/** Has `lazy` use these. */
export function addImports(imports: Imports): void {
  Object.assign(literal, imports);
}

/** Imports a file by its path in the project. `deno task docs` lists each path that is written out. */
export function lazy<T>(path: string): Promise<T> {
  const known = literal[path];
  if (known) return known() as Promise<T>;
  // In a tarball, `deno pack` has turned every module into JavaScript.
  const ending = new URL(HERE).pathname.slice(-".ts".length);
  const url = new URL("../../" + path.replace(/\.ts$/, ending), HERE).href;
  return import(/* @vite-ignore */ /* webpackIgnore: true */ url);
}
