import { extname } from "../../core/path.ts";
import { UsageError } from "../../core/errors.ts";
import type { Bytes } from "../files/bytes.ts";
import { fileLabel, kebabCase, listOf } from "../../core/text.ts";
import { lazy } from "../../core/lazy.ts";
import type { Format } from "./format.ts";

/** The name of a file format. */
export type FormatName =
  | "png"
  | "png8"
  | "terrain-rgb"
  | "terrarium"
  | "jpeg"
  | "webp"
  | "bmp"
  | "tga"
  | "tiff"
  | "r8"
  | "r16"
  | "raw"
  | "r32"
  | "envi"
  | "exr"
  | "asc"
  | "csv"
  | "xyz"
  | "matrix"
  | "hgt"
  | "hf2"
  | "hfz"
  | "ter"
  | "pgm"
  | "npy";

/** What is known of a format without loading it. */
interface Entry {
  extensions: readonly string[];
  /** The bytes that its files start with, one to a character. */
  signature?: string | readonly string[] | RegExp;
  /** Which of the options that not every format has it takes. */
  read: readonly string[];
  /** Without this list, the format can only be read. */
  write?: readonly string[];
  /** True if its header lists where the data lies, so that only a file on disk can be streamed. */
  lateHeader?: boolean;
  /** True for an image format, whose place only a world file or an `.aux.xml` can state. */
  image?: boolean;
  /** True if its colours can hold a code for metres. */
  holdsCodes?: boolean;
  load(): Promise<Format>;
}

const RAW_16 = {
  read: ["size", "endian", "rowOrder", "channel", "signed"],
  write: ["range", "endian", "rowOrder"],
};

const BITMAP = { image: true, holdsCodes: true, read: ["channel"] };

/** Every format. Each loads when first used. */
export const FORMATS: Readonly<Record<FormatName, Entry>> = {
  png: {
    image: true,
    holdsCodes: true,
    extensions: [".png"],
    signature: "\x89PNG\r\n\x1a\n",
    read: ["channel"],
    write: ["range"],
    load: from("lib/io/formats/png/png.ts", "png"),
  },
  png8: {
    image: true,
    holdsCodes: true,
    extensions: [],
    read: ["channel"],
    write: ["range"],
    load: from("lib/io/formats/png/png.ts", "png8"),
  },
  "terrain-rgb": {
    image: true,
    extensions: [],
    read: ["base", "step"],
    write: [],
    load: from("lib/io/formats/png/png.ts", "terrainRgb"),
  },
  terrarium: {
    image: true,
    extensions: [],
    read: ["base", "step"],
    write: [],
    load: from("lib/io/formats/png/png.ts", "terrarium"),
  },
  jpeg: {
    image: true,
    extensions: [".jpg", ".jpeg"],
    signature: "\xff\xd8\xff",
    read: ["channel"],
    load: from("lib/io/formats/jpeg/jpeg.ts", "jpeg"),
  },
  webp: {
    ...BITMAP,
    extensions: [".webp"],
    signature: /^RIFF.{4}WEBP/s,
    load: from("lib/io/formats/bitmap/webp.ts", "webp"),
  },
  bmp: {
    ...BITMAP,
    extensions: [".bmp", ".dib"],
    // Text may start with BM too, but has no header whose length is one byte and three zeros.
    signature: /^BM.{13}\0{3}/s,
    load: from("lib/io/formats/bitmap/bmp.ts", "bmp"),
  },
  tga: { ...BITMAP, extensions: [".tga"], load: from("lib/io/formats/bitmap/tga.ts", "tga") },
  tiff: {
    holdsCodes: true,
    extensions: [".tif", ".tiff"],
    signature: ["II*\0", "MM\0*", "II+\0", "MM\0+"],
    read: ["channel", "unit"],
    write: [],
    lateHeader: true,
    load: from("lib/io/formats/tiff/tiff.ts", "tiff"),
  },
  r8: {
    extensions: [".r8"],
    read: ["size", "rowOrder", "channel", "signed"],
    write: ["range", "rowOrder"],
    load: from("lib/io/formats/raw/raw.ts", "r8"),
  },
  r16: { extensions: [".r16"], ...RAW_16, load: from("lib/io/formats/raw/raw.ts", "r16") },
  raw: { extensions: [".raw"], ...RAW_16, load: from("lib/io/formats/raw/raw.ts", "raw") },
  r32: {
    extensions: [".r32"],
    read: ["size", "endian", "rowOrder"],
    write: ["endian", "rowOrder"],
    load: from("lib/io/formats/raw/raw.ts", "r32"),
  },
  envi: {
    extensions: [".bil", ".bip", ".bsq", ".flt"],
    read: ["size", "endian", "rowOrder", "channel", "signed", "unit"],
    load: from("lib/io/formats/envi/envi.ts", "envi"),
  },
  exr: {
    extensions: [".exr"],
    signature: "v/1\x01",
    read: ["channel"],
    write: [],
    lateHeader: true,
    load: from("lib/io/formats/exr/exr.ts", "exr"),
  },
  asc: {
    extensions: [".asc"],
    read: ["unit"],
    write: [],
    load: from("lib/io/formats/text/asc.ts", "asc"),
  },
  csv: {
    extensions: [".csv", ".tsv", ".txt"],
    read: ["unit"],
    load: from("lib/io/formats/text/text.ts", "csv"),
  },
  xyz: {
    extensions: [".xyz"],
    read: ["unit"],
    load: from("lib/io/formats/text/text.ts", "xyz"),
  },
  matrix: {
    extensions: [],
    read: ["unit"],
    load: from("lib/io/formats/text/text.ts", "matrix"),
  },
  hgt: {
    extensions: [".hgt"],
    read: [],
    load: from("lib/io/formats/hgt.ts", "hgt"),
  },
  hf2: {
    extensions: [".hf2"],
    signature: "HF2\0\0\0",
    read: ["unit"],
    write: [],
    load: from("lib/io/formats/hf2/hf2.ts", "hf2"),
  },
  hfz: {
    extensions: [".hfz"],
    read: ["unit"],
    write: [],
    load: from("lib/io/formats/hf2/hf2.ts", "hfz"),
  },
  ter: {
    extensions: [".ter"],
    signature: "TERRAGENTERRAIN ",
    read: [],
    load: from("lib/io/formats/terragen.ts", "terragen"),
  },
  pgm: {
    extensions: [".pgm"],
    read: [],
    load: from("lib/io/formats/pgm.ts", "pgm"),
  },
  npy: {
    extensions: [".npy"],
    signature: "\x93NUMPY",
    read: [],
    write: [],
    load: from("lib/io/formats/npy.ts", "npy"),
  },
};

