import { shapeBytes } from "../../../lib/render/art/compose.ts";
import {
  countLayers,
  extremesOf,
  MAX_POINTS,
  ridgesBehind,
  sampleLayer,
  sampleLayers,
} from "../../../lib/render/art/layers.ts";
import type { ArtSettings } from "../../../lib/render/art/options.ts";
import { EXIT_DEPTH, type Layer, scaledTo } from "../../../lib/render/art/scene.ts";
import type { Palette } from "../../../lib/render/palette/palette.ts";
import { DrumlinError } from "../../../lib/core/errors.ts";
import { mirrored } from "../../../lib/algorithms/mirror.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { fitFrames } from "./batches.ts";
import { goesOn, looped, type RowSource, withoutEnd } from "./row_source.ts";
import type { Scenery } from "../../../lib/render/perspective/scenery.ts";
import type { FrameSource, Motion } from "./frame_source.ts";

/** How the layers are to look. */
export interface LayerViewOptions {
  settings: ArtSettings;
  palette: Palette;
  seed: number;
  layers?: number;
}

/** The page's layers all pass in this time, unless that makes them so fast that they strobe. */
const SECONDS_A_PAGE = 5;
const MOST_LAYERS_A_SECOND = 10;
/** With fewer layers, a loop would show the same ridge again and again. */
const SHORTEST_LOOP = 8;

/**
 * Layers rise at the horizon and slide off the foot of the page. They are numbered as they come.
 */
export async function layerView(
  scenery: Scenery,
  { size, frames, fps, speed, loop }: Motion,
  { layers, ...look }: LayerViewOptions,
  tools: Tools,
): Promise<FrameSource> {
  const { input } = scenery, count = countLayers(input, layers);
  fitFrames(size, shapeBytes(count, look.settings.density), tools);
  let ground = await layersOf(scenery, count, Math.min(size[0], MAX_POINTS));
  let travel = Math.min(count / SECONDS_A_PAGE, MOST_LAYERS_A_SECOND) * speed * frames / fps;
  if (loop) {
    travel = Math.max(Math.round(travel), Math.min(count, SHORTEST_LOOP));
    const unrelated = ridgesBehind(input)?.resemblance === 0;
    ground = looped(ground, { origin: 0, period: travel, fades: !unrelated }, tools);
  }

  const gaps = Math.max(1, count - 1), rising = Math.max(1, 0.12 * count);
  const behind = Math.ceil((EXIT_DEPTH - 1) * gaps), ahead = Math.ceil(gaps + rising);
  const rows = behind + count + ahead + 1;
  const store = tools.borrowField({ x: 0, y: 0, width: ground.grid.width, height: rows });
  // The count of layers that have passed depth 1. It starts where the nearest layer is the first.
  const passed = (frame: number) => travel * frame / frames;
  const legOf = (frame: number) => Math.floor(passed(frame) / count);
  let held: Field | undefined;

  function layersAt(frame: number, field: Field): Layer[] {
    const found = [];
    for (let n = field.y + rows - 1; n >= field.y; n--) {
      const place = gaps + passed(frame) - n, depth = place / gaps;
      const rise = Math.min(1, 1 + place / rising);
      if (rise <= 0 || depth >= EXIT_DEPTH) continue;
      const id = loop ? (n % travel + travel) % travel : n;
      found.push({ heights: rowOf(field, n), id, depth, rise });
    }
    return found;
  }

  return async (first, end) => {
    const y = legOf(first) * count - behind;
    if (held?.y !== y) await ground.read(held = { ...store, y });
    const stills = [];
    for (let frame = first; frame < end && legOf(frame) === legOf(first); frame++) {
      stills.push({ ...look, size, count, layers: layersAt(frame, held) });
    }
    return { frameSet: { size, first, stills }, until: first + stills.length };
  };
}

/**
 * Rows that are layers, scaled to about 0..1. A finite map is crossed northward, as `draw`
 * sees it, and then in its mirror image. Endless terrain goes on only southward.
 */
async function layersOf(scenery: Scenery, count: number, points: number): Promise<RowSource> {
  const { input } = scenery, map = await sampleLayers(input, count, points, scenery);
  if (map.every((row) => row.every(Number.isNaN))) {
    throw new DrumlinError("there is nothing to draw, as every layer lies in holes");
  }
  const long = goesOn(scenery) ? await withoutEnd(input) : undefined;
  const layer = (n: number) =>
    long
      ? map[Math.abs(n)] ?? sampleLayer(long, count, Math.abs(n), points, scenery)
      : map[mirrored(count - 1 - n, count)];
  const sample = [...map];
  while (long && sample.length < Math.max(3 * count, 32)) sample.push(await layer(sample.length));
  const extremes = extremesOf(sample);
  return {
    grid: { ...input.grid, width: map[0].length, height: count },
    async read(out) {
      for (let n = out.y; n < out.y + out.height; n++) {
        rowOf(out, n).set(scaledTo(await layer(n), extremes).map(eased));
      }
    },
  };
}

/**
 * Softly limits a height, or a layer far taller than those sampled would still show when it is
 * dropped.
 */
function eased(height: number): number {
  return height > 1 ? 1 + 0.15 * Math.tanh((height - 1) / 0.15) : height;
}
