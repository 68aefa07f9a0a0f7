// A cell's horizon, along each way of the compass, is the steepest slope up to the ground that is
// 1, 2, 4… cells away. Farther ground is blurred more, so a peak leaves no spokes or copies of itself.
import { type Field, indexOf, rowOf } from "../../../lib/core/field.ts";
import { between, type Grid, type Pair, type Region } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { GroundScale } from "../../../lib/render/hillshade.ts";
import { blurInto } from "../../../lib/render/blur.ts";
import { type Span, spansOf } from "./spans.ts";

/** The ways in which a cell looks for its horizon. */
export const COMPASS: readonly Pair[] = [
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
export const NEAR_LOOKS = 6;
export const NEAR_HORIZON = 2 ** (NEAR_LOOKS - 1);

/** What the sky over a tile is worked out from. */
export interface Skyline {
  /**
   * `NEAR_LOOKS` fields from `spareFields`, which cover twice `NEAR_HORIZON` around the tile where
   * the map does. The first holds the surface.
   */
  levels: readonly Field[];
  /** From `farHorizonsOf`. */
  far: readonly Field[];
  grid: Grid;
  scale: GroundScale;
}

/** Adds the share of the sky that is hidden from each cell of a tile to `out`. */
export function hideSky(
  out: Field,
  tile: Region,
  { levels, far, grid, scale }: Skyline,
): void {
  const [surface] = levels, [overview] = far;
  const placeIn = (side: "width" | "height", cell: number) =>
    Math.min(Math.max((cell + 0.5) * overview[side] / grid[side] - 0.5, 0), overview[side] - 1);
  const places = Float64Array.from({ length: tile.width }, (_, i) => placeIn("width", tile.x + i));
  const look: Look = {
    levels: blurLevels(levels, tile),
    width: surface.width,
    left: tile.x - surface.x,
    here: 0,
    rows: new Int32Array(NEAR_LOOKS),
    dx: 0,
    above: new Float32Array(),
    below: new Float32Array(),
    share: NaN,
  };
  // Two rows of each far horizon, at the tile's own columns: an even row and an odd one.
  const farRows = [0, 1].map(() => ({ y: -1, ways: far.map(() => new Float32Array(tile.width)) }));
  const farRow = (y: number) => {
    const row = farRows[y % 2];
    if (row.y !== y) row.ways.forEach((out, way) => enlarge(out, rowOf(far[way], y), places));
    row.y = y;
    return row.ways;
  };
  let lengths: number[][] = [], last: Span[] | undefined;
  spansOf(tile, scale, grid.width).forEach((spans, j) => {
    if (spans !== last) {
      lengths = spans.map((span) => COMPASS.map(([x, y]) => lengthOf(x, y, span)));
    }
    last = spans;
    const y = tile.y + j, hidden = rowOf(out, y, tile), farY = placeIn("height", y);
    look.here = indexOf(surface, tile.x, y);
    look.share = farY % 1;
    const above = farRow(Math.floor(farY)), below = farRow(Math.ceil(farY));
    for (let way = 0; way < WAYS; way++) {
      look.above = above[way], look.below = below[way];
      turn(look, way, y - surface.y, surface.height);
      for (let k = 0; k < spans.length; k++) hideWay(hidden, look, spans[k], 1 / lengths[k][way]);
    }
  });
}

/** Blurs the surface for each distance, as far as a tile sees it, and gives all levels as one. */
function blurLevels(levels: readonly Field[], tile: Region): Float32Array {
  const { x, y, width, height, data } = levels[0];
  for (let n = 1; n < NEAR_LOOKS; n++) {
    const margin = 2 * NEAR_HORIZON - 2 ** n;
    const needed = between(
      Math.max(tile.x - margin, x),
      Math.max(tile.y - margin, y),
      Math.min(tile.x + tile.width + margin, x + width),
      Math.min(tile.y + tile.height + margin, y + height),
    );
    blurInto(levels[n], levels[n - 1], 2 ** (n - 1), needed);
  }
  return new Float32Array(data.buffer, data.byteOffset, NEAR_LOOKS * data.length);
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
  /** The far horizons of the overview's rows on either side, and the share of the way down. */
  above: Float32Array;
  below: Float32Array;
  share: number;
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
    const { levels, left, here, rows, dx, above, below, share } = look, perCell = +slope;
    // The six distances are written out, so that a cell's horizon stays in a register.
    const atA = rows[0] + left + dx | 0, atB = rows[1] + left + 2 * dx | 0;
    const atC = rows[2] + left + 4 * dx | 0, atD = rows[3] + left + 8 * dx | 0;
    const atE = rows[4] + left + 16 * dx | 0, atF = rows[5] + left + 32 * dx | 0;
    const first = here | 0;
    let gaps = 0;
    for (let i = from | 0, end = to | 0; i < end; i++) {
      const own = levels[first + i | 0];
      const near = Math.max(levels[atA + i | 0] - own, (levels[atB + i | 0] - own) / 2);
      const middle = Math.max((levels[atC + i | 0] - own) / 4, (levels[atD + i | 0] - own) / 8);
      const far = Math.max((levels[atE + i | 0] - own) / 16, (levels[atF + i | 0] - own) / 32);
      const rise = Math.max(near, middle, far);
      if (Number.isNaN(rise)) gaps = 1;
      else hidden[i] += skyBelow(rise * perCell, above[i], below[i], share);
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
    const { levels, width, left, here, rows, dx, above, below, share } = look;
    for (let i = from; i < to; i++) {
      const own = levels[here + i];
      if (Number.isNaN(own)) continue;
      let most = 0, isDue = !onlyHoles;
      for (let n = 0; n < NEAR_LOOKS; n++) {
        const there = levels[rows[n] + Math.min(Math.max(left + i + (dx << n), 0), width - 1)];
        if (Number.isNaN(there)) isDue = true;
        else most = Math.max(most, (there - own) / (1 << n));
      }
      if (isDue) hidden[i] += skyBelow(most * slope, above[i], below[i], share);
    }
  },
);

/** The share of the sky below the near or the far horizon, which goes with the sine of its angle. */
function skyBelow(near: number, above: number, below: number, share: number): number {
  const horizon = Math.max(near, above + share * (below - above));
  if (horizon < STEEPEST) return SKY_BELOW[horizon * STEPS + 0.5 | 0];
  return horizon / (WAYS * Math.sqrt(1 + horizon * horizon));
}

/** Fills `out` with what a row has at some places, which may lie between its cells. */
const enlarge = hotLoop((out: Float32Array, row: Float32Array, places: Float64Array) => {
  for (let i = 0, last = row.length - 1; i < out.length; i++) {
    const column = places[i] | 0, west = row[column];
    out[i] = west + (places[i] - column) * (row[Math.min(column + 1, last)] - west);
  }
});

/** How far so many columns and rows go on the ground, in heights of 1. */
export function lengthOf(columns: number, rows: number, { slopes, skew }: Span): number {
  const x = columns / slopes[0], y = rows / slopes[1];
  return Math.hypot(x + y * skew, y * Math.sqrt(1 - skew * skew));
}
