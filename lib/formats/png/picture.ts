import type { Input, Split, Strip, Stripping } from "../../model/definition.ts";
import type { Part } from "../../model/spec.ts";
import { joinPng, type Layout, type Piece, rowsPerPiece } from "./encode.ts";

/** What a picture is like, and what it is drawn from. */
export interface Picture extends Pick<Stripping, "reach" | "beside"> {
  channels: Layout["channels"];
  /** Chunks to go before the image data. */
  chunks?: readonly Uint8Array[];
}

/** Saves an 8-bit PNG with a pixel for each cell of a part. `draw` must keep to the split. */
export function savePicture(
  { area, save }: Pick<Part, "area" | "save">,
  input: Input,
  { channels, chunks, ...stripping }: Picture,
  draw: (strip: Strip, layout: Layout, split: Split) => Promise<Piece[]>,
): Promise<void> {
  const layout: Layout = { width: area.width, height: area.height, depth: 8, channels };
  const rows = rowsPerPiece(layout);
  async function* pieces() {
    for await (const strip of input.strips({ ...stripping, area, rows })) {
      yield* await draw(strip, layout, { rows });
    }
  }
  return save(joinPng(layout, pieces(), chunks));
}
