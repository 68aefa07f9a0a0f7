import { type Field, indexOf, rowOf } from "../../../lib/core/field.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { type CellRow, cellRow, cellsInRow } from "../../../lib/core/place/cell_sizes.ts";
import { gradientsOf, type GroundScale } from "../../../lib/render/hillshade.ts";
import type { North } from "./north.ts";

/** What to measure, and on what ground. */
export interface Measuring {
  measure: "slope" | "aspect" | "curvature";
  scale: GroundScale;
  /** The grid's cell, and the metres in a height of 1. */
  cell: Pair;
  metres: number;
  /** For aspect. */
  north?: North;
}

const DEGREES = 180 / Math.PI;

const STEPS = 64;
const ARCTANGENTS = Float64Array.from(
  { length: STEPS + 1 },
  (_, k) => Math.atan(k / STEPS) * DEGREES,
);

/** Fills a band of `out`. The field covers a cell more each way, where the map does. */
export const measuring: Kernel<Measuring & { out: Field; field: Field }, void> = kernel(
  import.meta.url,
  (band, { out, field, measure, scale, cell, metres, north }) => {
    const cells = cellRow(band.width), sizes = measure !== "slope" && scale.varying?.sizes;
    cells.x.fill(cell[0]);
    cells.y.fill(cell[1]);
    for (let y = band.y; y < band.y + band.height; y++) {
      const row = rowOf(out, y, band);
      if (sizes) cellsInRow(cells, sizes, band.x, y);
      if (measure === "curvature") {
        curvatureRow(row, field, band.x, y, cells, metres);
        continue;
      }
      const [east, south] = gradientsOf(field, band.x, y, band.width, scale);
      if (north) aspectRow(row, east, south, cells, north);
      else slopeRow(row, east, south);
    }
  },
);

const slopeRow = hotLoop((row: Float32Array, east: Float64Array, south: Float64Array): void => {
  for (let i = 0; i < row.length; i++) {
    row[i] = degreesOf(Math.sqrt(east[i] * east[i] + south[i] * south[i]));
  }
});

/** The arctangent, to 1e-9°, in a third of `Math.atan`'s time: a table, and a series for the rest. */
function degreesOf(slope: number): number {
  const steep = slope > 1, tangent = steep ? 1 / slope : slope;
  const k = tangent * STEPS + 0.5 | 0, nearest = k / STEPS;
  const rest = (tangent - nearest) / (1 + tangent * nearest);
  const angle = ARCTANGENTS[k] + rest * (DEGREES - rest * rest * (DEGREES / 3));
  return steep ? 90 - angle : angle;
}

const aspectRow = hotLoop((
  row: Float32Array,
  east: Float64Array,
  south: Float64Array,
  { x, y, skew }: CellRow,
  { step: [columns, rows], turn }: North,
): void => {
  for (let i = 0; i < row.length; i++) {
    // North on the ground, along the row and square to it, as the gradient is.
    const along = columns * x[i] + rows * y[i] * skew[i];
    const across = rows * y[i] * Math.sqrt(1 - skew[i] * skew[i]);
    const ahead = -east[i] * along - south[i] * across, right = east[i] * across - south[i] * along;
    const angle = Math.atan2(turn * right, ahead) * DEGREES;
    const aspect = Math.fround(angle < 0 ? angle + 360 : angle + 0);
    row[i] = ahead === 0 && right === 0 ? NaN : aspect === 360 ? 0 : aspect;
  }
});

/** Minus the Laplacian. Toward an edge or a hole the ground is taken to go on straight. */
const curvatureRow = hotLoop((
  row: Float32Array,
  field: Field,
  left: number,
  line: number,
  { x, y, skew }: CellRow,
  metres: number,
): void => {
  const { data, width } = field, start = indexOf(field, left, line);
  const betweenRows = line > field.y && line + 1 < field.y + field.height;
  for (let i = 0, k = start, column = left - field.x; i < row.length; i++, k++, column++) {
    const twice = 2 * data[k], betweenColumns = column > 0 && column + 1 < width;
    const xx = betweenColumns ? data[k - 1] + data[k + 1] - twice || 0 : 0;
    const yy = betweenRows ? data[k - width] + data[k + width] - twice || 0 : 0;
    let sum = xx / (x[i] * x[i]) + yy / (y[i] * y[i]);
    if (skew[i] !== 0 && betweenRows && betweenColumns) {
      const twist = data[k + width + 1] - data[k + width - 1] - data[k - width + 1] +
        data[k - width - 1];
      sum -= skew[i] * (twist || 0) / (2 * x[i] * y[i]);
    }
    row[i] = Number.isNaN(twice) ? NaN : 0 - metres * sum / (1 - skew[i] * skew[i]);
  }
});
