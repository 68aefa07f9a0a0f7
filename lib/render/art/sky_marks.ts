// The marks that some styles lay over a still's sky.

import { PointNoise } from "../../algorithms/noise.ts";
import { chance, hash } from "../../core/hash.ts";
import { mix, mixByHue, oklabOf } from "../palette/colour.ts";
import type { Site } from "./marks.ts";
import type { Sun } from "./scene.ts";
import { circle, type Path, type Shape } from "./shapes.ts";
import {
  cloudColour,
  discOf,
  glowOf,
  glowReach,
  isNight,
  skylineOf,
  skyOf,
  starShape,
  sunColour,
  sunLines,
  sunOf,
} from "./sky.ts";
import { clamp, lowest, type Stage } from "./stage.ts";
import { blend } from "./gradient.ts";
import { streaksOf, swellings, windLines } from "./wind.ts";

/** The rings that make a glow look smooth. */
const GLOW_RINGS = 48;

/** The glow around the sun. Paints blend only down the page, so it is of rings, from the outside in. */
export function haloOf(stage: Stage, strength: number): Shape[] {
  const { x, y, radius } = sunOf(stage), sky = skyOf(stage), gold = sunColour(stage);
  const out = (k: number) => radius - 2 * glowReach(stage) * Math.log((k + 1) / (GLOW_RINGS + 1));
  return Array.from({ length: GLOW_RINGS }, (_, k) => {
    const share = strength * ((k + 1) / GLOW_RINGS) ** 2, inner = out(k + 1) - 2;
    return {
      paths: [out(k), inner].filter((ring) => ring > 0).map((ring) => circle(x, y, ring)),
      evenOdd: true,
      paint: {
        ...sky,
        colours: sky.colours.map((colour) => blend(colour, gold, Math.round(256 * share))),
      },
    };
  }).slice(3);
}

/** A disc that pales toward the haze at its foot. */
function hazyDisc(stage: Stage): Shape {
  const { y, radius } = sunOf(stage), gold = sunColour(stage);
  const colours = [0, 0.05, 0.25].map((t) => mixByHue(gold, stage.palette.sky.horizon, t));
  return { ...discOf(stage), paint: { top: y - radius, bottom: y + radius + 1, colours } };
}

/** The sky in smooth tints: a glow, and veils of cloud that drift across the sun. */
export function skyWash(stage: Stage): Shape[] {
  return [...haloOf(stage, 0.36), starShape(stage), hazyDisc(stage), ...veilsOf(stage, 0.2)];
}

/** Streaks of cloud, as faint strands that overlap. */
function veilsOf(stage: Stage, opacity: number): Shape[] {
  if (!stage.scenery?.clouds) return [];
  const { unit } = stage, cloudAt = streaksOf(stage), paint = cloudColour(stage);
  return windLines(stage, 4 * unit).map((line, k) => {
    const own = chance(hash(stage.seed, -11), k);
    const paths = swellings(line, (x, y) => unit * 11 * (cloudAt(x, y) - 0.45 * own));
    return { paths, paint, opacity };
  });
}

