import { clamp } from "../../../core/clamp.ts";
import { chance, hash } from "../../../core/hash.ts";
import { mix } from "../../palette/colour.ts";
import { colourAt } from "../../palette/ramp.ts";
import { within } from "../../pick.ts";
import { colourOn } from "../gradient.ts";
import { lightOf, reachOf } from "../marks.ts";
import { type Path, rectangle, type Shape } from "../shapes.ts";
import {
  cloudColour,
  discOf,
  glowOf,
  isNight,
  skylineOf,
  starShape,
  sunColour,
  sunOf,
  sunSide,
} from "../sky.ts";
import { haloOf } from "../sky_tints.ts";
import { lowest, pathsOf, type Ridge, type Stage, yAt } from "../stage.ts";
import { variableWidthOutlines } from "../line_width.ts";
import { streaksOf } from "../wind.ts";
import { skyWash } from "./fill_sky.ts";
import { towers } from "./towers.ts";

/** Below this density, bars are broad enough to stand as towers. */
const TOWERS_BELOW = 0.75;

/** How far a bar's colour has given way to the mist, at equal steps down it. */
const FADE = [0, 0.08, 0.26, 0.5, 0.74, 0.92, 1];

/** Upright shafts side by side, each with a shaded edge, that fade from their tips down into mist. */
export function bars(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width], unit, settings } = stage, pitch = pitchOf(stage);
  if (settings.density < TOWERS_BELOW) return towers(ridge, stage, 2 * pitch);
  const lightAt = lightOf(ridge, stage), reachAt = reachOf(ridge, stage), side = sunSide(stage);
  const { tone, own, mist, contrast } = tonesOf(ridge, stage), shafts = [], flutes = [];
  for (let k = 0; k < Math.round(width / pitch); k++) {
    const x = (k + 0.5) * pitch, seed = hash(ridge.seed, k), top = yAt(ridge.crest, x, stage);
    const bottom = lowest(ridge.floor, x - pitch, x + pitch, stage) + 2;
    // Each laps over the next by a pixel, or the sky would show between them.
    const shaft = shaftOf(ridge, stage, x - pitch / 2, x + pitch / 2 + 1, bottom);
    if (!shaft) continue;
    // In a still, the colour runs on down a deep slope, whose foot would otherwise be all mist.
    const usual = Math.max(reachAt(x), stage.sun ? 0.9 * (bottom - top) : 0);
    const reach = usual * (0.85 + 0.6 * chance(seed, 1)), odd = chance(seed, 2) - 0.5;
    const colours = FADE.map((share, n) => {
      const light = lightAt(x + 5 * unit * odd * n, reach * n / 6);
      return tone(within([own + contrast * light + 0.07 * odd, mist], share * (0.92 + 0.16 * odd)));
    });
    shafts.push({ paths: [shaft], paint: { top, bottom: top + reach, colours } });
    const edges = [x - side * 0.5 * pitch, x - side * 0.24 * pitch];
    flutes.push(shaftOf(ridge, stage, Math.min(...edges), Math.max(...edges), bottom));
  }
  // By night the sky passes through the land's own tones, so a moonlit rim parts them.
  const rim = isNight(stage.palette) ? pathsOf(ridge.crest, stage) : [];
  return [
    ...shafts,
    { paths: flutes.filter((path) => !!path), paint: tone(own - 0.15), opacity: 0.22 },
    { paths: rim, paint: tone(1.45 - 0.5 * ridge.depth), stroke: 2.4 * unit },
  ];
}

/**
 * The ramp of colours, the places on it of a layer's tips and of the mist at its foot, and how far
 * light or shade moves a tip along it.
 */
