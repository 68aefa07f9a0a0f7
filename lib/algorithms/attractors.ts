/** A peak or a valley. */
export interface Attractor {
  /** Its centre, as a fraction of the map's width. */
  readonly x: number;
  /** Its centre, as a fraction of the map's height. */
  readonly y: number;
  /** How quickly it falls away; the larger, the narrower. */
  readonly gain: number;
  /** Its profile: 1 is a cone, less is a spire and more is a dome. */
  readonly shape: number;
  /** Its height: positive for a peak, negative for a valley. */
  readonly magnitude: number;
}

/** What an attractor adds at a distance from its centre, which is measured in map widths. */
export function attractorHeight(
  { gain, shape, magnitude }: Pick<Attractor, "gain" | "shape" | "magnitude">,
  distance: number,
): number {
  return Math.max(1 - gain * distance ** shape, 0) * magnitude;
}
