import { indexOf } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { discardAll } from "../../../lib/engine/buffers.ts";
import type { Triangulation } from "./block.ts";
import type { Breathe } from "./steps.ts";

/** The blocks of a region as one mesh, in which a vertex on a cut has one number. It frees them. */
export async function joined(
  parts: readonly Triangulation[],
  blocks: readonly Region[],
  region: Region,
  breathe: Breathe,
): Promise<Triangulation> {
  const sizeOf = (name: keyof Triangulation) => parts.reduce((n, part) => n + part[name].length, 0);
  const cells = new Int32Array(sizeOf("cells")), normals = new Float32Array(sizeOf("normals"));
  const triangles = new Uint32Array(sizeOf("triangles"));
  const whole = { cells, normals, region, onCuts: new Map(), vertices: 0 };
  let corners = 0;
  for (const [k, part] of parts.entries()) {
    renumber(triangles.subarray(corners), part.triangles, addVertices(whole, part, blocks[k]));
    corners += part.triangles.length;
    discardAll(part.cells, part.triangles, part.normals);
    await breathe();
  }
  const { vertices } = whole;
  return {
    cells: cells.subarray(0, 2 * vertices),
    normals: normals.subarray(0, 3 * vertices),
    triangles,
  };
}

/** The vertices so far. */
interface Whole extends Pick<Triangulation, "cells" | "normals"> {
  region: Region;
  /** The numbers of those on the edge of a block, by their cells. */
  onCuts: Map<number, number>;
  vertices: number;
}

/** Adds the vertices of a block, and gives their new numbers. */
const addVertices = hotLoop(
  (whole: Whole, part: Triangulation, { x, y, width, height }: Region) => {
    const { cells, normals, region, onCuts } = whole,
      numbers = new Uint32Array(part.cells.length / 2);
    for (let n = 0; n < numbers.length; n++) {
      const i = part.cells[2 * n], j = part.cells[2 * n + 1];
      let number = whole.vertices;
      if (i === x || j === y || i === x + width - 1 || j === y + height - 1) {
        number = onCuts.get(indexOf(region, i, j)) ?? number;
        onCuts.set(indexOf(region, i, j), number);
      }
      numbers[n] = number;
      if (number < whole.vertices) {
        for (let k = 0; k < 3; k++) normals[3 * number + k] += part.normals[3 * n + k];
        continue;
      }
      whole.vertices++;
      cells[2 * number] = i;
      cells[2 * number + 1] = j;
      for (let k = 0; k < 3; k++) normals[3 * number + k] = part.normals[3 * n + k];
    }
    return numbers;
  },
);

const renumber = hotLoop((out: Uint32Array, corners: Uint32Array, numbers: Uint32Array) => {
  for (let k = 0; k < corners.length; k++) out[k] = numbers[corners[k]];
});
