import { compose } from "../art/compose.ts";
import { rasteriseStrips } from "../art/rasterise.ts";
import type { Scene as Still } from "../art/scene.ts";
import { scratchBytes } from "../formats/scratch.ts";
import type { Pair } from "../model/grid.ts";
import { drawPerspective, type Eye, type Landscape } from "./perspective.ts";

/** What a thread needs to draw some frames, from `first` on: a still or an eye for each. */
export type Scene =
  & { size: Pair; first: number }
  & ({ stills: Still[] } | { landscape: Landscape; eyes: Eye[] });

const frameBytes = scratchBytes();

/** A frame's red, green and blue, row by row. The next frame on this thread overwrites it. */
export function drawFrame(scene: Scene, frame: number): Uint8Array {
  const pixels = frameBytes(3 * scene.size[0] * scene.size[1]);
  if ("eyes" in scene) {
    drawPerspective(pixels, scene.size, scene.landscape, scene.eyes[frame - scene.first]);
    return pixels;
  }
  let at = 0;
  for (const strip of rasteriseStrips(compose(scene.stills[frame - scene.first]))) {
    pixels.set(strip, at);
    at += strip.length;
  }
  return pixels;
}
