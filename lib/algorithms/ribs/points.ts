/** The most points that are worked on together. */
export const BATCH = 256;

/** Room for a number at each point. */
export const column = (): Float64Array => new Float64Array(BATCH);

/**
 * What is known of some points along a row. Each stage goes over them all before the next begins,
 * which is much quicker than taking one point through every stage.
 */
export class Points {
  count = 0;
  /** Their places, once wiggled. */
  readonly x = column();
  readonly y = column();
  /** The unit vector along the contour. */
  readonly acrossX = column();
  readonly acrossY = column();
  /** About how far off the nearest crest, summit or hollow is, where downhill has no direction. */
  readonly room = column();
  /** The height of the last octave of ribs. Before the first, it is near 1 on high ground. */
  readonly rib = column();
  /** Each octave's height as a share of the one before. */
  readonly lower = column();
  /** 0 leaves the ribs knife edges, 1 rounds them, and more gives them level tops. */
  readonly blunt = column();
}
