// A cell's horizon, along each way of the compass, is the steepest slope up to the ground that is
// 1, 2, 4… cells away. Farther ground is blurred more, so a peak leaves no spokes or copies of itself.
import type { Tools } from "../../../lib/core/definition.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, indexOf, rowOf } from "../../../lib/core/field.ts";
import {
  between,
  type Grid,
  type Pair,
  type Region,
  resized,
  wholeOf,
} from "../../../lib/core/grid.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import type { GroundScale } from "../../../lib/render/hillshade.ts";
import { fitting } from "../../../lib/render/overview.ts";
import { sharedField } from "../../../lib/render/surface.ts";
import { blurInto } from "./blur.ts";
import type { SpareField } from "./scratch.ts";
import { coarserScale, type Span, spansOf } from "./spans.ts";

/** The ways in which a cell looks for its horizon. */
const COMPASS: readonly Pair[] = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
];

const WAYS = COMPASS.length;

/** One way's share of the sky below each slope, in so many steps to a slope of 1. */
const STEPS = 1024, STEEPEST = 4;
const SKY_BELOW = Float64Array.from(
  { length: STEEPEST * STEPS + 1 },
  (_, n) => n / (WAYS * Math.sqrt(STEPS * STEPS + n * n)),
);

/** Horizons come from the map's own cells at so many distances, and up to this far away. */
const NEAR_LOOKS = 6;
export const NEAR_HORIZON = 2 ** (NEAR_LOOKS - 1);

/** An overview is halved if the nearest ground that it looks at is still so many cells away. */
const LEAST_CELLS = 6;

/** The slopes up to the ground past `NEAR_HORIZON`, for each way, from an overview of a map. */
export async function farHorizonsOf(
  overview: Field,
  grid: Grid,
  ground: GroundScale,
  { parallel }: Pick<Tools, "parallel">,
): Promise<Field[]> {
  const sideOf = ({ width, height }: Grid | Region) => Math.max(width, height);
  const nearestIn = (field: Field) => 1.5 * NEAR_HORIZON * sideOf(field) / sideOf(grid);
  let surface = overview;
  if (sideOf(overview) < sideOf(grid) && nearestIn(overview) >= 2 * LEAST_CELLS) {
    const from = resized(grid, overview.width, overview.height);
    const to = resized(grid, Math.ceil(from.width / 2), Math.ceil(from.height / 2));
    surface = sharedField(wholeOf(to));
    await parallel(fitting, surface, { out: surface, field: overview, from, to });
  }
  const nearest = nearestIn(surface), farthest = sideOf(surface) / 4;
  const scale = coarserScale(ground, grid, surface);
  const horizons = COMPASS.map(() => sharedField(surface));
  const spare = [sharedField(surface), sharedField(surface)];
  for (let cells = 1, blurred = surface; cells <= farthest && nearest <= farthest; cells *= 2) {
    const next = 2 * cells <= farthest ? spare.reverse()[0] : undefined;
    const looks = cells >= nearest ? horizons : [];
    await parallel(lookingFar, surface, { horizons: looks, surface, blurred, next, cells, scale });
    blurred = next!;
  }
  return horizons;
}

/** Raises a band of any horizons to the ground so many cells away, and blurs it for the next look. */
export const lookingFar: Kernel<
  {
    horizons: Field[];
    surface: Field;
    blurred: Field;
    next?: Field;
    cells: number;
    scale: GroundScale;
  },
  void
> = kernel(import.meta.url, (band, { horizons, surface, blurred, next, cells, scale }) => {
  if (next) blurInto(next, blurred, cells, band);
  for (const [j, row] of spansOf(band, scale, surface.width).entries()) {
    for (const span of row) {
      for (const [way, horizon] of horizons.entries()) {
        const [x, y] = COMPASS[way], slope = 1 / (cells * lengthOf(x, y, span));
        lookRow(horizon, surface.data, blurred, band.y + j, span, [cells * x, cells * y], slope);
      }
    }
  }
});

const lookRow = hotLoop((
  horizon: Field,
  heights: Float32Array,
  { data, width, height }: Field,
  y: number,
  { start, end }: Span,
  [dx, dy]: Pair,
  slope: number,
) => {
  const out = horizon.data, here = y * width;
  const row = Math.min(Math.max(y + dy, 0), height - 1) * width;
  for (let i = start; i < end; i++) {
    const there = data[row + Math.min(Math.max(i + dx, 0), width - 1)];
    const rise = Math.max((there - heights[here + i]) * slope, out[here + i]);
    if (!Number.isNaN(rise)) out[here + i] = rise;
  }
});

