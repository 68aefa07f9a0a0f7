import type { Catalogue, Definition } from "../core/definition.ts";

/** Nodes by name. A function stands for one whose file is imported only when it is asked for. */
export type Shelf = ReadonlyMap<string, Definition | (() => Promise<Definition>)>;

/** The node of that name, if there is one. */
export async function nodeFrom(shelf: Shelf, name: string): Promise<Definition | undefined> {
  const entry = shelf.get(name);
  return typeof entry === "function" ? await entry() : entry;
}

/** Every node on a shelf. */
export async function allOf(shelf: Shelf): Promise<Catalogue> {
  const loading = shelf.keys().map(async (name) => [name, (await nodeFrom(shelf, name))!] as const);
  return new Map(await Promise.all(loading));
}
