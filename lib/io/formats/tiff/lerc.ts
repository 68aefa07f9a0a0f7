// LERC blocks, which hold numbers and a mask rather than a stream of bytes.

import Lerc from "npm:lerc@3.0.0";
import { kernel } from "../../../core/kernel.ts";
import { DrumlinError, messageOf } from "../../../core/errors.ts";
import { concat, viewOf } from "../../files/content.ts";
import { rowOf } from "../../../core/field.ts";
import type { Block, Decoding } from "./blocks.ts";
import { CODECS, loadCodecs } from "./codecs.ts";
import { damaged } from "./directory.ts";
import { type BlockLayout, unread } from "./image.ts";
import { absentSample } from "./samples.ts";

/** The types of sample, by LERC's code. */
const TYPES = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"];

/** One band of a block. Without `values`, it is the alpha that the mask stands for. */
interface Plane {
  values?: ArrayLike<number>;
  mask?: Uint8Array | null;
}

/** As `decodingBlocks`. */
export const decodingLerc = {
  load: loadCodecs,
  ...kernel(
    import.meta.url,
    ({ y, height }, args: Decoding & { blocks: Block[]; packed: Uint8Array }) => {
      for (const block of args.blocks.slice(y, y + height)) {
        const bytes = args.packed.subarray(block.offset, block.offset + block.count);
        fill(block, block.count ? planeOf(bytes, block, args) : undefined, args);
      }
    },
  ),
};

function fill(block: Block, plane: Plane | undefined, { layout, picking, field }: Decoding): void {
  const { nodata: [declared, given], scale, offset } = picking;
  const { values, mask } = plane ?? {};
  for (let j = 0; j < block.height; j++) {
    const row = rowOf(field, block.y + j, block);
    if (!plane) row.fill(absentSample(picking));
    else {
      for (let i = 0, at = j * layout.blockWidth; i < row.length; i++, at++) {
        const shown = !mask || mask[at] > 0;
        const stored = values ? shown ? values[at] : NaN : shown ? 255 : 0;
        row[i] = stored === declared || stored === given ? NaN : stored * scale + offset;
      }
    }
  }
}

/** A block is one blob with all its bands, or one for each band if their masks differ. */
function planeOf(packed: Uint8Array, block: Block, { layout, picking }: Decoding): Plane {
  try {
    const size = layout.rowBytes * layout.blockHeight;
    let [rest] = CODECS[layout.lercPacking!].whole(packed, size);
    let masking: Uint8Array = new Uint8Array();
    for (let band = picking.band % layout.interleaved;;) {
      const { length, cells, depth, borrowsMask } = readHeader(rest, block, layout);
      const blob = rest.subarray(0, length);
      if (!borrowsMask) masking = blob;
      else if (masking.length === 0) throw new Error("it lacks its mask");
      const isLast = rest.length - length < 16;
      if (band < depth || isLast) {
        const { pixels, mask } = decode(borrowsMask ? [masking, blob] : [blob], layout);
        if (band < depth) return { mask, values: pixels.at(-1)!.subarray(band * cells) };
        if (band === depth && layout.type === "uint8") return { mask };
        throw new Error("it lacks a band");
      }
      [band, rest] = [band - depth, rest.subarray(length)];
    }
  } catch (error) {
    if (error instanceof DrumlinError) throw error;
    throw damaged(layout.label, `a LERC block does not decode (${messageOf(error)})`);
  }
}

/** Checks a blob's size against the image's, as the package allocates whatever it claims. */
function readHeader(blob: Uint8Array, block: Block, layout: BlockLayout) {
  if (String.fromCharCode(...blob.subarray(0, 6)) !== "Lerc2 ") throw new Error("it has no mark");
  const view = viewOf(blob), version = view.getInt32(6, true);
  if (version < 2 || version > 5) throw unread(layout.label, `LERC of version 2.${version}`);
  let at = version < 3 ? 6 : 10;
  const next = () => view.getUint32(at += 4, true);
  const [rows, columns, depth] = [next(), next(), version < 4 ? 1 : next()];
  const [valid, microBlock, length, type] = [next(), next(), next(), next()];
  const fits = columns === layout.blockWidth && rows >= block.height &&
    rows <= layout.blockHeight && depth > 0 && depth <= layout.interleaved &&
    TYPES[type] === layout.type && microBlock > 0 && microBlock <= 256;
  if (!fits) throw new Error("it does not fit the image");
  if (length > blob.length || length < at + 32) throw new Error("it ends too soon");
  const cells = rows * columns, maskBytes = view.getUint32(at + 28, true);
  return { length, cells, depth, borrowsMask: maskBytes === 0 && valid > 0 && valid < cells };
}

function decode(
  blobs: Uint8Array[],
  { type }: BlockLayout,
): { pixels: Float64Array[]; mask?: Uint8Array | null } {
  // The package misspells this method where it reads large unsigned samples. No other code runs
  // while the alias is there.
  const views = DataView.prototype as { getUInt32?: DataView["getUint32"] };
  const unsigned = type === "uint32";
  if (unsigned) views.getUInt32 = DataView.prototype.getUint32;
  try {
    return Lerc.decode(concat(blobs).buffer);
  } finally {
    if (unsigned) delete views.getUInt32;
  }
}
