// The ground that the layers camera passes over, and how far it has come at each frame.

import { ease } from "../../../lib/algorithms/ease.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { DrumlinError } from "../../../lib/core/errors.ts";
import { figure } from "../../../lib/core/text.ts";
import { countCuts, cutsOf, showsRidges } from "../../../lib/render/art/cuts.ts";
import {
  extremesOf,
  MAX_POINTS,
  ridgesBehind,
  sampleLayer,
  sampleLayers,
  withoutEnd,
} from "../../../lib/render/art/layers.ts";
import type { ArtStyle } from "../../../lib/render/art/options.ts";
import { scaledTo } from "../../../lib/render/art/scene.ts";
import { cellsOf, type View } from "../../../lib/render/art/view.ts";
import type { Scenery } from "../../../lib/render/perspective/scenery.ts";
import { blend } from "../../../lib/render/surface.ts";
import type { Motion } from "./frame_source.ts";

/** Layers that are numbered in the order in which they come. */
export interface Journey {
  /** How many are on the page at once. */
  readonly count: number;
  /** The depth of the ground on the page, as a share of its width. */
  readonly aspect: number;
  /** Some of the layers, from far to near, to size a picture by. */
  readonly sample: readonly Float32Array[];
  /** A layer's heights, from 0 to about 1, or nothing if it would lie off the map. */
  layer(n: number): Promise<Float32Array | undefined>;
  /** The number that seeds a layer's marks. */
  idOf(n: number): number;
  /** The number of the nearest layer on the page, with the fraction of it that has gone by. */
  passed(frame: number): number;
}

/** What a journey is to show. */
export interface Sight {
  readonly view: View;
  readonly style: ArtStyle;
  /** The layers on the page, if a number was asked for, and else the usual number. */
  readonly asked?: number;
  readonly usual: number;
}

/** The page's layers all pass in this time, unless that makes them so fast that they strobe. */
const SECONDS_A_PAGE = 5;
const MOST_LAYERS_A_SECOND = 10;
/** With fewer layers, a loop would show the same ridge again and again. */
const SHORTEST_LOOP = 8;
/** A finite map is this many pages deep. */
const PAGES = 2;

/** The layers that would pass in a whole film at the usual pace. */
function usualTravel(count: number, { speed, frames, fps }: Motion): number {
  return Math.min(count / SECONDS_A_PAGE, MOST_LAYERS_A_SECOND) * speed * frames / fps;
}

/** Crosses a finite map, or as much as time allows around its summit. A loop comes back again. */
export async function acrossMap(
  { input, water, seaLevel }: Scenery,
  motion: Motion,
  { view, style, asked, usual }: Sight,
  tools: Tools,
): Promise<Journey> {
  const { size, frames, loop } = motion, wanted = countCuts(input, view, asked, usual);
  const lines = showsRidges(input, view) ? ridgesBehind(input)!.layers : undefined;
  const total = Math.min(lines ?? PAGES * wanted, cellsOf(view)[1]);
  const count = Math.min(asked ?? Math.ceil(total / PAGES), Math.max(total - 1, 1));
  const cuts = await cutsOf(input, total, { view, style, pixels: size[0], water, seaLevel }, tools);
  const extremes = extremesOf(cuts), sample = cuts.map((cut) => scaledTo(cut, extremes));

  const room = total - count, usualWay = usualTravel(count, motion) / (loop ? 2 : 1);
  const way = Math.min(usualWay, room);
  if (way < 0.99 * usualWay) {
    const speed = motion.speed * way / usualWay;
    tools.note(`the speed is ${figure(+speed.toPrecision(2))}, to stay on the map`, { speed });
  }
  const summit = total - 1 - cuts.findIndex((cut) => cut.includes(extremes[1]));
  const start = Math.min(Math.max(summit - (count + way) / 2, 0), room - way);
  const progress = (frame: number) =>
    loop ? 1 - Math.abs(1 - 2 * (frame % frames) / frames) : frame / Math.max(frames - 1, 1);
  return {
    count,
    aspect: view.size[1] / view.size[0] * count / total,
    sample,
    layer: (n) => Promise.resolve(sample[total - 1 - n]),
    idOf: (n) => n,
    passed: (frame) => start + way * ease(progress(frame)),
  };
}

/** Goes south over endless terrain at an even pace. A loop fades its end into its start. */
export async function southward(
  { input, seaLevel }: Scenery,
  motion: Motion,
  { view, style, asked, usual }: Sight,
): Promise<Journey> {
  const ridges = ridgesBehind(input), stack = style === "stack";
  // More lines than the map has ridges would show each of them several times.
  const ownLines = stack && ridges ? Math.min(ridges.layers, input.grid.height) : undefined;
  const count = ownLines
    ? asked ?? (ridges?.layersPicked ? usual : ownLines)
    : countCuts(input, view, asked, usual);
  const bands = ownLines ?? count, points = Math.min(motion.size[0], MAX_POINTS);
  const wet = { seaLevel, drained: stack }, long = await withoutEnd(input);
  const first = await sampleLayers(input, bands, points, wet);
  while (first.length < Math.max(3 * count, 32)) {
    first.push(await sampleLayer(long, bands, first.length, points, wet));
  }
  if (first.every((row) => row.every(Number.isNaN))) {
    throw new DrumlinError("there is nothing to draw, as every layer lies in holes");
  }
  const extremes = extremesOf(first);
  // Whoever faces south has the east on the left.
  const shown = (row: Float32Array) => scaledTo(row, extremes).map(limited).reverse();
  const row = async (n: number) =>
    shown(first[n] ?? await sampleLayer(long, bands, n, points, wet));

  let travel = usualTravel(count, motion);
  if (motion.loop) travel = Math.max(Math.round(travel), Math.min(count, SHORTEST_LOOP));
  const idOf = (n: number) => motion.loop ? (n % travel + travel) % travel : n;
  const fade = motion.loop && ridges?.resemblance !== 0
    ? Math.ceil(Math.min(travel, count) / 3)
    : 0;
  return {
    count,
    aspect: view.size[1] / view.size[0],
    sample: first.slice(0, count).map(shown).reverse(),
    async layer(n) {
      const id = idOf(n);
      if (id < 0) return undefined;
      if (id >= fade) return await row(id);
      const [own, before] = [await row(id), await row(id + travel)];
      return before.map((height, i) => blend(height, own[i], ease((id + 0.5) / fade)));
    },
    idOf,
    passed: (frame) => travel * frame / motion.frames,
  };
}

/**
 * Softly limits a height, or a layer far taller than those sampled would still show when it is
 * dropped.
 */
function limited(height: number): number {
  return height > 1 ? 1 + 0.15 * Math.tanh((height - 1) / 0.15) : height;
}
