// Billows are layers too: banks behind the land, which each style draws with its own marks.

import { clamp } from "../../core/clamp.ts";
import { chance, hash } from "../../core/hash.ts";
import type { Pair } from "../../core/grid.ts";
import { mix, mixByHue } from "../palette/colour.ts";
import type { Palette } from "../palette/palette.ts";
import { evenly } from "../palette/ramp.ts";
import { within } from "../pick.ts";
import { inLines } from "./paints.ts";
import { isBarePaper, sunColour } from "./sky.ts";
import { type Ridge, type Stage, yAt } from "./stage.ts";

const POINTS = 801;

/** How far aside each heap of billows stands and how tall, as shares of the sky's height. */
const HEAPS = [[0, 0.82], [-0.42, 0.6], [0.3, 0.56], [-0.08, 0.44], [-1.1, 0.46], [-0.6, 0.3]];

/** The y of each bank's upper edge at any x, from the highest bank down. */
type Edges = ((x: number) => number)[];

/** A stage whose ridges are banks of cloud. The highest counts as the nearest, so it is boldest. */
export function cloudsOf(stage: Stage): Stage {
  const step = stage.size[0] / (POINTS - 1);
  const sampled = (at: (x: number) => number) =>
    Float32Array.from({ length: POINTS }, (_, i) => at(i * step));
  const land = sampled((x) =>
    stage.ridges.reduce(
      (least, { crest }) => Math.min(least, yAt(crest, x, stage) || least),
      stage.size[1],
    )
  );
  let floor = land;
  const low = Math.max(...floor), seed = hash(stage.seed, -5);
  const edges = billowsOf(stage, [floor.indexOf(low) * step, low], seed);
  const ridges: Ridge[] = [];
  for (let k = edges.length - 1; k >= 0; k--) {
    const crest = sampled(edges[k]), top = Math.min(...crest);
    const middle = Math.min(crest.reduce((sum, y) => sum + y) / POINTS, top + 80 * stage.unit);
    // Every other bank is paler, to part it from its neighbours.
    const depth = clamp(1 - k / (edges.length - 1) - 0.16 * (k % 2)), own = hash(seed, k);
    ridges.unshift({
      crest,
      form: crest,
      base: 0,
      top,
      middle,
      floor,
      depth,
      opacity: 1,
      seed: own,
    });
    floor = floor.map((y, i) => Math.min(y, crest[i]));
  }
  return {
    ...stage,
    ridges,
    land,
    step,
    spacing: low / edges.length,
    crowding: 0,
    scenery: { woods: false },
    // In the land's ink, only sparser lines tell a cloud from a hill.
    ...inLines(stage)
      ? { settings: { ...stage.settings, density: 0.12 * stage.settings.density } }
      : { palette: cloudPalette(stage) },
  };
}

/** Billows are lit against the sky. On bare paper, they take the sun's colour. */
function cloudPalette(stage: Stage): Palette {
  const { palette } = stage, { top, horizon } = palette.sky;
  const sun = sunColour(stage);
  const [from, to] = isBarePaper(palette)
    ? [mix(sun, horizon, 0.2), horizon]
    : [mix(mix(horizon, 0xffffff, 0.5), sun, 0.4), mix(top, horizon, 0.88)];
  return {
    ...palette,
    layers: evenly(...[0, 0.3, 0.6, 0.85, 1].map((t) => mixByHue(from, to, t))),
    haze: to,
    ink: horizon,
  };
}

/** Heaps of domes, the tallest of which towers over the skyline's lowest point. */
function billowsOf({ unit, size: [width] }: Stage, [dip, low]: Pair, seed: number): Edges {
  const centre = within([0.22, 0.78], dip / width) * width, way = dip < width / 2 ? -1 : 1;
  return HEAPS.map(([aside, tall], k) => {
    const own = hash(seed, 8 + k), domes: number[][] = [], rise = low * tall;
    const peak = centre + way * low * (aside + 0.12 * (chance(own, -1) - 0.5));
    const heap = (x: number) =>
      low - rise * (1.3 / (1 + ((x - peak) / (0.5 * rise + 0.3 * low)) ** 2) - 0.3);
    const size = (low + 100 * unit) * (0.12 - 0.008 * k);
    // Large and small by turns, at equal steps along the heap's outline.
    for (let n = 0, x = -0.2 * low; x < width + 0.2 * low; n++) {
      const radius = size * (n % 2 ? 0.4 : 0.8) * (1 + 0.6 * chance(own, n));
      domes.push([x, heap(x) + 0.8 * radius, radius]);
      x += 1.05 * size / Math.hypot(1, (heap(x + unit) - heap(x)) / unit);
    }
    return (x) =>
      domes.reduce((least, [at, y, radius]) => {
        const rest = radius ** 2 - (x - at) ** 2;
        return rest > 0 ? Math.min(least, y - Math.sqrt(rest)) : least;
      }, heap(x) + 0.2 * low);
  });
}
