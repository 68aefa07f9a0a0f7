import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Pass } from "./schedule.ts";
import { awakeAt, placeOf, type Slide } from "./slide.ts";
import type { Squares } from "./squares.ts";

/** A pass's work on the squares of one row and one shape. */
export interface Push {
  y: number;
  from: number;
  to: number;
  run: Squares;
  /** Which of a square's two cuts into triangles. */
  cut: number;
  /** The flow that a steepness of 1 adds, and the flow that friction takes away. */
  gain: number;
  friction: number;
}

/** Speeds the flows of the squares that are awake downhill, less friction. None touches a hole. */
export const flowRow = hotLoop((slide: Slide, push: Push) => {
  const { y, cut, gain, run: { scaleX, scaleY } } = push;
  const { ahead, target } = slide, flows = slide.flows[cut], spans = awakeAt(slide, y);
  const row = placeOf(slide, 0, y + cut) | 0, toFar = placeOf(slide, 0, y + 1 - cut) - row | 0;
  const toSquare = placeOf(slide, 0, y) - row | 0;
  // Speeds are measured as flows along x.
  const gainX = gain * scaleX * scaleX, gainY = gain * scaleY * scaleY;
  const friction = push.friction * scaleX, least = friction * friction;
  const ofY = scaleX * scaleX / (scaleY * scaleY);
  for (let s = 0; s < spans.length; s += 2) {
    const from = row + Math.max(spans[s], push.from) | 0;
    const to = row + Math.min(spans[s + 1], push.to) | 0;
    if (from >= to) continue;
    // The corners are a and b in the near row, and c and d in the far one. A square's right side is
    // the next one's left, so what is known of it is carried over.
    let a = ahead[from], c = ahead[from + toFar], left = gainY * (a - c) || 0;
    let atA = target[from], atC = target[from + toFar];
    for (let k = from; k < to; k = k + 1 | 0) {
      const n = k + toFar | 0, f = k + toSquare << 2, b = ahead[k + 1 | 0], d = ahead[n + 1 | 0];
      let near = gainX * (a - b), far = gainX * (c - d), right = gainY * (b - d);
      if (Number.isNaN(near + far)) near ||= 0, far ||= 0, right ||= 0;

      const oldX1 = flows[f], oldY1 = flows[f | 1], x1 = oldX1 + near, y1 = oldY1 + left;
      const oldX2 = flows[f | 2], oldY2 = flows[f | 3], x2 = oldX2 + far, y2 = oldY2 + right;
      const squared1 = x1 * x1 + ofY * y1 * y1, squared2 = x2 * x2 + ofY * y2 * y2;
      const kept1 = squared1 > least ? 1 - friction / Math.sqrt(squared1) : 0;
      const kept2 = squared2 > least ? 1 - friction / Math.sqrt(squared2) : 0;

      const aToB = (flows[f] = kept1 * x1) - oldX1, aToC = (flows[f | 1] = kept1 * y1) - oldY1;
      const cToD = (flows[f | 2] = kept2 * x2) - oldX2, bToD = (flows[f | 3] = kept2 * y2) - oldY2;
      target[k] = atA - aToB - aToC, target[n] = atC - cToD + aToC;
      atA = target[k + 1 | 0] + aToB - bToD, atC = target[n + 1 | 0] + cToD + bToD;
      a = b, c = d, left = right;
    }
    target[to] = atA, target[to + toFar] = atC;
  }
});

/** As `flowRow`, for squares whose sides do not meet at right angles on the ground. */
export const skewedFlowRow: typeof flowRow = hotLoop((slide, push) => {
  const { y, cut, gain, friction, run: { scaleX, scaleY } } = push;
  const { ahead, target } = slide, flows = slide.flows[cut], spans = awakeAt(slide, y);
  const row = placeOf(slide, 0, y + cut) | 0, toFar = placeOf(slide, 0, y + 1 - cut) - row | 0;
  const toSquare = placeOf(slide, 0, y) - row | 0, lean = cut ? -push.run.lean : push.run.lean;
  // Beside a hole, a triangle may have only its slanting side, whose own slope then counts.
  const slanting = scaleY / Math.sqrt(1 + lean * lean);
  for (let s = 0; s < spans.length; s += 2) {
    const to = row + Math.min(spans[s + 1], push.to);
    for (let k = row + Math.max(spans[s], push.from); k < to; k++) {
      for (let second = 0; second < 2; second++) {
        const west = k + second * toFar, near = k + second, f = 4 * (k + toSquare) + 2 * second;
        const dropX = ahead[west] - ahead[west + 1], dropY = ahead[near] - ahead[near + toFar];
        const hasX = dropX === dropX, hasY = dropY === dropY;
        const leaning = hasX && hasY ? lean : 0, perY = hasX ? scaleY : slanting;
        const along = hasX ? dropX * scaleX : 0, across = hasY ? dropY * perY + leaning * along : 0;
        const oldX = flows[f] / scaleX, oldY = flows[f + 1] / scaleY;
        const x = oldX + gain * along, y = oldY + gain * across, squared = x * x + y * y;
        let kept = 0;
        if (squared > friction * friction) kept = 1 - friction / Math.sqrt(squared);
        else if (oldX === 0 && oldY === 0) continue;
        flows[f] = kept * x * scaleX, flows[f + 1] = kept * y * scaleY;
        const moreX = kept * x - oldX, moreY = kept * y - oldY;
        const east = hasX ? (moreX + leaning * moreY) * scaleX : 0, away = hasY ? moreY * perY : 0;
        target[west] -= east, target[west + 1] += east;
        target[near] -= away, target[near + toFar] += away;
      }
    }
  }
});

/** Moves the cells of a row, from `left` to before `right`, toward where the flows would put them. */
export const moveRow = hotLoop(
  (slide: Slide, y: number, left: number, right: number, { share, momentum }: Pass) => {
    const { heights, ahead, target } = slide, spans = awakeAt(slide, y), row = placeOf(slide, 0, y);
    for (let s = 0; s < spans.length; s += 2) {
      // A span's last square has a cell beyond it.
      const to = row + Math.min(spans[s + 1] + 1, right) | 0;
      for (let k = row + Math.max(spans[s], left) | 0; k < to; k++) {
        const height = heights[k], move = share * (target[k] - height);
        heights[k] = height + move;
        ahead[k] = height + move + momentum * move;
      }
    }
  },
);
