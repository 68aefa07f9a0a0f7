import { scanProxyOf } from "../overview.ts";
import { drySpan, type WaterInputs } from "../span.ts";
import { DrumlinError } from "../../core/errors.ts";
import type { Input, Tools } from "../../core/definition.ts";
import { indexOf } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";
import { figure } from "../../core/text.ts";

/** A map's lowest and highest dry height, spikes aside, and the metres that 1 is drawn as. */
export interface VerticalScale {
  span: Pair;
  metres: number;
}

/** The relief, as a share of the map's longer side, that reads well from the air. */
const GOOD_RELIEF: Pair = [0.06, 0.2];
/** Slabs and bars read by their fronts, so they stand this much taller. */
const TALLER_SOLIDS = 1.5;
/** Ground whose mean slope is above this looks like a bed of nails. */
const STEEPEST = 0.7;
/** Gentler ground is made no steeper than this, or its hills would pass for peaks. */
const STEEPEST_RAISED = 0.25;
const SLOPES_ACROSS = 256;

/**
 * Measures the map. Unless the user sets the exaggeration, it is chosen to suit a very flat or
 * steep map.
 */
export async function verticalScaleOf(
  { input, ...wet }: WaterInputs & { input: Input },
  exaggeration: number | undefined,
  { note }: Tools,
  isSurface = true,
): Promise<VerticalScale> {
  const span = await drySpan(input, wet);
  if (Number.isNaN(span[0])) {
    throw new DrumlinError("there is nothing to draw, as the map is all holes");
  }
  const { width, height, cell } = input.grid;
  const metres = input.metresPerUnit();
  const share = (span[1] - span[0]) * metres / Math.max(width * cell[0], height * cell[1]);
  const heightGiven = input.relative && !input.heightGuessed;
  if (exaggeration === undefined && !heightGiven && share > 0) {
    const good = Math.min(Math.max(share, GOOD_RELIEF[0]), GOOD_RELIEF[1]) / share *
      (isSurface ? 1 : TALLER_SOLIDS);
    const slope = isSurface ? metres * await meanSlope(await scanProxyOf(input)) : 0;
    const most = Math.min(Math.max(STEEPEST_RAISED / slope, 1), STEEPEST / slope);
    exaggeration = Number(Math.min(good, most).toPrecision(3));
    const text = `drew the relief ${figure(exaggeration, 3)} times as steep`;
    if (exaggeration !== 1) note(`${text} (set it with --exaggeration)`, { exaggeration });
  }
  return { span, metres: metres * (exaggeration ?? 1) };
}

/** In heights a metre, between the points of a coarse lattice. */
async function meanSlope(input: Input): Promise<number> {
  const { width, height, cell } = input.grid;
  const step = Math.ceil(Math.max(width, height) / SLOPES_ACROSS);
  let sum = 0, count = 0;
  for await (const { rows, field } of input.strips({ reach: step })) {
    const end = Math.min(rows.y + rows.height, height - step);
    for (let y = Math.ceil(rows.y / step) * step; y < end; y += step) {
      for (let x = 0; x + step < width; x += step) {
        const { data } = field, k = indexOf(field, x, y);
        const east = data[k + step] - data[k], south = data[k + step * field.width] - data[k];
        if (Number.isNaN(east + south)) continue;
        sum += Math.hypot(east / cell[0], south / cell[1]) / step;
        count++;
      }
    }
  }
  return count && sum / count;
}
