// The height of a road's surface, which the plan checks and the kernel builds.

/**
 * The numbers of a segment: its start, its run, 1 over the run's length squared, and the height,
 * the half width and the bank's width at its start, each with its change along the segment.
 */
export const X = 0, Y = 1, DX = 2, DY = 3, INVERSE = 4, LEVEL = 5, RISE = 6, HALF = 7, WIDENING = 8;
export const BANK = 9, SPREAD = 10, LENGTH = 11, SEGMENT = 12;

/**
 * Blends the planes of the segments that cover a place, each level across, or gives NaN if none
 * does. A straight ramp comes out exact, and bends and junctions have no step. `near` holds the
 * offsets of `count` segments.
 */
export function surfaceAt(
  table: Float64Array,
  near: Int32Array,
  count: number,
  x: number,
  y: number,
): number {
  let sum = 0, total = 0;
  for (let k = 0; k < count; k++) {
    const at = near[k], east = x - table[at + X], south = y - table[at + Y];
    const dx = table[at + DX], dy = table[at + DY];
    const along = (east * dx + south * dy) * table[at + INVERSE];
    const share = along < 0 ? 0 : along > 1 ? 1 : along;
    const half = table[at + HALF] + share * table[at + WIDENING];
    const offX = east - share * dx, offY = south - share * dy;
    const inside = half * half - offX * offX - offY * offY;
    if (inside <= 0) continue;
    const nearness = inside / (half * half), weight = nearness * nearness * table[at + LENGTH];
    sum += weight * (table[at + LEVEL] + along * table[at + RISE]), total += weight;
  }
  return sum / total;
}
