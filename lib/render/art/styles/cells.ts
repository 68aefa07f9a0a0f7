// @ts-types="npm:@types/d3-delaunay@6.0.4"
import { Delaunay } from "npm:d3-delaunay@6.0.4";
import { clamp } from "../../../core/clamp.ts";
import { chance, hash } from "../../../core/hash.ts";
import { type Colour, fromOklab, mix, oklabOf } from "../../palette/colour.ts";
import { colourAt } from "../../palette/ramp.ts";
import { colourOn } from "../gradient.ts";
import { lightOf, reachOf, type Site } from "../marks.ts";
import { lowPass } from "../profile.ts";
import { type Path, rectangle, type Shape } from "../shapes.ts";
import {
  cloudColour,
  discOf,
  hasGlow,
  isNight,
  skylineOf,
  skyOf,
  sunColour,
  sunOf,
} from "../sky.ts";
import { lowest, pathsOf, type Ridge, type Stage, yAt } from "../stage.ts";
import { body } from "./fill.ts";

/** Half the width of a joint, in units. */
const JOINT = 1.1;
const TONES = 24;

/** Voronoi cells, set as glass is in lead: in courses that follow the crest, each of one colour. */
export function cells(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width, height], unit, step, crowding, palette } = stage, pitch = pitchOf(stage);
  const sites = coursesOf(ridge, stage, pitch);
  if (sites.length < 3) return [];
  const voronoi = Delaunay.from(sites, ({ x }) => x, ({ y }) => y)
    .voronoi([-pitch, ridge.top - pitch, width + pitch, Math.max(height, ridge.top) + pitch]);
  const lightAt = lightOf(ridge, stage), reachAt = reachOf(ridge, stage);
  const tones: Path[][] = Array.from({ length: TONES }, () => []);
  const rim = unit * (4.5 - 3 * crowding);

  sites.forEach((site, k) => {
    const corners = voronoi.cellPolygon(k);
    if (!corners) return;
    const xs = corners.map(([x]) => x), ys = corners.map(([, y]) => y);
    const left = Math.min(...xs), right = Math.max(...xs), bottom = Math.max(...ys) + 1;
    if (Math.min(...ys) > lowest(ridge.floor, left, right, stage)) return;
    const first = clamp(Math.floor(left / step), 0, ridge.crest.length - 1);
    const stretch = ridge.crest.subarray(first, Math.max(Math.ceil(right / step), 0) + 1);
    const below = Math.max(site.y - yAt(ridge.crest, site.x, stage) || 0, 0);
    const mist = clamp(below / Math.min(0.8 * reachAt(site.x), 190 * unit));
    const tone = 0.1 + 0.3 * (1 - ridge.depth) * (1 - mist) + 0.7 * mist +
      0.45 * lightAt(site.x, below) * (1 - 0.5 * mist) * (1 - 0.4 * clamp(ridge.depth)) +
      0.2 * chance(site.seed, 2);
    for (const crest of pathsOf(stretch, stage)) {
      const piece = crest.map((value, i) =>
        i % 2 ? Math.min(value + rim, bottom) : value + first * step
      );
      piece.push(piece.at(-2)!, bottom, piece[0], bottom);
      const tile = withinCell(piece, corners, JOINT * unit);
      if (tile.length > 4) tones[Math.round(clamp(tone) * (TONES - 1))].push(tile);
    }
  });
  // Each layer keeps to its own part of the ramp, so that its tiles read as one ridge.
  const far = 1 - clamp(ridge.depth), own = 0.04 + 0.48 * far + (isNight(palette) ? 0.16 : 0);
  // The sky's warm light would turn a cool colour grey.
  const [, a, b] = oklabOf(colourAt(palette.layers, 1)), palest = fromOklab(0.95, 0.7 * a, 0.7 * b);
  const tiles = tones.map((paths, tone) => {
    const along = own + (0.52 + 0.06 * far) * tone / (TONES - 1);
    const colour = mix(colourAt(palette.layers, along), palest, Math.min(along - 0.7, 0.35));
    return { paths, paint: glassOf(colour, tone % 3 - 1) };
  });
  return [body(ridge, stage, colourAt(palette.layers, own - 0.2)), ...tiles];
}

/** A colour made more vivid, and turned a little in hue one way (−1) or the other (1). */
function glassOf(colour: Colour, turn: number): Colour {
  const [lightness, a, b] = oklabOf(colour);
  return fromOklab(lightness + 0.02, 1.2 * a - 0.17 * turn * b, 1.2 * b + 0.17 * turn * a);
}

