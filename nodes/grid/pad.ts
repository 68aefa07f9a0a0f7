import { clampIndex } from "../../lib/core/clamp.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { indexOf, MAX_HEIGHT, rowOf } from "../../lib/core/field.ts";
import { apply } from "../../lib/core/georeference.ts";
import { figure } from "../../lib/core/text.ts";
import {
  between,
  type Grid,
  intersection,
  type Pair,
  type Region,
  wholeOf,
} from "../../lib/core/grid.ts";
import { partGrid } from "../../lib/core/place/part_grid.ts";
import { type Reshaper, reshaper } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { mapSize, number } from "../../lib/core/options/numbers.ts";
import type { Option } from "../../lib/core/options/option.ts";

/** Options for {@linkcode pad}. */
export interface PadOptions {
  /** The new width and height, in cells. */
  size: number | Pair;
  /** Where the old map lies in the new one. */
  align?:
    | "top-left"
    | "top"
    | "top-right"
    | "left"
    | "centre"
    | "right"
    | "bottom-left"
    | "bottom"
    | "bottom-right";
  /** What the new cells get. Default: level if one is given, and else holes. */
  fill?: "holes" | "level" | "edge";
  /** The height of the new cells, in the input's unit. Default: 0. */
  level?: number;
}

const ALIGNS = [
  "top-left",
  "top",
  "top-right",
  "left",
  "centre",
  "right",
  "bottom-left",
  "bottom",
  "bottom-right",
] as const;

/**
 * Grows the map to a size, by adding cells around it.
 *
 * @example
 * ```ts
 * import { build, noise, pad } from "../../mod.ts";
 * await build(noise().pipe(pad, { size: 65, fill: "edge" }), { size: [48, 32] });
 * ```
 */
export const pad: Reshaper<PadOptions> = reshaper({
  name: "pad",
  url: import.meta.url,
  summary: "Grows the map to a size, by adding cells around it.",
  details: "The old cells keep their heights, and their place on the earth.",
  options: {
    size: { ...mapSize("The new width and height, in cells."), required: true } as Option<Pair>,
    align: choice("Where the old map lies in the new one.", ALIGNS, { default: "centre" }),
    fill: choice(
      "What the new cells get. Default: level if one is given, and else holes.",
      ["holes", "level", "edge"],
    ),
    level: number("The height of the new cells, in the input's unit. Default: 0.", {
      min: -MAX_HEIGHT,
      max: MAX_HEIGHT,
    }),
  },
  settle({ fill, level }) {
    if (level !== undefined && fill && fill !== "level") {
      throw new UsageError(`a level does not go with a fill of ${fill}`);
    }
    return { fill: fill ?? (level === undefined ? "holes" : "level") };
  },
  grid({ options, from }) {
    const region = regionOf(options, from), latitude = farthestLatitude(from, region);
    if (latitude > Math.max(90, farthestLatitude(from, wholeOf(from))) + 1e-9) {
      throw new UsageError(
        `the map would reach past a pole, to a latitude of ${figure(latitude)}°; give a smaller ` +
          "size or another align, or reproject it first",
      );
    }
    return partGrid(from, region);
  },
  prepare({ input, options }) {
    const { fill, level = 0 } = options, padded = regionOf(options, input.grid);
    const grows = padded.width > input.grid.width || padded.height > input.grid.height;
    const range: Pair = grows && fill === "level"
      ? [Math.min(input.range[0], level), Math.max(input.range[1], level)]
      : input.range;
    const holes = input.holes || (grows && fill === "holes");
    return { range, holes, padded, old: wholeOf(input.grid), edge: fill === "edge", uneven: true };
  },
  needs({ x, y, width, height }, { prepared: { padded, old, edge } }) {
    const [left, top] = [x + padded.x, y + padded.y];
    if (!edge) return intersection({ x: left, y: top, width, height }, old);
    return between(
      clampIndex(left, old.width),
      clampIndex(top, old.height),
      clampIndex(left + width - 1, old.width) + 1,
      clampIndex(top + height - 1, old.height) + 1,
    );
  },
  kernel(out, { input, options: { fill, level = 0 }, prepared: { padded, old, edge } }) {
    const left = out.x + padded.x, rest = fill === "level" ? level : NaN;
    const [first, end] = [-left, old.width - left].map((i) => clampIndex(i, out.width + 1));
    for (let y = out.y; y < out.y + out.height; y++) {
      const row = rowOf(out, y), line = clampIndex(y + padded.y, old.height);
      if (!edge && line !== y + padded.y) {
        row.fill(rest);
        continue;
      }
      const start = indexOf(input, 0, line);
      if (end > first) {
        row.set(input.data.subarray(start + left + first, start + left + end), first);
      }
      row.fill(edge ? input.data[start] : rest, 0, first);
      row.fill(edge ? input.data[start + old.width - 1] : rest, end);
    }
  },
});

/** The new map, in the old one's cells. */
function regionOf(
  { size: [width, height], align }: { size: Pair; align: typeof ALIGNS[number] },
  from: Grid,
): Region {
  if (width < from.width || height < from.height) {
    throw new UsageError(
      `a size of ${width} × ${height} cannot hold the map's ${from.width} × ${from.height} ` +
        "cells; use crop or resample to make it smaller",
    );
  }
  const n = ALIGNS.indexOf(align);
  const x = Math.floor((width - from.width) * (n % 3) / 2);
  const y = Math.floor((height - from.height) * Math.floor(n / 3) / 2);
  return { x: 0 - x, y: 0 - y, width, height };
}

/** How far from the equator the centres of a region's cells lie, if the map is in degrees. */
function farthestLatitude({ geo }: Grid, { x, y, width, height }: Region): number {
  if (!geo?.crs?.geographic) return 0;
  const latitudes = [x + 0.5, x + width - 0.5].flatMap((i) =>
    [y + 0.5, y + height - 0.5].map((j) => Math.abs(apply(geo.transform, i, j)[1]))
  );
  return Math.max(...latitudes) * (geo.crs.unit ?? 1);
}
