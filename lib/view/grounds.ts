import { basename, dirname, isAbsolute, join, parse, resolve, sep } from "node:path";
import { shellLine } from "../cli/shell.ts";
import type { Fence, Use } from "../files/fence.ts";
import { besideOf } from "../formats/beside.ts";
import { formatByExtension, type FormatName, FORMATS } from "../formats/table.ts";
import { CACHE_FOLDER } from "../tiles/cache.ts";
import { folderOf, PLACEHOLDER } from "../tiles/names.ts";

const MOST_LINKS = 40;
const SEPARATOR = sep === "/" ? "/" : /[/\\]/;

/** What stands for other text in a file's name, and the text that it stands for. */
const WILDCARD = /(\{(?:x|-?y|layer)\}|%(?:0\d)?d|[*?])/;
const MEANINGS: Record<string, string> = { "*": "[^*?{]*", "?": "[^*?{]" };

/** A path or a pattern, and what may be done with it. */
interface Grant {
  parts: RegExp[];
  uses: readonly Use[];
  /** Whether all that lies below it is included. */
  tree?: boolean;
}

const READING: Use[] = ["read", "look"];
const ALL: Use[] = [...READING, "output", "write", "make folder"];

/** What the editor may use, from the command line alone: a graph's content has no say. */
export interface Grounds {
  folder: string;
  /** Files, patterns and folders that may be read. */
  inputs: readonly string[];
  /** Those that may also be written. */
  outputs: readonly string[];
  /** The graph file, if there is one yet. */
  graphFile(): string | undefined;
}

/** Keeps jobs within some grounds. Its reasons are the same whatever lies outside them. */
export function fenceAround({ folder, inputs, outputs, graphFile }: Grounds): Fence {
  const grants = [
    ...grantsFor(folder, ALL, true),
    ...inputs.flatMap((path) => grantsFor(path, READING)),
    ...outputs.flatMap((path) => grantsFor(path, ALL)),
  ];
  return (use, path) => {
    if (path === "-") return "the editor has no standard streams; name a file";
    // Whether such a path works would tell whether the folders along it exist.
    if (path.split(SEPARATOR).includes("..")) return 'an absolute path must have no ".." in it';
    const place = destinationOf(path);
    if (!place || !grants.some((grant) => covers(grant, use, place))) {
      return "it leads outside the graph's folder; to use it, start view with " +
        shellLine(["--allow", path]);
    }
    if (use === "look") return undefined;
    const info = attempt(() => Deno.statSync(place));
    if (info && !info.isFile && !info.isDirectory) return "it is a device or a pipe, not a file";
    const graph = graphFile();
    if (use !== "read" && graph && isSame(place, graph)) {
      return "it is the graph file itself; pick another name";
    }
  };
}

/** Whether a file has no header, so that a JSON file beside it says what one would. */
export function isRaw(path: string, format: unknown = formatByExtension(path)): boolean {
  return FORMATS[format as FormatName]?.read?.includes("rowOrder") ?? false;
}

function covers({ parts, uses, tree }: Grant, use: Use, place: string): boolean {
  const names = namesOf(place);
  return uses.includes(use) && (tree || names.length === parts.length) &&
    parts.every((part, k) => k < names.length && part.test(names[k]));
}

function grantsFor(path: string, uses: readonly Use[], isFolder = false): Grant[] {
  const info = attempt(() => Deno.statSync(path)), place = destinationOf(path);
  if (!place) return [];
  const partsOf = (one: string) => namesOf(one).map((name) => expressionOf(name, !!info));
  if (isFolder || info?.isDirectory) return [{ parts: partsOf(place), uses, tree: true }];

  // A sidecar lies beside the name that was given, and is not followed if it is a link.
  const named = join(destinationOf(dirname(path)) ?? dirname(place), basename(path));
  const writes = uses.includes("write");
  const grants: Grant[] = [
    { parts: partsOf(place), uses },
    ...[...besideOf(named, true), ...besideOf(named, false)]
      .map((one): Grant => ({ parts: partsOf(one), uses: ["look"] })),
    ...(writes ? besideOf(named, isRaw(path)) : [])
      .filter((one) => /\.(json|prj)$/i.test(one))
      .map((one): Grant => ({ parts: partsOf(one), uses: ["write"] })),
  ];
  if (info || !WILDCARD.test(place)) return grants;

  // The folders of a pattern, as far up as one that exists.
  for (let folder = dirname(place);; folder = dirname(folder)) {
    grants.push({ parts: partsOf(folder), uses: writes ? ["look", "make folder"] : ["look"] });
    if (attempt(() => Deno.statSync(folder)) || folder === dirname(folder)) break;
  }
  if (writes && place.match(PLACEHOLDER)) {
    grants.push({ parts: partsOf(join(folderOf(place), CACHE_FOLDER)), uses, tree: true });
  }
  return grants;
}

/** Matches a name as it is spelled and, unless it is `literal`, the names that it stands for. */
function expressionOf(name: string, literal: boolean): RegExp {
  const pattern = name.split(WILDCARD)
    .map((part, k) => k % 2 ? MEANINGS[part] ?? "-?\\d+" : RegExp.escape(part)).join("");
  return new RegExp(`^(?:${RegExp.escape(name)}${literal ? "" : `|${pattern}`})$`, "u");
}

function namesOf(path: string): string[] {
  return path.split(SEPARATOR).filter((name) => name !== "");
}

/** Where the system would end up, through every link, even one to a file that is not there yet. */
function destinationOf(path: string): string | undefined {
  let place = "", links = 0;
  const ahead: string[] = [];
  const follow = (next: string) => {
    const { root } = parse(next);
    if (root) place = resolve(root);
    for (const name of namesOf(next.slice(root.length)).reverse()) ahead.push(name);
  };
  follow(isAbsolute(path) ? path : `${resolve()}${sep}${path}`);
  while (ahead.length > 0) {
    const next = join(place, ahead.pop()!);
    const target = attempt(() => Deno.readLinkSync(next));
    if (target === undefined) place = next;
    else if (++links > MOST_LINKS) return undefined;
    else follow(target);
  }
  return place;
}

/** Some disks take names in any letter case for the same file. */
function isSame(a: string, b: string): boolean {
  const [one, other] = [a, b].map((path) => attempt(() => Deno.statSync(path)));
  return a === b || (!!one?.ino && one.ino === other?.ino && one.dev === other.dev);
}

function attempt<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}