/** The sky as tiles in rings around the sun, which is tiled too. */
export function skyCells(stage: Stage): Shape[] {
  const { size: [width, height], unit, palette } = stage, night = isNight(palette);
  const sun = sunOf(stage), sky = skyOf(stage), gold = sunColour(stage), joint = JOINT * unit;
  // A whole number of rings fills the sun.
  const inSun = Math.round(sun.radius / pitchOf(stage));
  const pitch = inSun > 0 ? sun.radius / inSun : pitchOf(stage), skyline = skylineOf(stage);
  const farthest = Math.hypot(Math.max(sun.x, width - sun.x), Math.max(sun.y, height - sun.y));
  const tiles: Shape[] = [], strength = hasGlow(stage) ? 1 : 0;
  for (let ring = 0; ring * pitch < farthest; ring++) {
    const own = hash(hash(stage.seed, -4), ring), count = Math.round(4.2 * (ring + 0.7));
    const angleOf = (k: number) =>
      2 * Math.PI * (k + chance(own, -1) + 0.55 * chance(own, k % count)) / count;
    const glow = strength * Math.exp((inSun - ring) / (inSun > 0 ? 5 : 11)) *
      ((ring - inSun) % 2 ? 0.4 : 0.22);
    for (let k = 0; k < count; k++) {
      const arc = (radius: number, way: number) =>
        [-1, -0.5, 0, 0.5, 1].flatMap((t) => {
          const half = Math.max((angleOf(k + 1) - angleOf(k)) / 2 - joint / radius, 0);
          const angle = (angleOf(k) + angleOf(k + 1)) / 2 + way * t * half;
          return [sun.x + radius * Math.cos(angle), sun.y + radius * Math.sin(angle)];
        });
      const path = [...arc((ring + 1) * pitch - joint, 1), ...arc(ring * pitch + joint, -1)];
      const [x, y] = path.slice(4), reach = 2 * pitch, odd = chance(hash(own, k), 0) ** 2;
      if (x < -reach || x > width + reach || y < -reach) continue;
      if (y > lowest(skyline, x - reach, x + reach, stage) + reach) continue;
      const plain = mix(
        night ? palette.sky.top : colourOn(sky, y),
        night ? colourAt(palette.layers, 0.8) : cloudColour(stage),
        night ? 0.08 + 0.16 * odd : 0.2 * odd,
      );
      const paint = ring < inSun
        ? mix(gold, palette.sky.horizon, 0.08 * odd)
        : mix(plain, night ? palette.haze : gold, glow * ((night ? 1.3 : 0.7) + 0.5 * odd));
      tiles.push({ paths: [path], paint });
    }
  }
  const grout = mix(leadOf(stage), palette.sky.horizon, night ? 0 : 0.7);
  return [
    { paths: [rectangle(0, 0, width, height)], paint: grout },
    // The sun's joints are of its own colour, so that it holds together.
    { ...discOf(stage), paint: mix(gold, leadOf(stage), 0.18) },
    ...tiles,
  ];
}

function leadOf({ palette }: Stage): Colour {
  return colourAt(palette.layers, 0);
}

function pitchOf({ unit, settings: { density } }: Stage): number {
  return 26 * unit / Math.sqrt(Math.max(density, 0.1));
}

/** A site stays the same however much of the layer shows. */
function coursesOf(ridge: Ridge, stage: Stage, pitch: number): Site[] {
  const { step, size: [width] } = stage, sites = [];
  const shown = ridge.crest.reduce(
    (most, y, i) => ridge.floor[i] - y > most ? ridge.floor[i] - y : most,
    0,
  );
  for (let course = 0, below = 0, size = pitch; below < shown + 3 * size; course++) {
    const line = lowPass(ridge.crest, 0.25 * size / step), own = hash(ridge.seed, course);
    for (let k = -2; (k - 2) * size * 1.5 < width; k++) {
      const seed = hash(own, k), x = (k + course % 2 / 2 + 0.3 * chance(seed, 0)) * size * 1.5;
      const y = yAt(line, x, stage) + below + size * (0.42 + 0.06 * chance(seed, 1));
      if (y < lowest(ridge.floor, x - 3 * size, x + 3 * size, stage) + 3 * size) {
        sites.push({ x, y, seed });
      }
    }
    below += 0.85 * size;
    size = Math.min(1.06 * size, 1.3 * pitch);
  }
  return sites;
}

/** The part of a polygon that is more than `inset` inside a cell. */
function withinCell(polygon: Path, corners: number[][], inset: number): Path {
  return corners.slice(1).reduce((kept, to, k) => inside(kept, corners[k], to, inset), polygon);
}

/** The part of a polygon that is more than `inset` inside one side of a cell. */
function inside(polygon: Path, [x0, y0]: number[], [x1, y1]: number[], inset: number): Path {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length === 0) return polygon;
  const room = (k: number) =>
    ((x1 - x0) * (polygon[k + 1] - y0) - (y1 - y0) * (polygon[k] - x0)) / length - inset;
  const kept = [];
  for (let k = 0, before = polygon.length - 2; k < polygon.length; before = k, k += 2) {
    const a = room(before), b = room(k), t = a / (a - b);
    if (a > 0 !== b > 0) {
      const x = polygon[before], y = polygon[before + 1];
      kept.push(x + (polygon[k] - x) * t, y + (polygon[k + 1] - y) * t);
    }
    if (b > 0) kept.push(polygon[k], polygon[k + 1]);
  }
  return kept;
}
