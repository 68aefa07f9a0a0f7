// What a camera sees beside the heights: water, and an albedo. Both are fitted to a model's cells.

import { type WaterLevel, waterLevelOf } from "../../algorithms/water_level.ts";
import type { Input, Split, Strip, Tools } from "../../core/definition.ts";
import { copyRegion, type Field, rowOf } from "../../core/field.ts";
import { between, type Grid, grow, type Region, wholeOf } from "../../core/grid.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { resampleThrough, sourceRegion } from "../../core/resample.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { discardAll } from "../../engine/buffers.ts";
import { type Painter, rowPainter } from "../albedo/paint.ts";
import type { Painting } from "../albedo/wear.ts";
import { exposed, groundScaleOf } from "../hillshade.ts";
import { fieldOn, SHORE_REACH, shoresOf, wetShare } from "../shore.ts";
import type { WaterInputs } from "../span.ts";
import { surfaceOf } from "../surface.ts";
import { type Footprint, partsSeen } from "./footprint.ts";
import { borrowWords } from "./recycle.ts";
import { packed } from "./texture.ts";

/** A terrain, its water and its albedo. */
export interface Scenery extends WaterInputs {
  input: Input;
  painting?: Painting;
}

/**
 * A map has a plane for the ground and, with a water's surface, for the higher of the two and for
 * the wet share. They lie side by side in each row of one field.
 */
export function planesOf({ water }: Scenery): number {
  return water ? 3 : 1;
}

/** Source cells that a band takes at a time, and the bytes for each. */
const BAND_CELLS = 2 ** 17, CELL_BYTES = 64;

/** A strip of the map, on the grid `from`, and the grid over the same ground that it is put on. */
interface Fitting {
  strip: Strip;
  from: Grid;
  to: Grid;
}

/** Runs a kernel on the rows of `to`, a strip of the map at a time. */
async function fitStrips<A>(
  work: Kernel<A & Fitting, void>,
  args: A,
  { input, reach, beside }: Pick<Painting, "input" | "reach" | "beside">,
  to: Grid,
  tools: Tools,
): Promise<void> {
  const from = input.grid, rowAt = (y: number) => Math.round(y * to.height / from.height);
  const under = sourceRegion({ ...wholeOf(to), y: to.height >> 1, height: 1 }, from, to).height;
  const split: Split = {
    rows: Math.ceil(BAND_CELLS / Math.max(from.width * from.height / to.height, to.width)),
    scratch: CELL_BYTES * (BAND_CELLS + 2 * under * from.width),
  };
  for await (const strip of input.strips({ reach: under + 3 + reach, beside })) {
    const band = between(0, rowAt(strip.rows.y), to.width, rowAt(strip.rows.y + strip.rows.height));
    if (band.height > 0) await tools.parallel(work, band, { ...args, strip, from, to }, split);
  }
}

const isSame = ({ from, to }: Fitting) => from.width === to.width && from.height === to.height;

/** A region of `to`, made of values on `from`. */
function fitted(region: Region, values: Field, fitting: Fitting): Field {
  checkCancelled();
  const out = fieldOn(region);
  if (isSame(fitting)) copyRegion(out, values, region);
  else resampleThrough(out, values, fitting.from, fitting.to);
  return out;
}

/** The planes of the whole map, on another grid over the same ground. */
export async function planesOn(scenery: Scenery, to: Grid, tools: Tools): Promise<Field> {
  const { input, water } = scenery, level = waterLevelOf(input, { water });
  const out = tools.borrowField({ ...wholeOf(to), width: planesOf(scenery) * to.width });
  const source = { input, reach: SHORE_REACH, beside: water ? [water] : [] };
  await fitStrips(fittingPlanes, { out, level }, source, to, tools);
  return out;
}

