import type { Pair } from "../../../lib/core/grid.ts";
import type { FrameSet } from "./frame_set.ts";

/** What every camera is told about the animation. */
export interface Motion {
  /** A frame's width and height in pixels. */
  size: Pair;
  frames: number;
  fps: number;
  /** Multiplies the camera's usual pace. */
  speed: number;
  /** Whether the frame after the last must be the first. */
  loop: boolean;
}

/**
 * Gives the set of the frames from `first` up to `until`, which is `end` or less. Sets share
 * memory, so one is good only until the next call. A frame is the same whichever call it came by.
 */
export type FrameSource = (
  first: number,
  end: number,
) => Promise<{ frameSet: FrameSet; until: number }>;
