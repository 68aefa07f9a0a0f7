import { scratchBytes } from "../formats/scratch.ts";
import type { Pair } from "../model/grid.ts";
import { drawPerspective, type Eye, type Landscape } from "./perspective.ts";

/** What a thread needs to draw some frames, from the frame `first` on. */
export interface Scene {
  size: Pair;
  first: number;
  landscape: Landscape;
  eyes: Eye[];
}

const frameBytes = scratchBytes();

/** A frame's red, green and blue, row by row. The next frame on this thread overwrites it. */
export function drawFrame(scene: Scene, frame: number): Uint8Array {
  const pixels = frameBytes(3 * scene.size[0] * scene.size[1]);
  drawPerspective(pixels, scene.size, scene.landscape, scene.eyes[frame - scene.first]);
  return pixels;
}
