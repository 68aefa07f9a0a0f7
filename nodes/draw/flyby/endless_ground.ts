// Stretches of terrain that goes on past its map.

import { ease } from "../../../lib/algorithms/ease.ts";
import { mirrored } from "../../../lib/algorithms/mirror.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import { copyRegion, type Field, rowOf } from "../../../lib/core/field.ts";
import { between, type Grid, type Pair, type Region, resized } from "../../../lib/core/grid.ts";
import { figure } from "../../../lib/core/text.ts";
import { countLayers, sampleLayer } from "../../../lib/render/art/layers.ts";
import { groundModel, type Model, solidsModel } from "../../../lib/render/perspective/model.ts";
import type { Setting } from "../../../lib/render/perspective/setting.ts";
import { pointsOf } from "../../../lib/render/solids/profiles.ts";
import { extentOf } from "./journey.ts";

/** Terrain on the cells that a camera wants. For slabs and bars, a row is a layer. */
export interface EndlessGround {
  /** The map on those cells. */
  readonly grid: Grid;
  /** The cells of the shadows that solids cast, along the map's longer side. */
  readonly across: number;
  /** Stretches start on multiples of these cells, so that their shadows and coarser copies agree. */
  readonly align: Pair;
  /** Fills a field with the cells that it names, which may lie anywhere. */
  read(out: Field): Promise<void>;
}

/** The most cells in a stretch, and in one reading of the terrain. */
const MOST_CELLS = 4e6, WINDOW_CELLS = 2 ** 20;

/** The most that a stretch takes with its model and its scene. */
const BYTES_A_CELL = 28;

/** The cells along a side of the coarsest texel that far ground is drawn from. */
const COARSEST = 64;

/** As shares of the map's longer side: the least that a camera sees, and the most that a path spans. */
const SIGHT = 1.7, MOST_SPAN = 16;

/** The most that it sees. Solids cannot be made coarser, as ground can. */
const MOST_SIGHT = { ground: 200, solids: 8 };

/** Whether new ground lies past the map. A water's surface and an albedo are fitted to one map. */
export function isEndless(setting: Setting): boolean {
  return setting.input.extendsSouth && !setting.water && !setting.painting && !setting.island;
}

/** The metres at which ground has faded into the sky, for a camera this far above it. */
export function sightOf(
  { input, solids, relief: { span, metres } }: Setting,
  altitude = 0,
): number {
  const side = Math.max(...extentOf(input.grid));
  const most = side * MOST_SIGHT[solids ? "solids" : "ground"];
  if (altitude > most / 2) {
    throw new UsageError(
      `altitude must be at most ${figure(most / 2)} m over this endless terrain, got ${altitude}`,
    );
  }
  return Math.min(Math.max(SIGHT * side, 4.5 * (altitude + (span[1] - span[0]) * metres)), most);
}

/**
 * The terrain with `across` cells along the map's longer side, or fewer if a stretch of `area` square
 * metres would be too many. Terrain that goes on only southward is mirrored at its other edges.
 */
export async function endlessGroundOf(
  setting: Setting,
  across: number,
  area: number,
  tools: Tools,
): Promise<EndlessGround> {
  const { input, solids } = setting, extent = extentOf(input.grid);
  const cell = Math.max(Math.max(...extent) / across, Math.sqrt(area / MOST_CELLS));
  const [width, height] = extent.map((metres) => Math.max(2, Math.round(metres / cell)));
  const grid = solids
    ? resized(
      input.grid,
      Math.min(pointsOf(solids), input.grid.width, solids.style === "bars" ? Infinity : 2 * width),
      countLayers(input, solids.layers),
    )
    : resized(input.grid, width, height);
  // The cells of a very thin map, and the rows of solids, cannot be made as coarse as was asked.
  const cells = Math.ceil(area / grid.cell[0] / grid.cell[1]);
  tools.hold(BYTES_A_CELL * cells, `it draws from ${cells} cells at once`).dispose();
  // A solid's point spans a whole number of its shadow's cells, or the other way round.
  const split = 2 ** Math.round(Math.log2(width / grid.width));
  const endless = input.extendsAllWays || "south";
  const terrain = await input.on({ ...solids ? input.grid : grid, endless });
  const read = solids ? layerReader(terrain, grid) : cellReader(terrain);
  return {
    grid,
    across: split * Math.max(...extent) / grid.cell[0],
    align: solids ? [Math.max(1, 1 / split), 1] : [COARSEST, COARSEST],
    read: endless === true ? read : mirroring(read, grid.width),
  };
}

