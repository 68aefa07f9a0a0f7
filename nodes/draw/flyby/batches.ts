import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import type { Split, Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import type { FrameSource, Motion } from "./frame_source.ts";
import { drawFrame, drawingBytes, type FrameSet } from "./frame_set.ts";

/** Some frames to draw, and the shared memory that their bytes go to, `room` for each. */
export interface Batch<S> {
  frameSet: FrameSet;
  settings: S;
  first: number;
  slots: Uint8Array;
  room: number;
}

/** A kernel whose rows are frames. It gives the length of each one's bytes. */
export type FrameKernel<S> = Kernel<Batch<S>, number>;

/** Frames wait for the writer in this much memory, unless each thread's one frame takes more. */
const BATCH_BYTES = 2 ** 24;

/** A frame is a band. Its scratch has been counted by `fitFrames`. */
export const FRAME_SPLIT: Split = { rows: 1, scratch: 0 };

/** Makes a kernel that draws a frame and has `encode` put it in a slot. Export it from `url`. */
export function frameKernel<S>(
  url: string,
  encode: (slot: Uint8Array, pixels: Uint8Array, settings: S, frame: number) => number,
): FrameKernel<S> {
  return kernel(url, ({ y: frame }, { frameSet, settings, first, slots, room }) => {
    const slot = slots.subarray((frame - first) * room, (frame - first + 1) * room);
    return encode(slot, drawFrame(frameSet, frame), settings, frame);
  });
}

/** Keeps the job to the threads that fit in memory, if each takes `bytes` more. Gives their number. */
export function fitFrames(size: Pair, bytes: number, tools: Tools): number {
  return tools.fitThreads(drawingBytes(size) + bytes, `it draws frames of ${size.join(" × ")}`);
}

/** How frames are encoded. */
interface Encoding<S> {
  encoding: FrameKernel<S>;
  settings: S;
  /** The most bytes that a frame can come to. */
  room: number;
  /** The threads that `fitFrames` gave. */
  threads: number;
}

/** Draws and encodes every frame on all threads. A frame's bytes last until the next is taken. */
export async function* encodedFrames<S>(
  source: FrameSource,
  { size: [width, height], frames }: Motion,
  { encoding, settings, room, threads }: Encoding<S>,
  tools: Tools,
): AsyncGenerator<Uint8Array> {
  const cores = Math.min(tools.host.threads.count, threads);
  const most = cores * Math.max(1, Math.min(24, Math.floor(BATCH_BYTES / room / cores)));
  const slots = new Uint8Array(tools.borrow(Math.min(most, frames) * room));
  for (let first = 0; first < frames;) {
    const { frameSet, until } = await source(first, Math.min(first + most, frames));
    const rows = { x: 0, y: first, width: width * height, height: until - first };
    const batch = { frameSet, settings, first, slots, room };
    const lengths = await tools.parallel(encoding, rows, batch, FRAME_SPLIT);
    for (const [k, length] of lengths.entries()) yield slots.subarray(k * room, k * room + length);
    first = until;
  }
}
