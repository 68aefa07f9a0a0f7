import { clamp } from "../../../core/clamp.ts";
import { fromOklab, mix, oklabOf } from "../../palette/colour.ts";
import { colourAt } from "../../palette/ramp.ts";
import { chance, hash } from "../../../core/hash.ts";
import { boldestOn } from "../paints.ts";
import { lowPass } from "../profile.ts";
import type { Path, Shape } from "../shapes.ts";
import { type Ridge, type Stage, yAt } from "../stage.ts";
import { horizonBefore, partsWhere } from "../hidden.ts";
import { lightOf, reachOf } from "../marks.ts";
import { isNight } from "../sky.ts";
import { variableWidthOutlines } from "../line_width.ts";
import { body } from "./fill.ts";
import { crestOf } from "./lines.ts";

/** The tracks of particles, as bright threads on a dark ground. */
export function trace(ridge: Ridge, stage: Stage): Shape[] {
  if (stage.pen) return plotted(ridge, stage, stage.pen);
  const { palette: { layers, ink, sky }, unit, crowding } = stage, far = clamp(1 - ridge.depth);
  // By night they shine in the land's own hue, as the moon's would turn them grey.
  // On pale ground, as in chalk, only dark threads show.
  const shining = isNight(stage.palette) && oklabOf(layers[0][1])[0] < 0.5;
  const [, a, b] = oklabOf(colourAt(layers, 1));
  const glow = shining
    ? fromOklab(0.88, 1.5 * a, 1.5 * b)
    : boldestOn(layers[0][1], sky.horizon, ink);
  // Separate coats, so that light builds up where tracks cross.
  const coats = tracksOf(ridge, stage).map((tracks, coat): Shape => {
    const thread = colourAt(layers, 0.65 + 0.3 * far + 0.15 * coat),
      stroke = unit * (1.9 - 0.3 * coat);
    const paint = mix(
      thread,
      glow,
      ((shining ? 0.45 : 0.1) + 0.28 * coat) * (0.6 + 0.4 * far),
    );
    const opacity = 0.74 - 0.2 * crowding;
    return stage.sun
      ? { paths: litOutlines(tracks, ridge, stage, stroke), paint, opacity }
      : { paths: tracks, paint, stroke, opacity };
  });
  const ground = colourAt(layers, 0.46 * far ** 1.3);
  const mist = mix(colourAt(layers, 0.45 + 0.8 * far), sky.horizon, 0.25 * far);
  const wash = {
    top: (ridge.top + ridge.middle) / 2,
    bottom: ridge.middle + stage.spacing + 90 * unit,
    colours: [0, 0.25, 1].map((t) =>
      mix(ground, mist, 1.45 * t * stage.settings.haze * (1 - crowding))
    ),
  };
  return [body(ridge, stage, wash), ...coats];
}

/** The outlines of tracks that swell where the light catches them, and dwindle in the shade. */
function litOutlines(tracks: Path[], ridge: Ridge, stage: Stage, usual: number): Path[] {
  const lightAt = lightOf(ridge, stage), reachAt = reachOf(ridge, stage);
  const halfAt = (x: number, y: number) => {
    const below = Math.max(y - yAt(ridge.crest, x, stage) || 0, 0);
    // They start fine, or a far crest would melt into the sky.
    const start = clamp(0.25 + 1.1 * ridge.depth + below / (40 * stage.unit));
    return start * usual *
      (0.3 + (0.55 + 0.5 * lightAt(x, below)) * Math.exp(-below / reachAt(x)));
  };
  return tracks.flatMap((track) => variableWidthOutlines(track, halfAt));
}

