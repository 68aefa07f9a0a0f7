/** The column and row of each of a triangle's corners. */
export type Corners = readonly [number, number, number, number, number, number];

/** The least and the greatest x of a triangle between two rows, or an empty span. */
export function spanBetween(corners: Corners, top: number, bottom: number): [number, number] {
  let left = Infinity, right = -Infinity;
  for (let k = 0; k < 6; k += 2) {
    const ax = corners[k], ay = corners[k + 1];
    const bx = corners[(k + 2) % 6], by = corners[(k + 3) % 6];
    const from = Math.max(Math.min(ay, by), top), to = Math.min(Math.max(ay, by), bottom);
    if (from > to) continue;
    const one = ay === by ? ax : ax + (bx - ax) * (from - ay) / (by - ay);
    const other = ay === by ? bx : ax + (bx - ax) * (to - ay) / (by - ay);
    left = Math.min(left, one, other);
    right = Math.max(right, one, other);
  }
  return [left, right];
}
