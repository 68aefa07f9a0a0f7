import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Pass } from "./schedule.ts";
import { awakeAt, placeOf, type Slide } from "./slide.ts";
import type { Squares } from "./squares.ts";

/** Squares of one row and one shape, and how their flows are updated. */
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
  const { ahead, target } = slide, flows = slide.flows[cut];
  const row = placeOf(slide, 0, y) | 0, below = placeOf(slide, 0, y + 1) - row | 0;
  const spans = awakeAt(slide, y);
  // Speeds are measured as flows along x.
  const gainX = gain * scaleX * scaleX, gainY = gain * scaleY * scaleY;
  const friction = push.friction * scaleX, least = friction * friction;
  const ofY = scaleX * scaleX / (scaleY * scaleY);
  for (let s = 0; s < spans.length; s += 2) {
    const from = row + Math.max(spans[s], push.from) | 0,
      to = row + Math.min(spans[s + 1], push.to) | 0;
    if (from >= to) continue;
    // A square's right side is the next one's left, so what is known of it is carried over.
    let a = ahead[from], c = ahead[from + below], left = gainY * (a - c) || 0;
    let atA = target[from], atC = target[from + below];
    for (let k = from; k < to; k = k + 1 | 0) {
      const n = k + below | 0, f = k << 2, b = ahead[k + 1 | 0], d = ahead[n + 1 | 0];
      let top = gainX * (a - b), bottom = gainX * (c - d), right = gainY * (b - d);
      if (Number.isNaN(top + bottom)) top ||= 0, bottom ||= 0, right ||= 0;
      let atB = target[k + 1 | 0], atD = target[n + 1 | 0];

      let oldX = flows[f], oldY = flows[f | 1], x = oldX + top, y = oldY + (cut ? right : left);
      let squared = x * x + ofY * y * y;
      if (squared > least || oldX !== 0 || oldY !== 0) {
        const kept = squared > least ? 1 - friction / Math.sqrt(squared) : 0;
        const east = (flows[f] = kept * x) - oldX, south = (flows[f | 1] = kept * y) - oldY;
        atA -= east, atB += east;
        if (cut) atB -= south, atD += south;
        else atA -= south, atC += south;
      }

      oldX = flows[f | 2], oldY = flows[f | 3], x = oldX + bottom, y = oldY + (cut ? left : right);
      squared = x * x + ofY * y * y;
      if (squared > least || oldX !== 0 || oldY !== 0) {
        const kept = squared > least ? 1 - friction / Math.sqrt(squared) : 0;
        const east = (flows[f | 2] = kept * x) - oldX, south = (flows[f | 3] = kept * y) - oldY;
        atC -= east, atD += east;
        if (cut) atA -= south, atC += south;
        else atB -= south, atD += south;
      }
      target[k] = atA, target[n] = atC;
      a = b, c = d, left = right, atA = atB, atC = atD;
    }
    target[to] = atA, target[to + below] = atC;
  }
});

/** As `flowRow`, for squares whose sides do not meet at right angles on the ground. */
export const skewedFlowRow: typeof flowRow = hotLoop((slide, push) => {
  const { y, cut, gain, friction, run: { scaleX, scaleY, lean } } = push;
  const { ahead, target } = slide, flows = slide.flows[cut];
  const row = placeOf(slide, 0, y) | 0, below = placeOf(slide, 0, y + 1) - row | 0;
  const spans = awakeAt(slide, y);
  // Beside a hole, a triangle may have only its slanting side, whose own slope then counts.
  const slanting = scaleY / Math.sqrt(1 + lean * lean);
  for (let s = 0; s < spans.length; s += 2) {
    const to = row + Math.min(spans[s + 1], push.to);
    for (let k = row + Math.max(spans[s], push.from); k < to; k++) {
      for (let lower = 0; lower < 2; lower++) {
        const west = k + lower * below, north = k + (lower ^ cut), f = 4 * k + 2 * lower;
        const dropX = ahead[west] - ahead[west + 1], dropY = ahead[north] - ahead[north + below];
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
        const east = hasX ? (moreX + leaning * moreY) * scaleX : 0, south = hasY ? moreY * perY : 0;
        target[west] -= east, target[west + 1] += east;
        target[north] -= south, target[north + below] += south;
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
