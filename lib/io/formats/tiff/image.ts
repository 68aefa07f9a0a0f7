import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { checkSize, MAX_FILE_CELLS } from "../../../core/grid.ts";
import { CODECS, LERC, LERC_PACKINGS, UNREAD_CODECS } from "./codecs.ts";
import { damaged, type Directory } from "./directory.ts";
import { SAMPLE_TYPES } from "./samples.ts";
import { TAG } from "./tags.ts";

/** How an image's samples are packed into blocks, which are its strips or its tiles. */
export interface BlockLayout {
  label: string;
  width: number;
  height: number;
  blockWidth: number;
  blockHeight: number;
  /** The bytes in one row of a block. */
  rowBytes: number;
  /** The samples of a pixel that lie side by side in a block. */
  interleaved: number;
  /** A name in `SAMPLE_TYPES`. */
  type: string;
  bits: number;
  little: boolean;
  compression: number;
  predictor: number;
  /** Set for LERC: the compression that is laid over it. */
  lercPacking?: number;
  /** True if predictor 3 wrongly has the lowest bytes first. */
  swapped?: boolean;
}

/** An image, and where its blocks are: band by band if they are apart, then row by row. */
export interface Image {
  layout: BlockLayout;
  bands: number;
  offsets: Float64Array;
  /** The bytes of each block. A block with none was never written, as in a sparse file. */
  counts: Float64Array;
}

const KINDS = ["", "uint", "int", "float", "uint", "complex int", "complex float"];

/** Past this many bytes, an image must be in proportion to its file. Deflate stops at 1032 to 1. */
const TRUSTED_BYTES = 2 ** 28;
const MAX_RATIO = 4096;

/** The error for a sound file that uses something rare. */
export function unread(label: string, what: string, flags = "-co COMPRESS=DEFLATE"): DrumlinError {
  return new DrumlinError(
    `${label} has ${what}, which Drumlin does not read; ` +
      `convert it with: gdal_translate ${flags} IN.tif OUT.tif`,
  );
}

/** Reads an image's structure, and refuses one that the file cannot hold. */
export function readImage({ label, length }: Bytes, tags: Directory): Image {
  const size = (tag: keyof typeof TAG, fallback?: number, least = 1) => {
    const value = tags.number(TAG[tag]) ?? fallback;
    if (value !== undefined && Number.isInteger(value) && value >= least) return value;
    throw damaged(label, `its ${tag} is ${value ?? "missing"}`);
  };
  const [width, height, bands] = [size("width"), size("height"), size("samplesPerPixel", 1)];
  checkSize({ width, height }, DrumlinError, MAX_FILE_CELLS);
  const coding = readCoding(label, tags);
  const interleaved = tags.number(TAG.planar) === 2 ? 1 : bands;
  const tiled = tags.number(TAG.tileWidth) !== undefined;
  const blockWidth = tiled ? size("tileWidth", undefined, 16) : width;
  let blockHeight = tiled
    ? size("tileHeight", undefined, 16)
    : Math.min(height, size("rowsPerStrip", height));
  const rowBytes = Math.ceil(blockWidth * interleaved * coding.bits / 8);

  const [across, down] = [Math.ceil(width / blockWidth), Math.ceil(height / blockHeight)];
  const claimed = across * Math.max(rowBytes, 4 * blockWidth) * height;
  if (claimed > Math.max(TRUSTED_BYTES, MAX_RATIO * length)) {
    const cells = `${across * blockWidth} × ${height} cells`;
    throw new DrumlinError(`${label} claims ${cells}, too many for its ${length} bytes`);
  }
  const offsets = tags.numbers(TAG.tileOffsets) ?? tags.numbers(TAG.stripOffsets);
  const counts = tags.numbers(TAG.tileByteCounts) ?? tags.numbers(TAG.stripByteCounts);
  const blocks = across * down * bands / interleaved;
  if (offsets?.length !== blocks || counts?.length !== blocks) {
    throw damaged(label, `it does not list its ${blocks} ${tiled ? "tiles" : "strips"}`);
  }
  const fits = (count: number, k: number) =>
    [count, offsets[k]].every((n) => Number.isInteger(n) && n >= 0) && offsets[k] + count <= length;
  if (!counts.every(fits)) throw damaged(label, "its image data is cut short");
  if (counts.some((count, k) => (count === 0) !== (offsets[k] === 0))) {
    throw damaged(label, "a block has a place but no length, or a length but no place");
  }

  let places = { offsets, counts };
  if (coding.compression === 1 && blocks === 1 && !tiled && counts[0] >= height * rowBytes) {
    // Image editors save one plain strip. Cut into rows, any part of it can be read directly.
    const rows = new Float64Array(height).fill(rowBytes);
    places = { offsets: rows.map((_, y) => offsets[0] + y * rowBytes), counts: rows };
    blockHeight = 1;
  }
  const shape = { width, height, blockWidth, blockHeight, rowBytes, interleaved };
  return { layout: { label, ...shape, ...coding }, bands, ...places };
}

function readCoding(label: string, tags: Directory) {
  const compression = tags.number(TAG.compression) ?? 1;
  if (!CODECS[compression] && compression !== LERC) {
    throw unread(label, `${UNREAD_CODECS[compression] ?? `type ${compression}`} compression`);
  }
  const [bits, kind] = [TAG.bitsPerSample, TAG.sampleFormat].map((tag) => {
    const [first = 1, ...rest] = tags.numbers(tag) ?? [];
    if (rest.some((other) => other !== first)) throw unread(label, "bands of mixed types", "-b 1");
    return first;
  });
  const type = `${KINDS[kind] ?? "unknown"}${bits}`;
  if (!SAMPLE_TYPES[type]) throw unread(label, `${type} samples`, "-ot Float32 -co NBITS=32");
  if (tags.number(TAG.fillOrder) === 2) throw unread(label, "its bits in reverse order");
  if (compression === LERC) {
    const lercPacking = LERC_PACKINGS[tags.numbers(TAG.lercParameters)?.[1] ?? 0];
    if (!lercPacking) throw unread(label, "LERC under another compression than deflate or zstd");
    // libtiff swaps the bytes before it takes them for numbers.
    if (!tags.little && bits > 8) throw unread(label, "big-endian LERC");
    return { type, bits, compression, lercPacking, predictor: 1, little: true };
  }
  const predictor = CODECS[compression].predicts ? tags.number(TAG.predictor) ?? 1 : 1;
  if (!(predictor === 1 || (predictor === 2 && bits >= 8) || (predictor === 3 && kind === 3))) {
    throw unread(label, `predictor ${predictor} on ${type} samples`);
  }
  return { type, bits, compression, predictor, little: tags.little };
}
