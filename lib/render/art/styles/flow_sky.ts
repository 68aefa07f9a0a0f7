import { PointNoise } from "../../../algorithms/noise.ts";
import { chance, hash } from "../../../core/hash.ts";
import { oklabOf } from "../../palette/colour.ts";
import type { Site } from "../marks.ts";
import type { Path, Shape } from "../shapes.ts";
import { discOf, glowOf, isNight, skylineOf, sunColour, sunLines, sunOf } from "../sky.ts";
import { cloudStrandsOf, haloOf } from "../sky_tints.ts";
import { lowest, type Stage } from "../stage.ts";
import { streaksOf } from "../wind.ts";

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

/** Marks in the sky, as tones of the sun's colour that thin with the distance from it. */
function skyTones(
  marks: readonly { site: Site; path: Path }[],
  stage: Stage,
  stroke: number,
): Shape[] {
  const glowAt = glowOf(stage),
    cloudAt = streaksOf(stage),
    tones: Path[][] = Array.from({ length: 20 }, () => []);
  for (const { site, path } of marks) {
    const glow = Math.max(glowAt(site.x, site.y), cloudAt(site.x, site.y));
    const share = 0.7 * glow + 0.3 * chance(site.seed, 2);
    tones[Math.floor(share * tones.length)].push(path);
  }
  const paint = sunColour(stage);
  const [least, most] = isNight(stage.palette)
    ? [0.03, 0.6]
    : oklabOf(paint)[0] < 0.85
    ? [0.03, 0.62]
    : [0.1, 0.8];
  return tones.map((paths, k) => ({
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
    ...cloudStrandsOf(stage, 0.1),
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
      const end = k + 2 * Math.floor(4 + 9 * chance(seed, k));
      arcs.push(ring.slice(k, end));
      k = end;
    }
    return arcs;
  });
  return { paths, paint: stage.palette.sky.horizon, stroke: 0.3 * pitch, opacity: 0.35 };
}
