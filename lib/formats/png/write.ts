import { viewOf } from "../../files/bytes.ts";
import type { Content } from "../../model/definition.ts";
import { encoder } from "../encoder.ts";
import type { Sheet } from "../format.ts";
import { scratchBytes } from "../scratch.ts";
import { cellChunk, rangeChunk } from "./calibration.ts";
import { bytesPerRow, joinPng, type Layout, packRows, rowsPerPiece } from "./encode.ts";

const bandBytes = scratchBytes();

/** Makes a 16-bit grey PNG, with alpha if there are holes. */
export function writePng({ grid, relative, range, holes, encode }: Sheet): Content {
  const { width, height } = grid;
  const layout: Layout = { width, height, depth: 16, channels: holes ? 2 : 1 };
  const chunks = [];
  if (!relative || range[0] !== 0 || range[1] !== 1) chunks.push(rangeChunk(range, relative));
  if (!grid.cellAssumed) chunks.push(cellChunk(grid.cell));
  return joinPng(layout, encode(encodingPng, layout, rowsPerPiece(layout)), chunks);
}

/** Compresses a band's samples. */
export const encodingPng = encoder(import.meta.url, ({ height }, samplesOf, layout: Layout) => {
  const stride = bytesPerRow(layout);
  const bytes = bandBytes(stride * height);
  const view = viewOf(bytes);
  const put = layout.channels === 1 ? putGrey : putGreyAndAlpha;
  for (let j = 0; j < height; j++) put(view, j * stride, samplesOf(j));
  return packRows(bytes, layout);
});

function putGrey(view: DataView, at: number, samples: Float32Array): void {
  for (let i = 0; i < samples.length; i++) view.setUint16(at + 2 * i, samples[i] | 0);
}

function putGreyAndAlpha(view: DataView, at: number, samples: Float32Array): void {
  for (let i = 0; i < samples.length; i++) {
    view.setInt32(at + 4 * i, samples[i] >= 0 ? samples[i] << 16 | 0xffff : 0);
  }
}
