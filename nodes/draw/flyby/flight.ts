import type { Tools } from "../../../lib/core/definition.ts";
import { goesOn, looped, rowSourceOf, squared } from "./row_source.ts";
import { wholeMap } from "../../../lib/render/perspective/scenery.ts";
import { sheenOf } from "./sea.ts";
import {
  backdropOf,
  clarityOf,
  landscapeLighter,
  openSeaOf,
  type PerspectiveOptions,
  type Setting,
  wallOf,
} from "./landscape.ts";
import { type Eye, horizonOf, type Landscape, lensOf } from "./perspective.ts";
import type { FrameSource, Motion } from "./frame_source.ts";

/** Lengths as shares of the map's longer side. */
const SHARE = {
  pace: 0.12,
  altitude: 0.08,
  sight: 1.7,
  leg: 1,
  shortestLoop: 0.5,
  approach: 0.33,
  strait: 0.4,
};
/** The camera clears all ground this far to each side, and starts to climb twice this far ahead. */
const CORRIDOR = { halfWidth: 0.03, reach: 0.2 };
const PITCH = 12;

/** Flies south along the middle of the map. The ground is made and lit a leg at a time. */
export async function flight(
  setting: Setting,
  { size, frames, fps, speed, loop }: Motion,
  options: PerspectiveOptions,
  tools: Tools,
): Promise<FrameSource> {
  const { palette, haze, pitch = PITCH } = options;
  const { input, relief, island } = setting;
  const { width, height, cell } = input.grid;
  const side = Math.max(width * cell[0], height * cell[1]);
  const lens = lensOf(size, pitch);
  const above = options.altitude === undefined ? SHARE.altitude : options.altitude / side;
  const tall = (relief.span[1] - relief.span[0]) * relief.metres / side;
  // A camera that looks down past the horizon need see only well beyond the frame's top edge.
  const dip = Math.max(0, lens.pitch - Math.atan(lens.centre / lens.focal));
  const sight = Math.min(
    Math.max(SHARE.sight, 4.5 * (above + tall)),
    Math.max(SHARE.sight / 3, 2 * (above + tall) / Math.sin(dip)),
  );
  // The eye sees a set number of cells, so a higher one gets coarser ground.
  const far = Math.min(Math.max(3 * lens.focal, 400), 2800);
  const unit = far / sight;
  const grid = squared(input.grid, unit);

  const air = {
    lens,
    far,
    base: -0.02 * unit,
    wall: wallOf(palette),
    sheen: sheenOf(palette, lens, size[1]),
    backdrop: backdropOf(palette, size[1], horizonOf(lens)),
    // Even in clear air, ground has to fade in at the end of sight.
    clarity: clarityOf((share) => (1 - share ** 4) ** 2 * Math.exp(-2 * haze * share ** 2)),
  };

  const reach = Math.ceil(CORRIDOR.reach * unit), leg = Math.ceil(SHARE.leg * unit);
  let travel = SHARE.pace * unit * speed * frames / fps;
  const halfWidth = Math.ceil(CORRIDOR.halfWidth * unit);
  if (island) {
    // It starts with the coast in view, however steeply it looks down.
    const approach = unit * Math.min(SHARE.approach, (above + tall / 2) / Math.tan(lens.pitch));
    const start = island.north / grid.cell[1] - approach;
    const period = loop ? Math.ceil(grid.height + SHARE.strait * unit) : undefined;
    if (period) travel = period * Math.max(1, Math.round(travel / period));
    const light = landscapeLighter([grid.width, grid.height], grid, setting, palette, tools);
    const lit = await light(await wholeMap(setting, grid, tools));
    const sea = openSeaOf(setting, island, grid, options);
    // One island is in sight from any distance. In a loop, the next one has to fade in.
    const clarity = clarityOf((share) => loop ? Math.min(1, 5 * (1 - share)) : 1);
    const ahead = period ? period + approach : Math.max(far, grid.height - start);
    const sight = ahead + (lit.top + above * unit) * Math.sin(lens.pitch);
    const landscape = { ...air, ...lit, sea, period, base: sea.level, clarity, far: sight };
    const floorAt = islandFloor(landscape, halfWidth, reach);
    return (first, until) => {
      const eyes = Array.from({ length: until - first }, (_, k): Eye => {
        const y = start + travel * (first + k) / frames;
        return { x: (grid.width - 1) / 2, y, z: floorAt(y) + above * unit, facing: [0, 1] };
      });
      return Promise.resolve({ frameSet: { size, first, landscape, eyes }, until });
    };
  }

  let start = goesOn(setting) ? 2 * reach : Math.round(grid.height / 2 - 0.8 * unit);
  let ground = await rowSourceOf(setting, grid, tools);
  if (loop) {
    travel = Math.ceil(Math.max(travel, SHARE.shortestLoop * unit));
    const origin = goesOn(setting) ? 0 : Math.round((grid.height - travel) / 2 - grid.height / 6);
    ground = looped(ground, { origin, period: travel, fades: true }, tools);
    start = origin;
  }

  const rows = 2 * reach + leg + Math.max(2 * reach, Math.ceil(far / Math.cos(lens.pitch))) + 3;
  const wide = 2 * Math.ceil(far * size[0] / 2 / lens.focal) + 4;
  const strip = tools.borrowField({ x: 0, y: 0, width: ground.grid.width, height: rows });
  const light = landscapeLighter([wide, rows], grid, setting, palette, tools);
  const flown = (frame: number) => travel * frame / frames;
  let held: { number: number; landscape: Landscape; floor: Float64Array } | undefined;
  return async (first, end) => {
    const number = Math.floor(flown(first) / leg);
    if (held?.number !== number) {
      const field = { ...strip, y: start + number * leg - 2 * reach };
      await ground.read(field);
      const landscape = { ...air, ...await light(field) };
      held = { number, landscape, floor: floorOf(topsOf(landscape, halfWidth), reach) };
    }
    const eyes: Eye[] = [];
    for (let frame = first; frame < end && Math.floor(flown(frame) / leg) === number; frame++) {
      const y = 2 * reach + flown(frame) - number * leg, under = valueAt(held.floor, y);
      eyes.push({ x: (wide - 1) / 2, y, z: under + above * unit, facing: [0, 1] });
    }
    return {
      frameSet: { size, first, landscape: held.landscape, eyes },
      until: first + eyes.length,
    };
  };
}

