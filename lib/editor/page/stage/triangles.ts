import { extentOf, type HeightGrid } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";

/** Triangles, with vertices in metres: east, up and south. */
export interface Triangles {
  positions: Float32Array;
  indices: Uint32Array;
}

/** Triangulates a height grid: its top, and the walls that run from its edge down to `base`. */
export function trianglesOf(
  heightGrid: HeightGrid,
  base: number,
): { top: Triangles; walls: Triangles & { tones: Float32Array } } {
  const top = topOf(heightGrid);
  return { top, walls: wallsOf(top.positions, heightGrid.width + 2, heightGrid.height + 2, base) };
}

/** Has a vertex in the middle of each cell, and a ring of them on the map's edge. */
function topOf(heightGrid: HeightGrid): Triangles {
  const { width, height, cell } = heightGrid, [across, along] = extentOf(heightGrid);
  const columns = width + 2, rows = height + 2;
  const positions = new Float32Array(3 * columns * rows);
  for (let y = -1, k = 0; y <= height; y++) {
    for (let x = -1; x <= width; x++) {
      positions[k++] = clamp((x + 0.5) * cell[0], 0, across);
      positions[k++] = heightNear(heightGrid, clamp(x, 0, width - 1), clamp(y, 0, height - 1));
      positions[k++] = clamp((y + 0.5) * cell[1], 0, along);
    }
  }
  const indices = new Uint32Array(6 * (columns - 1) * (rows - 1));
  let count = 0;
  const add = (a: number, b: number, c: number) => {
    indices[count++] = a;
    indices[count++] = b;
    indices[count++] = c;
  };
  for (let y = 0; y < rows - 1; y++) {
    for (let a = y * columns, end = a + columns - 1; a < end; a++) {
      const b = a + 1, c = a + columns, d = c + 1;
      const falling = Math.abs(positions[3 * a + 1] - positions[3 * d + 1]);
      const rising = Math.abs(positions[3 * b + 1] - positions[3 * c + 1]);
      if (Number.isNaN(falling + rising)) continue;
      // The more level diagonal follows a ridge or a valley, where the other would notch it.
      add(a, c, falling < rising ? d : b);
      add(b, falling < rising ? a : c, d);
    }
  }
  return { positions, indices: indices.subarray(0, count) };
}

/** A hole borrows a neighbour's height, so that the mesh reaches the hole's rim. */
function heightNear({ width, height, data }: HeightGrid, x: number, y: number): number {
  let found = data[y * width + x];
  for (let n = 0; n < 9 && Number.isNaN(found); n++) {
    const row = clamp(y + Math.floor(n / 3) - 1, 0, height - 1);
    found = data[row * width + clamp(x + n % 3 - 1, 0, width - 1)];
  }
  return found;
}

/** `tones` has three numbers for each vertex: how its wall faces east and south, and its height. */
function wallsOf(top: Float32Array, columns: number, rows: number, base: number) {
  const last = columns * rows - 1;
  const sides = [
    { first: last - columns + 1, step: 1, count: columns, facing: [0, 1] },
    { first: last, step: -columns, count: rows, facing: [1, 0] },
    { first: columns - 1, step: -1, count: columns, facing: [0, -1] },
    { first: 0, step: columns, count: rows, facing: [-1, 0] },
  ];
  const positions: number[] = [], tones: number[] = [], indices: number[] = [];
  for (const { first, step, count, facing } of sides) {
    for (let n = 0, k = 3 * first; n < count; n++, k += 3 * step) {
      const vertex = positions.length / 3;
      positions.push(top[k], top[k + 1], top[k + 2], top[k], base, top[k + 2]);
      tones.push(...facing, top[k + 1] - base, ...facing, 0);
      if (n === 0 || Number.isNaN(top[k + 1] + top[k + 1 - 3 * step])) continue;
      indices.push(vertex - 2, vertex - 1, vertex, vertex, vertex - 1, vertex + 1);
    }
  }
  return {
    positions: Float32Array.from(positions),
    tones: Float32Array.from(tones),
    indices: Uint32Array.from(indices),
  };
}
