import { compose } from "../../../lib/render/art/compose.ts";
import { rasteriseStrips } from "../../../lib/render/art/rasterise.ts";
import type { LayerScene } from "../../../lib/render/art/scene.ts";
import { checkCancelled } from "../../../lib/engine/bands.ts";
import { scratchBytes } from "../../../lib/core/scratch.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import type { Camera } from "../../../lib/core/camera.ts";
import {
  drawingBytes as perspectiveBytes,
  drawRows,
} from "../../../lib/render/perspective/draw.ts";
import type { Scene } from "../../../lib/render/perspective/scene.ts";

/** What a thread needs to draw some frames, from `first` on: a still or a camera for each. */
export type FrameSet =
  & { size: Pair; first: number }
  & ({ stills: LayerScene[] } | { scene: Scene; cameras: Camera[] });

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
  if ("cameras" in frameSet) {
    const { scene, cameras, size, first } = frameSet;
    drawRows(pixels, scene, cameras[frame - first], size, 0, size[1], "film");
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
