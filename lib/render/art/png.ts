import type { Tools } from "../../core/definition.ts";
import { chunk, joinPng, packRows, type PngLayout, uint32 } from "../../io/formats/png/encode.ts";
import { loadZlib } from "../../io/formats/zlib.ts";
import { rasteriseStrips } from "./rasterise.ts";
import type { Picture } from "./shapes.ts";

const METRES = Uint8Array.of(1);

/**
 * A picture as a PNG file, which records the pixels in a millimetre if they are given. Only a strip
 * of its pixels is in memory at a time.
 */
export async function* pngOf(
  picture: Picture,
  { breathe }: Tools,
  perMillimetre?: number,
): AsyncGenerator<Uint8Array> {
  const [width, height] = picture.size;
  const layout: PngLayout = { width, height, depth: 8, channels: 3 };
  async function* pieces() {
    for (const strip of rasteriseStrips(picture)) {
      yield packRows(strip, layout, 6);
      await breathe();
    }
  }
  await loadZlib();
  const perMetre = perMillimetre && uint32(Math.round(1000 * perMillimetre));
  yield* joinPng(layout, pieces(), perMetre ? [chunk("pHYs", perMetre, perMetre, METRES)] : []);
}
