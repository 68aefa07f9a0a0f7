// What the perspective cameras share.

import type { Camera } from "../../../lib/core/camera.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import type { Feature } from "../../../lib/core/shapes/feature.ts";
import type { CameraValues } from "../../../lib/render/camera/options.ts";
import type { Palette } from "../../../lib/render/palette/palette.ts";
import type { Model } from "../../../lib/render/perspective/model.ts";
import { sceneOf, sunFor } from "../../../lib/render/perspective/scene.ts";
import type { SunValues } from "../../../lib/render/perspective/sun_options.ts";
import type { FrameSource, Motion } from "./frame_source.ts";

/** The options of the perspective cameras. */
export interface JourneyOptions extends CameraValues, SunValues {
  palette: Palette;
  /** From 0 to 1. */
  haze: number;
  /** Metres. */
  altitude?: number;
  path?: readonly Feature[];
}

/** A flight's pace at a speed of 1, as a share of the map's longer side a second. */
export const PACE = 0.12;

/** How far a flight looks down, in degrees. */
export const FLIGHT_PITCH = 12;

export const DEGREE = Math.PI / 180;

/** The map's sides in metres. */
export function extentOf({ width, height, cell }: Grid): Pair {
  return [width * cell[0], height * cell[1]];
}

/** The frames of a journey past one model, which is lit once. */
export async function filmOf(
  model: Model,
  cameraAt: (frame: number) => Camera,
  { size, frames, fps, loop }: Motion,
  { palette, haze, sight, ...asked }: JourneyOptions & { sight?: number },
  tools: Tools,
): Promise<FrameSource> {
  // As the camera turns clockwise, the sun falls behind it, so it is set for a later frame.
  const sun = sunFor(
    cameraAt(loop ? 0 : Math.floor(0.65 * Math.min(frames, 5 * fps))),
    model,
    asked,
  );
  const scene = await sceneOf(model, { palette, haze, sight, ...sun }, tools);
  return (first, until) => {
    const cameras = Array.from({ length: until - first }, (_, k) => cameraAt(first + k));
    return Promise.resolve({ frameSet: { size, first, scene, cameras }, until });
  };
}