type Reader = EndlessGround["read"];

function cellReader(terrain: Input): Reader {
  return async (out) => {
    const rows = Math.ceil(WINDOW_CELLS / out.width), end = out.y + out.height;
    for (let y = out.y; y < end; y += rows) {
      const part = between(out.x, y, out.x + out.width, Math.min(y + rows, end));
      await terrain.window(part, (field) => copyRegion(out, field, part));
    }
  };
}

/** Layers are sampled a map's width at a time, so those on the map are the ones that `mesh` makes. */
function layerReader(terrain: Input, { width, height }: Grid): Reader {
  return async (out) => {
    const end = out.x + out.width;
    for (let tile = Math.floor(out.x / width); tile * width < end; tile++) {
      const left = tile * width, shift = tile * terrain.grid.width;
      const window: Input["window"] = (region, use) =>
        terrain.window(
          { ...region, x: region.x + shift },
          (field) => use({ ...field, x: field.x - shift }),
        );
      const moved = { ...terrain, window };
      for (let y = out.y; y < out.y + out.height; y++) {
        const row = {
          x: left,
          y,
          width,
          height: 1,
          data: await sampleLayer(moved, height, y, width),
        };
        copyRegion(out, row, between(Math.max(left, out.x), y, Math.min(left + width, end), y + 1));
      }
    }
  };
}

function mirroring(read: Reader, width: number): Reader {
  const rows = Math.ceil(WINDOW_CELLS / width), data = new Float32Array(width * rows);
  return async (out) => {
    for (let y = out.y, end = out.y + out.height; y < end;) {
      const height = Math.min(rows, (y < 0 ? Math.min(end, 0) : end) - y);
      const part = { x: 0, y: y < 0 ? 1 - y - height : y, width, height, data };
      await read(part);
      for (const last = y + height; y < last; y++) {
        const from = rowOf(part, Math.abs(y)), to = rowOf(out, y);
        for (let i = 0; i < to.length; i++) to[i] = from[mirrored(out.x + i, width)];
      }
    }
  };
}

