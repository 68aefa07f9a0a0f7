import type { Grid, Region } from "../../core/grid.ts";
import { hash } from "../../core/hash.ts";
import { fractalRows } from "../noise.ts";
import { LakeCover } from "./lake_cover.ts";
import { LAND, OUTLET, RIM, Routing, VOID } from "./routing.ts";
import { type Erosion, POINTS_PER_VALLEY } from "./settings.ts";

/** What each of erosion's random fields is for. */
const USES = [
  "dice",
  "bumps",
  "grain",
  "bendX",
  "bendY",
  "hardness",
  "belts",
  "folds",
  "outcrops",
  "soil",
  "swell",
  "ribs",
] as const;
type Use = typeof USES[number];

/** A patch of one level while it is eroded. Its outermost points are void. */
export class Ground {
  readonly grid: Grid;
  readonly region: Region;
  readonly erosion: Erosion;
  /** The side of a square as large as a cell, in metres. */
  readonly step: number;
  /** How many times the step has been halved since the largest valleys were cut. */
  readonly depth: number;
  /**
   * The share of a point's effect on its neighbour that goes on to the next. In a block it is under
   * 1, so that what lies beyond the margin has no say.
   */
  readonly carried: number;
  readonly input: Float32Array;
  readonly heights: Float32Array;
  /** The height of the bedrock under sediment. Where there is none, it is at or above the ground. */
  readonly rock: Float32Array;
  readonly kind: Uint8Array;
  readonly routing: Routing;
  /** The lakes to keep. `input` has them filled. */
  readonly lakes?: LakeCover;

  constructor(grid: Grid, region: Region, input: Float32Array, erosion: Erosion, whole: boolean) {
    const { x, y, width, height } = region;
    this.grid = grid;
    this.region = region;
    this.step = Math.sqrt(grid.cell[0] * grid.cell[1]);
    // Over a step that spans whole hills, the ground rises no more than the hills do.
    this.erosion = { ...erosion, slope: Math.min(erosion.slope, 0.5 * erosion.relief / this.step) };
    this.depth = Math.fround(Math.log2(erosion.spacing / POINTS_PER_VALLEY / this.step));
    this.carried = whole ? 1 : 0.86;
    this.lakes = erosion.kept && new LakeCover(erosion.kept, this, input);
    this.input = input = this.lakes?.filled ?? input;
    this.heights = input.slice();
    this.rock = new Float32Array(input.length).fill(Infinity);
    const kind = this.kind = new Uint8Array(input.length), dice = new Uint8Array(input.length);
    const seed = this.#levelSeed("dice");
    for (let j = 0, k = 0; j < height; j++) {
      const rowSeed = hash(seed, y + j | 0);
      for (let i = 0; i < width; i++, k++) {
        dice[k] = hash(rowSeed, x + i | 0);
        kind[k] = input[k] > erosion.sea
          ? this.kindOfLand(k)
          : input[k] <= erosion.sea
          ? OUTLET
          : VOID;
      }
    }
    this.routing = new Routing(width, grid.cell, kind, dice);
  }

  /** Noise that is the same on every level, with its wavelength in spacings of the valleys. */
  regional(use: Use, wavelength: number, octaves: number, roughness: number): Float32Array {
    const { seed, spacing } = this.erosion;
    return this.#noise(hash(seed, USES.indexOf(use)), wavelength * spacing, octaves, roughness);
  }

  /** Noise of this level's own, with its wavelength in steps. */
  local(use: Use, wavelength: number, octaves: number, roughness: number): Float32Array {
    return this.#noise(this.#levelSeed(use), wavelength * this.step, octaves, roughness);
  }

  /** The steepness at each point. */
  slopes(): Float32Array {
    const { heights, region: { width } } = this, out = new Float32Array(heights.length);
    const perX = 0.5 / this.grid.cell[0], perY = 0.5 / this.grid.cell[1];
    for (let k = width; k < heights.length - width; k++) {
      const east = (heights[k + 1] - heights[k - 1]) * perX || 0;
      const south = (heights[k + width] - heights[k - width]) * perY || 0;
      out[k] = Math.sqrt(east * east + south * south);
    }
    return out;
  }

  /** Whether erosion may change a point. */
  moves(k: number): boolean {
    return this.kind[k] === LAND || this.kind[k] === RIM;
  }

  /** What a point is if it is not an outlet. */
  kindOfLand(k: number): number {
    const { input, region: { width } } = this;
    const around = input[k - 1] + input[k + 1] + input[k - width] + input[k + width];
    return Number.isNaN(around) ? RIM : LAND;
  }

  /** The least height that a point may be cut to. */
  floorAt(k: number): number {
    const { floor } = this.erosion, own = this.input[k];
    const least = own < floor ? own : floor;
    return this.lakes ? Math.max(least, this.lakes.floors[k]) : least;
  }

  /** Gives a point a height, but not one under its floor. */
  set(k: number, height: number): void {
    const least = this.floorAt(k);
    this.heights[k] = height < least ? least : height;
  }

  /** Raises a point with sediment. */
  bury(k: number, height: number): void {
    if (this.heights[k] < this.rock[k]) this.rock[k] = this.heights[k];
    this.heights[k] = height;
  }

  #levelSeed(use: Use): number {
    // The offset keeps the rounding away from whole powers of two, and their square roots.
    return hash(hash(this.erosion.seed, USES.indexOf(use)), Math.round(Math.log2(this.step) + 0.2));
  }

  /** From −1 to 1 at each point, with a deviation of about 0.45. */
  #noise(seed: number, wavelength: number, octaves: number, roughness: number): Float32Array {
    const { region, grid } = this, out = new Float32Array(this.input.length);
    const rowAt = fractalRows({ kind: "fbm", wavelength, octaves, roughness }, seed, region, grid);
    for (let j = 0; j < region.height; j++) out.set(rowAt(region.y + j), j * region.width);
    return out;
  }
}

/** A number that stays above another when both are rounded to float32. */
export function justAbove(height: number): number {
  return height + Math.abs(height) * 2 ** -22 + 1e-30;
}
