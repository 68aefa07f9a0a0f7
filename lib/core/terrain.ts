import type { Files } from "./host.ts";
import type { Definition } from "./definition.ts";
import { blame, withOrigin } from "./errors.ts";
import { isShapes } from "./options/option.ts";

/**
 * A frozen, lazy description of a terrain: a node, its options and its input. Nothing is computed
 * until it is built or written.
 */
export class Terrain {
  /** The node that makes this terrain. */
  readonly node: Definition;
  /** The node's checked options, defaults included. Second inputs, such as a mask, are here. */
  readonly options: Readonly<Record<string, unknown>>;
  /** The terrain that the node works on. Generators and sources have none. */
  readonly input: Terrain | undefined;

  /** Terrains come from calling nodes, which check the options first. */
  constructor(node: Definition, options: Record<string, unknown>, input?: Terrain) {
    this.node = node;
    this.options = Object.freeze(options);
    this.input = input;
    if (new.target === Terrain) Object.freeze(this);
  }

  /** `t.pipe(f, …)` is `f(t, …)`, so that a chain reads left to right. */
  pipe<F extends (terrain: Terrain, ...rest: never[]) => Terrain>(
    step: F,
    ...rest: F extends (terrain: Terrain, ...rest: infer A) => Terrain ? A : never
  ): Terrain {
    return step(this, ...rest as never[]);
  }
}

/** As `blame`, but it also remembers which of the terrains with that name is at fault. */
export function blameOn(terrain: Terrain, error: unknown): Error {
  return withOrigin(terrain, blame(terrain.node.name, error));
}

/** Every terrain that a terrain reads, by a name such as `input`, `mask` or `layer[0]`. */
export function inputsOf({ input, options }: Terrain): [string, Terrain][] {
  const inputs: [string, Terrain][] = [];
  mapInputs({ input, ...options }, (terrain, name) => inputs.push([name, terrain]));
  return inputs;
}

/** Options with something else in the place of each terrain. */
export function mapInputs(
  options: Terrain["options"],
  replace: (terrain: Terrain, name: string) => unknown,
): Record<string, unknown> {
  const entries = Object.entries(options).map(([name, value]) => {
    if (value instanceof Terrain) return [name, replace(value, name)];
    if (!Array.isArray(value) || !(value[0] instanceof Terrain)) return [name, value];
    return [name, value.map((one, index) => replace(one, `${name}[${index}]`))];
  });
  return Object.fromEntries(entries);
}

/** The shapes that a terrain has been given, by the option's name. */
export function shapesOf({ node, options }: Terrain): [string, unknown][] {
  return Object.entries(options).filter(([name, value]) => isShapes(node.options[name], value));
}

/** The paths of the files of shapes that a terrain has been given. */
export function shapeFilesOf(terrain: Terrain, files: Files): string[] {
  return shapesOf(terrain).flatMap(([, value]) =>
    typeof value === "string" ? [splitPick(value, files).path] : []
  );
}

/** Splits `map.svg#Track` into a file and the name to pick from it, unless it is a file itself. */
export function splitPick(given: string, files: Files): { path: string; pick?: string } {
  const isFile = (path: string) =>
    !files.refusal("read", path) && (files.peek(path)?.kind ?? "folder") !== "folder";
  if (!given.includes("#") || isFile(given)) return { path: given };
  for (let at = given.lastIndexOf("#"); at > 0; at = given.lastIndexOf("#", at - 1)) {
    if (isFile(given.slice(0, at))) return { path: given.slice(0, at), pick: given.slice(at + 1) };
  }
  return { path: given };
}

/** Skips outputs, which only pass their input on, and gives the terrain behind them. */
export function pastOutputs(terrain: Terrain): Terrain {
  while (terrain.node.role === "output") terrain = terrain.input!;
  return terrain;
}

/** Some terrains, and all that they are made from. */
export function upstreamOf(...terrains: Terrain[]): Set<Terrain> {
  const found = new Set(terrains);
  for (const one of found) for (const [, input] of inputsOf(one)) found.add(input);
  return found;
}
