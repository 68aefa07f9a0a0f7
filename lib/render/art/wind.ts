// The wind across a still's sky, and the streaks of cloud that it draws out.

import { clamp } from "../../core/clamp.ts";
import { PointNoise } from "../../algorithms/noise.ts";
import { chance, hash } from "../../core/hash.ts";
import type { Path } from "./shapes.ts";
import { skylineOf, sunOf } from "./sky.ts";
import { lowest, type Stage } from "./stage.ts";

/** How thick the streaks of cloud are at a place, from 0 to 1. They close up toward the horizon. */
export function streaksOf(stage: Stage): (x: number, y: number) => number {
  if (stage.scenery?.clouds !== "streaks") return () => 0;
  const { unit } = stage, sun = sunOf(stage), low = Math.max(...skylineOf(stage));
  const noise = new PointNoise(hash(stage.seed, -9), 100 * unit), bend = bendOf(stage);
  const cover = sun.radius > 0 ? 0.02 : 0.2;
  return (x, y) => {
    const level = y - bend(x, y), v = level * (0.55 + 0.45 * clamp(level / low));
    const amount = 0.85 * noise.at(0.11 * x, 0.8 * v) +
      0.4 * noise.at(0.2 * x + 900 * unit, 2.6 * v);
    return clamp(1.5 * (amount + cover));
  };
}

/** How far the wind carries a line up or down. It sweeps high in the sky, and is level low down. */
function bendOf(stage: Stage): (x: number, y: number) => number {
  const { unit, size: [width] } = stage, seed = hash(stage.seed, -10);
  const waves = new PointNoise(seed, 800 * unit), low = Math.max(...skylineOf(stage), 400 * unit);
  const tilt = sunOf(stage).side * -(0.08 + 0.14 * chance(seed, 0));
  return (x, y) =>
    clamp(1.1 - y / low, 0, 1.3) * (tilt * (x - width / 2) + 80 * unit * waves.at(x, 1.3 * y));
}

/** Lines along the wind, about `pitch` apart, down to the lowest point of the skyline. */
export function windLines(stage: Stage, pitch: number): Path[] {
  const { unit, size: [width] } = stage, bend = bendOf(stage), lines = [];
  const steps = Math.ceil(width / (8 * unit)), low = lowest(skylineOf(stage), 0, width, stage);
  for (let level = -0.15 * width - 80 * unit; level < low + 40 * unit; level += pitch) {
    const line = [];
    for (let i = 0; i <= steps; i++) {
      const x = i * width / steps;
      line.push(x, level + bend(x, level + bend(x, level)));
    }
    if (line.some((y, k) => k % 2 && y > 0)) lines.push(line);
  }
  return lines;
}
