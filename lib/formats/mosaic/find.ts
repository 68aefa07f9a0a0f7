import { basename, dirname, join } from "node:path";
import { DrumlinError, UsageError } from "../../errors.ts";
import { fileLabel, onFile } from "../../files/failure.ts";
import { admit } from "../../files/fence.ts";
import type { Pair } from "../../model/grid.ts";
import { MAX_TILES } from "../../tiles/layout.ts";
import { isPattern } from "../../tiles/names.ts";
import { counted, listOf } from "../../text.ts";
import { WILDCARD } from "../reading.ts";
import { formatByExtension, type FormatName, FORMATS } from "../table.ts";

/** A file of a set. Its name may give its column, and its row counted southwards. */
export interface Found {
  path: string;
  place?: Pair;
}

interface Match {
  path: string;
  numbers: Record<string, number>;
}

/** The formats that are taken from a folder: those whose files can say where they lie. */
const PLACED: FormatName[] = [
  "tiff",
  "hgt",
  "asc",
  "xyz",
  "hf2",
  "hfz",
  "r8",
  "r16",
  "raw",
  "r32",
  "envi",
];

/** The files that a folder or a pattern stands for, in the order of their names. */
export async function findFiles(name: string, breathe: () => Promise<void>): Promise<Found[]> {
  if (statOf(name)?.isDirectory) return await filesIn(name);
  const numbered = isPattern(unknownPart(name));
  const found = (await matches(name, breathe)).filter(({ path }) => statOf(path)?.isFile)
    // A pattern that leaves the extension open also fits what lies beside the maps.
    .filter(({ path }) =>
      !name.endsWith("*") || !/\.(json|prj|xml|ovr|tfw|wld|hdr|msk|stx)$/i.test(path)
    );
  if (found.length === 0) throw new DrumlinError(`no file matches ${fileLabel(name)}`);
  return found.map(({ path, numbers }) => (
    { path, place: numbered ? [numbers["{x}"], numbers["{y}"] ?? -numbers["{-y}"]] : undefined }
  ));
}

async function filesIn(folder: string): Promise<Found[]> {
  const found = (await namesIn(folder))
    .filter((name) => !name.startsWith(".") && PLACED.includes(formatByExtension(name)!))
    .map((name) => ({ path: join(folder, name) })).filter(({ path }) => statOf(path)?.isFile);
  if (found.length > 0) return found;
  const extensions = listOf(PLACED.flatMap((name) => FORMATS[name].extensions));
  throw new DrumlinError(
    `cannot read ${fileLabel(folder)}: it is a folder with no ${extensions} file; ` +
      "for numbered tiles, give their pattern, as in 'tiles/t_{x}_{y}.png'",
  );
}

/** A folder that exists is taken as it is spelled, whatever signs its name has. */
function unknownPart(name: string): string {
  let known = dirname(name);
  while (!statOf(known) && dirname(known) !== known) known = dirname(known);
  return name.startsWith(known) ? name.slice(known.length) : name;
}

async function matches(pattern: string, breathe: () => Promise<void>): Promise<Match[]> {
  if (!WILDCARD.test(pattern) || statOf(pattern)) return [{ path: pattern, numbers: {} }];
  const last = basename(pattern), found: Match[] = [];
  const parts = last.split(WILDCARD), keys = parts.filter((part, k) => k % 2 && part.length > 1);
  const expression = expressionOf(parts);
  for (const folder of await matches(dirname(pattern), breathe)) {
    if (!statOf(folder.path)?.isDirectory) continue;
    for (const name of parts.length > 1 ? await namesIn(folder.path) : [last]) {
      const values = expression.exec(name)?.slice(1).map(Number);
      if (!values || (name.startsWith(".") && !last.startsWith("."))) continue;
      const numbers = { ...folder.numbers };
      if (!keys.every((key, k) => (numbers[key] ??= values[k]) === values[k])) continue;
      if (found.push({ path: join(folder.path, name), numbers }) > MAX_TILES) {
        const most = counted(MAX_TILES, "file");
        throw new UsageError(`${fileLabel(pattern)} matches more than the limit of ${most}`);
      }
    }
    await breathe();
  }
  return found;
}

/** Text and wildcards take turns in `parts`. A star takes no digit from the number after it. */
function expressionOf(parts: string[]): RegExp {
  const source = parts.map((part, k) => {
    if (k % 2 === 0) return RegExp.escape(part);
    if (part === "*") return parts[k + 1] === "" && parts[k + 2] === "*" ? "" : ".*?";
    return part === "?" ? "." : String.raw`(-?\d+)`;
  });
  return new RegExp(`^${source.join("")}$`, "su");
}

function namesIn(folder: string): Promise<string[]> {
  admit("look", folder);
  return onFile("read", folder, async () => {
    return (await Array.fromAsync(Deno.readDir(folder), ({ name }) => name)).sort();
  });
}

function statOf(path: string): Deno.FileInfo | undefined {
  admit("look", path);
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}
