// What a camera sees beside the heights: water, and an albedo.

import { type WaterLevel, waterLevelOf } from "../../algorithms/water_level.ts";
import type { Input, Strip, Tools } from "../../core/definition.ts";
import { copyRegion, type Field, rowOf } from "../../core/field.ts";
import { between, type Grid, grow, type Region, wholeOf } from "../../core/grid.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { resampleInto, sourceRegion } from "../../core/resample.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { discardAll } from "../../engine/buffers.ts";
import { type Painter, rowPainter } from "../albedo/paint.ts";
import type { Painting } from "../albedo/wear.ts";
import { exposed, groundScaleOf } from "../hillshade.ts";
import { fieldOn, SHORE_REACH, shoresOf, wetShare } from "../shore.ts";
import type { WaterInputs } from "../span.ts";
import { surfaceOf } from "../surface.ts";

/** A terrain, its water and its albedo. */
export interface Scenery extends WaterInputs {
  input: Input;
  painting?: Painting;
}

/**
 * A map has a plane for each quantity: the ground; with a water's surface, the higher of the two
 * and the wet share; and with an albedo, red, green and blue. They lie side by side in each row of
 * one field, so that whatever mirrors or fades rows does it to all of them.
 */
export function planesOf({ water, painting }: Scenery): number {
  return 1 + (water ? 2 : 0) + (painting ? 3 : 0);
}

/** Source cells that a band takes at a time, and the bytes for each. */
const BAND_CELLS = 2 ** 17, CELL_BYTES = 64;

/** The planes of the whole map, on another grid over the same ground. */
export async function wholeMap(scenery: Scenery, to: Grid, tools: Tools): Promise<Field> {
  const { input, water, painting } = scenery, from = input.grid, planes = planesOf(scenery);
  const out = tools.borrowField({ ...wholeOf(to), width: planes * to.width });
  const under = sourceRegion({ ...wholeOf(to), y: to.height >> 1, height: 1 }, from, to).height;
  const reach = under + 3 + Math.max(SHORE_REACH, painting?.reach ?? 0);
  const beside = [...painting?.beside ?? [], ...water ? [water] : []];
  const rows = Math.ceil(BAND_CELLS / Math.max(from.width * from.height / to.height, to.width));
  const split = { rows, scratch: CELL_BYTES * (BAND_CELLS + 2 * under * from.width) };
  const rowAt = (y: number) => Math.round(y * to.height / from.height);
  const painter = painting && to.width > from.width && to.height > from.height
    ? { ...painting.painter, grid: to, scale: await groundScaleOf(to, painting.painter.metres) }
    : painting?.painter;
  const look = { painter, reach: painting?.reach ?? 0, level: waterLevelOf(input, { water }) };
  for await (const strip of input.strips({ reach, beside })) {
    const band = between(0, rowAt(strip.rows.y), to.width, rowAt(strip.rows.y + strip.rows.height));
    if (band.height === 0) continue;
    await tools.parallel(fittingPlanes, band, { out, strip, from, to, ...look }, split);
  }
  return out;
}

interface Fitting {
  out: Field;
  strip: Strip;
  from: Grid;
  to: Grid;
  /** It is on the finer of the two grids, and reads `reach` cells around each. */
  painter?: Painter;
  reach: number;
  level?: WaterLevel;
}

/** Makes the planes on the map's own cells, where a narrow river is whole, and resamples them. */
export const fittingPlanes: Kernel<Fitting, void> = kernel(import.meta.url, (band, fitting) => {
  const { out, strip: { field, others }, from, to, painter, reach, level } = fitting;
  const same = from.width === to.width && from.height === to.height;
  const source = same ? band : sourceRegion(band, from, to), fitted = fieldOn(band);
  let plane = 0;
  const add = (values: Field, finish?: (value: number) => number, isFitted = false) => {
    checkCancelled();
    if (same || isFitted) copyRegion(fitted, values, band);
    else resampleInto(fitted, values, from, to);
    if (values !== field) discardAll(values.data);
    const columns = { ...band, x: to.width * plane++ };
    for (let y = band.y; y < band.y + band.height; y++) {
      rowOf(out, y, columns).set(finish ? rowOf(fitted, y).map(finish) : rowOf(fitted, y));
    }
  };
  add(field);
  if (level) {
    const flood = { ...level, surface: others.at(-1) }, { inset } = shoresOf(source, field, flood);
    const scale = Math.sqrt(to.width * to.height / from.width / from.height);
    add(surfaceOf(field, source, flood));
    // A shore stays sharp when it is enlarged, and a river stays in sight when it is reduced.
    if (scale >= 1) add(inset, (cells) => wetShare(scale * cells));
    else {add({ ...inset, data: inset.data.map(wetShare) }, (wet) =>
        wet + (1 - scale) * wet * (1 - wet));}
  }
  if (painter && painter.grid.width > from.width) {
    const fields = [field, ...others].map((coarse) => {
      const fine = fieldOn(grow(band, [reach, reach], to));
      resampleInto(fine, coarse, from, to);
      return fine;
    });
    albedoOf(band, painter, fields[0], fields.slice(1)).forEach((one) => add(one, undefined, true));
    discardAll(...fields.map(({ data }) => data));
  } else if (painter) albedoOf(source, painter, field, others).forEach((one) => add(one));
  discardAll(fitted.data);
});

function albedoOf(region: Region, painter: Painter, field: Field, others: readonly Field[]) {
  const paintRow = rowPainter(region, painter, field, others);
  const channels = [0, 1, 2].map(() => fieldOn(region));
  for (let y = region.y; y < region.y + region.height; y++) {
    const rgb = exposed(paintRow(y));
    channels.forEach((channel, c) => {
      const row = rowOf(channel, y);
      for (let i = 0; i < row.length; i++) row[i] = rgb[3 * i + c];
    });
  }
  return channels;
}
