// Cuts a map into bands across a view, and finds the outline that each shows to the viewer.

import { waterLevelOf } from "../../algorithms/water_level.ts";
import type { Input } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { between, type Grid, grow, type Pair, type Region } from "../../core/grid.ts";
import { blend } from "../surface.ts";
import { shownOf, type Wet } from "./layers.ts";
import { cellsOf, type View } from "./view.ts";

/** About the most samples along each axis of a view. Summits between them are still found. */
const MOST_SAMPLES = 4096;

/** The cells that are copied at a time. */
const PART_CELLS = 2 ** 19;

/** The bands of a view, as far as the map has been read. */
interface Bands {
  readonly view: View;
  readonly grid: Grid;
  /** The samples to a point of a band: across the view, and along it. */
  readonly samples: Pair;
  /** From far to near. */
  readonly heights: Float32Array[];
}

/**
 * For each of `count` bands from far to near, its greatest height at `points` equal steps from left
 * to right. It is NaN where the band has no ground. The map is read once, in strips.
 */
export async function silhouettesOf(
  input: Input,
  view: View,
  [points, count]: Pair,
  wet: Wet,
  breathe: () => Promise<void>,
): Promise<Float32Array[]> {
  const { grid } = input, level = waterLevelOf(input, wet);
  const [across, along] = cellsOf(view).map((cells) => Math.min(cells, MOST_SAMPLES));
  const samples: Pair = [Math.ceil(across / points), Math.ceil(along / count)];
  const heights = Array.from({ length: count }, () => new Float32Array(points).fill(NaN));
  const bands = { view, grid, samples, heights }, atOnce = Math.ceil(PART_CELLS / grid.width);
  const beside = wet.water ? [wet.water] : [];
  for await (const { rows, field, others } of input.strips({ reach: 1, beside })) {
    for (let y = rows.y, end = y + rows.height; y < end; y += atOnce) {
      const part = between(0, y, grid.width, Math.min(y + atOnce, end));
      const flood = level && { ...level, surface: others[0] };
      const shown = shownOf(field, grow(part, [0, 1], grid), flood, wet.drained);
      raiseToCuts(bands, shown, part);
      raiseToSummits(bands, shown, part);
      await breathe();
    }
  }
  return heights;
}

/** Samples the ground along evenly spaced cuts, where they cross the rows of `part`. */
function raiseToCuts({ view, grid, samples, heights }: Bands, field: Field, part: Region): void {
  const { width, height, cell } = grid, { data } = field;
  const columns = samples[0] * heights[0].length, cuts = samples[1] * heights.length;
  const cellAt = (column: number, cut: number) =>
    view.ground((column + 0.5) * view.size[0] / columns, (cut + 0.5) * view.size[1] / cuts)
      .map((metres, axis) => metres / cell[axis]);
  const [x0, y0] = cellAt(0, 0), [x1, y1] = cellAt(1, 0), [x2, y2] = cellAt(0, 1);
  const dx = x1 - x0, dy = y1 - y0, top = part.y, bottom = top + part.height;
  for (let cut = 0; cut < cuts; cut++) {
    const band = heights[Math.floor(cut / samples[1])];
    const startX = x0 + cut * (x2 - x0), startY = y0 + cut * (y2 - y0);
    if (dy === 0 && (startY < top || startY >= bottom)) continue;
    const a = dy ? (top - startY) / dy : 0, b = dy ? (bottom - startY) / dy : columns;
    const end = Math.min(Math.max(a, b) + 1, columns);
    for (let column = Math.max(Math.floor(Math.min(a, b)), 0); column < end; column++) {
      const x = startX + column * dx, y = startY + column * dy;
      if (y < top || y >= bottom || x < 0 || x >= width) continue;
      const u = Math.max(x - 0.5, 0), v = Math.max(y - 0.5, 0);
      const i = Math.floor(u), j = Math.floor(v), k = (j - field.y) * width + i;
      const east = i + 1 < width ? 1 : 0, south = j + 1 < height ? width : 0;
      const above = blend(data[k], data[k + east], u - i);
      const below = blend(data[k + south], data[k + south + east], u - i);
      raise(band, Math.floor(column / samples[0]), blend(above, below, v - j));
    }
  }
}

/** Gives each cell that tops its four neighbours its full height, which a cut may pass beside. */
function raiseToSummits({ view, grid, heights }: Bands, field: Field, part: Region): void {
  const { width, height, cell } = grid, { data } = field;
  for (let y = part.y; y < part.y + part.height; y++) {
    for (let x = 0, k = (y - field.y) * width; x < width; x++, k++) {
      const top = data[k];
      if (x > 0 && data[k - 1] >= top || x + 1 < width && data[k + 1] >= top) continue;
      if (y > 0 && data[k - width] >= top || y + 1 < height && data[k + width] >= top) continue;
      if (Number.isNaN(top)) continue;
      const [right, near] = view.place((x + 0.5) * cell[0], (y + 0.5) * cell[1]);
      const band = heights[Math.floor(near / view.size[1] * heights.length)];
      raise(band, Math.floor(right / view.size[0] * band.length), top);
    }
  }
}

function raise(band: Float32Array, point: number, height: number): void {
  if (height > band[point] || Number.isNaN(band[point])) band[point] = height;
}
