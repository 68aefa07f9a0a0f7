import type { Ground } from "./ground.ts";
import { copyOf } from "./scratch.ts";

/** The farthest that a trough reaches from its floor, in steps. It is well within a block's margin. */
const WIDEST = 12;

/** The least area that holds a glacier, in square spacings of the valleys. */
const HEAD = 0.3;

/** For a glacier of one square spacing, half the trough's width in spacings. */
const HALF_WIDTH = 0.38;

/** The slope of a trough's wall, and its depth over half its width, as shares of the usual slope. */
const WALL = 4, DEPTH = 0.9;

/**
 * Deepens each valley and widens it to a trough, a parabola across. At a valley's head that leaves
 * a cirque, and where two troughs meet, an arête. `inflow` gives the rivers that are outlets.
 */
export function cutTroughs(ground: Ground, inflow?: Float32Array): void {
  const { heights, input, step, erosion, routing: { area } } = ground;
  const { spacing, slope, weathering } = erosion, cut = copyOf(heights);
  const wall = Math.min(WALL * slope, 0.8 * erosion.steepest), perValley = (step / spacing) ** 2;
  for (let k = 0; k < cut.length; k++) {
    const isFixed = !ground.moves(k);
    const valleys = (isFixed ? inflow?.[k] ?? 0 : area[k]) * perValley;
    if (valleys < HEAD || !(input[k] > erosion.sea)) continue;
    const half = Math.min(
      WIDEST * step / 1.5,
      HALF_WIDTH * spacing * Math.sqrt(Math.sqrt(Math.sqrt(valleys))),
    );
    const dig = DEPTH * slope * half, room = Math.max(0, heights[k] - erosion.floor);
    const bed = heights[k] - dig * room / (room + 1.5 * dig);
    cutBowl(ground, cut, k, bed, half, wall);
    if (isFixed) heights[k] += weathering * (bed - heights[k]);
  }
  for (let k = 0; k < cut.length; k++) {
    if (ground.moves(k)) ground.set(k, heights[k] + weathering * (cut[k] - heights[k]));
  }
  ground.free(cut);
}

/** A paraboloid with the slope `wall` at `half` metres from point `k`, and sheer at 1.5 times that. */
function cutBowl(
  ground: Ground,
  cut: Float32Array,
  k: number,
  bed: number,
  half: number,
  wall: number,
): void {
  const { grid: { cell: [cellX, cellY] }, region: { width, height } } = ground;
  const x = k % width, y = (k - x) / width, rim = 1.5 * half, bend = wall / half / 2;
  const across = Math.min(WIDEST, Math.floor(rim / cellX)),
    down = Math.min(WIDEST, Math.floor(rim / cellY));
  for (let j = Math.max(1, y - down); j <= Math.min(height - 2, y + down); j++) {
    const south = (j - y) * cellY;
    for (let i = Math.max(1, x - across); i <= Math.min(width - 2, x + across); i++) {
      const east = (i - x) * cellX, square = east * east + south * south;
      const inside = 1 - square / (rim * rim), n = j * width + i;
      const level = bed + bend * square / Math.min(1, 2.5 * inside);
      if (inside > 0 && level < cut[n]) cut[n] = level;
    }
  }
}
