import { chance } from "../../../core/hash.ts";
import { PointNoise } from "../../../algorithms/noise.ts";
import { scatter, slopesOf, Tones } from "../marks.ts";
import type { Path, Shape } from "../shapes.ts";
import { clamp, type Ridge, type Stage, yAt } from "../stage.ts";
import { body } from "./fill.ts";

const STEPS_EACH_WAY = 4;

/** Strokes along a field that follows the crest, and breaks into eddies further down. */
export function flow(ridge: Ridge, stage: Stage): Shape[] {
  const { unit, settings: { density }, crowding } = stage;
  const pitch = unit * (11 - 2 * crowding) / Math.sqrt(Math.max(density, 0.1));
  const width = 0.3 * pitch, slopeAt = slopesOf(ridge, stage, 14 * unit);
  const eddies = new PointNoise(ridge.seed, 190 * unit);
  const below = (x: number, y: number) => y - yAt(ridge.crest, x, stage);
  const heading = (x: number, y: number) =>
    Math.atan(slopeAt(x)) / (1 + below(x, y) / (150 * unit)) +
    3 * clamp(below(x, y) / (130 * unit)) * eddies.at(x, y - ridge.base);

  const tones = new Tones(ridge, stage);
  for (const site of scatter(ridge, stage, pitch, 3)) {
    if (!(below(site.x, site.y) > width / 2)) continue;
    const stride = pitch * (0.35 + 0.35 * chance(site.seed, 4));
    const path: Path = [site.x, site.y];
    for (const way of [-stride, stride]) {
      let { x, y } = site;
      for (let k = 0; k < STEPS_EACH_WAY; k++) {
        const angle = heading(x, y);
        x += way * Math.cos(angle);
        y += way * Math.sin(angle);
        if (!(below(x, y) > width / 2)) break;
        if (way < 0) path.unshift(x, y);
        else path.push(x, y);
      }
    }
    const shows = path.some((y, k) =>
      k % 2 && y < yAt(ridge.floor, path[k - 1], stage) + 2 * width
    );
    if (shows && path.length > 2) {
      tones.add(
        path,
        tones.facing(slopeAt(site.x)) + 0.9 * (chance(site.seed, 2) - chance(site.seed, 3)),
      );
    }
  }
  return [body(ridge, stage), ...tones.shapes(0.9, width)];
}
