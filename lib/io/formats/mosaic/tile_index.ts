import { intersection, type Region } from "../../../core/grid.ts";
import type { PlacedTile } from "./file_cache.ts";

/** A spatial index of tiles: a uniform grid of buckets. */
export class TileIndex {
  readonly #laid: readonly PlacedTile[];
  /** The map is cut into squares of the tiles' root mean square side. */
  readonly #side: number;
  readonly #squares = new Map<string, number[]>();

  constructor(laid: readonly PlacedTile[]) {
    this.#laid = laid;
    const squares = laid.reduce((sum, { width, height }) => sum + Math.max(width, height) ** 2, 0);
    this.#side = Math.ceil(Math.sqrt(squares / laid.length)) || 1;
    laid.forEach((one, k) => {
      for (const key of this.#keysIn(one)) {
        if (!this.#squares.has(key)) this.#squares.set(key, []);
        this.#squares.get(key)!.push(k);
      }
    });
  }

  /** The tiles that have cells in a region, in their own order. */
  within(region: Region): PlacedTile[] {
    const near = new Set([...this.#keysIn(region)].flatMap((key) => this.#squares.get(key) ?? []));
    return [...near].sort((a, b) => a - b).map((k) => this.#laid[k]).filter((one) => {
      const { width, height } = intersection(one, region);
      return width * height > 0;
    });
  }

  /** True if the tiles are in full columns and rows with no gap. */
  get complete(): boolean {
    const counts = ([["x", "width"], ["y", "height"]] as const).map(([from, side]) => {
      const spans = new Map(this.#laid.map((one) => [`${one[from]} ${one[side]}`, one]));
      const sorted = [...spans.values()].sort((a, b) => a[from] - b[from]);
      const joined = sorted.slice(1).every((one, k) =>
        one[from] <= sorted[k][from] + sorted[k][side]
      );
      return joined ? spans.size : NaN;
    });
    return counts[0] * counts[1] === this.#laid.length;
  }

  *#keysIn({ x, y, width, height }: Region): Generator<string> {
    const side = this.#side;
    for (let top = y - y % side; top < y + height; top += side) {
      for (let left = x - x % side; left < x + width; left += side) yield `${left} ${top}`;
    }
  }
}
