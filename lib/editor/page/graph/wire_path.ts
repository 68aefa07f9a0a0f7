import type { Point } from "./layout.ts";
import type { Bounds } from "./viewport.ts";

/** The width of a turn, which fits between two columns, and a wire's distance from a box. */
const TURN = 30, CLEARANCE = 5;

/** The SVG path of a wire. A long one passes behind no box, or it would seem to be wired to it. */
export function wirePath([x0, y0]: Point, [x1, y1]: Point, boxes: readonly Bounds[] = []): string {
  if (x1 - x0 <= 2 * TURN) {
    const pull = x1 > x0 ? 20 : 70;
    return `M${x0} ${y0}C${x0 + pull} ${y0} ${x1 - pull} ${y1} ${x1} ${y1}`;
  }
  const y = laneOf([x0, y0], [x1, y1], boxes), half = TURN / 2;
  return `M${x0} ${y0}C${x0 + half} ${y0} ${x0 + half} ${y} ${x0 + TURN} ${y}` +
    `H${x1 - TURN}C${x1 - half} ${y} ${x1 - half} ${y1} ${x1} ${y1}`;
}

/** The height at which a wire runs level: that of an end, or else the nearest that is clear. */
export function laneOf([x0, y0]: Point, [x1, y1]: Point, boxes: readonly Bounds[]): number {
  const between = boxes.filter(({ left, right }) => right > x0 + TURN && left < x1 - TURN);
  const detour = (y: number) => Math.abs(y - y0) + Math.abs(y - y1);
  const above = between.map(({ top }) => top - CLEARANCE).sort((a, b) => detour(a) - detour(b));
  return [y0, y1, ...above].find((y) =>
    between.every(({ top, bottom }) => y <= top - CLEARANCE || y >= bottom + CLEARANCE)
  )!;
}