/** The tracks between a crest and those in front. A broad pen has room for fewer of them. */
function plotted(ridge: Ridge, stage: Stage, pen: number): Shape[] {
  const { settings, unit, step } = stage, crest = crestOf(ridge, stage);
  const floor = horizonBefore(ridge, stage);
  const density = settings.density * Math.min(0.6 * unit / pen, 1);
  const clearance = (x: number, y: number) => {
    const room = Math.min(y - yAt(ridge.crest, x, stage), yAt(floor, x, stage) - y) - 1.5 * pen;
    return Number.isNaN(room) ? -pen : room;
  };
  const paths = tracksOf(ridge, { ...stage, settings: { ...settings, density } }).flat()
    .flatMap((track) => partsWhere(subdivided(track, Math.min(step, unit)), clearance))
    .filter((part) => Math.abs(part[0] - part.at(-2)!) > 16 * pen);
  return [{ paths, paint: crest.paint, stroke: pen }, crest];
}

/** A track with a point about every `step` pixels across. */
function subdivided(track: Path, step: number): Path {
  const points = track.slice(0, 2);
  for (let k = 2; k < track.length; k += 2) {
    const dx = track[k] - track[k - 2], dy = track[k + 1] - track[k - 1];
    const count = Math.ceil(Math.abs(dx) / step);
    for (let n = 1; n <= count; n++) {
      points.push(track[k - 2] + dx * n / count, track[k - 1] + dy * n / count);
    }
  }
  return points;
}

/** Particles cross the page. The slope steers them, and the heavier ones answer it late. */
function tracksOf(ridge: Ridge, stage: Stage): Path[][] {
  const { size: [width], unit, relief, spacing, settings, count } = stage;
  // In a still, a shallow layer has fewer, or they would merge into a pale sheet.
  const particles = Math.ceil(
    settings.density *
      Math.min(
        90,
        520 / Math.min(count, stage.bands ?? count),
        stage.sun && !stage.pen ? 14 + 0.42 * spacing / unit : Infinity,
      ),
  );
  const steps = Math.ceil(width / (5 * unit)), stride = width / steps;
  const form = lowPass(ridge.form, 2 * unit / stage.step);
  const guide = Array.from({ length: steps + 1 }, (_, i) => yAt(form, i * stride, stage));
  const floor = guide.map((_, i) => yAt(ridge.floor, i * stride, stage) + 2 * stride);

  const coats: Path[][] = [[], [], []];
  const usual = 1.6 * spacing + 0.55 * relief * (1 - stage.crowding);
  // In a still, further lanes run on down a tall face, or its foot would have no tracks.
  const shown = stage.sun
    ? guide.reduce((most, y, i) => Math.max(most, floor[i] - ridge.base - y || 0), 0)
    : 0;
  const lanes = particles * Math.max(1 + (Math.min(1.3 * shown / usual, 12) - 1) / 1.7 || 1, 1);
  for (let k = 0; k < lanes; k++) {
    const seed = hash(ridge.seed, k), place = (k + chance(seed, 0)) / particles;
    const lane = Math.min(place, 1) ** 1.7, drop = usual * (lane + 1.7 * Math.max(place - 1, 0));
    const agility = 1 / (1 + 9 * Math.sqrt(lane) * (0.6 + 0.4 * chance(seed, 1)));
    // All of a layer's particles run one way, or their tracks would cross into a mesh.
    const way = ridge.seed % 2 ? 1 : -1;
    let y = NaN, climb = 0, path: Path | undefined, before = NaN;
    for (let i = way > 0 ? 0 : steps; i >= 0 && i <= steps; i += way) {
      const slope = guide[i] - guide[i - way];
      if (Number.isNaN(slope)) [y, climb] = [guide[i] + drop, 0];
      else {
        climb += agility * (slope + 0.06 * (guide[i - way] + drop - y) - climb);
        y = Math.max(y + climb, guide[i] + 0.15 * drop);
      }
      const onPage = ridge.base + y;
      if (!path && onPage < floor[i]) {
        coats[k % 3].push(path = Number.isNaN(before) ? [] : [(i - way) * stride, before]);
      }
      if (!Number.isNaN(y)) path?.push(i * stride, onPage);
      if (!(onPage < floor[i])) path = undefined;
      before = onPage;
    }
  }
  return coats;
}