/** The sky as threads that the wind carries round the sun, which is wound of thread too. */
export function skyThreads(stage: Stage): Shape[] {
  const { unit, palette, settings: { density } } = stage, sun = sunOf(stage);
  const pitch = 7 * unit / Math.sqrt(Math.max(density, 0.1)), gold = sunColour(stage);
  const glowAt = glowOf(stage), cloudAt = streaksOf(stage), lines = windLines(stage, pitch);
  const threads = lines.flatMap((line, k) => {
    const own = 0.6 + 0.8 * chance(hash(stage.seed, -11), k);
    const halfAt = (x: number, y: number) =>
      pitch * own * clamp(0.05 + 0.26 * cloudAt(x, y) + 0.16 * glowAt(x, y), 0, 0.32);
    return swellings(sun.radius > 0 ? around(line, sun) : line, halfAt);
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

/** A line across the page, turned aside by a disc as a stream is by a pier. */
function around(line: Path, sun: Sun): Path {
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

/**
 * Places on rings `pitch` apart around the sun, `stretch` times as far apart along each, over the
 * part of the sky that shows. `jitter` is how far they stray from their ring, in pitches.
 */
function ringSites(stage: Stage, pitch: number, stretch: number, jitter: number): Site[] {
  const { size: [width, height] } = stage, sun = sunOf(stage), sites = [];
  const reach = 2 * pitch * stretch, skyline = skylineOf(stage);
  const farthest = Math.hypot(Math.max(sun.x, width - sun.x), Math.max(sun.y, height - sun.y));
  for (let ring = 0; sun.radius + ring * pitch < farthest + pitch; ring++) {
    const radius = sun.radius + (ring + 0.5) * pitch, own = hash(hash(stage.seed, -4), ring);
    const count = Math.max(Math.round(2 * Math.PI * radius / (pitch * stretch)), 5);
    for (let k = 0; k < count; k++) {
      const seed = hash(own, k),
        angle = 2 * Math.PI * (k + chance(own, -1) + 0.5 * chance(seed, 0)) / count;
      const out = radius + jitter * pitch * (chance(seed, 1) - 0.5);
      const x = sun.x + out * Math.cos(angle), y = sun.y + out * Math.sin(angle);
      if (x < -reach || x > width + reach || y < -reach) continue;
      if (y < lowest(skyline, x - reach, x + reach, stage) + reach) {
        sites.push({ x, y, seed });
      }
    }
  }
  return sites;
}

/** Marks in the sky, as veils of the sun's colour that thin with the distance from it. */
function skyTones(
  marks: readonly { site: Site; path: Path }[],
  stage: Stage,
  stroke: number,
): Shape[] {
  const glowAt = glowOf(stage),
    cloudAt = streaksOf(stage),
    veils: Path[][] = Array.from({ length: 20 }, () => []);
  for (const { site, path } of marks) {
    const glow = Math.max(glowAt(site.x, site.y), cloudAt(site.x, site.y));
    const share = 0.7 * glow + 0.3 * chance(site.seed, 2);
    veils[Math.floor(share * veils.length)].push(path);
  }
  const paint = sunColour(stage);
  const [least, most] = isNight(stage.palette)
    ? [0.03, 0.6]
    : oklabOf(paint)[0] < 0.85
    ? [0.03, 0.62]
    : [0.1, 0.8];
  return veils.map((paths, k) => ({
    paths,
    paint,
    stroke,
    opacity: least + (most - least) * k / 19,
  }));
}

/** The sky as strokes that circle the sun, or that blow across it if there is none. */
export function skyStrokes(stage: Stage): Shape[] {
  const { unit, settings: { density } } = stage, sun = sunOf(stage);
  const pitch = 9 * unit / Math.sqrt(Math.max(density, 0.1));
  const gusts = new PointNoise(hash(stage.seed, -8), 330 * unit);
  const heading = (x: number, y: number) =>
    sun.radius > 0 ? Math.atan2(x - sun.x, sun.y - y) : 0.8 * gusts.at(x, y);
  const marks = ringSites(stage, pitch, 4.5, 0.7).map((site) => {
    const stride = pitch * (0.8 + 0.8 * chance(site.seed, 3)), path = [site.x, site.y];
    for (let k = 0, { x, y } = site; k < 4; k++) {
      const first = heading(x, y);
      const angle = heading(x + stride / 2 * Math.cos(first), y + stride / 2 * Math.sin(first));
      path.push(x += stride * Math.cos(angle), y += stride * Math.sin(angle));
    }
    return { site, path };
  });
  return [
    ...haloOf(stage, 0.3),
    ...veilsOf(stage, 0.1),
    ...skyTones(marks, stage, 0.36 * pitch),
    discOf(stage),
    sunStrokes(stage, pitch),
  ];
}

/** Strokes that go round within the sun. */
function sunStrokes(stage: Stage, pitch: number): Shape {
  const paths = sunLines(stage, 0.8 * pitch).slice(1).flatMap((ring, n) => {
    const arcs = [], seed = hash(hash(stage.seed, -12), n);
    for (let k = 2 * (seed & 3); k + 4 < ring.length; k += 4) {
      arcs.push(ring.slice(k, k += 2 * Math.floor(4 + 9 * chance(seed, k))));
    }
    return arcs;
  });
  return { paths, paint: stage.palette.sky.horizon, stroke: 0.3 * pitch, opacity: 0.35 };
}
