import { compose } from "../../../lib/render/art/compose.ts";
import { rasteriseStrips } from "../../../lib/render/art/rasterise.ts";
import type { LayerScene } from "../../../lib/render/art/scene.ts";
import { checkCancelled } from "../../../lib/engine/bands.ts";
import { scratchBytes } from "../../../lib/io/formats/scratch.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { drawPerspective, type Eye, type Landscape, perspectiveBytes } from "./perspective.ts";

/** What a thread needs to draw some frames, from `first` on: a still or an eye for each. */
export type FrameSet =
  & { size: Pair; first: number }
  & ({ stills: LayerScene[] } | { landscape: Landscape; eyes: Eye[] });

const frameBytes = scratchBytes();

/** What V8 sets aside for the short-lived shapes of layers, beyond what any thread has. */
const SHAPES_BYTES = 2 ** 24;

/** The memory that a thread takes to draw frames. */
export function drawingBytes(size: Pair): number {
  return 3 * size[0] * size[1] + Math.max(perspectiveBytes(size), SHAPES_BYTES);
}

/** A frame's red, green and blue, row by row. The next frame on this thread overwrites it. */
export function drawFrame(frameSet: FrameSet, frame: number): Uint8Array {
  const pixels = frameBytes(3 * frameSet.size[0] * frameSet.size[1]);
  if ("eyes" in frameSet) {
    drawPerspective(
      pixels,
      frameSet.size,
      frameSet.landscape,
      frameSet.eyes[frame - frameSet.first],
    );
    return pixels;
  }
  let at = 0;
  for (const strip of rasteriseStrips(compose(frameSet.stills[frame - frameSet.first]))) {
    checkCancelled();
    pixels.set(strip, at);
    at += strip.length;
  }
  return pixels;
}