/** Makes the planes on the map's own cells, where a narrow river is whole, and resamples them. */
export const fittingPlanes: Kernel<{ out: Field; level?: WaterLevel } & Fitting, void> = kernel(
  import.meta.url,
  (band, fitting) => {
    const { out, strip: { field, others }, from, to, level } = fitting;
    const put = (plane: number, values: Field, finish?: (value: number) => number) => {
      const made = fitted(band, values, fitting), columns = { ...band, x: to.width * plane };
      for (let y = band.y; y < band.y + band.height; y++) {
        rowOf(out, y, columns).set(finish ? rowOf(made, y).map(finish) : rowOf(made, y));
      }
      discardAll(made.data, ...values === field ? [] : [values.data]);
    };
    put(0, field);
    if (!level) return;
    const source = isSame(fitting) ? band : sourceRegion(band, from, to);
    const flood = { ...level, surface: others[0] }, { inset } = shoresOf(source, field, flood);
    const scale = Math.sqrt(to.width * to.height / from.width / from.height);
    put(1, surfaceOf(field, source, flood));
    // A shore stays sharp when it is enlarged, and a river stays in sight when it is reduced.
    if (scale >= 1) return put(2, inset, (cells) => wetShare(scale * cells));
    const shares = { ...inset, data: inset.data.map(wetShare) };
    put(2, shares, (wet) => wet + (1 - scale) * wet * (1 - wet));
  },
);

/** An albedo's 0xRRGGBB on another grid over the same ground, within a footprint. */
export async function albedoOn(
  painting: Painting,
  to: Grid,
  footprint: Footprint | undefined,
  tools: Tools,
): Promise<Int32Array> {
  const { input: { grid: from }, reach } = painting, out = borrowWords(to.width * to.height, tools);
  const painter = to.width > from.width && to.height > from.height
    ? { ...painting.painter, grid: to, scale: await groundScaleOf(to, painting.painter.metres) }
    : painting.painter;
  await fitStrips(fittingAlbedo, { out, painter, reach, footprint }, painting, to, tools);
  return out;
}

interface Colouring extends Fitting {
  out: Int32Array;
  /** It is on the finer of the two grids, and reads `reach` cells around each. */
  painter: Painter;
  reach: number;
  footprint?: Footprint;
}

/** Paints a band. */
export const fittingAlbedo: Kernel<Colouring, void> = kernel(import.meta.url, (band, colouring) => {
  const { strip: { field, others }, from, to, painter, reach, footprint } = colouring;
  for (const part of partsSeen(band, footprint)) {
    if (isSame(colouring)) paintPart(part, [field, ...others], colouring);
    else if (painter.grid.width > from.width) {
      const around = grow(part, [reach, reach], to);
      const fields = [field, ...others].map((coarse) => fitted(around, coarse, colouring));
      paintPart(part, fields, colouring);
      discardAll(...fields.map(({ data }) => data));
    } else paintReduced(part, colouring);
  }
});

function paintPart(part: Region, [field, ...others]: Field[], { out, to, painter }: Colouring) {
  checkCancelled();
  const paintRow = rowPainter(part, painter, field, others);
  for (let y = part.y; y < part.y + part.height; y++) {
    packRow(out.subarray(y * to.width + part.x), exposed(paintRow(y)));
  }
}

const packRow = hotLoop((out: Int32Array, rgb: Float32Array) => {
  for (let i = 0, k = 0; k < rgb.length; i++, k += 3) {
    out[i] = packed(rgb[k], rgb[k + 1], rgb[k + 2]);
  }
});

/** Paints the map's own cells, and averages their colours. */
function paintReduced(part: Region, colouring: Colouring): void {
  const { out, strip: { field, others }, from, to, painter } = colouring;
  const source = sourceRegion(part, from, to), channels = [0, 1, 2].map(() => fieldOn(source));
  const paintRow = rowPainter(source, painter, field, others);
  for (let y = source.y; y < source.y + source.height; y++) {
    const rgb = exposed(paintRow(y));
    channels.forEach((channel, c) => {
      const row = rowOf(channel, y);
      for (let i = 0; i < row.length; i++) row[i] = rgb[3 * i + c];
    });
  }
  const [red, green, blue] = channels.map((channel) => fitted(part, channel, colouring).data);
  for (let y = part.y, k = 0; y < part.y + part.height; y++) {
    const start = y * to.width + part.x;
    for (let i = 0; i < part.width; i++, k++) out[start + i] = packed(red[k], green[k], blue[k]);
  }
  discardAll(red, green, blue, ...channels.map(({ data }) => data));
}
