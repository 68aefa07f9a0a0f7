import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import type { Format } from "../format.ts";
import { openPixels } from "../picture_samples.ts";
import { checkClaim, damaged, holdWhole, textAt, viewAt } from "../rasters.ts";
import {
  BGR,
  BGR_555,
  type Masks,
  numberAt,
  type Packed,
  pixelsOf,
  withAlphaMask,
} from "./packed.ts";

const HEADER = 18, FOOTER = 26, EXTENSION = 495;
const MAPPED = 1, COLOUR = 2, GREY = 3, RUNS = 8;
const LONGEST_RUN = 128;
/** What the extension area may say of alpha. Lower numbers say that it means nothing. */
const STRAIGHT = 3, PREMULTIPLIED = 4;

const DEPTHS: Record<number, number[] | undefined> = {
  [MAPPED]: [8, 16],
  [COLOUR]: [15, 16, 24, 32],
  [GREY]: [8, 16],
};

/** Truevision's images. */
export const tga: Format = {
  holes: true,
  async open(bytes, hints, tools) {
    const image = await readImage(bytes, hints.channel === "alpha", tools);
    return await openPixels(await pixelsOf(bytes, image, tools), hints, tools);
  },
};

async function readImage(bytes: Bytes, wantsAlpha: boolean, tools: Tools): Promise<Packed> {
  viewAt(bytes, 0, HEADER);
  const header = new Uint8Array(bytes.at(0, HEADER));
  const [idLength, hasMap, type] = header,
    [mapDepth, depth, flags] = [7, 16, 17].map((at) => header[at]);
  const [firstIndex, mapLength, width, height] = [3, 5, 12, 14].map((at) =>
    numberAt(header, at, 2)
  );
  const kind = type & ~RUNS;
  const mapFits = kind !== MAPPED || (hasMap && DEPTHS[COLOUR]!.includes(mapDepth));
  if (hasMap > 1 || !DEPTHS[kind]?.includes(depth) || !mapFits || flags >> 6) {
    throw new DrumlinError(
      `${bytes.label} is not a TGA image, or is a rare kind (type ${type}, ${depth} bits)`,
    );
  }
  const [size, entry] = [Math.ceil(depth / 8), Math.ceil(mapDepth / 8)];
  const map = HEADER + idLength, start = map + hasMap * mapLength * entry;
  const most = (bytes.length - start) * (type & RUNS ? LONGEST_RUN : 1);
  checkClaim(bytes, { width, height }, most / size);

  let palette: number[] | undefined;
  if (kind === MAPPED) {
    palette = [];
    for (let k = 0; k < mapLength; k++) {
      palette[firstIndex + k] = numberAt(bytes.at(map + k * entry, entry), 0, entry);
    }
  }
  const meaning = alphaMeaning(bytes);
  const usesAlpha = wantsAlpha || (meaning === undefined ? flags & 15 : meaning >= STRAIGHT);
  const masks = masksOf(kind, kind === MAPPED ? mapDepth : depth);
  const stride = width * size;
  let row = (y: number) => bytes.at(start + y * stride, stride);
  if (type & RUNS) {
    holdWhole(bytes, { width, height }, tools, size);
    const all = await expandRuns(bytes, start, height * stride, size, tools);
    row = (y) => all.subarray(y * stride, (y + 1) * stride);
  }
  if (kind === GREY && depth === 16 && !usesAlpha) {
    throw new DrumlinError(
      `${bytes.label} has 16-bit grey, which programs take either for one number or for grey ` +
        "and alpha; save it as a PNG",
    );
  }
  return {
    width,
    height,
    bits: 8 * size,
    masks: usesAlpha ? masks : withAlphaMask(masks, 0),
    palette,
    southFirst: !(flags & 32),
    eastFirst: !!(flags & 16),
    premultiplied: meaning === PREMULTIPLIED,
    row,
  };
}

/** Programs disagree on the top bit of 16-bit colour, so it is never alpha. */
function masksOf(kind: number, depth: number): Masks {
  if (kind === GREY) return [255, 255, 255, depth === 16 ? 0xff00 : 0];
  return depth <= 16 ? BGR_555 : withAlphaMask(BGR, depth === 32 ? 255 << 24 : 0);
}

/** What the extension area says of alpha, if there is one. */
function alphaMeaning(bytes: Bytes): number | undefined {
  const footer = bytes.length - FOOTER;
  if (footer < HEADER || textAt(bytes, footer + 8, 16) !== "TRUEVISION-XFILE") return undefined;
  const at = viewAt(bytes, footer, 4).getUint32(0, true);
  return at > 0 && at + EXTENSION <= footer ? bytes.at(at + EXTENSION - 1, 1)[0] : undefined;
}

/** A run may go on into the next row. */
async function expandRuns(bytes: Bytes, at: number, length: number, size: number, tools: Tools) {
  const all = new Uint8Array(length);
  for (let filled = 0, runs = 0; filled < length;) {
    if (++runs % 2 ** 16 === 0) await tools.breathe();
    const packet = bytes.at(at, 1 + LONGEST_RUN * size);
    const run = (1 + packet[0] % LONGEST_RUN) * size;
    const stored = packet[0] >= LONGEST_RUN ? size : run;
    if (!(stored < packet.length)) throw damaged(bytes, "it ends too soon");
    if (filled + run > length) throw damaged(bytes, "a run passes its last pixel");
    for (let k = 0; k < run; k++) all[filled++] = packet[1 + k % stored];
    at += 1 + stored;
  }
  return all;
}
