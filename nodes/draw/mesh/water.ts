import { indexOf } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import { type Corners, spanBetween } from "./raster.ts";
import { DRY, SHORE, type Shores } from "./shores.ts";
import { inSteps } from "./steps.ts";
import type { Triangulation } from "./block.ts";
import { type Simplifying, triangulate } from "./triangulate.ts";

/**
 * The water's triangles, between the heights that it leaves in `shores.vertices`. They run on under
 * the ground, so a sea is two of them, whatever its coast.
 */
export async function triangulateWater(
  shores: Shores,
  region: Region,
  { keepBorder, ...how }: Simplifying,
): Promise<Triangulation> {
  await shores.toWater(how.breathe);
  const pins = keepBorder ? seamPins(shores, region) : undefined;
  const all = await triangulate(shores.vertices, region, {
    ...how,
    shores: shores.ruleFor("water"),
    pins,
  });
  const numbers = new Uint32Array(all.cells.length / 2), cells = new Int32Array(all.cells.length);
  const { triangles } = all;
  let vertices = 0, kept = 0;
  // Faces that are kept move forward in their array.
  await inSteps(triangles.length, how.breathe, (from, to) => {
    for (let k = from; k < to; k += 3) {
      const face = [triangles[k], triangles[k + 1], triangles[k + 2]];
      const corners = face.flatMap((n) => [all.cells[2 * n], all.cells[2 * n + 1]]);
      if (!isNearWater(corners as unknown as Corners, shores)) continue;
      for (const n of face) {
        if (numbers[n] === 0) {
          cells.set(all.cells.subarray(2 * n, 2 * n + 2), 2 * vertices);
          numbers[n] = ++vertices;
        }
        triangles[kept++] = numbers[n] - 1;
      }
    }
  });
  discard(numbers, all.cells, all.normals);
  // Normals of no length point up, as still water's do wherever it is seen.
  const normals = new Float32Array(3 * vertices);
  return {
    cells: cells.subarray(0, 2 * vertices),
    triangles: triangles.subarray(0, kept),
    normals,
  };
}

/** Whether a wet cell is less than a cell from a triangle, along both axes. */
function isNearWater(corners: Corners, { kinds, vertices: area }: Shores): boolean {
  const rows = [corners[1], corners[3], corners[5]], last = Math.max(...rows);
  for (let y = Math.min(...rows); y <= last; y++) {
    const [left, right] = spanBetween(corners, y - 0.999, y + 0.999);
    const end = indexOf(area, Math.ceil(right), y);
    for (let k = indexOf(area, Math.floor(left), y); k <= end; k++) {
      if (kinds[k] > SHORE) return true;
    }
  }
  return false;
}

/** The cells of a border at which its water starts, ends or bends. Both tiles find the same. */
function seamPins({ kinds, vertices }: Shores, { x, y, width, height }: Region): number[] {
  const pins: number[] = [], { data } = vertices;
  const check = (i: number, j: number, step: number) => {
    const k = indexOf(vertices, x + i, y + j);
    const goesOn = (n: number) => kinds[n] !== DRY && data[n] === data[k];
    if (kinds[k] === DRY || Number.isNaN(data[k]) || (goesOn(k - step) && goesOn(k + step))) return;
    pins.push(j * width + i);
  };
  for (let i = 1; i < width - 1; i++) for (const j of [0, height - 1]) check(i, j, 1);
  for (let j = 1; j < height - 1; j++) for (const i of [0, width - 1]) check(i, j, vertices.width);
  return pins;
}
