// Which of the files in a zip is the heightmap.

import { DrumlinError, UsageError } from "../../../core/errors.ts";
import { extname } from "../../../core/path.ts";
import { counted, fileLabel } from "../../../core/text.ts";
import { isArchive } from "../../tiles/names.ts";
import { withExtension } from "../beside.ts";
import { foreignByName } from "../foreign.ts";
import { formatByExtension, FORMATS } from "../table.ts";
import type { Entry } from "./zip.ts";

/** What archivers and file browsers add. */
const LITTER = /(^|\/)(__MACOSX\/|\.|Thumbs\.db$)/;
/** What describes a map, or shows it. */
const ABOUT =
  /(?<![a-z])(read_?me|licen[cs]e|metadata|thumb(nail)?|preview|browse|quicklook)s?(?![a-z])/i;
const COMPANION = /\.(hdr|prj|xml|json|ovr|msk|stx|wld|[a-z]{2}w|tifw|html?|pdf|md)$/i;
/** A text file of fewer bytes is taken for a note, unless there is nothing else. */
const NOTE_BYTES = 2 ** 16;
const LISTED = 8;

/** The name of the one heightmap. `path` is the zip's, if it has one. */
export function chooseEntry(entries: readonly Entry[], label: string, path?: string): string {
  const names = entries.map(({ name }) => name).filter((name) => !LITTER.test(name));
  const lower = new Set(names.map((name) => name.toLowerCase()));
  const hasHeader = (name: string) =>
    /^(\.dat|\.bin|)$/i.test(extname(name)) &&
    [name, withExtension(name, "")].some((stem) => lower.has(`${stem}.hdr`.toLowerCase()));
  const known = names.filter((name) =>
    formatByExtension(name) || foreignByName(name) || hasHeader(name) || isArchive(name)
  );
  // A word in its name is too little to pass over a grid for an image.
  const isGrid = (name: string) => !isImage(name) && formatByExtension(name) !== "csv";
  const hasGrid = known.some((name) => isGrid(name) && !isAbout(name));
  const unlabelled = known.filter((name) => !isAbout(name) || (isGrid(name) && !hasGrid));
  const notes = new Set(
    entries.filter(({ name, size }) => /\.txt$/i.test(name) && size < NOTE_BYTES).map(({ name }) =>
      name
    ),
  );
  const likely = unlabelled.filter((name) => !notes.has(name));
  // Beside a grid, a JPEG is a picture of it, and so is any image with its stem.
  const grids = new Set(likely.filter((name) => !isImage(name)).map(stemOf));
  const maps = likely.filter((name) =>
    !isImage(name) || !(/\.jpe?g$/i.test(name) ? grids.size > 0 : grids.has(stemOf(name)))
  );
  const others = names.filter((name) => !COMPANION.test(name));
  const found = [maps, others.filter((name) => !isAbout(name))]
    .find(({ length }) => length > 0) ?? others;
  if (found.length === 1) return found[0];
  if (found.length === 0) throw new DrumlinError(`${label} holds no heightmap`);
  const list = found.slice(0, LISTED).map((name) => fileLabel(name)).join(", ");
  const pattern = found[0].replace(/[^/]+/g, "*") + extname(found[0]);
  throw new UsageError(
    `${label} holds ${counted(found.length, "file")} that could be the heightmap ` +
      `(${list}${found.length > LISTED ? ", …" : ""}); ` +
      (path === undefined
        ? "save it as a .zip file, to pick one by its path"
        : `pick one, as in ${
          fileLabel(`${path}/${found[0]}`)
        }, or read tiles as one map with a pattern, as in ${fileLabel(`${path}/${pattern}`)}`),
  );
}

function isAbout(name: string): boolean {
  return ABOUT.test(name.slice(name.lastIndexOf("/") + 1));
}

function isImage(name: string): boolean {
  const format = formatByExtension(name);
  return format !== undefined && FORMATS[format].image === true;
}

function stemOf(name: string): string {
  return withExtension(name, "").toLowerCase();
}