function tonesOf({ depth }: Ridge, stage: Stage) {
  const { palette } = stage, surface = surfaceShare(stage);
  const near = clamp(depth), night = isNight(palette);
  const palest = mix(palette.sky.horizon, 0xffffff, night ? 0.55 : 0.25);
  const colours = Array.from({ length: 25 }, (_, k) => k / 16)
    .map((t) => mix(colourAt(palette.layers, t), palest, 1.3 * (t - 1)));
  const tone = (along: number) => colourOn({ top: 0, bottom: 1.5, colours }, along);
  // By night a far peak stands against both dark sky and light, so it is paler than either.
  const apart = 0.08 + (night ? 0.72 : 0.5) * (1 - near);
  // Crowded layers show only their tips and no mist, so the tips must span the ramp themselves.
  return {
    tone,
    own: within([apart, (night ? 0.98 : 0.88) - 0.55 * near], surface),
    mist: (night ? 1.6 : 1.38) - 0.45 * near - 0.28 * near ** 3,
    contrast: within([0.19, 0.4], surface),
  };
}

/** From 0 while each layer has room to fade into mist, to 1 when they make one surface. */
function surfaceShare({ crowding }: Stage): number {
  return clamp((crowding - 0.2) / 0.6);
}

/** All that is under the crest between two values of x, unless it is hidden or at a hole. */
function shaftOf(
  ridge: Ridge,
  stage: Stage,
  left: number,
  right: number,
  bottom: number,
): Path | undefined {
  const xs = [left, (left + right) / 2, right], ys = xs.map((x) => yAt(ridge.crest, x, stage));
  if (!(Math.min(...ys) < bottom)) return undefined;
  return [...xs.flatMap((x, k) => [x, Math.min(ys[k], bottom)]), right, bottom, left, bottom];
}

/** The sky as upright threads, which swell a little out of step in its glow and its clouds. */
export function skyBars(stage: Stage): Shape[] {
  const { size: [width], unit, settings, palette } = stage, sun = sunOf(stage);
  if (settings.density < TOWERS_BELOW) return skyWash(stage);
  const pitch = pitchOf(stage), skyline = skylineOf(stage), threads = [], flutes = [];
  const glowAt = glowOf(stage), cloudAt = streaksOf(stage), gold = sunColour(stage);
  for (let k = 0; k < Math.round(width / pitch); k++) {
    const x = (k + 0.5) * pitch, slip = 30 * unit * (chance(hash(stage.seed, -4), k) - 0.5);
    const steps = Math.ceil(lowest(skyline, x - pitch, x + pitch, stage) / (8 * unit));
    const line = Array.from({ length: steps + 1 }, (_, n) => [8 * unit * n, x]).flat();
    const halfAt = (y: number) => {
      // A cloud's fine streaks are evened out, or the thread would look lumpy.
      const cloud = [-2, -1, 0, 1, 2].reduce((sum, n) =>
        sum + cloudAt(x, y + slip + 11 * unit * n), 0) / 5;
      return pitch * clamp(0.08 + 0.32 * cloud + 0.25 * glowAt(x, y + slip), 0, 0.42);
    };
    // The outlines are made with x and y swapped. Reversing a path swaps them back.
    threads.push(...variableWidthOutlines(line, halfAt).map((path) => path.reverse()));
    const edge = x - sun.side * 0.37 * pitch,
      half = Math.sqrt(sun.radius ** 2 - (edge - sun.x) ** 2);
    if (half > 0) {
      flutes.push(rectangle(edge - 0.1 * pitch, sun.y - half, edge + 0.1 * pitch, sun.y + half));
    }
  }
  const night = isNight(palette);
  return [
    ...haloOf(stage, 0.25),
    { paths: threads, paint: mix(cloudColour(stage), gold, 0.3), opacity: night ? 0.25 : 0.42 },
    starShape(stage),
    discOf(stage),
    { paths: flutes, paint: palette.sky.horizon, opacity: 0.25 },
  ];
}

function pitchOf({ size: [width], unit, settings: { density } }: Stage): number {
  return width / Math.ceil(width * Math.max(density, 0.1) / (14 * unit));
}
