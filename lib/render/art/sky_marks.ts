// The marks that some styles lay over a still's sky, in rings around the sun.

import { chance, hash } from "../../core/hash.ts";
import { oklabOf } from "../palette/colour.ts";
import type { Site } from "./marks.ts";
import type { Path, Shape } from "./shapes.ts";
import { isNight, sunColour, sunOf } from "./sky.ts";
import { lowest, type Stage } from "./stage.ts";

/**
 * Places on rings `pitch` apart around the sun, `stretch` times as far apart along each, over the
 * part of the sky that shows. `jitter` is how far they stray from their ring, in pitches.
 */
export function ringSites(stage: Stage, pitch: number, stretch: number, jitter: number): Site[] {
  const { size: [width, height], ridges } = stage, sun = sunOf(stage), sites = [];
  const reach = 2 * pitch * stretch, far = ridges[0];
  const skyline = far?.floor.map((y, i) => far.crest[i] < y ? far.crest[i] : y);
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
      if (y < (skyline ? lowest(skyline, x - reach, x + reach, stage) : height) + reach) {
        sites.push({ x, y, seed });
      }
    }
  }
  return sites;
}

/** Marks in the sky, as veils of the sun's colour that thin with the distance from it. */
export function skyTones(
  marks: readonly { site: Site; path: Path }[],
  stage: Stage,
  stroke?: number,
): Shape[] {
  const sun = sunOf(stage), veils: Path[][] = Array.from({ length: 20 }, () => []);
  for (const { site, path } of marks) {
    const distance = Math.max(Math.hypot(site.x - sun.x, site.y - sun.y) - sun.radius, 0);
    const glow = sun.radius > 0 ? Math.exp(-distance / (170 * stage.unit)) : 0;
    const share = 0.7 * glow + (stroke ? 0.3 : 0.08) * chance(site.seed, 2);
    if (path.length > 2) veils[Math.floor(share * veils.length)].push(path);
  }
  const paint = sunColour(stage), bold = isNight(stage.palette) || oklabOf(paint)[0] < 0.85;
  const [least, most] = bold ? [0.05, 0.5] : [0.16, 0.85];
  return veils.map((paths, k) => ({
    paths,
    paint,
    stroke,
    opacity: least + (most - least) * k / 19,
  }));
}

/** The sky as strokes that circle the sun. */
export function skyStrokes(stage: Stage): Shape[] {
  const sun = sunOf(stage),
    pitch = 9 * stage.unit / Math.sqrt(Math.max(stage.settings.density, 0.1));
  if (sun.radius === 0) return [];
  const marks = ringSites(stage, pitch, 7, 0.7).map((site) => {
    const [east, down] = [site.x - sun.x, site.y - sun.y], radius = Math.hypot(east, down);
    const span = Math.min(pitch * (3 + 3 * chance(site.seed, 3)) / radius, 1);
    const path = [0, 1, 2, 3, 4].map((k) => Math.atan2(down, east) + span * (k / 4 - 0.5))
      .flatMap((angle) => [sun.x + radius * Math.cos(angle), sun.y + radius * Math.sin(angle)]);
    return { site, path };
  });
  return skyTones(marks, stage, 0.36 * pitch);
}
