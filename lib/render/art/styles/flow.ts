import { clamp } from "../../../core/clamp.ts";
import { chance } from "../../../core/hash.ts";
import { PointNoise } from "../../../algorithms/noise.ts";
import { scatter, slopesOf, Tones } from "../marks.ts";
import type { Path, Shape } from "../shapes.ts";
import { type Ridge, type Stage, yAt } from "../stage.ts";
import { horizonBefore } from "../hidden.ts";
import { oklabOf } from "../../palette/colour.ts";
import { paperOf } from "../paints.ts";
import { sunSide } from "../sky.ts";
import { body } from "./fill.ts";
import { crestOf } from "./lines.ts";
import { streamlines } from "./streamlines.ts";

const STEPS_EACH_WAY = 4;

/** Strokes along a field that follows the crest, and breaks into eddies further down. */
export function flow(ridge: Ridge, stage: Stage): Shape[] {
  if (stage.pen) return plotted(ridge, stage, stage.pen);
  const { unit, settings: { density }, crowding } = stage;
  const pitch = unit * (11 - 2 * crowding) / Math.sqrt(Math.max(density, 0.1));
  const width = 0.3 * pitch, { slopeAt, below, heading } = fieldOf(ridge, stage);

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
  return [body(ridge, stage), ...tones.shapes(1.05, width)];
}

/** Long lines that never touch. They crowd on shaded slopes, and part in the mist below. */
function plotted(ridge: Ridge, stage: Stage, pen: number): Shape[] {
  const { unit, size, palette, crowding, settings: { density, haze } } = stage;
  const crest = crestOf(ridge, stage);
  if (density === 0) return [crest];
  const { below, heading } = fieldOf(ridge, stage), floor = horizonBefore(ridge, stage);
  const closest = Math.max(2.6 * unit / Math.sqrt(Math.max(density, 0.1)), 2 * pen);
  const widest = 5 * closest, slopeAt = slopesOf(ridge, stage, 40 * unit);
  // Light ink on dark paper marks the lit slopes.
  const side = sunSide(stage) * Math.sign(oklabOf(palette.ink)[0] - oklabOf(paperOf(palette))[0]);
  const spacing = (x: number, y: number) => {
    const down = below(x, y), shade = Math.tanh(2.5 * side * slopeAt(x + 0.5 * side * down));
    const tone = 0.5 + 0.2 * ridge.depth * (1 - crowding) + 0.45 * shade -
      haze * down / (170 * unit);
    return widest * (closest / widest) ** clamp(tone);
  };
  const contains = (x: number, y: number) =>
    x >= 0 && x <= size[0] && y >= 0 && below(x, y) > 1.2 * pen &&
    y < yAt(floor, x, stage) - 1.5 * pen;
  const paths = streamlines(scatter(ridge, stage, 1.5 * closest, 0), {
    heading,
    spacing,
    contains,
    widest,
    stride: 0.7 * closest,
    shortest: 7 * closest,
    longest: 600 * unit,
  });
  return [{ paths, paint: crest.paint, stroke: pen }, crest];
}

function fieldOf(ridge: Ridge, stage: Stage) {
  const { unit } = stage, slopeAt = slopesOf(ridge, stage, 14 * unit);
  const eddies = new PointNoise(ridge.seed, 190 * unit);
  const below = (x: number, y: number) => y - yAt(ridge.crest, x, stage);
  const heading = (x: number, y: number) =>
    Math.atan(slopeAt(x)) / (1 + below(x, y) / (150 * unit)) +
    3 * clamp(below(x, y) / (130 * unit)) * eddies.at(x, y - ridge.base);
  return { slopeAt, below, heading };
}
