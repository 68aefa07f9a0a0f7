import { clampIndex } from "../../../lib/core/clamp.ts";
import type { WaterLevel } from "../../../lib/algorithms/water_level.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { maskWeight } from "../../../lib/engine/finish.ts";
import type { Surface } from "../../../lib/io/targets/target.ts";

/** The fields under some points, as plain data. Each has the cells around those of the points. */
export interface Fields {
  readonly grid: Grid;
  readonly surface: Surface;
  readonly heights: Field;
  /** The density, and the value that counts as full. */
  readonly density?: { field: Field; top: number };
  /** `reach` is how many cells past a point's square to look for water that covers it. */
  readonly water?: { field?: Field; level: WaterLevel; reach: number };
}

/** Reads the fields at one point after another. */
export class Ground {
  /** What `measure` finds: the height, and its rise to the next column and row. */
  height = 0.5;
  east = 0.5;
  south = 0.5;

  readonly #fields: Fields;
  /** The north-west cell of the square that the point is in, and the point's place in that. */
  #i = 0;
  #j = 0;
  #s = 0.5;
  #t = 0.5;
  /** A field's values at the square's corners: north-west, north-east, south-west, south-east. */
  readonly #corners = new Float64Array(4);

  constructor(fields: Fields) {
    this.#fields = fields;
  }

  /** Goes to a point, given in cells from the grid's top left. */
  moveTo(u: number, v: number): void {
    const { width, height } = this.#fields.grid;
    this.#i = Math.max(0, Math.min(Math.floor(u - 0.5), width - 2));
    this.#j = Math.max(0, Math.min(Math.floor(v - 0.5), height - 2));
    this.#s = u - 0.5 - this.#i;
    this.#t = v - 0.5 - this.#j;
  }

  /** The share of points to keep. It is interpolated, except in a cell that wants none or all. */
  density(): number {
    const { density } = this.#fields, weights = this.#corners;
    if (!density) return 1;
    this.#read(density.field, weights);
    for (let n = 0; n < 4; n++) weights[n] = maskWeight(weights[n], density.top);
    const own = weights[this.#ownCorner()];
    if (own === 0 || own === 1) return own;
    const s = Math.max(0, Math.min(1, this.#s)), t = Math.max(0, Math.min(1, this.#t));
    return (weights[0] * (1 - s) + weights[1] * s) * (1 - t) +
      (weights[2] * (1 - s) + weights[3] * s) * t;
  }

  /** Finds the height and its rises. False if the point is by a hole or under water. */
  measure(): boolean {
    const { heights, surface } = this.#fields, corners = this.#corners, s = this.#s, t = this.#t;
    this.#read(heights, corners);
    const nw = corners[0], ne = corners[1], sw = corners[2], se = corners[3];
    if (Number.isNaN(nw + ne + sw + se)) return false;
    if (surface === "bilinear") {
      this.east = (ne - nw) * (1 - t) + (se - sw) * t;
      this.south = (sw - nw) * (1 - s) + (se - ne) * s;
      this.height = nw + (ne - nw) * s + this.south * t;
    } else {
      const fromWest = surface === "north-west" ||
        (surface === "alternating" && (this.#i + this.#j) % 2 === 0);
      const north = fromWest ? t < s : s + t < 1, west = north !== fromWest;
      this.east = north ? ne - nw : se - sw;
      this.south = west ? sw - nw : se - ne;
      this.height = corners[(north ? 0 : 2) + (west ? 0 : 1)] +
        (west ? s : s - 1) * this.east + (north ? t : t - 1) * this.south;
    }
    return !this.#isWet();
  }

  /** Whether the point's cell is wet, as `waterRow` has it, or water beside it covers the point. */
  #isWet(): boolean {
    const { water, grid } = this.#fields, own = this.#ownCorner();
    if (!water) return false;
    const { field, level: { sea, scale }, reach } = water, ground = this.#corners[own];
    if (sea >= this.height || sea >= ground) return true;
    if (!field) return false;
    const i = this.#i, j = this.#j;
    const levelAt = (x: number, y: number) => {
      const k = indexOf(field, clampIndex(x, grid.width), clampIndex(y, grid.height));
      return Math.fround(field.data[k] * scale);
    };
    if (levelAt(i + own % 2, j + (own >> 1)) >= ground) return true;
    // The square's corners, and a ring of twelve cells at `reach` from them.
    for (let y = 0; y < 4; y++) {
      for (let x = 0; x < 4; x++) {
        const across = x < 2 ? x : x === 2 ? -reach : 1 + reach;
        const down = y < 2 ? y : y === 2 ? -reach : 1 + reach;
        if (levelAt(i + across, j + down) >= this.height) return true;
      }
    }
    return false;
  }

  #ownCorner(): number {
    return (this.#s < 0.5 ? 0 : 1) + (this.#t < 0.5 ? 0 : 2);
  }

  #read(field: Field, corners: Float64Array): void {
    const { data } = field, { width, height } = this.#fields.grid;
    const k = indexOf(field, this.#i, this.#j);
    const east = width > 1 ? 1 : 0, south = height > 1 ? field.width : 0;
    corners[0] = data[k];
    corners[1] = data[k + east];
    corners[2] = data[k + south];
    corners[3] = data[k + south + east];
  }
}
