import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import * as imported from "npm:gifenc@1.0.3";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { encodedFrames, fitFrames, FRAME_SPLIT, type FrameKernel, frameKernel } from "./batches.ts";
import { dither, type DitherPalette, ditherPaletteOf } from "./dither.ts";
import type { FrameSource, Motion } from "./frame_source.ts";
import { drawFrame, type FrameSet } from "./frame_set.ts";

// Deno and Node give the package's exports as its default; Bun and bundlers give them by name.
const gifenc = "quantize" in imported ? imported : Reflect.get(imported, "default");

interface GifSettings {
  size: Pair;
  fps: number;
  inks: DitherPalette;
}

/** The palette is chosen from about this many pixels in each of this many frames. */
const SAMPLE = { pixels: 2 ** 15, frames: 5 };
const TRAILER = Uint8Array.of(0x3b);

/** A GIF that plays for ever. All its frames share one palette, so that nothing flickers. */
export async function* gif(
  source: FrameSource,
  motion: Motion,
  tools: Tools,
): AsyncGenerator<Uint8Array> {
  const { size, fps } = motion;
  // A pixel takes 12 bits at worst, and the first frame carries the palette.
  const room = 1024 + Math.ceil(1.6 * size[0] * size[1]);
  // Besides its slot, a frame has an index for each pixel, and the encoder's own copy.
  const threads = fitFrames(size, 2 * room, tools);
  const inks = ditherPaletteOf(
    gifenc.quantize(await sampleColours(source, motion, tools), 256),
    tools,
  );
  const format = { encoding: encodingGif, settings: { size, fps, inks }, room, threads };
  yield* encodedFrames(source, motion, format, tools);
  yield TRAILER;
}

const encoder = gifenc.GIFEncoder({ auto: false });

/** Draws a frame as a block of a GIF, with the file's header before the first. */
export const encodingGif: FrameKernel<GifSettings> = frameKernel(
  import.meta.url,
  (slot, pixels, { size, fps, inks }, frame) => {
    const first = frame === 0;
    // Delays are whole hundredths of a second, so they vary to keep the rate.
    const delay = 10 * (Math.round(100 * (frame + 1) / fps) - Math.round(100 * frame / fps));
    encoder.reset();
    if (first) encoder.writeHeader();
    const palette = first ? inks.palette : undefined;
    encoder.writeFrame(dither(pixels, size, inks), ...size, { first, palette, delay });
    slot.set(encoder.bytesView());
    return encoder.bytesView().length;
  },
);

/** Pixels from all through the animation, as RGBA. */
async function sampleColours(source: FrameSource, { size, frames }: Motion, { parallel }: Tools) {
  const area = size[0] * size[1];
  const count = Math.min(SAMPLE.frames, frames), each = Math.min(SAMPLE.pixels, area);
  const colours = new Uint8Array(4 * count * each);
  // The first frame comes last, so that its frame set is still there when the drawing starts. Even
  // steps could catch the layers at the same depths each time.
  for (let n = count - 1; n >= 0; n--) {
    const frame = Math.floor(frames * (n / count) ** 1.25);
    const { frameSet } = await source(frame, frame + 1);
    const row = { x: 0, y: frame, width: area, height: 1 };
    const [sample] = await parallel(sampling, row, { frameSet, count: each }, FRAME_SPLIT);
    colours.set(sample, 4 * n * each);
  }
  return colours;
}

/** Draws the frame that its row stands for, and gives `count` of its pixels as RGBA. */
export const sampling: Kernel<{ frameSet: FrameSet; count: number }, Uint8Array> = kernel(
  import.meta.url,
  ({ y: frame, width: area }, { frameSet, count }) => {
    const pixels = drawFrame(frameSet, frame), colours = new Uint8Array(4 * count);
    for (let i = 0; i < count; i++) {
      const from = 3 * Math.floor(i * area / count);
      for (let channel = 0; channel < 3; channel++) {
        colours[4 * i + channel] = pixels[from + channel];
      }
    }
    return colours;
  },
);
