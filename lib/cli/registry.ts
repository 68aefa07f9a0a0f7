import type { Catalogue, Definition, Registry } from "../core/definition.ts";

/** The node of that name, if there is one. */
export async function nodeFrom(registry: Registry, name: string): Promise<Definition | undefined> {
  const entry = registry.get(name);
  return typeof entry === "function" ? await entry() : entry;
}

/** Every node in a registry. */
export async function allOf(registry: Registry): Promise<Catalogue> {
  const loading = registry.keys().map(async (name) =>
    [name, (await nodeFrom(registry, name))!] as const
  );
  return new Map(await Promise.all(loading));
}
