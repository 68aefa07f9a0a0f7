import type { Tools } from "../../../lib/core/definition.ts";
import { rowOf } from "../../../lib/core/field.ts";
import { shapeBytes } from "../../../lib/render/art/compose.ts";
import { showsRidges } from "../../../lib/render/art/cuts.ts";
import { DEFAULT_LAYERS } from "../../../lib/render/art/layers.ts";
import type { ArtSettings } from "../../../lib/render/art/options.ts";
import { EXIT_DEPTH, type Layer } from "../../../lib/render/art/scene.ts";
import { stackLayoutOf } from "../../../lib/render/art/styles/stack.ts";
import { SOUTH, viewOf } from "../../../lib/render/art/view.ts";
import type { Palette } from "../../../lib/render/palette/palette.ts";
import type { Scenery } from "../../../lib/render/perspective/scenery.ts";
import { fitFrames } from "./batches.ts";
import type { FrameSource, Motion } from "./frame_source.ts";
import { acrossMap, southward } from "./layer_journey.ts";

/** How the layers are to look. */
export interface LayerViewOptions {
  settings: ArtSettings;
  palette: Palette;
  seed: number;
  layers?: number;
  /** Where the viewer stands. Default: south of a finite map, and north of endless terrain. */
  from?: number;
}

const NORTH = 0;

/** The share of a page's layers that are rising at once, and of a stack's that fade at each end. */
const RISING = 0.12, FADING = 0.06;

/** Layers rise at the horizon, and slide off the foot of the page. */
export async function layerView(
  scenery: Scenery,
  motion: Motion,
  { layers: asked, from, ...look }: LayerViewOptions,
  tools: Tools,
): Promise<FrameSource> {
  const { input } = scenery, { size } = motion, { settings } = look, { style } = settings;
  // A water's surface is fitted to one map.
  const endless = input.extendsSouth && !scenery.water && (from ?? NORTH) % 360 === NORTH;
  const view = viewOf(input.grid, from ?? (endless ? NORTH : SOUTH));
  const sight = { view, style, asked, usual: DEFAULT_LAYERS };
  const journey = await (endless ? southward : acrossMap)(scenery, motion, sight, tools);
  const { count, sample, aspect, passed } = journey;
  fitFrames(size, shapeBytes(count, settings), tools);
  const flanked = showsRidges(input, view);
  const stack = style === "stack"
    ? stackLayoutOf(sample, { settings, size, count }, { aspect, flanked, moving: true })
    : undefined;

  const gaps = Math.max(1, count - 1), rising = Math.max(1, RISING * count);
  const behind = Math.ceil((EXIT_DEPTH - 1) * gaps), ahead = Math.ceil(gaps + rising);
  const rows = behind + count + ahead + 1;
  const store = tools.borrowField({ x: 0, y: 0, width: sample[0].length, height: rows });
  const legOf = (frame: number) => Math.floor(passed(frame) / count);
  const held = new Map<number, Float32Array>();
  let heldLeg: number | undefined;

  /** Copies the layers of a leg to shared memory, from the farthest on. */
  async function hold(leg: number): Promise<void> {
    held.clear();
    for (let row = rows - 1; row >= 0; row--) {
      const n = leg * count - behind + row, heights = await journey.layer(n);
      if (!heights) continue;
      held.set(n, rowOf(store, row));
      held.get(n)!.set(heights);
    }
    heldLeg = leg;
  }

  function layersAt(frame: number): Layer[] {
    return [...held].flatMap(([n, heights]) => {
      const place = gaps + passed(frame) - n, depth = place / gaps;
      // A stack keeps within its margin, so its lines come and go in place.
      const rise = stack
        ? Math.min(1, (1 + Math.min(place, gaps - place)) / Math.max(1, FADING * count))
        : Math.min(1, 1 + place / rising);
      return rise > 0 && depth < EXIT_DEPTH ? [{ heights, id: journey.idOf(n), depth, rise }] : [];
    });
  }

  return async (first, end) => {
    if (heldLeg !== legOf(first)) await hold(legOf(first));
    const stills = [];
    for (let frame = first; frame < end && legOf(frame) === heldLeg; frame++) {
      stills.push({ ...look, size, count, stack, layers: layersAt(frame) });
    }
    return { frameSet: { size, first, stills }, until: first + stills.length };
  };
}
