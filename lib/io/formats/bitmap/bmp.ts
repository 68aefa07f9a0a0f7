import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import type { Format } from "../format.ts";
import { openPixels } from "../picture_samples.ts";
import { checkClaim, damaged, holdWhole, type Size, textAt, viewAt } from "../rasters.ts";
import {
  BGR,
  BGR_555,
  isChannel,
  type Masks,
  numberAt,
  type Packed,
  pixelsOf,
  withAlphaMask,
} from "./packed.ts";

const FILE_HEADER = 14;
/** The lengths of the headers of OS/2 1.x, Windows 3 and OS/2 2.x. Later ones hold the masks. */
const CORE = 12, INFO = 40, OS2 = 64;
const PLAIN = 0, RUNS_8 = 1, RUNS_4 = 2, FIELDS = 3, ALPHA_FIELDS = 6;
const END_OF_ROW = 0, END_OF_IMAGE = 1, SKIP = 2;

/** Windows and OS/2 bitmaps. */
export const bmp: Format = {
  holes: true,
  async open(bytes, hints, tools) {
    const image = await readImage(bytes, hints.channel === "alpha", tools);
    return await openPixels(await pixelsOf(bytes, image, tools), hints, tools);
  },
};

async function readImage(bytes: Bytes, wantsAlpha: boolean, tools: Tools): Promise<Packed> {
  if (textAt(bytes, 0, 2) !== "BM") {
    throw new DrumlinError(`${bytes.label} is not a BMP image, which starts with BM`);
  }
  const word = (at: number) => viewAt(bytes, at, 4).getInt32(0, true);
  const half = (at: number) => viewAt(bytes, at, 2).getUint16(0, true);
  const [start, header] = [word(10), word(14)];
  if (header !== CORE && header < INFO) throw damaged(bytes, `its header has ${header} bytes`);
  const [width, rows, bits, coding, listed] = header === CORE
    ? [half(18), half(20), half(24), PLAIN, 0]
    : [word(18), word(22), half(28), word(30), word(46)];
  const hasMasks = (coding === FIELDS || coding === ALPHA_FIELDS) && header !== OS2;
  const depths = hasMasks ? [16, 32] : [[1, 2, 4, 8, 16, 24, 32], [8], [4]][coding];
  if (!depths?.includes(bits)) throw unread(bytes, `compression ${coding} with ${bits} bits`);
  const size = { width, height: Math.abs(rows) };
  checkClaim(bytes, size);
  if (start < FILE_HEADER + header) throw damaged(bytes, "its pixels start within its header");

  // The fourth byte is spare unless a mask names it, though some programs keep alpha there.
  let masks = bits === 16 ? BGR_555 : withAlphaMask(BGR, bits === 32 && wantsAlpha ? 255 << 24 : 0);
  if (hasMasks) {
    const alpha = header >= 56 || coding === ALPHA_FIELDS ? word(66) : 0;
    masks = [word(54), word(58), word(62), alpha] satisfies Masks;
    if (!masks.slice(0, alpha ? 4 : 3).every(isChannel)) {
      throw unread(bytes, "channels that are not of 1 to 8 bits");
    }
  }
  let palette;
  if (bits <= 8) {
    const [first, step] = [FILE_HEADER + header, header === CORE ? 3 : 4];
    const length = Math.min(listed >>> 0 || 256, 2 ** bits, Math.floor((start - first) / step));
    viewAt(bytes, first, length * step);
    palette = Array.from({ length }, (_, k) => numberAt(bytes.at(first + k * step, 3), 0, 3));
  }
  const image = { ...size, masks, palette, southFirst: rows > 0 };
  if (coding === RUNS_8 || coding === RUNS_4) {
    holdWhole(bytes, size, tools, 1);
    const indices = await expandRuns(bytes, start, size, bits, tools);
    return { ...image, bits: 8, row: (y) => indices.subarray(y * width, (y + 1) * width) };
  }
  const used = Math.ceil(width * bits / 8), stride = 4 * Math.ceil(used / 4);
  if (start + stride * (size.height - 1) + used > bytes.length) {
    throw damaged(bytes, `it is too short for ${width} × ${size.height} cells`);
  }
  return { ...image, bits, row: (y) => bytes.at(start + y * stride, used) };
}

/** A byte for each pixel. One that the runs skip has the palette's first colour. */
async function expandRuns(bytes: Bytes, at: number, size: Size, bits: number, tools: Tools) {
  const { width, height } = size;
  const indices = new Uint8Array(width * height);
  const take = (count: number) => {
    if ((at += count) > bytes.length) throw damaged(bytes, "it ends too soon");
    return bytes.at(at - count, count);
  };
  const indexIn = (byte: number, k: number) => bits === 8 ? byte : k & 1 ? byte & 15 : byte >> 4;
  // Some programs encode a row's padding too.
  const padded = 32 / bits * Math.ceil(width * bits / 32);
  for (let x = 0, y = 0, runs = 0; y < height && (y < height - 1 || x < width);) {
    if (++runs % 2 ** 16 === 0) await tools.breathe();
    const pair = take(2), count = pair[0], value = pair[1];
    if (count > 0 || value > SKIP) {
      const length = count || value;
      if (x + length > padded) throw damaged(bytes, "a run passes the end of its row");
      const listed = count ? undefined : take(2 * Math.ceil(length * bits / 16));
      for (let k = 0; k < length && x + k < width; k++) {
        indices[y * width + x + k] = indexIn(listed ? listed[k * bits >> 3] : value, k);
      }
      x += length;
    } else if (value === END_OF_ROW) [x, y] = [0, y + 1];
    else if (value === END_OF_IMAGE) break;
    else {
      const [right, up] = take(2);
      [x, y] = [x + right, y + up];
    }
  }
  return indices;
}

function unread({ label }: Bytes, what: string): DrumlinError {
  return new DrumlinError(`${label} is a BMP with ${what}, which is not read; save it as a PNG`);
}