/** What the sky over a tile is worked out from. */
export interface Skyline {
  /** It covers twice `NEAR_HORIZON` around the tile, where the map does. */
  surface: Field;
  /** From `farHorizonsOf`. */
  far: readonly Field[];
  grid: Grid;
  scale: GroundScale;
  /** Number 1 is used. */
  spareField: SpareField;
}

/** Adds the share of the sky that is hidden from each cell of a tile to `out`. */
export function hideSky(
  out: Field,
  tile: Region,
  { surface, far, grid, scale, spareField }: Skyline,
): void {
  const overview = far[0],
    placeIn = (side: "width" | "height", cell: number) =>
      Math.min(Math.max((cell + 0.5) * overview[side] / grid[side] - 0.5, 0), overview[side] - 1);
  const places = Float64Array.from({ length: tile.width }, (_, i) => placeIn("width", tile.x + i));
  const look: Look = {
    levels: levelsOf(surface, tile, spareField),
    width: surface.width,
    left: tile.x - surface.x,
    here: 0,
    rows: new Int32Array(NEAR_LOOKS),
    dx: 0,
    columns: Int32Array.from(places),
    shares: places.map((place) => place % 1),
    far: new Float32Array(overview.width + 1),
  };
  const farColumns: Pair = [look.columns[0], Math.min(look.columns.at(-1)! + 2, overview.width)];
  let lengths: number[][] = [], last: Span[] | undefined;
  spansOf(tile, scale, grid.width).forEach((spans, j) => {
    if (spans !== last) {
      lengths = spans.map((span) => COMPASS.map(([x, y]) => lengthOf(x, y, span)));
    }
    last = spans;
    const y = tile.y + j, hidden = rowOf(out, y, tile), farY = placeIn("height", y);
    look.here = indexOf(surface, tile.x, y);
    for (let way = 0; way < WAYS; way++) {
      rowBetween(look.far, far[way], farY, farColumns);
      turn(look, way, y - surface.y, surface.height);
      for (let k = 0; k < spans.length; k++) hideWay(hidden, look, spans[k], 1 / lengths[k][way]);
    }
  });
}

/** The surface, and then its blurs for each distance, as far as a tile sees them. */
function levelsOf(surface: Field, tile: Region, spareField: SpareField): Float32Array {
  const size = surface.data.length;
  const stack = spareField(1, { ...surface, height: NEAR_LOOKS * surface.height }).data;
  const level = (n: number) => ({ ...surface, data: stack.subarray(n * size, (n + 1) * size) });
  stack.set(surface.data);
  for (let n = 1; n < NEAR_LOOKS; n++) {
    const margin = 2 * NEAR_HORIZON - 2 ** n, { x, y, width, height } = surface;
    const needed = between(
      Math.max(tile.x - margin, x),
      Math.max(tile.y - margin, y),
      Math.min(tile.x + tile.width + margin, x + width),
      Math.min(tile.y + tile.height + margin, y + height),
    );
    blurInto(level(n), level(n - 1), 2 ** (n - 1), needed);
  }
  return stack;
}

/** Makes a look go one way from the row `j` of the surface. */
const turn = hotLoop((look: Look, way: number, j: number, height: number) => {
  look.dx = COMPASS[way][0];
  for (let n = 0; n < NEAR_LOOKS; n++) {
    const row = Math.min(Math.max(j + (COMPASS[way][1] << n), 0), height - 1);
    look.rows[n] = (n * height + row) * look.width;
  }
});

/** What a row of a tile sees along one way of the compass. */
interface Look {
  /** The surface, blurred for each distance in turn, and the length of its rows. */
  levels: Float32Array;
  width: number;
  /** The column of the row's first cell in them, and its index. */
  left: number;
  here: number;
  /** The index of the row that is seen at each distance. */
  rows: Int32Array;
  dx: number;
  /** The overview's column before each cell, and the share of the way to the next. */
  columns: Int32Array;
  shares: Float64Array;
  /** The far horizon at each of those columns. */
  far: Float32Array;
}

