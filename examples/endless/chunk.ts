// A chunk's triangles, and how they join those of a coarser neighbour.
import { BufferAttribute, BufferGeometry, type Material, Mesh, Vector3 } from "./three.ts";
import type { Heightmap } from "../../mod.ts";
import { keyOf, type Place, SIDE, SQUARES } from "./layout.ts";

/** Two triangles in each square, with the diagonal that `heightAt` takes. */
const TRIANGLES = Uint16Array.from({ length: 6 * SQUARES ** 2 }, (_, k) => {
  const square = Math.floor(k / 6), northWest = square + Math.floor(square / SQUARES);
  return northWest + [0, SIDE, 1, SIDE, SIDE + 1, 1][k % 6];
});

const NEIGHBOURS = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

export class Chunk extends Mesh {
  /** The position and normal of each vertex, before any is stitched. */
  readonly #own = {
    position: new Float32Array(3 * SIDE ** 2),
    normal: new Float32Array(3 * SIDE ** 2),
  };
  #stitchedTo?: string;

  /** `map` has a margin of one sample around the chunk. */
  constructor(readonly place: Place, readonly map: Heightmap, material: Material) {
    super(new BufferGeometry().setIndex(new BufferAttribute(TRIANGLES, 1)), material);
    const { data, width, origin: [west, north], cell: [cell] } = map, vector = new Vector3();
    for (let j = 1, at = 0; j <= SIDE; j++) {
      for (let i = 1; i <= SIDE; i++, at += 3) {
        const k = j * width + i;
        vector.set(west + (i + 0.5) * cell, data[k], north + (j + 0.5) * cell);
        vector.toArray(this.#own.position, at);
        vector.set(data[k - 1] - data[k + 1], 2 * cell, data[k - width] - data[k + width]);
        vector.normalize().toArray(this.#own.normal, at);
      }
    }
    for (const [name, values] of Object.entries(this.#own)) {
      this.geometry.setAttribute(name, new BufferAttribute(values.slice(), 3));
    }
  }

  /**
   * Moves each vertex that touches a coarser chunk onto a vertex of that chunk. Both then have the
   * same edges along their border, so not even a pixel shows between them.
   */
  stitch(shown: ReadonlyMap<string, Chunk>): void {
    const { lod, column, row } = this.place;
    const coarser = NEIGHBOURS.map(([dx, dy]) =>
      shown.get(keyOf({ lod: lod + 1, column: (column + dx) >> 1, row: (row + dy) >> 1 }))
    );
    const sides = coarser.map(Boolean).join();
    if (sides === this.#stitchedTo) return;
    this.#stitchedTo = sides;
    const span = (side: number) => [side > 0 ? SQUARES : 0, side < 0 ? 0 : SQUARES];
    for (const name of ["position", "normal"] as const) {
      const attribute = this.geometry.getAttribute(name) as BufferAttribute;
      attribute.set(this.#own[name]).needsUpdate = true;
      for (const [n, other] of coarser.entries()) {
        if (!other) continue;
        const [[left, right], [top, bottom]] = NEIGHBOURS[n].map(span);
        const x = (column - 2 * other.place.column) * SQUARES;
        const y = (row - 2 * other.place.row) * SQUARES;
        for (let j = top; j <= bottom; j++) {
          for (let i = left; i <= right; i++) {
            const from = 3 * (((y + j) >> 1) * SIDE + ((x + i) >> 1));
            attribute.set(other.#own[name].subarray(from, from + 3), 3 * (j * SIDE + i));
          }
        }
      }
    }
    this.geometry.computeBoundingSphere();
  }
}