/** The floor of a flight over an island, at any row of the sea before and after it too. */
function islandFloor(land: Landscape, halfWidth: number, reach: number): (y: number) => number {
  const { period, base } = land, tops = topsOf(land, halfWidth), margin = 2 * reach + 1;
  const wrapped = (y: number) => period ? y - period * Math.floor(y / period) : y;
  const padded = Float64Array.from(
    { length: (period ?? tops.length) + 2 * margin },
    (_, y) => Math.max(base, tops[wrapped(y - margin)] ?? base),
  );
  const floor = floorOf(padded, reach);
  return (y) => valueAt(floor, Math.min(Math.max(wrapped(y) + margin, 0), floor.length - 2));
}

function valueAt(line: Float64Array, y: number): number {
  const row = Math.floor(y);
  return line[row] + (y - row) * (line[row + 1] - line[row]);
}

/** The highest ground in the middle columns of each row. */
function topsOf({ width, height, heights }: Landscape, halfWidth: number): Float64Array {
  const x = Math.max(0, (width >> 1) - halfWidth);
  return Float64Array.from(
    { length: height },
    (_, y) =>
      heights.subarray(y * width + x, (y + 1) * width - x).reduce((top, z) => z > top ? z : top, 0),
  );
}

/**
 * A smooth line that none of `tops` rises above. Each row takes the
 * highest ground within `reach`, so a weighted mean over that same reach cannot fall below its own.
 */
function floorOf(tops: Float64Array, reach: number): Float64Array {
  const highest = tops.map((_, y) =>
    Math.max(...tops.subarray(Math.max(0, y - reach), y + reach + 1))
  );
  return highest.map((_, y) => {
    let sum = 0, total = 0;
    for (let k = Math.max(0, y - reach); k <= Math.min(tops.length - 1, y + reach); k++) {
      const weight = reach - Math.abs(k - y);
      sum += weight * highest[k];
      total += weight;
    }
    return sum / total;
  });
}