function from(path: string, name: string): Entry["load"] {
  return async () => (await lazy<Record<string, Format>>(path))[name];
}

/** The names of the formats. */
export const FORMAT_NAMES = Object.keys(FORMATS) as readonly FormatName[];

/** The names of those that can be written. */
export const WRITABLE_NAMES: readonly FormatName[] = FORMAT_NAMES.filter((name) =>
  FORMATS[name].write
);

/** The ending of a file that is packed in an archive. */
export const PACKED = /\.(gz|zip)$/i;

/** The format that a path's extension stands for. */
export function formatByExtension(file: unknown): FormatName | undefined {
  const extension = typeof file === "string" ? extname(file).toLowerCase() : "";
  return FORMAT_NAMES.find((name) => FORMATS[name].extensions.includes(extension));
}

/** The format that a file's first bytes stand for. */
export function formatBySignature(bytes: Bytes): FormatName | undefined {
  const start = String.fromCharCode(...bytes.at(0, 32));
  return FORMAT_NAMES.find((name) => {
    const { signature } = FORMATS[name];
    if (signature instanceof RegExp) return signature.test(start);
    return [signature ?? []].flat().some((one) => start.startsWith(one));
  });
}

/** The error for a file whose format nothing tells. */
export function unknownFormat(label: string, names = FORMAT_NAMES): UsageError {
  const extensions = listOf(names.flatMap((name) => FORMATS[name].extensions));
  return new UsageError(
    `cannot tell the format of ${label}; the extensions are ${extensions}, ` +
      `or give --format ${listOf(names)}`,
  );
}

/** Refuses a name that promises what `write` would not put in the file. */
export function checkNameToWrite(file: string, format: FormatName | undefined): void {
  if (PACKED.test(file)) {
    throw new UsageError(
      `${fileLabel(file)} would not be packed, as .gz and .zip are only read; ` +
        "leave that ending out, and pack the file afterwards",
    );
  }
  const named = formatByExtension(file);
  const coded = format && FORMATS[format].read.includes("step");
  if (coded && named && named !== "png" && FORMATS[named].holdsCodes) {
    throw new UsageError(`${format} is written only as a PNG, so end ${fileLabel(file)} in .png`);
  }
}

/** Refuses a format that cannot be written, and an option that only other formats take. */
export function checkFit(name: FormatName, verb: "read" | "write", options: object): void {
  if (!FORMATS[name][verb]) {
    throw new UsageError(`${name} can be read but not written; write ${listOf(WRITABLE_NAMES)}`);
  }
  for (const [option, value] of Object.entries(options)) {
    const takers = FORMAT_NAMES.filter((other) => FORMATS[other][verb]?.includes(option));
    if (value === undefined || value === false) continue;
    if (takers.length === 0 || takers.includes(name)) continue;
    const others = listOf(takers, "and");
    throw new UsageError(`${kebabCase(option)} is of no use with ${name}; it is for ${others}`);
  }
}
