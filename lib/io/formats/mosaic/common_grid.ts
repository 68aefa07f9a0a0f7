// The one grid for a set whose files lie on several.

import { DrumlinError } from "../../../core/errors.ts";
import { apply, inverse, remapped } from "../../../core/georeference.ts";
import { between, enclose, type Grid, type Pair, type Region } from "../../../core/grid.ts";
import { groundCell } from "../../../core/place/ground.ts";
import { conversionOf, nameOf, periodOf } from "../../../core/place/system.ts";
import { groupBy } from "../../../core/portable.ts";
import { counted } from "../../../core/text.ts";
import { FEW_CELLS, sizeOf } from "./agree.ts";
import { SPARSEST } from "./by_number.ts";
import type { Layer } from "./by_position.ts";
import type { PlacedTile } from "./file_cache.ts";
import { shiftsOf } from "./wrap.ts";

/** Cells whose areas differ by less than this factor are as fine as each other. */
const AS_FINE = 1.02;

/** A file's outline is followed in this many steps a side, if another system bends it. */
const STEPS = 16;

/** A layer, and how it lies on the common grid. */
export interface RankedLayer extends Layer {
  /** The cells of the common grid that each of its files may cover. */
  boxes: PlacedTile[];
  /** The cells of the common grid along the side of one of its own. */
  coarseness: number;
}

/** Extends the grid of the finest layer over them all. They come back finest first. */
export async function commonGrid(all: Layer[]): Promise<{ grid: Grid; layers: RankedLayer[] }> {
  const ranked = await finestFirst(all), [{ layer: finest }] = ranked;
  const outlines = await outlinesOn(finest, ranked.map(({ layer }) => layer));
  const whole = outlines.flat().reduce<Region>(enclose, outlines[0][0]);
  const layers = ranked.map(({ layer, area }, k) => ({
    ...layer,
    boxes: outlines[k].map((box) => ({ ...box, x: box.x - whole.x, y: box.y - whole.y })),
    coarseness: Math.sqrt(area / ranked[0].area),
  }));
  const { width, height } = sizeOf(layers.flatMap(({ boxes }) => boxes));
  const held = all.reduce((sum, layer) => sum + cellsIn(layer), 0);
  if (width * height > Math.max(FEW_CELLS, SPARSEST * held)) {
    const [fine, coarse] = [layers[0], layers.at(-1)!].map(({ laid }) => laid[0].tile.label);
    throw new DrumlinError(
      `on the fine cells of ${fine} the map would be ${width} × ${height}, from files of only ` +
        `${counted(held, "cell")}; crop ${coarse} to the ground that you need, or keep its ` +
        `cells with read ${coarse} blend --with ${fine}`,
    );
  }
  const geo = remapped(finest.geo, [whole.x, 1, 0, whole.y, 0, 1]);
  return { grid: { width, height, geo, cell: await groundCell(geo, width, height) }, layers };
}

/** Of layers that are as fine, the one with most cells is first, and then the westernmost. */
async function finestFirst(all: Layer[]): Promise<{ layer: Layer; area: number }[]> {
  const inUnits = ({ geo: { transform: [, a, b, , c, d] } }: Layer) => Math.abs(a * d - b * c);
  const cells = new Map(all.map((layer) => [layer, cellsIn(layer)]));
  const larger = (a: Layer, b: Layer) =>
    cells.get(b)! - cells.get(a)! || (a.geo.crs?.epsg ?? 0) - (b.geo.crs?.epsg ?? 0) ||
    a.geo.transform[0] - b.geo.transform[0] || b.geo.transform[3] - a.geo.transform[3];
  const sized = [];
  for (const layers of groupBy(all.toSorted(larger), ({ geo }) => geo.crs).values()) {
    // One scale for a system, or the same cells in degrees would be finer nearer to a pole.
    const [model] = layers, [x, y] = await groundCell(model.geo, model.width, model.height);
    const scale = x * y / inUnits(model);
    sized.push(...layers.map((layer) => ({ layer, area: inUnits(layer) * scale, rank: 0 })));
  }
  let rank = 0;
  for (const one of sized.sort((a, b) => a.area - b.area)) {
    one.rank = rank = one.area > AS_FINE * rank ? one.area : rank;
  }
  return sized.sort((a, b) => a.rank - b.rank || larger(a.layer, b.layer));
}

function cellsIn({ laid }: Layer): number {
  return laid.reduce((sum, { width, height }) => sum + width * height, 0);
}

/** For each file of each layer, the box of the model's cells whose centres it may cover. */
async function outlinesOn(model: Layer, layers: Layer[]): Promise<PlacedTile[][]> {
  const { crs, transform } = model.geo, toCells = inverse(transform);
  const period = crs && await periodOf(crs);
  const outlines: Pair[][] = [];
  for (const { laid, geo } of layers) {
    const convert = geo.crs === crs ? undefined : await conversionOf(geo.crs!, crs!);
    for (const one of laid) {
      const own = pointsAround(one, convert ? STEPS : 1).map((at) => apply(geo.transform, ...at));
      const points = convert ? own.map((point) => convert(...point)) : own;
      if (!points.every(([x, y]) => Number.isFinite(x + y))) {
        throw new DrumlinError(
          `${one.tile.label} reaches beyond ${nameOf(crs)}, the system of ` +
            `${model.laid[0].tile.label}, whose cells are the finest; crop or reproject it first`,
        );
      }
      outlines.push(convert && period ? unbroken(points, period) : points);
    }
  }
  const shifts = period ? shiftsOf(outlines.map((points) => spanOf(points, 0)), period) : [];
  let k = 0;
  return layers.map(({ laid }) =>
    laid.map(({ tile }) => {
      // The model's first file stays where it is.
      const shift = period ? shifts[k] - shifts[0] : 0;
      const cells = outlines[k++].map(([x, y]) => apply(toCells, x + shift, y));
      const [[left, right], [top, bottom]] = [0, 1].map((axis) => spanOf(cells, axis));
      const [x, y] = [left, top].map((edge) => Math.ceil(edge - 0.5 - 1e-6));
      const [xEnd, yEnd] = [right, bottom].map((edge) => Math.ceil(edge - 0.5 - 1e-6));
      return { ...between(x, y, xEnd, yEnd), tile };
    })
  );
}

/** Points along the edge of a region, in order. */
function pointsAround({ x, y, width, height }: Region, steps: number): Pair[] {
  const along = (k: number) => Math.max(0, Math.min(1, k / steps, 3 - k / steps));
  return Array.from(
    { length: 4 * steps },
    (_, k) => [x + width * along(k), y + height * along(k - steps)],
  );
}

/** An outline without the jumps that the 180th meridian puts in it. */
function unbroken(points: Pair[], period: number): Pair[] {
  let last = points[0][0];
  return points.map(([x, y]) => [last = x - period * Math.round((x - last) / period), y]);
}

function spanOf(points: Pair[], axis: number): Pair {
  const values = points.map((point) => point[axis]);
  return [Math.min(...values), Math.max(...values)];
}
