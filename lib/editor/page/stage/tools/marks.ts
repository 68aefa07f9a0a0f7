// How shapes and handles look. Each has a dark edge, so that it shows on snow as on forest.

import type { Pair } from "../height_grid.ts";

const PLAIN = "#fff", CHOSEN = "#ffc247", BUILT = "#ff5c4d", EDGE = "#000a";

/** A corner, the middle of a leg, or a handle that moves, sizes or turns. */
export type Look = "corner" | "middle" | "move" | "size" | "turn";

const RADII = { corner: 4.5, middle: 3, move: 8, size: 5.5, turn: 7.5 };

/** What is drawn on a handle, about its centre. */
const SIGNS: Partial<Record<Look, string>> = {
  move: "M-5 0H5M0-5V5",
  turn: "M3.5 1A3.6 3.6 0 1 1 2.5-2.6M3-5V-2H0",
};

export function drawLine(context: CanvasRenderingContext2D, points: Pair[], chosen: boolean): void {
  stroke(context, points, chosen ? CHOSEN : PLAIN);
}

/** The way that a node has found for itself. */
export function drawRoute(context: CanvasRenderingContext2D, points: Pair[]): void {
  stroke(context, points, BUILT);
}

function stroke(context: CanvasRenderingContext2D, points: Pair[], colour: string): void {
  const path = new Path2D();
  for (const point of points) path.lineTo(...point);
  for (const [strokeStyle, lineWidth] of [[EDGE, 3.5], [colour, 1.75]]) {
    Object.assign(context, { strokeStyle, lineWidth, lineJoin: "round" }).stroke(path);
  }
}

/** `faint` is for one that is behind a hill. */
export function drawGrip(
  context: CanvasRenderingContext2D,
  point: Pair,
  look: Look,
  { chosen = false, hovered = false, faint = false } = {},
): void {
  const path = new Path2D(), radius = RADII[look] + (chosen || hovered ? 1.5 : 0);
  if (look === "size") path.rect(-radius, -radius, 2 * radius, 2 * radius);
  else path.arc(0, 0, radius, 0, 2 * Math.PI);
  context.save();
  context.setLineDash([]);
  context.translate(...point);
  context.globalAlpha = hovered ? 1 : faint ? 0.5 : look === "middle" ? 0.75 : 1;
  Object.assign(context, { fillStyle: chosen ? CHOSEN : PLAIN, strokeStyle: EDGE, lineWidth: 1.5 });
  context.fill(path);
  path.addPath(new Path2D(SIGNS[look]));
  context.stroke(path);
  context.restore();
}
