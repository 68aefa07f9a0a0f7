import { type Resource, Resources } from "../../../lib/core/portable.ts";
import { hash } from "../../../lib/core/hash.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { counted } from "../../../lib/core/text.ts";
import { MAX_TRIANGLES } from "./limits.ts";
import { BLOCK_BYTES, type Budget, type Simplifying, tooMany, triangulate } from "./triangulate.ts";

/** The most that a face takes at any stage, from simplifying to saving. */
const FACE_BYTES = 64;

/** A forecast meshes this many patches along each side of a region, each of this many squares. */
const PATCHES = 12, PATCH_SIDE = 32;

/** The true number of triangles is taken to lie within these multiples of a forecast. */
const FEWEST = 0.7, MOST = 1.3;

/** Counts the faces of one file against the job's memory, until it is disposed of. */
export class FaceBudget implements Resource {
  readonly #tools: Tools;
  readonly #holds = new Resources();
  #faces = 0;

  constructor(tools: Tools) {
    this.#tools = tools;
  }

  dispose(): void {
    this.#holds.dispose();
  }

  /** Whether there is memory for so many faces in all. */
  fits(faces: number): boolean {
    return faces <= this.#most();
  }

  /** Takes memory for so many faces in all. A refusal names the memory for `inTheEnd` of them. */
  take(faces: number, inTheEnd: number = faces): void {
    if (!this.fits(faces)) faces = Math.max(faces, inTheEnd);
    if (faces <= this.#faces) return;
    const rounded = Number(faces.toPrecision(2));
    const need = `it may have ${counted(rounded, "triangle")} (fewer with a larger max-error, ` +
      "or in tiles)";
    this.#holds.use(this.#tools.hold((faces - this.#faces) * FACE_BYTES, need));
    this.#faces = faces;
  }

  /**
   * Refuses a surface that will clearly not fit, and gives the budget that counts it as it is
   * made. If it is to be `doubled`, it gets a floor of as many faces, and an outline and walls at every pin.
   */
  async forSurface(
    field: Field,
    region: Region,
    how: Simplifying,
    doubled: boolean,
  ): Promise<Budget> {
    const facesOf = (triangles: number, pins: number) =>
      doubled ? 2 * triangles + 8 * pins : triangles + pins;
    const cells = region.width * region.height, densest = Math.min(2 * cells, MAX_TRIANGLES);
    const ceiling = facesOf(densest, how.holes ? densest / 2 : region.width + region.height << 1);
    let expected = 0;
    if (2 * cells > MAX_TRIANGLES || !this.fits(ceiling)) {
      const { triangles, pins } = await forecast(field, region, how);
      if (FEWEST * triangles > MAX_TRIANGLES) throw tooMany("raise max-error or lower");
      expected = facesOf(triangles, pins);
      if (!this.fits(FEWEST * expected)) this.take(Math.min(MOST * expected, ceiling));
    }
    const most = this.#most(), ahead = this.#holds.use(new Resources());
    // Until the true count is known, the forecast keeps threads from taking the faces' memory.
    const bytes = Math.min(expected * FACE_BYTES, this.#tools.room() - BLOCK_BYTES);
    if (bytes > 0) ahead.use(this.#tools.hold(bytes, "it keeps room for its triangles"));
    return {
      most: Math.floor(most / facesOf(1, 0)),
      take: (triangles, pins) => {
        ahead.dispose();
        const faces = facesOf(triangles, pins);
        this.take(faces, Math.min(Math.max(MOST * expected, 2 * faces), ceiling));
      },
    };
  }

  /** The budget for a sheet of water. */
  forWater(): Budget {
    return { most: this.#most(), take: (triangles) => this.take(triangles) };
  }

  #most(): number {
    return this.#faces + Math.floor(this.#tools.room() / FACE_BYTES);
  }
}

/** About how many triangles and pins a region will have, from patches that are spread over it. */
async function forecast(field: Field, region: Region, how: Simplifying) {
  const [width, height] = [region.width, region.height].map((all) => Math.min(all, PATCH_SIDE + 1));
  const squares = (region.width - 1) * (region.height - 1);
  const weight = squares / (PATCHES ** 2 * (width - 1) * (height - 1));
  const found = { triangles: 0, pins: 0 };
  for (let n = 0; n < PATCHES ** 2; n++) {
    const place = (axis: number, slot: number, spare: number) =>
      Math.floor((slot + (hash(axis, n) >>> 0) / 2 ** 32) / PATCHES * spare);
    const x = region.x + place(0, n % PATCHES, region.width - width);
    const y = region.y + place(1, Math.floor(n / PATCHES), region.height - height);
    const take = (triangles: number, pins: number) => {
      found.triangles += weight * triangles;
      found.pins += weight * pins;
    };
    const budget = { most: Infinity, take };
    await triangulate(field, { x, y, width, height }, { ...how, keepBorder: false, budget });
  }
  return found;
}
