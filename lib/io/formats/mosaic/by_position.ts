// Sorts placed files into layers, each of which joins without resampling.

import { DrumlinError } from "../../../core/errors.ts";
import {
  apply,
  type Crs,
  type Georeference,
  inverse,
  remapped,
  type Transform,
} from "../../../core/georeference.ts";
import { enclose, type Pair } from "../../../core/grid.ts";
import { nameOf, periodOf, sameSystem } from "../../../core/place/system.ts";
import type { PlacedTile, TileHeader } from "./file_cache.ts";
import { shiftsOf } from "./wrap.ts";

/** Headers round their numbers, so a corner may be off by this share of a cell. */
const SLACK = 0.05;

const MAX_LAYERS = 1024;

/** Files that share a grid. Layers in one system have the very same `geo.crs`. */
export interface Layer {
  laid: PlacedTile[];
  width: number;
  height: number;
  geo: Georeference;
}

interface Located {
  tile: TileHeader;
  geo: Georeference;
}

/** Lays files out by their georeferences. */
export async function layByPosition(tiles: readonly TileHeader[]): Promise<Layer[]> {
  const layers: Layer[] = [];
  for (const [crs, all] of await bySystem(tiles)) {
    const period = crs && await periodOf(crs);
    const groups: { toCells: Transform; members: (Located & { corner: Pair })[] }[] = [];
    for (const one of period ? together(all, period) : all) {
      let corner: Pair | undefined;
      const group = groups.findLast(({ toCells }) => corner = cornerOf(one, toCells));
      const member = { ...one, corner: corner ?? [0, 0] as const };
      if (group) group.members.push(member);
      else groups.push({ toCells: inverse(one.geo.transform), members: [member] });
      if (layers.length + groups.length <= MAX_LAYERS) continue;
      throw new DrumlinError(
        `the files lie on more than ${MAX_LAYERS} different grids; join them a part at a time`,
      );
    }
    for (const { members } of groups) layers.push(layerOf(members, crs));
  }
  return layers;
}

/** Where a file lies, if it says so. `model` is one of its set that does. */
export function geoOf({ grid, format }: TileHeader, model: TileHeader): Georeference | undefined {
  if (grid.geo) return grid.geo;
  const { transform: [, a, , , , d], crs } = model.grid.geo!;
  // Alone, a grid file with its corner at 0, 0 lies nowhere. Among others, it lies just there.
  if (!crs && ["asc", "csv", "xyz", "hf2", "hfz", "envi"].includes(format) && !grid.cellAssumed) {
    const [x, y] = grid.cell.map((size, axis) => size / model.grid.cell[axis]);
    return { transform: [0, a * x, 0, -d * y * grid.height, 0, d * y] };
  }
}

async function bySystem(tiles: readonly TileHeader[]): Promise<Map<Crs | undefined, Located[]>> {
  const model = tiles.find(({ grid }) => grid.geo)!;
  const systems = new Map<Crs | undefined, Located[]>(), spellings = new Map<string, Located[]>();
  async function listFor(crs: Crs | undefined): Promise<Located[]> {
    for (const [known, list] of systems) if (await sameSystem(known!, crs!)) return list;
    return systems.set(crs, []).get(crs)!;
  }
  for (const tile of tiles) {
    const geo = geoOf(tile, model);
    if (!geo) {
      throw new DrumlinError(`${model.label} says where it lies, but ${tile.label} does not`);
    }
    if (!geo.crs !== !model.grid.geo!.crs) {
      const [named, bare] = geo.crs ? [tile, model] : [model, tile];
      throw new DrumlinError(
        `${named.label} names its coordinate system (${nameOf(named.grid.geo!.crs)}), but ` +
          `${bare.label} does not; give it a .prj file, or give read --crs if they share one`,
      );
    }
    const spelling = JSON.stringify(geo.crs ?? null);
    if (!spellings.has(spelling)) spellings.set(spelling, await listFor(geo.crs));
    spellings.get(spelling)!.push({ tile, geo });
  }
  return systems;
}

/** Moves files by whole turns of the globe, so that they meet across the 180th meridian. */
function together(all: Located[], period: number): Located[] {
  const spans = all.map(({ tile: { grid: { width, height } }, geo }): Pair => {
    const [x, a, b] = geo.transform, [across, down] = [a * width, b * height];
    return [
      x + Math.min(across, 0) + Math.min(down, 0),
      x + Math.max(across, 0) + Math.max(down, 0),
    ];
  });
  return shiftsOf(spans, period).map((shift, k) => {
    const { tile, geo } = all[k], [x, ...rest] = geo.transform;
    return { tile, geo: { ...geo, transform: [x + shift, ...rest] } };
  });
}

/** The cell of a grid at which a file starts, if their cells line up. */
function cornerOf({ tile, geo }: Located, toCells: Transform): Pair | undefined {
  const cellAt = (i: number, j: number) => apply(toCells, ...apply(geo.transform, i, j));
  const near = (a: Pair, b: Pair) => Math.hypot(a[0] - b[0], a[1] - b[1]) <= SLACK;
  const [x, y] = cellAt(0, 0), { width, height } = tile.grid;
  const corner: Pair = [Math.round(x), Math.round(y)];
  const fits = near(corner, [x, y]) && near(cellAt(width, 0), [x + width, y]) &&
    near(cellAt(0, height), [x, y + height]);
  return fits ? corner : undefined;
}

function layerOf(members: (Located & { corner: Pair })[], crs: Crs | undefined): Layer {
  const boxes = members.map(({ tile: { grid: { width, height } }, corner: [x, y] }) => (
    { x, y, width, height }
  ));
  const { x: left, y: top, width, height } = boxes.reduce(enclose);
  const laid = boxes.map((box, k) => (
    { ...box, tile: members[k].tile, x: box.x - left, y: box.y - top }
  ));
  // The nearest to the corner gives the least rounding.
  const k = laid.reduce((best, { x, y }, k) => x + y < laid[best].x + laid[best].y ? k : best, 0);
  const { transform } = remapped(members[k].geo, [-laid[k].x, 1, 0, -laid[k].y, 0, 1]);
  return { laid, width, height, geo: { ...members[k].geo, transform, ...crs && { crs } } };
}
