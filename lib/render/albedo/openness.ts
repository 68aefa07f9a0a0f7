import { spreadNearest } from "../../algorithms/nearest.ts";
import type { Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import type { Pair } from "../../core/grid.ts";

/**
 * Fills `out` with the size of the water beside each cell, in metres. On a shore that is half of
 * the water's width, up to `most`, and it falls by a metre for each metre inland. So many ditches
 * do not add up to a lake. `levels` is NaN where it is dry, and `spare` is overwritten.
 */
export async function opennessOf(
  out: Float32Array,
  ground: Field,
  levels: Float32Array,
  { cell, most, spare }: { cell: Pair; most: number; spare: Field },
  { breathe }: Pick<Tools, "breathe">,
): Promise<void> {
  const { width, height, data } = ground, [dx, dy] = cell, step = Math.max(dx, dy);
  for (let k = 0; k < data.length; k++) spare.data[k] = Number.isNaN(levels[k]) ? data[k] : NaN;
  await spreadNearest(spare, out, cell, breathe);
  // Water fills at least one cell however narrow it is, so the cells at its edge do not count.
  for (let k = 0; k < data.length; k++) {
    const radius = Math.min(out[k] - step, most);
    out[k] = radius > 0 && !Number.isNaN(levels[k]) ? 2 * radius + step : 0;
  }

  const diagonal = Math.sqrt(dx * dx + dy * dy);
  function sweep(j: number, way: number): void {
    let k = way > 0 ? j * width : data.length - 1 - j * width;
    for (let i = 0; i < width; i++, k += way) {
      const before = k - way * width;
      let size = i > 0 ? Math.max(out[k], out[k - way] - dx) : out[k];
      if (j > 0) {
        size = Math.max(size, out[before] - dy);
        if (i > 0) size = Math.max(size, out[before - way] - diagonal);
        if (i + 1 < width) size = Math.max(size, out[before + way] - diagonal);
      }
      out[k] = size;
    }
  }
  for (const way of [1, -1]) {
    for (let j = 0; j < height; j++) sweep(j, way);
    await breathe();
  }
}
