import type { Grid, Region } from "../../core/grid.ts";
import { hash } from "../../core/hash.ts";
import { drawn } from "./drawn.ts";
import { fillNoise } from "./fields.ts";
import type { LakeCover } from "./lake_cover.ts";
import { LAND, OUTLET, RIM, Routing, VOID } from "./routing.ts";
import { bytes, copyOf, floats } from "./scratch.ts";
import { type Erosion, POINTS_PER_VALLEY } from "./settings.ts";
import { fillTexture } from "./texture.ts";

/** Beyond this depth, bumps place no valleys, so they can come from tiles. */
const TILED = 4.3;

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

/**
 * A patch of one level while it is eroded. Its outermost points are void. Passes over it call a
 * function for each row, since V8 compiles a loop over the whole patch three times as often.
 */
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
  /** The least height that each point may be cut to. */
  readonly floors: Float32Array;
  readonly kind: Uint8Array;
  readonly routing: Routing;
  /** The lakes to keep. `input` has them filled. */
  readonly lakes?: LakeCover;
  readonly #spare: Float32Array[] = [];

  constructor(grid: Grid, region: Region, input: Float32Array, erosion: Erosion, whole: boolean) {
    // V8 stores whole sizes in another form, for which it would compile every pass again.
    const cell: [number, number] = [0.5, 0.5];
    [cell[0], cell[1]] = grid.cell;
    this.grid = { ...grid, cell };
    this.region = region;
    this.step = Math.sqrt(grid.cell[0] * grid.cell[1]);
    // Over a step that spans whole hills, the ground rises no more than the hills do.
    this.erosion = { ...erosion, slope: Math.min(erosion.slope, 0.5 * erosion.relief / this.step) };
    this.depth = Math.fround(Math.log2(erosion.spacing / POINTS_PER_VALLEY / this.step));
    this.carried = whole ? 1 : 0.86;
    this.lakes = erosion.kept && new (drawn().LakeCover)(erosion.kept, this, input);
    this.input = input = this.lakes?.filled ?? input;
    this.heights = copyOf(input);
    this.rock = this.plane().fill(Infinity);
    this.floors = this.plane().fill(erosion.floor);
    this.kind = bytes(input.length).fill(VOID);
    const dice = bytes(input.length), seed = this.#levelSeed("dice");
    for (let j = 1; j < region.height - 1; j++) this.#classify(j);
    for (let j = 0; j < region.height; j++) {
      throwDice(dice, j * region.width, region.width, hash(seed, region.y + j | 0), region.x | 0);
    }
    this.lakes?.floors.forEach((least, k) => {
      if (least > this.floors[k]) this.floors[k] = least;
    });
    this.routing = new Routing(region.width, grid.cell, this.kind, dice);
  }

  /** An array with a place for each point, which may hold anything. */
  plane(): Float32Array {
    return this.#spare.pop() ?? floats(this.input.length);
  }

  /** Takes back arrays that are done with, as memory that was just used is the quickest. */
  free(...planes: Float32Array[]): void {
    this.#spare.push(...planes);
  }

  /** Noise that is the same on every level, with its wavelength in spacings of the valleys. */
  regional(use: Use, wavelength: number, octaves: number, roughness: number): Float32Array {
    const { seed, spacing } = this.erosion;
    const fractal = { kind: "fbm", wavelength: wavelength * spacing, octaves, roughness } as const;
    const out = this.plane();
    fillNoise(out, fractal, hash(seed, USES.indexOf(use)), this.region, this.grid);
    return out;
  }

  /** Noise of this level's own, with its wavelength in steps. */
  local(use: Use, wavelength: number, octaves: number, roughness: number): Float32Array {
    const { region, grid, step } = this, seed = this.#levelSeed(use), out = this.plane();
    const fractal = { kind: "fbm", wavelength, octaves, roughness } as const;
    if (this.depth > TILED) fillTexture(out, fractal, seed, region, grid.cell);
    else fillNoise(out, { ...fractal, wavelength: wavelength * step }, seed, region, grid);
    return out;
  }

  /** How far each point has sunk since `start`. It is 0 in holes. */
  lostSince(start: Float32Array): Float32Array {
    const out = this.plane();
    for (let j = 0; j < this.region.height; j++) this.#findLosses(j, out, start);
    return out;
  }

  /** The steepness at each point but the outermost. */
  slopes(): Float32Array {
    const out = this.plane();
    for (let j = 1; j < this.region.height - 1; j++) this.#findSlopes(j, out);
    return out;
  }

  /** Whether erosion may change a point. The kinds that it may are even. */
  moves(k: number): boolean {
    return (this.kind[k] & 1) === 0;
  }

  /** What a point is if it is not an outlet. */
  kindOfLand(k: number): number {
    const { input, region: { width } } = this;
    const around = input[k - 1] + input[k + 1] + input[k - width] + input[k + width];
    return Number.isNaN(around) ? RIM : LAND;
  }

  /** Gives a point a height, but not one under its floor. */
  set(k: number, height: number): void {
    this.heights[k] = Math.max(height, this.floors[k]);
  }

  /** Raises a point with sediment. */
  bury(k: number, height: number): void {
    if (this.heights[k] < this.rock[k]) this.rock[k] = this.heights[k];
    this.heights[k] = height;
  }

  /** Gives the points of a row their kinds, and their floors if they lie under the usual one. */
  #classify(j: number): void {
    const { input, kind, floors, region: { width }, erosion: { sea, floor } } = this;
    for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
      const own = input[k];
      kind[k] = own > sea ? this.kindOfLand(k) : own <= sea ? OUTLET : VOID;
      floors[k] = own < floor ? own : floor;
    }
  }

  #findLosses(j: number, out: Float32Array, start: Float32Array): void {
    const { heights, region: { width } } = this;
    for (let k = j * width, end = k + width; k < end; k++) {
      const lost = start[k] - heights[k];
      out[k] = lost === lost ? lost : 0;
    }
  }

  /** Beside a hole, the ground counts as level that way. */
  #findSlopes(j: number, out: Float32Array): void {
    const { heights, region: { width }, grid: { cell } } = this;
    const perX = 0.5 / cell[0], perY = 0.5 / cell[1];
    for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
      const east = (heights[k + 1 | 0] - heights[k - 1 | 0]) * perX;
      const south = (heights[k + width | 0] - heights[k - width | 0]) * perY;
      out[k] = Math.sqrt((east === east ? east * east : 0) + (south === south ? south * south : 0));
    }
  }

  #levelSeed(use: Use): number {
    // The offset keeps the rounding away from whole powers of two, and their square roots.
    return hash(hash(this.erosion.seed, USES.indexOf(use)), Math.round(Math.log2(this.step) + 0.2));
  }
}

function throwDice(dice: Uint8Array, first: number, count: number, seed: number, x: number): void {
  for (let i = 0; i < count; i++) dice[first + i] = hash(seed, x + i | 0);
}

/** A number that stays above another when both are rounded to float32. */
export function justAbove(height: number): number {
  return height + Math.abs(height) * 2 ** -22 + 1e-30;
}
