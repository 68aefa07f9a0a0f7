// The `.hdr` file that describes a raw raster, in ENVI's dialect or in ESRI's.

import type { Files } from "../../../core/host.ts";
import { extname } from "../../../core/path.ts";
import { DrumlinError } from "../../../core/errors.ts";
import type { Crs, Transform } from "../../../core/georeference.ts";
import { fileLabel, quote } from "../../../core/text.ts";
import { headerNamesOf, textOf } from "../beside.ts";
import type { Endian } from "../format.ts";
import { numberIn } from "../text/lines.ts";

/** What a header says. */
export interface EnviHeader {
  width: number;
  height: number;
  bands: number;
  /** A name in `SAMPLE_READERS`. */
  type: string;
  /** True if the header leaves open whether its whole numbers have a sign. */
  signUnknown?: boolean;
  endian?: Endian;
  /** The bytes before the first sample, and from one sample, row and band to the next. */
  start: number;
  strides: Strides;
  nodata?: number;
  transform?: Transform;
  /** The system as well-known text, and as far as the header's other keys give it. */
  wkt?: string;
  crs?: Crs;
  unit?: string;
  /** By band. */
  scales?: number[];
  offsets?: number[];
  names?: string[];
}

/** The bytes from a sample to the next in its row, its column and its pixel. */
export interface Strides {
  sample: number;
  row: number;
  band: number;
}

/** The keys of a header, in lower case, and their values. */
export class HeaderKeys {
  readonly label: string;
  readonly envi: boolean;
  readonly #values = new Map<string, string>();

  constructor(readonly path: string, text: string) {
    this.label = fileLabel(path);
    this.envi = /^\s*ENVI\b/i.test(text);
    const entry = this.envi
      ? /^([^=;\r\n]{1,80})=[ \t]*(?:\{([^{}]*)\}|(.*))/gm
      : /^[ \t]*(\w+)[ \t=]+()(\S+)/gm;
    for (const [, key, list, word] of text.matchAll(entry)) {
      this.#values.set(key.trim().toLowerCase(), (word ?? list).trim());
    }
  }

  text(key: string): string | undefined {
    return this.#values.get(key);
  }

  list(key: string): string[] | undefined {
    return this.text(key)?.split(",").map((item) => item.trim());
  }

  number(key: string): number | undefined {
    const text = this.text(key);
    if (text === undefined) return undefined;
    return numberIn(text) ?? this.refuse(`its ${key} is ${quote(text)}, which is no number`);
  }

  /** A whole number. Without a fallback it must be there. */
  count(key: string, fallback?: number, least = 1): number {
    const value = this.number(key) ?? fallback ?? this.refuse(`it gives no ${key}`);
    if (Number.isSafeInteger(value) && value >= least) return value;
    return this.refuse(`its ${key} is ${value}`);
  }

  /** The strides of bands that are interleaved by line or by pixel, or are in sequence. */
  strides(layout: string, width: number, height: number, bands: number, size: number): Strides {
    const row = width * size;
    if (layout === "bil") return { sample: size, row: bands * row, band: row };
    if (layout === "bip") return { sample: bands * size, row: bands * row, band: size };
    if (layout === "bsq") return { sample: size, row, band: height * row };
    return this.refuse(`its bands are laid out as ${quote(layout)}, not as bil, bip or bsq`);
  }

  refuse(problem: string): never {
    throw new DrumlinError(`cannot use the header ${this.label}: ${problem}`);
  }
}

/** Finds a file's header. Another kind of `.hdr`, such as a Radiance image, is passed over. */
export async function findHeader(files: Files, file: string): Promise<HeaderKeys | undefined> {
  if (file === "-" || /^\.hdr$/i.test(extname(file))) return undefined;
  for (const path of headerNamesOf(file)) {
    const text = await textOf(files, path);
    if (/^\s*ENVI\b/i.test(text) || /^[ \t]*ncols[ \t=]/im.test(text)) {
      return new HeaderKeys(path, text);
    }
  }
}
