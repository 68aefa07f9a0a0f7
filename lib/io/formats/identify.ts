// Tells which format a file has, from its first bytes, its name and the user's options.

import type { Files } from "../../core/host.ts";
import { UsageError } from "../../core/errors.ts";
import type { Bytes } from "../files/bytes.ts";
import { dirname, join } from "../../core/path.ts";
import { fileLabel } from "../../core/text.ts";
import { isRaw } from "./beside.ts";
import { codeOf } from "./rgb_codes.ts";
import {
  checkFit,
  formatByExtension,
  formatBySignature,
  type FormatName,
  FORMATS,
  PACKED,
  unknownFormat,
} from "./table.ts";
import type { FileReadOptions, Request } from "./reading.ts";

/**
 * A file's format. Its signature overrules its name, but raw samples may spell a short one by
 * chance.
 */
export async function formatOf(
  files: Files,
  bytes: Bytes,
  file: unknown,
  options: FileReadOptions,
) {
  const [signed, named] = [formatBySignature(bytes), formatByExtension(file)];
  const raw = named !== undefined && FORMATS[named].read.includes("rowOrder");
  const format = raw && signed !== "png" ? named : signed ?? named;
  // An ENVI file may have any name. Samples spell a JPEG's three bytes more often than a longer
  // mark.
  const open = format === named ? raw || !named : !named && signed === "jpeg";
  if (!open || format === "envi" || typeof file !== "string") return format;
  const keys = await (await import("./envi/header.ts")).findHeader(files, file);
  if (!keys) return format;
  return !raw || await (await import("./envi/envi.ts")).describesRaw(files, keys, file, options)
    ? "envi"
    : format;
}

/** The error for a file that is of no known format. */
export function unidentified(label: string, file: string | undefined): Error {
  if (/\.hdr$/i.test(file ?? "")) {
    return new UsageError(`${label} is a header; read the file with the samples beside it`);
  }
  if (!file?.endsWith("tiles.json")) return unknownFormat(label);
  const pattern = fileLabel(join(dirname(file), "{z}/{x}/{y}.png"));
  return new UsageError(`${label} only describes tiles; give their pattern, as in ${pattern}`);
}

/** The kind of image that holds a code. Where nothing says, the PNG reader has the best errors. */
export function containerOfCode(label: string, found: FormatName | undefined): FormatName {
  if (found !== "jpeg") return found && FORMATS[found].holdsCodes ? found : "png";
  throw new UsageError(
    `${label} is a JPEG, which has changed its colours, so heights coded in them would be noise; ` +
      "get a PNG or a lossless WebP",
  );
}

/** Refuses the options that a format cannot use, and gives its name, or that of the code asked for. */
export function fitFormat(container: FormatName | undefined, options: Omit<Request, "file">) {
  const code = codeOf(options);
  const coded = code && (!options.format || FORMATS[options.format].holdsCodes);
  const name = coded ? code.name as FormatName ?? "terrain-rgb" : options.format ?? container;
  if (name) {
    checkFit(name, "read", code && !code.name ? { ...options, signed: undefined } : options);
  }
  return name;
}

/** Samples with no header may spell an archive's signature, and an `hfz` unpacks itself. */
export function isArchive(
  bytes: Bytes,
  path: string | undefined,
  { format }: FileReadOptions,
): boolean {
  const start = startOf(bytes);
  if (!["\x1f\x8b\x08", "PK\x03\x04", "PK\x05\x06"].some((mark) => start.startsWith(mark))) {
    return false;
  }
  const name = format ?? formatByExtension(path);
  return PACKED.test(path ?? "") || !name || !(isRaw("", name) || /^h(gt|f2|fz)$/.test(name));
}

/** A file's first bytes, as text to compare with signatures. */
export function startOf(bytes: Bytes): string {
  return String.fromCharCode(...bytes.at(0, 32));
}
