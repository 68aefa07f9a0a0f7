import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { encodedFrames, fitFrames, type FrameKernel, frameKernel } from "./batches.ts";
import type { FrameSource, Motion } from "./frame_source.ts";

const MARKER = new TextEncoder().encode("FRAME\n");

/** Raw video as YUV4MPEG2, whose header tells ffmpeg the size and the frame rate. */
export async function* y4m(
  source: FrameSource,
  motion: Motion,
  tools: Tools,
): AsyncGenerator<Uint8Array> {
  const { size, fps } = motion;
  const room = MARKER.length + size[0] * size[1] + 2 * chromaSamples(size);
  const threads = fitFrames(size, room, tools);
  yield new TextEncoder().encode(
    `YUV4MPEG2 W${size[0]} H${size[1]} F${Math.round(1000 * fps)}:1000 Ip A1:1 C420jpeg ` +
      "XCOLORRANGE=LIMITED\n",
  );
  yield* encodedFrames(
    source,
    motion,
    { encoding: encodingY4m, settings: size, room, threads },
    tools,
  );
}

/** Draws a frame as planes of BT.601 luma and half-size chroma. */
export const encodingY4m: FrameKernel<Pair> = frameKernel(import.meta.url, (slot, pixels, size) => {
  slot.set(MARKER);
  fillLuma(slot.subarray(MARKER.length), pixels);
  fillChroma(slot.subarray(MARKER.length + size[0] * size[1]), pixels, size);
  return slot.length;
});

function chromaSamples([width, height]: Pair): number {
  return Math.ceil(width / 2) * Math.ceil(height / 2);
}

const fillLuma = hotLoop((plane: Uint8Array, pixels: Uint8Array): void => {
  for (let i = 0, k = 0; k < pixels.length; i++, k += 3) {
    plane[i] = 16.5 + 0.256788 * pixels[k] + 0.504129 * pixels[k + 1] + 0.097906 * pixels[k + 2];
  }
});

const fillChroma = hotLoop((planes: Uint8Array, pixels: Uint8Array, size: Pair): void => {
  const [width, height] = size;
  const second = chromaSamples(size);
  for (let y = 0, i = 0; y < height; y += 2) {
    const down = y + 1 < height ? 3 * width : 0;
    for (let x = 0; x < width; x += 2, i++) {
      const a = 3 * (y * width + x), b = x + 1 < width ? a + 3 : a, c = a + down, d = b + down;
      const red = pixels[a] + pixels[b] + pixels[c] + pixels[d];
      const green = pixels[a + 1] + pixels[b + 1] + pixels[c + 1] + pixels[d + 1];
      const blue = pixels[a + 2] + pixels[b + 2] + pixels[c + 2] + pixels[d + 2];
      planes[i] = 128.5 + (0.439216 * blue - 0.148223 * red - 0.290993 * green) / 4;
      planes[second + i] = 128.5 + (0.439216 * red - 0.367788 * green - 0.071427 * blue) / 4;
    }
  }
});
