// Companions that are found by a file's stem may as well be another file's. So one goes with a
// replaced file only if its content, or the lack of any other candidate, shows whose it is.

import { UsageError } from "../../core/errors.ts";
import type { Files } from "../../core/host.ts";
import { basename, dirname, extname, join } from "../../core/path.ts";
import { fileLabel } from "../../core/text.ts";
import { readFile } from "../files/bytes.ts";
import { viewOf } from "../files/content.ts";
import { siblingsOf, withExtension, worldFilesOf } from "./beside.ts";
import { readCompanions } from "./companions.ts";
import type { Size } from "./rasters.ts";
import { enviHeader } from "./envi/envi_keys.ts";
import { esriHeader } from "./envi/esri_keys.ts";
import { findHeader } from "./envi/header.ts";
import { readSidecar } from "./raw/sidecar.ts";
import { formatByExtension, FORMATS } from "./table.ts";

const COMPANION = /\.(hdr|prj|json|xml|aux|rrd|ovr|msk|stx|sta|clr|wld|\w{2,4}w)$/i;

/**
 * The companions that describe a file as it is or was, and would be wrong for a new one.
 * `generated` is the new one's size, if it comes from no file.
 */
export async function outdatedBy(files: Files, file: string, generated?: Size): Promise<string[]> {
  const exists = files.peek(file)?.kind === "file";
  const header = exists && await headerOf(files, file);
  const stays = exists && generated && await isPlacedByHand(files, file, generated);
  return [
    ...header ? [header] : [],
    ...stays ? [] : ownWorldFiles(files, file),
    ...await overviewsOf(files, file),
  ];
}

/** A program that places a PNG leaves an `.aux.xml` too. A user who does so wants it kept. */
async function isPlacedByHand(files: Files, file: string, { width, height }: Size) {
  const start = await readFile(files, file, "look", 24);
  if (start.length < 24 || String.fromCharCode(...start.subarray(1, 4)) !== "PNG") return false;
  const { fromPrj, cell } = await readCompanions(files, file, 0);
  return fromPrj && !cell && viewOf(start).getUint32(16) === width &&
    viewOf(start).getUint32(20) === height;
}

/** An ENVI or ESRI header is for the files whose length it gives. */
async function headerOf(files: Files, file: string): Promise<string | undefined> {
  const keys = await findHeader(files, file);
  if (!keys) return undefined;
  const fits = (path: string) => {
    const format = formatByExtension(path);
    if (format && FORMATS[format].signature) return false;
    try {
      const { start, width, height, bands, type } = keys.envi
        ? enviHeader(keys)
        : esriHeader(keys, extname(path).toLowerCase());
      const samples = width * height * bands * Number(type.slice(1));
      const rest = files.peek(path)!.size - start;
      // Rows may be padded.
      return rest >= samples && rest < 1.5 * samples;
    } catch {
      return false;
    }
  };
  const hasSidecar = (path: string) => readSidecar(files, path, () => {}).then(Boolean, () => true);
  if (!fits(file)) return undefined;
  for (const other of othersWithStem(files, keys.path, file).filter(fits)) {
    if (await hasSidecar(other)) continue;
    if (await hasSidecar(file)) return undefined;
    throw new UsageError(
      `${fileLabel(keys.path)} would be wrong for the new ${fileLabel(file)}, but ` +
        `${fileLabel(other)} may need it; pick another name`,
    );
  }
  return keys.path;
}

/** A world file is a raster's own unless another with its stem could go by that name. */
function ownWorldFiles(files: Files, file: string): string[] {
  if (!/\.(tiff?|png)$/i.test(file)) return [];
  return worldFilesOf(file).filter((path) => {
    if (files.peek(path)?.kind !== "file") return false;
    const mayUse = (other: string) =>
      worldFilesOf(other).some((name) => extname(name) === extname(path));
    return !othersWithStem(files, path, file).some(mayUse);
  });
}

/** Erdas overviews name the file that they are for. */
async function overviewsOf(files: Files, file: string): Promise<string[]> {
  const found = [];
  for (const path of new Set([withExtension(file, ".aux"), `${file}.aux`])) {
    if (files.refusal("look", path) || files.stat(path)?.kind !== "file") continue;
    const text = new TextDecoder().decode(await readFile(files, path, "look", 2 ** 16));
    if (text.startsWith("EHFA_HEADER_TAG") && text.includes(`\0${basename(file)}\0`)) {
      found.push(path);
    }
  }
  return found;
}

/** The files with a companion's stem, in any letter case, that are not companions themselves. */
function othersWithStem(files: Files, companion: string, file: string): string[] {
  const stem = withExtension(basename(companion), "").toLowerCase(), folder = dirname(companion);
  // Where a sandbox allows one file alone, only the usual names can be tried.
  if (files.refusal("look", folder)) return siblingsOf(files, file);
  return files.list(folder).filter((name) =>
    name !== basename(file) && (!COMPANION.test(name) || /\.raw$/i.test(name)) &&
    [name, withExtension(name, "")].some((one) => one.toLowerCase() === stem)
  ).map((name) => join(folder, name)).filter((path) => files.peek(path)?.kind === "file");
}