/** Adds the share of the sky below a span's horizons. `slope` is that of a rise of 1 in a cell. */
const hideWay = hotLoop((hidden: Float32Array, look: Look, { start, end }: Span, slope: number) => {
  // Between these, the farthest look is within the surface.
  const reached = -look.left - NEAR_HORIZON * look.dx;
  const from = Math.min(Math.max(reached, start), end);
  const to = Math.min(Math.max(reached + look.width, from), end);
  if (hideWithin(hidden, look, from, to, slope)) {
    hideWithGaps(hidden, look, from, to, slope, true);
  }
  if (start < from) hideWithGaps(hidden, look, start, from, slope, false);
  if (to < end) hideWithGaps(hidden, look, to, end, slope, false);
});

/** Does the cells that see no hole, and tells whether it left any. */
const hideWithin = hotLoop(
  (hidden: Float32Array, look: Look, from: number, to: number, slope: number): boolean => {
    const { levels, left, here, rows, dx, columns, shares, far } = look, perCell = +slope;
    // The six distances are written out, so that a cell's horizon stays in a register.
    const atA = rows[0] + left + dx | 0, atB = rows[1] + left + 2 * dx | 0;
    const atC = rows[2] + left + 4 * dx | 0, atD = rows[3] + left + 8 * dx | 0;
    const atE = rows[4] + left + 16 * dx | 0, atF = rows[5] + left + 32 * dx | 0;
    const first = here | 0;
    let gaps = 0;
    for (let i = from | 0, end = to | 0; i < end; i++) {
      const own = levels[first + i | 0];
      const rise = Math.max(
        Math.max(levels[atA + i | 0] - own, (levels[atB + i | 0] - own) / 2),
        Math.max((levels[atC + i | 0] - own) / 4, (levels[atD + i | 0] - own) / 8),
        Math.max((levels[atE + i | 0] - own) / 16, (levels[atF + i | 0] - own) / 32),
      );
      if (Number.isNaN(rise)) gaps = 1;
      else hidden[i] += skyBelow(rise * perCell, far, columns[i], shares[i]);
    }
    return gaps > 0;
  },
);

/** Does cells that may see past the map's edge or, if `onlyHoles`, just those that see a hole. */
const hideWithGaps = hotLoop(
  (
    hidden: Float32Array,
    look: Look,
    from: number,
    to: number,
    slope: number,
    onlyHoles: boolean,
  ) => {
    const { levels, width, left, here, rows, dx, columns, shares, far } = look;
    for (let i = from; i < to; i++) {
      const own = levels[here + i];
      if (Number.isNaN(own)) continue;
      let most = 0, isDue = !onlyHoles;
      for (let n = 0; n < NEAR_LOOKS; n++) {
        const there = levels[rows[n] + Math.min(Math.max(left + i + (dx << n), 0), width - 1)];
        if (Number.isNaN(there)) isDue = true;
        else most = Math.max(most, (there - own) / (1 << n));
      }
      if (isDue) hidden[i] += skyBelow(most * slope, far, columns[i], shares[i]);
    }
  },
);

/** The share of the sky below the higher of two horizons, which goes with the sine of its angle. */
function skyBelow(near: number, far: Float32Array, column: number, share: number): number {
  const west = far[column], horizon = Math.max(near, west + share * (far[column + 1 | 0] - west));
  if (horizon < STEEPEST) return SKY_BELOW[horizon * STEPS + 0.5 | 0];
  return horizon / (WAYS * Math.sqrt(1 + horizon * horizon));
}

/** Fills some columns of `row` with what a field has at `y`, which may lie between two rows. */
const rowBetween = hotLoop((row: Float32Array, field: Field, y: number, [from, to]: Pair) => {
  const { data, width } = field, share = y - Math.floor(y);
  const above = Math.floor(y) * width | 0, below = Math.ceil(y) * width | 0;
  for (let i = from | 0; i < to; i++) {
    row[i] = data[above + i] + share * (data[below + i] - data[above + i]);
  }
});

/** How far so many columns and rows go on the ground, in heights of 1. */
function lengthOf(columns: number, rows: number, { slopes, skew }: Span): number {
  const x = columns / slopes[0], y = rows / slopes[1];
  return Math.hypot(x + y * skew, y * Math.sqrt(1 - skew * skew));
}