/** Makes the ground repeat every `period` cells from `origin`, by fading each lap into the next. */
export function repeating(ground: EndlessGround, origin: Pair, period: Pair): EndlessGround {
  const { grid } = ground, [wayX, wayY] = period.map((cells, axis) => cells * grid.cell[axis] ** 2);
  const whole = wayX * period[0] + wayY * period[1];
  const lapsAt = (x: number, y: number) =>
    ((x - origin[0]) * wayX + (y - origin[1]) * wayY) / whole;
  const fade = Math.min(1, Math.max(...extentOf(grid)) / Math.sqrt(whole)) / 3;
  let spare = new Float32Array(0);
  /** Lays one lap over the lap before, from where it starts to fade in until it has faded out. */
  async function lay(out: Field, part: Region, lap: number) {
    const lies = (x: number, y: number) => lapsAt(x, y) >= lap && lapsAt(x, y) < lap + 1 + fade;
    let left = Infinity, top = Infinity, right = -Infinity, bottom = -Infinity;
    for (let y = part.y; y < part.y + part.height; y++) {
      for (let x = part.x; x < part.x + part.width; x++) {
        if (!lies(x, y)) continue;
        left = Math.min(left, x),
          right = Math.max(right, x + 1),
          top = Math.min(top, y),
          bottom = y + 1;
      }
    }
    if (left > right) return;
    const box = between(left, top, right, bottom);
    if (spare.length < box.width * box.height) spare = new Float32Array(part.width * part.height);
    await ground.read({ ...box, x: left - lap * period[0], y: top - lap * period[1], data: spare });
    for (let y = top, k = 0; y < bottom; y++) {
      const row = rowOf(out, y, box);
      for (let i = 0; i < row.length; i++, k++) {
        if (!lies(left + i, y)) continue;
        const weight = ease((lapsAt(left + i, y) - lap) / fade),
          mixed = row[i] + weight * (spare[k] - row[i]);
        if (weight < 1 && !Number.isNaN(mixed)) row[i] = mixed;
        else if (weight >= 0.5) row[i] = spare[k];
      }
    }
  }
  return {
    ...ground,
    async read(out) {
      const rows = Math.min(128, Math.ceil(WINDOW_CELLS / out.width)), end = out.y + out.height;
      for (let y = out.y; y < end; y += rows) {
        const part = between(out.x, y, out.x + out.width, Math.min(y + rows, end));
        const laps = [0, out.width].flatMap((i) =>
          [y, y + part.height].map((j) => lapsAt(out.x + i, j))
        );
        for (let lap = Math.floor(Math.min(...laps) - fade); lap <= Math.max(...laps); lap++) {
          await lay(out, part, lap);
        }
      }
    },
  };
}

/** The cells that cover a box of this size, wherever its corner lies, from a multiple of `align`. */
export function regionOver({ cell }: Grid, corner: Pair, size: Pair, align: Pair = [1, 1]): Region {
  const [x, y] = align.map((cells, axis) => cells * Math.floor(corner[axis] / cell[axis] / cells));
  const [width, height] = align.map((cells, axis) =>
    Math.ceil(size[axis] / cell[axis]) + cells + 1
  );
  return { x, y, width, height };
}

/** Reads a stretch, and makes its model. */
export async function stretchModel(
  setting: Setting,
  ground: EndlessGround,
  [corner, size]: [corner: Pair, size: Pair],
  tools: Tools,
): Promise<Model> {
  const { cell } = ground.grid;
  const field = tools.borrowField(regionOver(ground.grid, corner, size, ground.align));
  await ground.read(field);
  if (!setting.solids) return groundModel(setting, field, cell, tools);
  const rows = Array.from({ length: field.height }, (_, j) => rowOf(field, field.y + j));
  const place = {
    first: field.y,
    depth: cell[1],
    left: field.x * cell[0],
    width: field.width * cell[0],
  };
  return solidsModel(setting, rows, { ...place, across: ground.across }, tools);
}

/** The model of all that can be seen from the map and from some places. */
export async function surroundingsOf(
  setting: Setting,
  places: readonly Pair[],
  { altitude, across }: { altitude?: number; across: number },
  tools: Tools,
): Promise<{ model: Model; sight: number }> {
  const extent = extentOf(setting.input.grid), sight = sightOf(setting, altitude);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const all = [0, extent[axis], ...places.map((place) => place[axis])];
    return [Math.min(...all), Math.max(...all)];
  });
  const span = Math.max(right - left, bottom - top), most = MOST_SPAN * Math.max(...extent);
  if (span > most) {
    throw new UsageError(
      `the journey and the map span ${figure(span)} m, past the limit of ${figure(most)} m, ` +
        `which is ${MOST_SPAN} times the map; give the world a larger size or cell`,
    );
  }
  const size: Pair = [right - left + 2 * sight, bottom - top + 2 * sight];
  const ground = await endlessGroundOf(setting, across, size[0] * size[1], tools);
  return {
    model: await stretchModel(setting, ground, [[left - sight, top - sight], size], tools),
    sight,
  };
}
