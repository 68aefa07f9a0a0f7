import { escapeRegExp } from "../core/text.ts";
import type { Access, Files } from "../core/host.ts";
import { basename, dirname, join, namesAlong } from "../core/path.ts";
import { staleNamesOf } from "../io/files/stale.ts";
import { besideOf, isRaw, withExtension } from "../io/formats/beside.ts";
import { CACHE_FOLDER, folderOf, PLACEHOLDER, tileJsonOf } from "../io/tiles/names.ts";

/** What stands for other text in a file's name, and the text that it stands for. */
const WILDCARD = /(\{(?:x|-?y|z|layer)\}|%(?:0\d)?d|[*?])/;
const MEANINGS: Record<string, string> = { "*": "[^*?{]*", "?": "[^*?{]" };

/** A path or a pattern, and what may be done with it. */
export interface Grant {
  parts: RegExp[];
  uses: readonly Access[];
  /** Whether all that lies below it is included. */
  tree?: boolean;
}

export const READING: readonly Access[] = ["read", "look"];
export const ANY_ACCESS: readonly Access[] = [...READING, "output", "write", "make folder"];

/** Whether some grant allows this access to the real path behind a path. */
export function allows(
  files: Files,
  grants: readonly Grant[],
  access: Access,
  path: string,
): boolean {
  const place = files.realPath(path), names = namesAlong(place);
  // Links that go round in a circle lead nowhere.
  if (files.peek(place, { link: true })?.kind === "link") return false;
  return grants.some(({ parts, uses, tree }) =>
    uses.includes(access) && (tree || names.length === parts.length) &&
    parts.every((part, k) => k < names.length && part.test(names[k]))
  );
}

/** Grants some kinds of access to a file and its companions, to a pattern, or to a folder. */
export function grantsFor(files: Files, path: string, uses: readonly Access[]): Grant[] {
  const info = files.peek(path), place = files.realPath(path);
  const partsOf = (one: string) => namesAlong(one).map((name) => expressionOf(name, !!info));
  // A folder that tiles will make need not be there yet.
  const isFolder = info
    ? info.kind === "folder"
    : !(/\./.test(basename(place)) || WILDCARD.test(place));
  if (isFolder) return [{ parts: partsOf(place), uses, tree: true }];

  // A companion lies beside the name that was given, and is not followed if it is a link.
  const named = join(files.realPath(dirname(path)), basename(path));
  const writes = uses.includes("write");
  const overviews = writes ? [`${named}.aux`, withExtension(named, ".aux")] : [];
  const grants: Grant[] = [
    { parts: partsOf(place), uses },
    ...[...besideOf(named, true), ...besideOf(named, false), ...overviews]
      .map((one): Grant => ({ parts: partsOf(one), uses: ["look"] })),
    ...(writes ? [...besideOf(named, isRaw(path)), ...staleNamesOf(named), ...overviews] : [])
      .map((one): Grant => ({ parts: partsOf(one), uses: ["write"] })),
  ];
  if (info || !WILDCARD.test(place)) return grants;

  // The folders of a pattern, as far up as one that exists.
  for (let folder = dirname(place);; folder = dirname(folder)) {
    grants.push({ parts: partsOf(folder), uses: writes ? ["look", "make folder"] : ["look"] });
    if (files.peek(folder) || folder === dirname(folder)) break;
  }
  if (place.includes("{z}")) {
    grants.push({ parts: partsOf(tileJsonOf(place)), uses: writes ? ["look", "write"] : ["look"] });
  } else if (writes && place.match(PLACEHOLDER)) {
    grants.push({ parts: partsOf(join(folderOf(place), CACHE_FOLDER)), uses, tree: true });
  }
  return grants;
}

/** Matches a name as it is spelled and, unless it is `literal`, the names that it stands for. */
function expressionOf(name: string, literal: boolean): RegExp {
  const pattern = name.split(WILDCARD)
    .map((part, k) => k % 2 ? MEANINGS[part] ?? "-?\\d+" : escapeRegExp(part)).join("");
  return new RegExp(`^(?:${escapeRegExp(name)}${literal ? "" : `|${pattern}`})$`, "u");
}
