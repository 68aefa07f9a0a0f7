import { DrumlinError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import { shortestDecimal } from "./decimal.ts";
import type { Format } from "./format.ts";
import { damaged, fromFile, textAt, viewAt } from "./rasters.ts";

/** The bytes that follow each chunk's name. The heights come after those of ALTW. */
const CHUNK_BYTES = new Map(
  Object.entries({ SIZE: 4, XPTS: 4, YPTS: 4, SCAL: 12, CRAD: 4, CRVM: 4, ALTW: 4 }),
);

/** A Terragen terrain: scaled 16-bit samples, from the south. */
export const terragen: Format = {
  holes: false,
  open(bytes) {
    if (textAt(bytes, 0, 16) !== "TERRAGENTERRAIN ") {
      throw new DrumlinError(`${bytes.label} is not a Terragen terrain`);
    }
    const chunks = new Map<string, number>();
    let start = 16;
    while (!chunks.has("ALTW")) {
      const name = textAt(bytes, start, 4);
      if (!CHUNK_BYTES.has(name) || chunks.has(name)) {
        throw damaged(bytes, `it has ${quote(name)} where a new chunk should start`);
      }
      chunks.set(name, start + 4);
      start += 4 + CHUNK_BYTES.get(name)!;
    }
    const chunk = (name: string) =>
      chunks.has(name) ? viewAt(bytes, chunks.get(name)!, CHUNK_BYTES.get(name)!) : undefined;

    const side = (chunk("SIZE")?.getUint16(0, true) ?? -1) + 1;
    const [width, height] = ["XPTS", "YPTS"].map((name) => chunk(name)?.getUint16(0, true) ?? side);
    const [x, y, z] = [0, 4, 8].map((at) => chunk("SCAL")?.getFloat32(at, true) ?? 30);
    if (![x, y, z].every((metres) => metres > 0 && metres < Infinity)) {
      throw damaged(bytes, `its scale is ${x}, ${y}, ${z}`);
    }
    const [scale, base] = [0, 2].map((at) => chunk("ALTW")!.getInt16(at, true));
    const read = fromFile(bytes, {
      width,
      height,
      start,
      sampleBytes: 2,
      southFirst: true,
      sampleAt: (view, at) => z * (base + view.getInt16(at, true) * scale / 65536),
    });
    const cell = [shortestDecimal(x), shortestDecimal(y)] as const;
    return { width, height, cell, literal: true, solid: false, read };
  },
};
