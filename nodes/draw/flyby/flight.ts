import type { Input, Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { looped, rowSourceOf, squared } from "./row_source.ts";
import {
  backdropOf,
  clarityOf,
  landscapeLighter,
  type PerspectiveOptions,
  wallOf,
} from "./landscape.ts";
import { type Eye, type Landscape, lensOf } from "./perspective.ts";
import type { FrameSource, Motion } from "./frame_source.ts";
import { verticalScaleOf } from "./vertical_scale.ts";

/** Lengths as shares of the map's longer side. */
const SHARE = { pace: 0.12, altitude: 0.08, sight: 1.7, leg: 1, shortestLoop: 0.5 };
/** The camera clears all ground this far to each side, and starts to climb twice this far ahead. */
const CORRIDOR = { halfWidth: 0.03, reach: 0.2 };
const PITCH = 12;

/** Flies south along the middle of the map. The ground is made and lit a leg at a time. */
export async function flight(
  input: Input,
  { size, frames, fps, speed, loop }: Motion,
  options: PerspectiveOptions,
  tools: Tools,
): Promise<FrameSource> {
  const { palette, haze, pitch = PITCH } = options;
  const relief = await verticalScaleOf(input, options.exaggeration, tools);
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

  const reach = Math.ceil(CORRIDOR.reach * unit), leg = Math.ceil(SHARE.leg * unit);
  let travel = SHARE.pace * unit * speed * frames / fps;
  let ground = await rowSourceOf(input, grid, tools);
  let start = input.extendsSouth ? 2 * reach : Math.round(grid.height / 2 - 0.8 * unit);
  if (loop) {
    travel = Math.ceil(Math.max(travel, SHARE.shortestLoop * unit));
    const origin = input.extendsSouth
      ? 0
      : Math.round((grid.height - travel) / 2 - grid.height / 6);
    ground = looped(ground, { origin, period: travel, fades: true }, tools);
    start = origin;
  }

  const rows = 2 * reach + leg + Math.max(2 * reach, Math.ceil(far / Math.cos(lens.pitch))) + 3;
  const wide = 2 * Math.ceil(far * size[0] / 2 / lens.focal) + 4;
  const strip = tools.borrowField({ x: 0, y: 0, width: grid.width, height: rows });
  const light = landscapeLighter([wide, rows], grid, relief, palette, tools);
  const horizon = Math.max(0, lens.centre - lens.focal * Math.tan(lens.pitch));
  const air = {
    lens,
    far,
    base: -0.02 * unit,
    wall: wallOf(palette),
    backdrop: backdropOf(palette, size[1], horizon),
    // Even in clear air, ground has to fade in at the end of sight.
    clarity: clarityOf((share) => (1 - share ** 4) ** 2 * Math.exp(-2 * haze * share ** 2)),
  };

  const flown = (frame: number) => travel * frame / frames;
  let held: { number: number; landscape: Landscape; floor: Float64Array } | undefined;
  return async (first, end) => {
    const number = Math.floor(flown(first) / leg);
    if (held?.number !== number) {
      const field = { ...strip, y: start + number * leg - 2 * reach };
      await ground.read(field);
      const landscape = { ...air, ...await light(field) };
      const lit = { x: 0, y: 0, width: wide, height: rows, data: landscape.heights };
      const floor = floorOf(lit, Math.ceil(CORRIDOR.halfWidth * unit), reach);
      held = { number, landscape, floor };
    }
    const eyes: Eye[] = [];
    for (let frame = first; frame < end && Math.floor(flown(frame) / leg) === number; frame++) {
      const y = 2 * reach + flown(frame) - number * leg, row = Math.floor(y);
      const under = held.floor[row] + (y - row) * (held.floor[row + 1] - held.floor[row]);
      eyes.push({ x: (wide - 1) / 2, y, z: under + above * unit, facing: [0, 1] });
    }
    return {
      frameSet: { size, first, landscape: held.landscape, eyes },
      until: first + eyes.length,
    };
  };
}

/**
 * A smooth line over the middle columns that no ground in them rises above. Each row takes the
 * highest ground within `reach`, so a weighted mean over that same reach cannot fall below its own.
 */
function floorOf(field: Field, halfWidth: number, reach: number): Float64Array {
  const x = Math.max(0, (field.width >> 1) - halfWidth);
  const corridor = { ...field, x, width: field.width - 2 * x };
  const tops = Float64Array.from(
    { length: field.height },
    (_, y) => rowOf(field, y, corridor).reduce((top, height) => height > top ? height : top, 0),
  );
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
