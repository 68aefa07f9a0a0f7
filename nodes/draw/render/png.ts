import type { Camera } from "../../../lib/core/camera.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import {
  joinPng,
  packRows,
  type Piece,
  type PngLayout,
} from "../../../lib/io/formats/png/encode.ts";
import { scratchBytes } from "../../../lib/core/scratch.ts";
import { withZlib } from "../../../lib/io/formats/zlib.ts";
import { drawingBytes, drawRows } from "../../../lib/render/perspective/draw.ts";
import type { Scene } from "../../../lib/render/perspective/scene.ts";

/** The pixels in a band, and the bands that are drawn before any is saved. */
const BAND_PIXELS = 2 ** 16, BANDS_AT_ONCE = 64;

const pixelBytes = scratchBytes();

function layoutOf([width, height]: Pair): PngLayout {
  return { width, height, depth: 8, channels: 3 };
}

/** A scene as a PNG file. Only some bands of it are in memory at a time. */
export function pngOf(
  scene: Scene,
  camera: Camera,
  size: Pair,
  tools: Tools,
): AsyncIterable<Uint8Array> {
  const [width, height] = size, rows = Math.max(8, Math.floor(BAND_PIXELS / width));
  const split = { rows, scratch: drawingBytes(size) + 12 * rows * width };
  async function* pieces() {
    for (let y = 0; y < height; y += BANDS_AT_ONCE * rows) {
      const region = { x: 0, y, width, height: Math.min(BANDS_AT_ONCE * rows, height - y) };
      yield* await tools.parallel(drawingScene, region, { scene, camera, size }, split);
    }
  }
  return joinPng(layoutOf(size), pieces());
}

/** Draws a band of the picture, and compresses it. */
export const drawingScene: Kernel<{ scene: Scene; camera: Camera; size: Pair }, Piece> = withZlib(
  kernel(import.meta.url, ({ y, width, height }, { scene, camera, size }) => {
    const pixels = pixelBytes(3 * width * height);
    drawRows(pixels, scene, camera, size, y, height, "still");
    return packRows(pixels, layoutOf(size));
  }),
);
