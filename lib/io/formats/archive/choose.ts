// Which of the files in a zip is the heightmap.

import { DrumlinError, UsageError } from "../../../core/errors.ts";
import { extname } from "../../../core/path.ts";
import { counted, fileLabel } from "../../../core/text.ts";
import { withExtension } from "../beside.ts";
import { foreignByName } from "../foreign.ts";
import { formatByExtension, FORMATS } from "../table.ts";

/** What archivers and file browsers add. */
const LITTER = /(^|\/)(__MACOSX\/|\.|Thumbs\.db$)/;
/** What describes a map, or shows it. */
const ABOUT = /read_?me|licen[cs]e|metadata|thumb|preview|browse|quicklook/i;
const COMPANION = /\.(hdr|prj|xml|json|ovr|msk|stx|wld|[a-z]{2}w|tifw|html?|pdf|md)$/i;
const LISTED = 8;

/** The name of the one heightmap. `path` is the zip's, if it has one. */
export function chooseEntry(all: readonly string[], label: string, path?: string): string {
  const names = all.filter((name) => !LITTER.test(name));
  const lower = new Set(names.map((name) => name.toLowerCase()));
  const hasHeader = (name: string) =>
    /^(\.dat|\.bin|)$/i.test(extname(name)) &&
    [name, withExtension(name, "")].some((stem) => lower.has(`${stem}.hdr`.toLowerCase()));
  const known = names.filter((name) =>
    formatByExtension(name) || foreignByName(name) || hasHeader(name)
  );
  const unlabelled = known.filter((name) => !ABOUT.test(name.slice(name.lastIndexOf("/") + 1)));
  // Text and JPEG files are mostly notes and pictures, as is an image named after another file.
  const grids = new Set(unlabelled.filter((name) => !isImage(name)).filter(isLikely).map(stemOf));
  const maps = unlabelled.filter((name) =>
    isLikely(name) && !(isImage(name) && grids.has(stemOf(name)))
  );
  const others = names.filter((name) => !COMPANION.test(name));
  const found = [maps, others.filter((name) => !known.includes(name) || unlabelled.includes(name))]
    .find(({ length }) => length > 0) ?? others;
  if (found.length === 1) return found[0];
  if (found.length === 0) throw new DrumlinError(`${label} holds no heightmap`);
  const list = found.slice(0, LISTED).map((name) => fileLabel(name)).join(", ");
  throw new UsageError(
    `${label} holds ${counted(found.length, "file")} that could be the heightmap ` +
      `(${list}${found.length > LISTED ? ", …" : ""}); ` +
      (path === undefined
        ? "save it as a .zip file, to pick one by its path"
        : `pick one, as in ${fileLabel(`${path}/${found[0]}`)}, or unpack them to read a set`),
  );
}

function isLikely(name: string): boolean {
  return !/\.(txt|jpe?g)$/i.test(name);
}

function isImage(name: string): boolean {
  const format = formatByExtension(name);
  return format !== undefined && FORMATS[format].image === true;
}

function stemOf(name: string): string {
  return withExtension(name, "").toLowerCase();
}
