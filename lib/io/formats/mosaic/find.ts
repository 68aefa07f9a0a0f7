import { unknownPart } from "../../files/destination.ts";
import type { Files } from "../../../core/host.ts";
import { join } from "../../../core/path.ts";
import { DrumlinError } from "../../../core/errors.ts";
import { glob, namesIn } from "../../files/glob.ts";
import type { Pair } from "../../../core/grid.ts";
import { isPattern } from "../../tiles/names.ts";
import { fileLabel, listOf } from "../../../core/text.ts";
import { formatByExtension, type FormatName, FORMATS, PACKED } from "../table.ts";

/** A file of a set. Its name may give its column, and its row counted southwards. */
export interface Found {
  path: string;
  place?: Pair;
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
export async function findFiles(
  files: Files,
  name: string,
  breathe: () => Promise<void>,
): Promise<Found[]> {
  if (files.stat(name)?.kind === "folder") return await filesIn(files, name);
  const numbered = isPattern(unknownPart(files, name));
  const found = (await glob(files, name, breathe))
    // A pattern that leaves the extension open also fits what lies beside the maps.
    .filter(({ path }) =>
      !name.endsWith("*") || !/\.(json|prj|xml|ovr|tfw|wld|hdr|msk|stx)(\.gz)?$/i.test(path)
    );
  if (found.length === 0) throw new DrumlinError(`no file matches ${fileLabel(name)}`);
  return found.map(({ path, numbers }) => (
    { path, place: numbered ? [numbers["{x}"], numbers["{y}"] ?? -numbers["{-y}"]] : undefined }
  ));
}

async function filesIn(files: Files, folder: string): Promise<Found[]> {
  const names = new Set((await namesIn(files, folder)).filter((name) => !name.startsWith(".")));
  // An archive counts unless it has been unpacked, and a zip of unknown content only if all are so.
  const maps = [...names].filter((name) => {
    const inner = name.replace(PACKED, "");
    return PLACED.includes(formatByExtension(inner)!) && (inner === name || !names.has(inner));
  });
  const found = (maps.length > 0 ? maps : [...names].filter((name) => /\.zip$/i.test(name)))
    .map((name) => ({ path: join(folder, name) })).filter(({ path }) =>
      files.stat(path)?.kind === "file"
    );
  if (found.length > 0) return found;
  const extensions = listOf(PLACED.flatMap((name) => FORMATS[name].extensions));
  throw new DrumlinError(
    `cannot read ${fileLabel(folder)}: it is a folder with no ${extensions} file; ` +
      "for numbered tiles, give their pattern, as in 'tiles/t_{x}_{y}.png', or " +
      `${fileLabel(join(folder, "{z}/{x}/{y}.png"))} for web tiles`,
  );
}
