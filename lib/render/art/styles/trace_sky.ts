import { clamp } from "../../../core/clamp.ts";
import { chance, hash } from "../../../core/hash.ts";
import { mix } from "../../palette/colour.ts";
import { variableWidthOutlines } from "../line_width.ts";
import type { Sun } from "../scene.ts";
import type { Path, Shape } from "../shapes.ts";
import { cloudColour, discOf, glowOf, isNight, sunColour, sunLines, sunOf } from "../sky.ts";
import { haloOf } from "../sky_tints.ts";
import type { Stage } from "../stage.ts";
import { streaksOf, windLines } from "../wind.ts";

/** The sky as threads that the wind carries round the sun, which is wound of thread too. */
export function skyThreads(stage: Stage): Shape[] {
  const { unit, palette, settings: { density } } = stage, sun = sunOf(stage);
  const pitch = 7 * unit / Math.sqrt(Math.max(density, 0.1)), gold = sunColour(stage);
  const glowAt = glowOf(stage), cloudAt = streaksOf(stage), lines = windLines(stage, pitch);
  const threads = lines.flatMap((line, k) => {
    const own = 0.6 + 0.8 * chance(hash(stage.seed, -11), k);
    const halfAt = (x: number, y: number) =>
      pitch * own * clamp(0.05 + 0.26 * cloudAt(x, y) + 0.16 * glowAt(x, y), 0, 0.32);
    return variableWidthOutlines(sun.radius > 0 ? deflected(line, sun) : line, halfAt);
  });
  return [
    ...haloOf(stage, 0.3),
    {
      paths: threads,
      paint: mix(cloudColour(stage), gold, isNight(palette) ? 0.35 : 0.2),
      opacity: isNight(palette) ? 0.45 : 0.8,
    },
    discOf(stage),
    {
      paths: sunLines(stage, pitch),
      paint: mix(gold, palette.sky.horizon, 0.55),
      stroke: 0.22 * pitch,
    },
  ];
}

/** A line across the page, bent to pass round a disc. */
function deflected(line: Path, sun: Sun): Path {
  const nearest = 2 * Math.round(sun.x / line.at(-2)! * (line.length / 2 - 1));
  const aside = line[nearest + 1] - sun.y, way = aside < 0 ? -1 : 1;
  return line.map((y, k) => {
    if (k % 2 === 0) return y;
    const across = line[k - 1] - sun.x;
    // Bisection on the stream function of potential flow round a cylinder.
    let [low, high] = [Math.abs(aside), Math.abs(aside) + 1.1 * sun.radius];
    for (let n = 0; n < 12; n++) {
      const out = (low + high) / 2;
      if (out * (1 - sun.radius ** 2 / (across ** 2 + out ** 2)) < Math.abs(aside)) low = out;
      else high = out;
    }
    return y + way * low - aside;
  });
}
