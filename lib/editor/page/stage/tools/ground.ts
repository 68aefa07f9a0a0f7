import { extentOf, type Pair, type ShadedPreview } from "../height_grid.ts";
import { clamp } from "../../../../core/clamp.ts";
import type { Screen } from "../screen.ts";
import type { Sight } from "../sight.ts";
import { distance } from "./tool.ts";

/** How far off the map a place may be picked, as a share of its longer side. */
const MARGIN = 0.25;

/** The pieces that a line across the whole map is cut into, to lie on the ground. */
const PIECES = 120;

const withoutHoles = new WeakMap<ShadedPreview, ShadedPreview>();

/**
 * The ground that is drawn on: the map, carried on over its holes and a little past its edges. It
 * keeps the heights that it was made with, so a drag does not chase the hill that it moves.
 */
export class Ground {
  readonly extent: Pair;
  /** What places are rounded to: a power of ten, below a cell and a pixel of the whole map. */
  readonly finest: number;
  readonly #sight: Sight;

  /** Undefined unless the picture is of the selected node's map. */
  static of(screen: Screen): Ground | undefined {
    return screen.editable ? new Ground(screen) : undefined;
  }

  constructor(screen: Screen) {
    const frame = screen.frame!;
    if (!withoutHoles.has(frame.shaded)) withoutHoles.set(frame.shaded, filled(frame.shaded));
    this.#sight = screen.sight({ ...frame, shaded: withoutHoles.get(frame.shaded)! })!;
    this.extent = extentOf(frame.shaded.preview);
    const cell = this.extent[0] / frame.shaded.preview.size[0];
    this.finest = 10 ** Math.floor(Math.log10(Math.min(cell / 2, Math.max(...this.extent) / 1000)));
  }

  pointOf(place: Pair): Pair | undefined {
    return this.#sight.pointOf(place);
  }

  hides(place: Pair): boolean {
    return this.#sight.hides(place);
  }

  /** The place under a point, or the nearest that is not far off the map. */
  placeAt(point: Pair): Pair {
    return this.#near(this.#sight.placeAt(point) ?? this.#beyondEdge(point));
  }

  round(metres: number): number {
    return Number((Math.round(metres / this.finest) * this.finest).toPrecision(12));
  }

  rounded([x, y]: Pair): Pair {
    return [this.round(x), this.round(y)];
  }

  /** The points of a line through some places, which follows the ground between them. */
  drape(places: Pair[]): Pair[] {
    const piece = Math.max(...this.extent) / PIECES;
    return places.flatMap((to, n): Pair[] => {
      const from = places[n - 1] ?? to;
      const count = clamp(Math.ceil(distance(from, to) / piece), 1, 2 * PIECES);
      return Array.from({ length: count }, (_, k) => between(from, to, (k + 1) / count));
    }).map((place) => this.pointOf(place)).filter((point) => point !== undefined);
  }

  #near([x, y]: Pair): Pair {
    const [across, along] = this.extent, margin = MARGIN * Math.max(across, along);
    return [clamp(x, -margin, across + margin), clamp(y, -margin, along + margin)];
  }

  /** A ray that misses the map has nothing to hit, so this searches for what is seen nearest. */
  #beyondEdge(point: Pair): Pair {
    const miss = (place: Pair) => distance(this.pointOf(place) ?? [Infinity, 0], point);
    let best: Pair = [this.extent[0] / 2, this.extent[1] / 2], least = miss(best);
    for (let step = Math.max(...this.extent) / 4, round = 0; round < 40; round++, step *= 0.8) {
      const [x, y] = best;
      for (let n = 0; n < 25; n++) {
        const place = this.#near([x + (n % 5 - 2) * step, y + (Math.floor(n / 5) - 2) * step]);
        const by = miss(place);
        if (by < least) [best, least] = [place, by];
      }
    }
    return best;
  }
}

export function between(from: Pair, to: Pair, share: number): Pair {
  return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
}

/** Gives each hole the height of the nearest ground. */
function filled(shaded: ShadedPreview): ShadedPreview {
  const { surface } = shaded, { width } = surface;
  if (!surface.data.includes(NaN)) return shaded;
  const data = surface.data.slice(), queue = new Int32Array(data.length);
  let count = 0;
  for (let k = 0; k < data.length; k++) if (!Number.isNaN(data[k])) queue[count++] = k;
  if (count === 0) data.fill(0);
  const spread = (from: number, to: number) => {
    if (!Number.isNaN(data[to])) return;
    data[to] = data[from];
    queue[count++] = to;
  };
  for (let next = 0; next < count && count < data.length; next++) {
    const k = queue[next], column = k % width;
    if (column > 0) spread(k, k - 1);
    if (column + 1 < width) spread(k, k + 1);
    if (k >= width) spread(k, k - width);
    if (k + width < data.length) spread(k, k + width);
  }
  return { ...shaded, surface: { ...surface, data } };
}
